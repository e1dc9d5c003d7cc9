"""What is measured, and the targets."""

from dataclasses import dataclass

MEGABYTE = 1 << 20
# A compressed file may be this much larger than libhdf5's at the same level.
SIZE_LIMIT = 1.03
# A whole read may take this much memory beyond its output.
READ_OVERHEAD_LIMIT = 64 * MEGABYTE
TOOL_SPEEDUP = 8
TOOL_MEMORY_LIMIT = 256 * MEGABYTE


@dataclass(frozen=True)
class Workload:
    """One row of the report.

    A read performs `operation` on `file`. A write performs it on a new file, where the `read_back`
    operations must then find, through libhdf5, what they find in `file`. An edit does so on a copy
    of `input`, and its `file` only names the expected values. A target of 0 is none.
    """

    name: str
    title: str
    over_libhdf5: float
    over_peers: float
    operation: str
    file: str
    input: str | None = None
    read_back: tuple[str, ...] = ()
    whole_read: bool = False
    compresses: bool = False
    # An earlier workload to compare h5x with, and how many times as long it may take here.
    baseline: tuple[str, float] | None = None


@dataclass(frozen=True)
class Tool:
    """A command of `h5x` and the stock tool that it replaces, with the same arguments."""

    name: str
    title: str
    arguments: tuple[str, ...]
    file: str
    writes_file: bool = False
    over_stock: float = TOOL_SPEEDUP
    exit_code: int = 0

    @property
    def command(self) -> str:
        """A command with several rows has names such as `diff-equal`."""
        return self.name.partition("-")[0]


# fmt: off
WORKLOADS = (
    Workload("contiguous", "Read contiguous, new array", 4, 3,
             "read", "contiguous.h5", whole_read=True),
    Workload("contiguous-into", "Read contiguous, caller's buffer", 1.3, 1.3,
             "read-into", "contiguous.h5", whole_read=True),
    Workload("read-easy", "Read compressed, easy", 10, 2, "read", "easy.h5", whole_read=True),
    Workload("read-hard", "Read compressed, hard", 4.5, 1.3, "read", "hard.h5", whole_read=True),
    Workload("write-easy", "Write compressed, easy", 8, 3,
             "write-field", "easy.h5", "easy.f32", ("read",), compresses=True),
    Workload("write-hard", "Write compressed, hard", 8, 3,
             "write-field", "hard.h5", "hard.f32", ("read",), compresses=True),
    Workload("small-chunks", "Read 100,000 chunks of 8x8", 25, 2.5,
             "read", "small-chunks.h5", whole_read=True),
    Workload("slabs", "2,000 random 4x16x16 slabs, compressed", 25, 5,
             "read-slabs", "easy.h5", "slabs.u64"),
    Workload("series", "One time series across compressed chunks", 8, 2, "read-series", "easy.h5"),
    Workload("rows-contiguous", "200,000 single rows, contiguous", 8, 3,
             "read-rows", "rows-contiguous.h5"),
    Workload("rows-chunked", "200,000 single rows, chunked", 8, 3, "read-rows", "rows-chunked.h5"),
    Workload("convert", "32M big-endian `i16` as `f64`", 100, 4,
             "read-f64", "big-endian.h5", whole_read=True),
    Workload("compound", "2M compound rows into another layout", 5, 4,
             "read-records", "records.h5", whole_read=True),
    Workload("compound-field", "One field of those rows", 2, 4,
             "read-times", "records.h5", whole_read=True),
    Workload("write-strings", "Write 1M variable-length strings", 3, 2,
             "write-strings", "strings.h5", "strings.txt", ("read-strings",)),
    Workload("read-strings", "Read them as `String`", 2.5, 2.5,
             "read-strings", "strings.h5", whole_read=True),
    Workload("create-objects", "Create 50,000 objects with 3 attributes each", 8, 5,
             "create-objects", "objects.h5", None, ("visit-objects", "read-object-values")),
    Workload("visit-objects", "Visit them and read the attributes", 15, 2,
             "visit-objects", "objects.h5"),
    Workload("append", "Append 100,000 rows one by one", 40, 2,
             "append", "appended.h5", "appended.f64", ("read-f64",)),
    Workload("open-small", "Open, read a small dataset, close, 5,000 times", 7, 1.1,
             "open-small", "small.h5"),
    Workload("two-threads", "Two threads, two compressed datasets", 11, 2,
             "read-two", "two.h5", whole_read=True),
)

EDITS = (
    Workload("flush-rows", "Append 100,000 rows one by one, with a flush every 100", 2, 0,
             "flush-rows", "appended.h5", "appended.f64", ("read-f64",)),
    Workload("flush-blocks", "The same, 100 rows a call", 0, 0,
             "flush-blocks", "appended.h5", "appended.f64", ("read-f64",)),
    Workload("flush-durable", "The same, each flush durable", 0, 0, "flush-durable",
             "appended.h5", "appended.f64", ("read-f64",), baseline=("flush-blocks", 0)),
    Workload("overwrite-small", "Overwrite 200 random 4x16x16 slabs, compressed", 2, 0,
             "overwrite-small", "small-slabs-overwritten", "easy.h5", ("read",)),
    Workload("overwrite-large", "Overwrite 8 slabs of 8x512x512, compressed", 2, 0,
             "overwrite-large", "large-slabs-overwritten", "easy.h5", ("read",)),
    *(workload for version in ("earliest", "v108") for workload in (
        Workload(f"delete-{version}", f"Delete 50,000 of 100,000 objects, `{version}`", 2, 0,
                 "delete", "half-deleted", f"100000-{version}.h5", ("read-object-values",)),
        Workload(f"add-thousand-{version}",
                 f"Open, add one to 1,000 objects, close, 20 times, `{version}`", 0, 0,
                 "add", "added", f"1000-{version}.h5", ("read-added",)),
        Workload(f"add-million-{version}", f"The same with 1,000,000 objects, `{version}`", 0, 0,
                 "add", "added", f"1000000-{version}.h5", ("read-added",),
                 baseline=(f"add-thousand-{version}", 1.5)),
    )),
)

TOOLS = (
    Tool("dump", "`dump`, 5M floats", (), "floats.h5"),
    Tool("ls", "`ls -r`, 50,000 objects", ("-r",), "objects.h5"),
    Tool("repack", "`repack -f GZIP=1`, the easy field", ("-f", "GZIP=1"), "easy.h5", True),
    Tool("diff-equal", "`diff`, the easy field and a copy",
         ("easy.h5",), "easy-copy.h5", over_stock=30),
    Tool("diff-near", "`diff`, the same with three values changed",
         ("easy.h5",), "easy-changed.h5", over_stock=30, exit_code=1),
    Tool("diff-rechunked", "`diff`, the same with other chunks and level",
         ("easy.h5",), "easy-rechunked.h5", over_stock=6),
    Tool("diff-compound", "`diff`, 2M compound rows",
         ("records.h5",), "records-copy.h5", over_stock=20),
    Tool("diff-strings", "`diff`, 1M variable-length strings",
         ("strings.h5",), "strings-copy.h5", over_stock=6),
    Tool("diff-objects", "`diff`, 50,000 objects", ("objects.h5",), "objects-copy.h5"),
    *(Tool(f"copy-{name}", f"`copy`, {title}", ("-s", source, "-d", "/data", "-i"), file,
           writes_file=True, over_stock=4) for name, title, file, source in (
        ("contiguous", "the field, contiguous", "contiguous.h5", "/data"),
        ("compressed", "the hard field", "hard.h5", "/data"),
        ("chunks", "100,000 chunks of 8x8", "small-chunks.h5", "/data"),
        ("strings", "1M variable-length strings", "strings.h5", "/data"),
        ("objects", "50,000 objects", "objects.h5", "/"),
    )),
    Tool("stat-compressed", "`stat`, the hard field", (), "hard.h5", over_stock=4),
    Tool("stat-chunks", "`stat`, 100,000 chunks of 8x8", (), "small-chunks.h5", over_stock=4),
    Tool("stat-objects", "`stat`, 50,000 objects", (), "objects.h5", over_stock=4),
)
# fmt: on
