"""Where things are."""

import os
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
PROJECT = BENCH.parent
DATA = Path(os.environ.get("H5X_BENCH_DATA", BENCH / "target" / "data")).resolve()


def reference(*parts: str) -> Path:
    """A path in the installation of libhdf5."""
    return Path(os.environ["H5X_REFERENCE"], *parts)


def stock_tool(name: str) -> Path:
    """The path of one of libhdf5's own tools."""
    return reference("bin", name)
