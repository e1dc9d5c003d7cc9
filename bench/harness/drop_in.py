"""The tables of programs that run unchanged on both libhdf5 and h5x's C library."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import geometric_mean

from .libraries import H5PY, H5PY_ON_H5X, H5X_C, LIBHDF5, Result
from .places import DATA
from .report import NOT_RUN, Row, milliseconds, print_cells, ratio_cell
from .workloads import WORKLOADS, Workload


@dataclass(frozen=True)
class Client:
    """A program, and how many times faster it must be on h5x. A target of 0 is none."""

    title: str
    ours: str
    stock: str
    target: Callable[[Workload], float]
    mean_target: float = 0


COMPRESSED = ("read-easy", "read-hard", "write-easy", "write-hard")
CLIENTS = (
    Client("From C", H5X_C, LIBHDF5, lambda w: 1.3 if w.name == "contiguous-into" else 2, 5),
    Client("From h5py", H5PY_ON_H5X, H5PY, lambda w: 4 if w.name in COMPRESSED else 1),
)


def print_table(client: Client, results: dict[Workload, dict[str, Result]]) -> list[Row]:
    print_cells(client.title, "h5x", "first run", LIBHDF5, "Over libhdf5", "Met")
    print("|---|---:|---:|---:|---:|---|")
    rows = []
    for workload, all_results in results.items():
        pair = {
            name: all_results[name] for name in (client.ours, client.stock) if name in all_results
        }
        rows.append(row := Row(pair, client.ours))
        ours = row.measured(client.ours)
        first = milliseconds(ours.seconds[0]) if ours else NOT_RUN
        speedup = row.speedup([client.stock], client.target(workload))
        size = row.check_size((DATA / workload.file).stat().st_size) if workload.compresses else ""
        times = row.cell(client.ours), first, row.cell(client.stock)
        print_cells(workload.title, *times, speedup, row.verdict() + size)
    ratios = [ratio for row in rows if (ratio := row.ratio([client.stock]))]
    if len(ratios) == len(WORKLOADS):
        mean = geometric_mean(ratios)
        rows.append(row := Row({}, misses=["speed"] if mean < client.mean_target else []))
        print_cells(
            "Geometric mean", "", "", "", ratio_cell(mean, client.mean_target), row.verdict()
        )
    print()
    return rows
