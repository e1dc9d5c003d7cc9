"""Times the Python package with Dask and as a training loader, and prints Markdown."""

import argparse
import sys
from collections.abc import Callable, Iterable
from fnmatch import fnmatch

from . import dask_cluster, loader
from .report import milliseconds, print_cells, ratio_cell

# A workload's name, and what runs it once with h5x, or else with the peer, and gives the seconds.
Workloads = Iterable[tuple[str, Callable[[bool], float]]]


def compare(workloads: Workloads, peer: str, target: float, repeat: int) -> bool:
    """Prints a table, and returns whether each row meets the target."""
    ratios: list[float] = []
    for name, run in workloads:
        if not ratios:
            print(f"\n| Workload | h5x | {peer} | Over {peer} |\n|---|--:|--:|--:|")
        ours, theirs = map(min, zip(*((run(True), run(False)) for _ in range(repeat))))
        ratios.append(theirs / ours)
        cells = milliseconds(ours), milliseconds(theirs), ratio_cell(ratios[-1], target)
        print_cells(f"`{name}`", *cells)
    return all(ratio >= target for ratio in ratios)


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/run-python", description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="workloads, such as 'dask-*'")
    parser.add_argument("-n", "--repeat", type=int, default=3, help="runs of each (3)")
    arguments = parser.parse_args()

    def is_wanted(name: str) -> bool:
        return any(fnmatch(name, pattern) for pattern in arguments.patterns)

    # The loaders fork, so they run before Dask has started any thread.
    met = compare(loader.workloads(is_wanted), "h5py", 5, arguments.repeat)
    met &= compare(dask_cluster.workloads(is_wanted), "h5netcdf", 3, arguments.repeat)
    return not met


if __name__ == "__main__":
    sys.exit(main())
