"""Lets Ctrl-C, or any signal whose handler raises an exception, stop a run between two steps."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import c_void_p
from types import FrameType

from minimd._library import Check, library

NAMES = ("INT", "TERM", "HUP", "QUIT", "ALRM", "VTALRM", "PROF", "XCPU", "USR1", "USR2", "CHLD")
SIGNALS = [getattr(signal, f"SIG{name}") for name in NAMES]


@contextmanager
def interruptible(handle: c_void_p) -> Iterator[None]:
    """Python runs a signal's handler only when Python code runs, as it does in the library's check.

    An exception cannot pass through the library. So the handler's is kept, and is raised once the
    run has stopped.
    """
    handlers: dict[int, Callable[[int, FrameType | None], object]] = {}
    if threading.current_thread() is threading.main_thread():
        handlers = {n: each for n in SIGNALS if callable(each := signal.getsignal(n))}
    raised: dict[int, BaseException] = {}

    def keep_exception(number: int, frame: FrameType | None) -> None:
        try:
            handlers[number](number, frame)
        except BaseException as exception:
            raised.setdefault(number, exception)

    check = Check(lambda _: next(iter(raised), 0))
    for number in handlers:
        signal.signal(number, keep_exception)
    library.minimd_set_interrupt(handle, check if handlers else None, None)
    try:
        yield
    finally:
        library.minimd_set_interrupt(handle, None, None)
        for number, handler in handlers.items():
            if signal.getsignal(number) is keep_exception:
                signal.signal(number, handler)
        if raised:
            raise next(iter(raised.values())) from None
