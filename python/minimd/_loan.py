"""The atoms' arrays for CuPy, PyTorch, NumPy and any other reader of DLPack."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from ctypes import c_char_p, c_int32, c_int64, c_void_p
from typing import Any

Deleter = ctypes.PYFUNCTYPE(None, c_void_p)


class Tensor(ctypes.Structure):
    """DLPack's DLManagedTensor, with names only for what is read here."""

    _fields_ = (
        ("data", c_void_p),
        ("device", c_int32 * 2),
        ("description", c_int64 * 5),
        ("deleter", Deleter),
    )


def python_function(name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *arguments)((name, ctypes.pythonapi))


NAME = b"dltensor"
new_capsule = python_function("PyCapsule_New", ctypes.py_object, c_void_p, c_char_p, c_void_p)
has_name = python_function("PyCapsule_IsValid", ctypes.c_int, c_void_p, c_char_p)
pointer_of = python_function("PyCapsule_GetPointer", c_void_p, c_void_p, c_char_p)


def give_back(address: int) -> None:
    Tensor.from_address(address).deleter(address)


@Deleter  # type: ignore[untyped-decorator]
def destroy_capsule(capsule: int) -> None:
    """A reader renames the capsule, and then gives the tensor back itself."""
    if has_name(capsule, NAME):
        give_back(pointer_of(capsule, NAME))


class Loan:
    """Pass it to `from_dlpack`. That gives the array as it is then, without a copy."""

    def __init__(self, lend: Callable[[], int]) -> None:
        self._lend = lend
        address = lend()
        self._device = tuple(Tensor.from_address(address).device)
        give_back(address)

    def __dlpack_device__(self) -> tuple[int, ...]:
        return self._device

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: object = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        """The library has waited for its own stream, and so the reader's need not."""
        if copy or dl_device not in (None, self._device):
            raise BufferError("a loan stays where it is: Simulation.get gives a copy on the host")
        return new_capsule(self._lend(), NAME, destroy_capsule)
