"""The limits on an imported model. They bound the time and the memory of a conversion."""

from egocast.errors import LimitError

MAX_FILE_BYTES = 32 << 20
MAX_TRIANGLES = 100_000
MAX_VERTICES = 65_535
MAX_NODES = 4096
MAX_PRIMITIVES = 256
MAX_TEXTURE_SIDE_PX = 4096
MAX_TEXTURE_MEGAPIXELS = 256
MAX_ACCESSOR_ELEMENTS = 3 * MAX_TRIANGLES
MAX_DECOMPRESSED_BYTES = 256 << 20
MAX_MORPH_BINDINGS = 4096


def check_limit(count: int, limit: int, unit: str) -> None:
    """Raise `LimitError` if the model's `count` of `unit` exceeds `limit`."""
    if count > limit:
        raise LimitError(f"the model has {count:,} {unit}; the limit is {limit:,}")
