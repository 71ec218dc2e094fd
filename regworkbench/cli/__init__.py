"""The command line. It imports little until it knows what is wanted, so that each use starts quickly."""

import atexit
import errno
import gc
import io
import os
import re
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from typing import TextIO

from regworkbench import words
from regworkbench.cli.arguments import report_parser, window_parser
from regworkbench.errors import OUT_OF_MEMORY, UserError, is_out_of_memory

_LEAST_ADDRESS_SPACE = 240 * 10**6
_BAD_INPUT = 2
_INTERRUPTED, _PIPE_CLOSED = 130, 141
"""What a shell reports for a program that SIGINT or SIGPIPE ended."""


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    # Our arrays never go through BLAS in bulk, and starting its threads slows every start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # A last collection would take 50 ms, and free only what the system will.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows gives pipes an encoding that lacks → and 実
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        try:
            return _run(arguments)
        finally:  # argparse leaves its text in the buffers
            _complain("")
            _print("")
    except BrokenPipeError:
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception as error:
        if not (message := _explanation(error)):
            raise
    _complain(f"regworkbench: {words.printable(message)}\n")
    return _BAD_INPUT


def _explanation(error: Exception) -> str | None:
    """What to tell the user, or None for a fault in the program."""
    if isinstance(error, UserError):
        return str(error)
    if is_out_of_memory(error):
        return OUT_OF_MEMORY
    if isinstance(error, ImportError) and "cannot open shared object file" in str(error):
        from regworkbench.gui.display import missing_library

        return str(missing_library(error))
    return None


def _print(text: str) -> None:
    try:
        _write(sys.stdout, text)
    except OSError as error:
        if error.errno in (errno.EPIPE, errno.EINVAL):  # the second is how Windows reports a closed pipe
            raise BrokenPipeError from error
        raise UserError(f"The output could not be written: {error.strerror}.") from error


def _complain(text: str) -> None:
    with suppress(OSError):
        _write(sys.stderr, text)


def _write(stream: TextIO | None, text: str) -> None:
    if not stream:
        return
    try:
        stream.write(text)
        stream.flush()
    except OSError:
        # Python flushes again as it exits, and would print that failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise


def _with_valid_text(request: Namespace) -> Namespace:
    """Undecodable bytes become �, which any report can hold. Paths keep theirs, to find their files."""

    def valid(value: object) -> object:
        if isinstance(value, list):
            return [*map(valid, value)]
        return re.sub("[\ud800-\udfff]", "�", value) if isinstance(value, str) else value

    return Namespace(**{name: valid(value) for name, value in vars(request).items()})


def _fit_memory_cap() -> None:
    """Under `ulimit -v`, refuse a cap that the libraries abort under, and reserve nothing ahead of need."""
    if sys.platform != "linux":
        return
    import resource

    if (cap := resource.getrlimit(resource.RLIMIT_AS)[0]) == resource.RLIM_INFINITY:
        return
    if cap < _LEAST_ADDRESS_SPACE:
        raise MemoryError
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")


def _run(arguments: Sequence[str]) -> int:
    if arguments and arguments[0] == "report":
        request = _with_valid_text(report_parser().parse_args(arguments[1:]))
        _fit_memory_cap()
        gc.set_threshold(50_000)  # Imports make many objects and no garbage.
        from regworkbench.cli.report import run_report

        _print(f"{run_report(request)}\n")
        return 0
    request = window_parser().parse_args(arguments)
    _fit_memory_cap()
    from regworkbench.gui.display import check_display

    check_display()
    if request.self_test:
        from regworkbench.gui.self_test import run_self_test

        return run_self_test()
    from regworkbench.gui.app import run_window

    return run_window(request.file)
