"""Times each feature through each interface beside libhdf5, and prints the ratios as Markdown."""

import argparse
import itertools
import os
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from statistics import geometric_mean

from .. import expected
from ..report import NOT_RUN, milliseconds, print_cells, ratio_cell
from . import chart
from .cells import COLD, INTERFACES, Cell, measure
from .features import FEATURES, PLUGINS, SIZES, path_of

MEAN_TARGET = 5
WEAKEST = 12
# A given file counts as large from this many bytes on.
LARGE_FILE = 1 << 20


def jobs(patterns: list[str], files: list[Path]) -> Iterator[tuple[str, str, Path, str]]:
    for (name, feature), verb, size in itertools.product(
        FEATURES.items(), ("read", "write"), SIZES
    ):
        subject = f"{verb} {name}"
        if (verb == "read" or feature.writable) and any(fnmatchcase(subject, p) for p in patterns):
            operation = f"{verb}-data" if feature.element else "read-file"
            yield subject, operation, path_of(name, size), size
    for file in files:
        size = "large" if file.stat().st_size >= LARGE_FILE else "tiny"
        yield f"read `{file.name}`", "read-file", file.resolve(), size


def print_table(*titles: str, labels: int) -> None:
    print()
    print_cells(*titles)
    print(f"|{'---|' * labels}{'---:|' * (len(titles) - labels)}")


def shown(cell: Cell | None) -> str:
    if not cell:
        return NOT_RUN
    return ratio_cell(cell.ratio, 0) if cell.ours else "**failed**"


def mean(cells: list[Cell]) -> float:
    return geometric_mean([cell.ratio for cell in cells if cell.ours] or [1])


def print_summary(groups: dict[tuple[str, str], list[Cell]], cells: list[Cell]) -> None:
    print_table("Interface", "Size", "Cells", "Geometric mean", "Slower", "Weakest", labels=2)
    for (interface, size), group in (groups | {("All", ""): cells}).items():
        slower = sum(cell.ratio < 1 for cell in group)
        weakest = shown(min(group, key=lambda cell: cell.ratio))
        figures = str(len(group)), ratio_cell(mean(group), 0), str(slower), weakest
        print_cells(interface, size, *figures)
    print_table("Weakest cell", "Interface", "Size", "h5x, ms", "libhdf5, ms", "Ratio", labels=3)
    for cell in sorted(cells, key=lambda cell: cell.ratio)[:WEAKEST]:
        times = milliseconds(cell.ours or 0), milliseconds(cell.stock)
        print_cells(cell.subject, cell.interface, cell.size, *times, shown(cell))


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/run-matrix", description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="such as 'read *deflate*'")
    choices = [name for name in INTERFACES if name != COLD]
    parser.add_argument("-i", "--interface", action="append", choices=choices)
    parser.add_argument("--files", nargs="+", type=Path, default=[], help="to read whole as well")
    parser.add_argument("--chart", type=Path, help="an SVG file to write")
    arguments = parser.parse_args()

    os.environ["HDF5_PLUGIN_PATH"] = PLUGINS.PLUGIN_PATH
    expected.prepare("matrix.features")
    print_table("Times as fast as libhdf5", "Size", *INTERFACES, labels=2)
    cells: list[Cell] = []
    for subject, operation, file, size in jobs(arguments.patterns, arguments.files):
        measured = measure(subject, operation, file, size, arguments.interface or choices)
        row = {cell.interface: cell for cell in measured}
        print_cells(subject, size, *(shown(row.get(interface)) for interface in INTERFACES))
        cells += row.values()
    if not cells:
        parser.error("nothing was measured")
    groups = {
        place: group
        for place in itertools.product(INTERFACES, SIZES)
        if (group := [cell for cell in cells if (cell.interface, cell.size) == place])
    }
    print_summary(groups, cells)
    if arguments.chart:
        arguments.chart.write_text(chart.draw(groups))
    return 1 if mean(cells) < MEAN_TARGET or any(cell.ratio < 1 for cell in cells) else 0


if __name__ == "__main__":
    sys.exit(main())
