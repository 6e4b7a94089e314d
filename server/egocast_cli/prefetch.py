"""Overlaps video decoding with tracking, which take similar time."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor


def prefetch_items[Item](items: Iterator[Item]) -> Iterator[Item]:
    """Yield `items`, which must not contain None. A worker thread produces the next item while one is in use."""
    with ThreadPoolExecutor(max_workers=1) as executor:
        next_item = executor.submit(next, items, None)
        while (item := next_item.result()) is not None:
            next_item = executor.submit(next, items, None)
            yield item
