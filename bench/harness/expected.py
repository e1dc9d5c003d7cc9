"""The cache of input files, and what must be found in them."""

import json
import subprocess
import sys
import zlib
from importlib import import_module
from pathlib import Path

from .places import DATA

# The CRC-32 expected of each "OPERATION FILE", for the generators that have been prepared.
DIGESTS: dict[str, int] = {}


def manifest(generator: str) -> Path:
    """Its name depends on the generator's source, so that a change outdates the files."""
    source = Path(__file__).parent.joinpath(*generator.split(".")).with_suffix(".py")
    version = zlib.crc32(source.read_bytes())
    return DATA / f"{generator}-{version:08x}.json"


def prepare(generator: str) -> None:
    """Has the module `generator` write its files, unless it has already."""
    if not manifest(generator).exists():
        print(f"generating the {generator} in {DATA}", file=sys.stderr)
        # In a process of its own: a tool's peak memory starts from that of its parent.
        subprocess.run([sys.executable, "-m", __name__, generator], check=True)
    DIGESTS.update(json.loads(manifest(generator).read_text()))


def generate(generator: str) -> None:
    DATA.mkdir(parents=True, exist_ok=True)
    for outdated in DATA.glob(f"{generator}-*.json"):
        outdated.unlink()
    digests = {
        f"{operation} {file}": zlib.crc32(values if isinstance(values, bytes) else values.tobytes())
        for operation, file, values in import_module(f".{generator}", __package__).generate()
    }
    manifest(generator).write_text(json.dumps(digests, indent=1))


if __name__ == "__main__":
    generate(sys.argv[1])
