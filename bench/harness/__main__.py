"""Times h5x beside libhdf5 and other Rust libraries, and prints the results as Markdown."""

import argparse
import sys
from fnmatch import fnmatchcase

from . import drop_in, expected, libraries, report, tools
from .workloads import EDITS, TOOLS, WORKLOADS

# The libraries that take part in the edits and the tools.
EDITORS = (libraries.H5X, libraries.H5X_SERIAL, libraries.LIBHDF5)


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

    clients = [client for client in drop_in.CLIENTS if client.ours in columns]
    only_clients = set(columns) <= {name for c in clients for name in (c.ours, c.stock)}

    expected.prepare("inputs")
    report.print_legend()
    rows = []
    if workloads := [workload for workload in WORKLOADS if workload.name in chosen]:
        results = {each: libraries.measure(each, columns, arguments.repeat) for each in workloads}
        if not only_clients:
            report.print_workload_header()
            for workload in workloads:
                rows.append(report.Row(results[workload]))
                report.print_workload(workload, rows[-1])
            print()
        for client in clients:
            rows += drop_in.print_table(client, results)
    columns = [name for name in columns if name in EDITORS]
    if only_clients:
        chosen.clear()
    if edits := [edit for edit in EDITS if edit.name in chosen]:
        expected.prepare("edit_inputs")
        report.print_edit_header()
        by_name = {}
        for edit in edits:
            by_name[edit.name] = report.Row(libraries.measure(edit, columns, arguments.repeat))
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
