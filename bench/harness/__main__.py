"""Times h5x beside libhdf5 and other Rust libraries, and prints the results as Markdown."""

import argparse
import sys
from fnmatch import fnmatchcase

from . import expected, libraries, report, tools
from .workloads import EDITS, TOOLS, WORKLOADS


def main() -> int:
    names = [workload.name for workload in WORKLOADS + EDITS] + [tool.name for tool in TOOLS]
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument(
        "patterns",
        nargs="*",
        default=["*"],
        metavar="WORKLOAD",
        help=f"a name or a pattern such as 'read-*' (default: all): {', '.join(names)}",
    )
    parser.add_argument(
        "-l",
        "--library",
        action="append",
        choices=list(libraries.LIBRARIES),
        help="may be given several times (default: all)",
    )
    parser.add_argument("-n", "--repeat", type=int, default=7, help="runs in each process (7)")
    arguments = parser.parse_args()
    if arguments.repeat < 1:
        parser.error("the repeat count must be at least 1")

    chosen: set[str] = set()
    for pattern in arguments.patterns:
        matches = {name for name in names if fnmatchcase(name, pattern)}
        chosen |= matches or parser.error(f"no workload matches {pattern}")
    columns = arguments.library or list(libraries.LIBRARIES)

    expected.prepare("inputs")
    report.print_legend()
    rows = []
    if workloads := [workload for workload in WORKLOADS if workload.name in chosen]:
        report.print_workload_header()
        for workload in workloads:
            rows.append(report.Row(libraries.measure(workload, columns, arguments.repeat)))
            report.print_workload(workload, rows[-1])
        print()
    if edits := [edit for edit in EDITS if edit.name in chosen]:
        expected.prepare("edit_inputs")
        report.print_edit_header()
        editors, by_name = [name for name in columns if name not in libraries.PEERS], {}
        for edit in edits:
            by_name[edit.name] = report.Row(libraries.measure(edit, editors, arguments.repeat))
            report.print_edit(edit, by_name)
        rows += by_name.values()
        print()
    if commands := [tool for tool in TOOLS if tool.name in chosen]:
        if any(tool.command == "diff" for tool in commands):
            expected.prepare("diff_inputs")
        report.print_tool_header()
        for tool in commands:
            rows.append(report.Row(tools.measure(tool, columns, arguments.repeat)))
            report.print_tool(tool, rows[-1])
    return 1 if any(row.misses for row in rows) else 0


if __name__ == "__main__":
    sys.exit(main())
