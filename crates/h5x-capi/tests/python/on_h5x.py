"""A pytest plugin that fails the run unless h5x was the only libhdf5 in the process."""

import os
import re
from pathlib import Path

import pytest


def pytest_sessionfinish(session):
    maps = Path("/proc/self/maps").read_text()
    loaded = set(re.findall(r"/\S*/libhdf5(?:-\w+)?\.so\S*", maps))
    if loaded != {os.path.realpath(os.environ["H5X_LIBRARY"])}:
        print(f"\nnot on h5x alone: {sorted(loaded)}")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
