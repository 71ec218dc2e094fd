"""Running one function over a stream on every core, with little of the stream in memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

WORKERS = min(os.cpu_count() or 1, 8)


def in_parallel(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, for a function that spends its time in Arrow or numpy."""
    stream = iter(items)
    first = list(islice(stream, 2))
    if len(first) < 2:
        yield from map(function, first)
        return
    with ThreadPoolExecutor(WORKERS, "tables") as pool:
        running: deque[Future[Result]] = deque()
        for item in chain(first, stream):
            try:
                running.append(pool.submit(function, item))
            except RuntimeError as error:  # No memory is left for a thread's stack.
                raise MemoryError from error
            if len(running) > 2 * WORKERS:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
