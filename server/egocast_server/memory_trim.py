"""Returns freed heap memory to the operating system. glibc would retain what decoders and keyframes once used."""

import ctypes
import threading
import time
from functools import cache

_TRIM_INTERVAL_S = 5.0


def trim_memory() -> None:
    """Call `malloc_trim`, if the C library is glibc."""
    if malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        malloc_trim(ctypes.c_size_t(0))


@cache
def start_trimming_memory() -> None:
    """Call `trim_memory` periodically until the process exits."""
    threading.Thread(target=_trim_forever, name="memory-trim", daemon=True).start()


def _trim_forever() -> None:
    while True:
        time.sleep(_TRIM_INTERVAL_S)
        trim_memory()
