"""The functions of minimd.h, and their failures as exceptions."""

from __future__ import annotations

import ctypes
import os
from ctypes import POINTER, c_char_p, c_double, c_int, c_int64, c_void_p
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]


class MinimdError(Exception):
    """A call has failed. The simulation can still be used or closed."""


class InputError(MinimdError, ValueError):
    """A command, a name or an array is wrong."""


class RunError(MinimdError, RuntimeError):
    """A run could not go on."""


class Array(ctypes.Structure):
    _fields_ = (
        ("values", POINTER(c_double)),
        ("dimensions", c_int),
        ("rows", c_int64),
        ("columns", c_int64),
    )

    def copy(self) -> Doubles:
        result = np.empty((self.rows, self.columns)[: self.dimensions])
        ctypes.memmove(result.ctypes.data, self.values, result.nbytes)
        return result


Check = ctypes.CFUNCTYPE(c_int, c_void_p)

# ctypes releases the interpreter's lock for each call into this library.
library = ctypes.CDLL(
    os.environ.get("MINIMD_LIBRARY") or str(Path(__file__).with_name("libminimd.so"))
)
for _name, _arguments in {
    "open": (POINTER(c_char_p), c_void_p),
    "close": (),
    "free": (),
    "error": (),
    "command": (c_char_p,),
    "file": (c_char_p,),
    "get": (c_char_p, POINTER(Array)),
    "set": (c_char_p, c_void_p, c_int64, c_int64),
    "thermo": (POINTER(Array), POINTER(c_char_p)),
    "substitute": (c_char_p, POINTER(c_char_p)),
    "lend": (c_char_p, POINTER(c_void_p)),
    "set_interrupt": (c_void_p, c_void_p),
}.items():
    getattr(library, f"minimd_{_name}").argtypes = (c_void_p, *_arguments)
library.minimd_error.restype = library.minimd_version.restype = c_char_p
library.minimd_free.restype = library.minimd_set_interrupt.restype = None


def version() -> str:
    return os.fsdecode(library.minimd_version())


def encode(text: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise InputError("the text holds a null character")
    return encoded


def raise_failure(handle: c_void_p, code: int) -> None:
    if code:
        raise (RunError if code == 1 else InputError)(os.fsdecode(library.minimd_error(handle)))
