"""The cache of input files, and what must be found in them."""

import json
import subprocess
import sys
import zlib
from functools import cache
from pathlib import Path

from .places import DATA

# A change to the generator outdates the files.
GENERATOR = zlib.crc32(Path(__file__).with_name("inputs.py").read_bytes())
MANIFEST = DATA / "expected.json"


@cache
def digests() -> dict[str, int]:
    """The CRC-32 expected of each "OPERATION FILE". Generates the files if need be."""
    if not MANIFEST.exists() or json.loads(MANIFEST.read_text())["generator"] != GENERATOR:
        print(f"generating the inputs in {DATA}", file=sys.stderr)
        # In a process of its own: a tool's peak memory starts from that of its parent.
        subprocess.run([sys.executable, "-m", __name__], check=True)
    found: dict[str, int] = json.loads(MANIFEST.read_text())["digests"]
    return found


if __name__ == "__main__":
    from .inputs import generate

    DATA.mkdir(parents=True, exist_ok=True)
    MANIFEST.unlink(missing_ok=True)
    MANIFEST.write_text(json.dumps({"generator": GENERATOR, "digests": generate()}, indent=1))
