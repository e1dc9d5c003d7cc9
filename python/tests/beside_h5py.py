"""Compares all that h5x.File returns with what h5py does.

As a program it takes files, prints each difference, and fails if there is one.
"""

import os
import sys

import h5py
import h5x
import hdf5plugin  # noqa: F401
import numpy as np

LARGEST_READ = 32 << 20
DATASET_PROPERTIES = """shape maxshape ndim size nbytes dtype chunks compression compression_opts
    shuffle fletcher32 scaleoffset filter_ids filter_names fillvalue external is_virtual is_scale
""".split()


def described(dtype):
    """A dtype with its metadata at every level, which `==` ignores."""
    if isinstance(dtype, type):
        return dtype.__name__
    if not isinstance(dtype, np.dtype):
        return dtype
    fields = [(name, described(dtype[name]), dtype.fields[name][1]) for name in dtype.names or ()]
    metadata = {key: described(value) for key, value in (dtype.metadata or {}).items()}
    inner = dtype.subdtype and (described(dtype.subdtype[0]), dtype.subdtype[1])
    return dtype.str, fields, metadata, inner


def plain(value, file=None):
    """A value from either library in a form that `==` compares exactly."""
    kind = type(value).__name__
    if isinstance(value, np.dtype):
        return described(value)
    if isinstance(value, h5py.Empty | h5x.Empty):
        return kind, described(value.dtype)
    if isinstance(value, h5py.Reference | h5x.Reference):
        return kind, bool(value) and target(value, file)
    if isinstance(value, np.ndarray | np.generic):
        return kind, described(value.dtype), value.shape, content(np.asarray(value), file)
    return kind, value


def content(array, file):
    if array.dtype.names:
        return [content(array[name], file) for name in array.dtype.names]
    if array.dtype.kind in "OT":
        return [plain(item, file) for item in array.flat]
    if array.dtype.char in "gG":  # Their padding is arbitrary.
        return [repr(item) for item in array.flat]
    return array.tobytes()


def target(reference, file):
    try:
        found = file[reference]
    except (KeyError, OSError, ValueError):
        return "nowhere"
    is_region = type(reference).__name__ == "RegionReference"
    return type(found).__name__, found.name, is_region and plain(found[reference], file)


def indexes(shape, itemsize):
    if shape is None or np.prod(shape, dtype=float) * itemsize <= LARGEST_READ:
        yield from [(), ...]
    if shape and all(shape):
        yield (-1,) * len(shape)
        yield tuple(slice(length // 3, length // 3 + 9, 2) for length in shape)
        yield (sorted({0, shape[0] // 2, shape[0] - 1}), *[slice(5)] * (len(shape) - 1))


class Comparison:
    def __init__(self):
        self.differences = []
        self.count = 0

    def check(self, what, pair, ask):
        """Asks both. Where h5py fails, h5x may do better."""
        try:
            expected = plain(ask(pair[0]), pair[0].file)
        except Exception:
            return
        try:
            found = plain(ask(pair[1]), pair[1].file)
        except Exception as error:
            found = error
        self.count += 1
        if found != expected:
            texts = [repr(expected), repr(found)]
            start = max(len(os.path.commonprefix(texts)) - 60, 0)
            shown = " != ".join(text[start : start + 200] for text in texts)
            self.differences.append(f"{pair[0].name} {what}: {shown}")

    def objects(self, pair):
        self.check("class and name", pair, lambda it: (type(it).__name__, it.name))
        self.check("attributes", pair, lambda it: list(it.attrs))
        for name in pair[1].attrs:
            self.check(f"@{name}", pair, lambda it: it.attrs[name])
        if isinstance(pair[0], h5py.Group):
            self.groups(pair)
        elif isinstance(pair[0], h5py.Dataset):
            self.datasets(pair)
        else:
            self.check("dtype", pair, lambda it: it.dtype)

    def groups(self, pair):
        self.check("members", pair, lambda it: (len(it), list(it)))
        for name in pair[1]:
            self.check(f"link {name}", pair, lambda it: link(it, name))

    def datasets(self, pair):
        for name in DATASET_PROPERTIES:
            self.check(name, pair, lambda it: getattr(it, name))
        self.check("dims", pair, lambda it: [(axis.label, axis.keys()) for axis in it.dims])
        for index in indexes(pair[0].shape, pair[0].id.get_type().get_size()):
            self.check(f"[{index}]", pair, lambda it: it[index])


def link(group, name):
    found, member = group.get(name, getlink=True), group.get(name)
    place = getattr(found, "filename", None), getattr(found, "path", None)
    return type(found).__name__, place, type(member).__name__, member and member.name


def visited(file):
    names = []
    file.visit(names.append)
    return names


def compare(path):
    comparison = Comparison()
    with h5py.File(path) as expected, h5x.File(path) as found:
        comparison.check("visit", (expected, found), visited)
        for name in ["/", *visited(expected)]:
            comparison.objects((expected[name], found[name]))
    return comparison


if __name__ == "__main__":
    differences = [f"{path}: {it}" for path in sys.argv[1:] for it in compare(path).differences]
    sys.exit("\n".join(differences) or None)
