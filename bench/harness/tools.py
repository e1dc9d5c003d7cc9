"""Timing the `h5x` command and the stock tools, and checking their output."""

import filecmp
import os
import subprocess
import sys
import time
from pathlib import Path

from .libraries import (
    H5X,
    LIBHDF5,
    LIBRARIES,
    PEERS,
    Failure,
    Measurement,
    Result,
    build,
    read_back,
    warm,
)
from .places import DATA, PROJECT, stock_tool
from .workloads import Tool

TIME_BUDGET_SECONDS = 3


def output_of(tool: Tool, name: str) -> Path:
    return DATA / f"{tool.name}-{name}.out"


def run_once(tool: Tool, name: str) -> tuple[float, int]:
    """Returns the time and the peak memory, which is never below that of this process."""
    output = output_of(tool, name)
    output.unlink(missing_ok=True)
    command: list[str | Path]
    if name == LIBHDF5:
        command = [stock_tool(f"h5{tool.command}")]
    else:
        command = [build("h5x-cli", "h5x", PROJECT), tool.command]
    command += [*tool.arguments, tool.file]
    if tool.writes_file:
        command += ["-o", output] if tool.command == "copy" else [output]
    environment = os.environ | LIBRARIES[name].environment
    with open(os.devnull if tool.writes_file else output, "wb") as stdout:
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=stdout, cwd=DATA, env=environment) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) != tool.exit_code:
        output.unlink(missing_ok=True)
        raise Failure("failed")
    return seconds, usage.ru_maxrss * 1024


def stock_output(tool: Tool) -> Path:
    """What the stock tool gives, from an earlier run on the same input if there was one."""
    output = output_of(tool, LIBHDF5)
    if not output.exists() or output.stat().st_mtime < (DATA / tool.file).stat().st_mtime:
        run_once(tool, LIBHDF5)
    return output


def check_written(tool: Tool, output: Path) -> None:
    if tool.command != "copy":
        read_back(output, "read", tool.file)
    elif output != stock_output(tool):
        # `h5diff` exits with 0 for what it cannot compare, so it must also say nothing.
        command = [stock_tool("h5diff"), stock_output(tool), output]
        compared = subprocess.run(command, capture_output=True)
        if compared.returncode or compared.stdout:
            raise Failure("other content")


def measure_one(tool: Tool, name: str, repeat: int) -> Result:
    measurement = Measurement([], 0)
    output = output_of(tool, name)
    try:
        while len(measurement.seconds) < repeat and sum(measurement.seconds) < TIME_BUDGET_SECONDS:
            seconds, peak_bytes = run_once(tool, name)
            measurement.seconds.append(seconds)
            measurement.peak_bytes = max(measurement.peak_bytes, peak_bytes)
        if tool.writes_file:
            measurement.file_bytes = output.stat().st_size
            check_written(tool, output)
        elif not filecmp.cmp(output, stock_output(tool), shallow=False):
            raise Failure("other output")
    except Failure as failure:
        print(f"{tool.name}, {name}: {failure}", file=sys.stderr)
        return failure
    return measurement


def measure(tool: Tool, names: list[str], repeat: int) -> dict[str, Result]:
    """Runs the tool of each named library that has one."""
    for file in tool.file, *(name for name in tool.arguments if name.endswith(".h5")):
        warm(file)
    # The stock tool goes first, since its output is what the others must match.
    order = sorted((name for name in names if name not in PEERS), key=lambda n: n.startswith(H5X))
    return {name: measure_one(tool, name, repeat) for name in order}
