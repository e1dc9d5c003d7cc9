"""Judging results against the targets, and printing them as Markdown."""

from dataclasses import dataclass, field

from .libraries import H5X, H5X_SERIAL, LIBHDF5, PEERS, Failure, Measurement, Result
from .places import DATA
from .tools import stock_output
from .workloads import (
    MEGABYTE,
    READ_OVERHEAD_LIMIT,
    SIZE_LIMIT,
    TOOL_MEMORY_LIMIT,
    Tool,
    Workload,
)

NOT_RUN = "-"
TIME_COLUMNS = ("h5x", "first run", "one thread")


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.{0 if seconds >= 0.1 else 1 if seconds >= 0.01 else 2}f}"


def ratio_cell(ratio: float, target: float) -> str:
    return f"{ratio:.{1 if ratio >= 10 else 2}f}x" + (f" / {target:g}x" if target else "")


@dataclass
class Row:
    """The results of one workload, and the targets that h5x missed on it."""

    results: dict[str, Result]
    # The library that is judged.
    subject: str = H5X
    misses: list[str] = field(default_factory=list)
    # Whether a target could not be judged, because a library was left out.
    incomplete: bool = False

    def __post_init__(self) -> None:
        ours = (self.results.get(name) for name in (self.subject, H5X_SERIAL))
        self.misses += sorted({str(result) for result in ours if isinstance(result, Failure)})

    def measured(self, name: str) -> Measurement | None:
        result = self.results.get(name)
        return result if isinstance(result, Measurement) else None

    def cell(self, name: str) -> str:
        if measurement := self.measured(name):
            return f"{milliseconds(measurement.best)} ({measurement.peak_bytes / MEGABYTE:.0f})"
        return str(self.results[name] or "n/a") if name in self.results else NOT_RUN

    def h5x_cells(self) -> list[str]:
        ours, serial = self.measured(H5X), self.measured(H5X_SERIAL)
        return [
            self.cell(H5X),
            milliseconds(ours.seconds[0]) if ours else NOT_RUN,
            milliseconds(serial.best) if serial else self.cell(H5X_SERIAL),
        ]

    def ratio(self, others: list[str]) -> float | None:
        """How many times faster h5x is than the best of the others."""
        ours = self.measured(self.subject)
        times = [other.best for other in map(self.measured, others) if other]
        self.incomplete |= not ours or any(name not in self.results for name in others)
        return min(times) / ours.best if ours and times else None

    def speedup(self, others: list[str], target: float) -> str:
        if (ratio := self.ratio(others)) is None:
            return NOT_RUN
        if ratio < target and "speed" not in self.misses:
            self.misses.append("speed")
        return ratio_cell(ratio, target)

    def slowdown(self, baseline: "Row | None", limit: float) -> str:
        """How many times as long h5x takes as it did in `baseline`."""
        ours, before = self.measured(H5X), baseline and baseline.measured(H5X)
        if not ours or not before:
            self.incomplete = True
            return NOT_RUN
        ratio = ours.best / before.best
        if 0 < limit < ratio:
            self.misses.append("scaling")
        return ratio_cell(ratio, limit)

    def check_memory(self, limit: int) -> None:
        if (ours := self.measured(self.subject)) and ours.peak_bytes > ours.output_bytes + limit:
            self.misses.append("memory")

    def check_size(self, reference_bytes: int) -> str:
        """Returns a remark on the size of h5x's file beside libhdf5's."""
        if not (ours := self.measured(self.subject)) or ours.file_bytes is None:
            return ""
        ratio = ours.file_bytes / reference_bytes
        if ratio > SIZE_LIMIT:
            self.misses.append("size")
        return f" (size {ratio - 1:+.1%})"

    def verdict(self) -> str:
        if self.misses:
            return f"**no**: {', '.join(self.misses)}"
        return NOT_RUN if self.incomplete else "yes"


def print_cells(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_header(subject: str, *columns: str) -> None:
    print_cells(subject, *TIME_COLUMNS, *columns, "Met")
    print(f"|---|{'---:|' * (len(TIME_COLUMNS) + len(columns))}---|", flush=True)


def print_legend() -> None:
    print("Best time in ms, with peak memory in MiB in brackets. Ratios are measured / target.\n")


def print_workload_header() -> None:
    print_header("Workload", LIBHDF5, *PEERS, "Over libhdf5", "Over best peer")


def print_edit_header() -> None:
    print_header("Edit", LIBHDF5, "Over libhdf5", "Times the row above")


def print_tool_header() -> None:
    print_header("Command", "Stock tool", "Over stock tool")


def print_workload(workload: Workload, row: Row) -> None:
    others = [row.cell(name) for name in (LIBHDF5, *PEERS)]
    over_libhdf5 = row.speedup([LIBHDF5], workload.over_libhdf5)
    over_peers = row.speedup(list(PEERS), workload.over_peers)
    if workload.whole_read:
        row.check_memory(READ_OVERHEAD_LIMIT)
    # libhdf5 wrote the input file, with the same values, chunks and filters.
    size = row.check_size((DATA / workload.file).stat().st_size) if workload.compresses else ""
    cells = [*row.h5x_cells(), *others, over_libhdf5, over_peers]
    print_cells(workload.title, *cells, row.verdict() + size)


def print_edit(edit: Workload, rows: dict[str, Row]) -> None:
    row = rows[edit.name]
    speedup = row.speedup([LIBHDF5], edit.over_libhdf5)
    slowdown = row.slowdown(rows.get(edit.baseline[0]), edit.baseline[1]) if edit.baseline else ""
    print_cells(edit.title, *row.h5x_cells(), row.cell(LIBHDF5), speedup, slowdown, row.verdict())


def print_tool(tool: Tool, row: Row) -> None:
    ratio = row.speedup([LIBHDF5], tool.over_stock)
    row.check_memory(TOOL_MEMORY_LIMIT)
    size = row.check_size(stock_output(tool).stat().st_size) if tool.writes_file else ""
    print_cells(tool.title, *row.h5x_cells(), row.cell(LIBHDF5), ratio, row.verdict() + size)
