"""Lets Ctrl-C stop a run between two steps."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_void_p
from types import FrameType

from minimd._library import Check, library


@contextmanager
def interruptible(handle: c_void_p) -> Iterator[None]:
    """Python runs a signal's handler only when Python code runs, as it does in the library's check.

    An exception cannot pass through the library. So the handler's is kept, and is raised once the
    run has stopped.
    """
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    raised: list[BaseException] = []

    def keep_exception(number: int, frame: FrameType | None) -> None:
        try:
            handler(number, frame)
        except BaseException as exception:
            raised.append(exception)

    check = Check(lambda _: signal.SIGINT if raised else 0)
    signal.signal(signal.SIGINT, keep_exception)
    library.minimd_set_interrupt(handle, check, None)
    try:
        yield
    finally:
        library.minimd_set_interrupt(handle, None, None)
        signal.signal(signal.SIGINT, handler)
        if raised:
            raise raised[0] from None
