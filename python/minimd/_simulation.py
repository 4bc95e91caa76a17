"""A simulation, over the handle of minimd.h."""

from __future__ import annotations

import os
import sys
import tempfile
import threading
import weakref
from collections.abc import Iterator, Mapping
from ctypes import byref, c_char_p, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from minimd._interrupt import interruptible
from minimd._library import Array, Doubles, InputError, encode, library, raise_failure
from minimd._loan import Loan
from minimd._table import Function, Pair, check_pairs, table_text

# The other keywords are options with two dashes in front.
SPELLINGS = {"threads": "-t", "log": "-log", "screen": "-screen", "echo": "-echo"}


def words_of(options: Mapping[str, object]) -> Iterator[object]:
    for name, value in options.items():
        if value is False and name in ("screen", "log", "echo"):
            value = "none"
        if value is None or value is False or (value is True and name == "screen"):
            continue
        yield SPELLINGS.get(name, f"--{name}")
        if value is not True:
            yield value


class Simulation:
    """A system of atoms with its settings, which LAMMPS commands build and run.

    The keywords are the program's options, such as `threads=4`, `backend="cuda"`, `screen="none"`
    or `reproducible=True`. `variables` stands for -var, and `comm` is a communicator of mpi4py.
    Arrays of the atoms are copies, in the order of the ids: assign to one to change the atoms.
    """

    def __init__(
        self, *, comm: Any = None, variables: Mapping[str, object] | None = None, **options: object
    ) -> None:
        words = list(words_of(options))
        for name, value in (variables or {}).items():
            words += ["-var", name, *(value if isinstance(value, (list, tuple)) else [value])]
        communicator = None
        if comm is not None:
            mpi = sys.modules.get("mpi4py.MPI")
            if mpi is None or not isinstance(comm, mpi.Intracomm):
                raise TypeError("comm must be an intracommunicator of mpi4py")
            communicator = mpi._addressof(comm)
        self._lock = threading.RLock()
        self._is_busy = False
        self._handle = c_void_p()
        array = (c_char_p * (len(words) + 1))(*(encode(str(word)) for word in words))
        code = library.minimd_open(byref(self._handle), array, communicator)
        self._free = weakref.finalize(self, library.minimd_free, self._handle)
        raise_failure(self._handle, code)

    def close(self) -> None:
        """Finishes the output files, and frees the memory. Closing again does nothing."""
        with self._lock:
            if self._free.alive:
                try:
                    self._call(library.minimd_close)
                finally:
                    if not self._is_busy:
                        self._free()

    def __enter__(self) -> Simulation:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError("a simulation cannot be copied or pickled: use write_restart")

    def _check_handle(self) -> None:
        if not self._free.alive:
            raise InputError("the simulation is closed")
        if self._is_busy:
            raise InputError("a signal's handler cannot use a simulation that is running")

    def _call(self, function: Any, *arguments: object) -> None:
        """The caller holds the lock for as long as it reads the result."""
        self._check_handle()
        self._is_busy = True
        try:
            raise_failure(self._handle, function(self._handle, *arguments))
        finally:
            self._is_busy = False

    def _run(self, function: Any, text: bytes) -> None:
        if sys.stdout:
            sys.stdout.flush()  # so that the log follows what Python has printed
        with self._lock:
            self._check_handle()
            with interruptible(self._handle):
                self._call(function, text)

    # --- Commands.

    def command(self, text: str) -> None:
        """Runs one or more lines of a LAMMPS script."""
        self._run(library.minimd_command, encode(text))

    def file(self, path: str | os.PathLike[str]) -> None:
        """Runs an input file."""
        self._run(library.minimd_file, encode(path))

    def run(self, steps: int) -> dict[str, Doubles]:
        """Takes so many steps, and returns `last_run`."""
        with self._lock:
            self.command(f"run {steps}")
            return self.last_run

    def pair_table(
        self,
        energy: Function | Mapping[Pair, Function],
        inner: float,
        cutoff: float,
        *,
        force: Function | Mapping[Pair, Function] | None = None,
        points: int = 2000,
    ) -> None:
        """Makes the pair style a table of `energy(r)`, from `inner` to `cutoff`.

        For types that differ, give a function for each pair, as in `{(1, 1): f, ("*", 2): g}`.
        `force` is -dU/dr, and by default comes from the energy.
        """
        every_pair: Pair = ("*", "*")
        energies = energy if isinstance(energy, Mapping) else {every_pair: energy}
        check_pairs(energies, force, len(self.get("masses")))
        commands = [f"pair_style table spline {points:d}"]
        with tempfile.TemporaryDirectory() as folder:
            for n, ((i, j), function) in enumerate(energies.items()):
                own_force = force.get((i, j)) if isinstance(force, Mapping) else force
                path = Path(folder, f"{n}.table")
                path.write_text(table_text(function, own_force, inner, cutoff, points))
                commands.append(f'pair_coeff {i} {j} """{path}""" T')
            self.command("\n".join(commands))

    # --- Values.

    def get(self, name: str) -> Doubles:
        """An array such as "positions" or "xu", all of "c_ID", "f_ID" or "v_NAME", or a formula."""
        array = Array()
        with self._lock:
            self._call(library.minimd_get, encode(name), byref(array))
            return array.copy()

    def thermo(self, keyword: str) -> float:
        """The present value of a thermo keyword, such as "etotal"."""
        value = self.get(keyword)
        if value.ndim:
            raise InputError(f"'{keyword}' is not one number: use get()")
        return float(value)

    def compute(self, name: str) -> Doubles:
        """The scalar of a compute, or else all its values. "ID[*]" gives the vector in any case."""
        return self.get(f"c_{name}")

    def fix(self, name: str) -> Doubles:
        """The same for a fix."""
        return self.get(f"f_{name}")

    def variable(self, name: str) -> float | str | Doubles:
        """A number, an array for an atom-style variable, or else the variable's text."""
        try:
            value = self.get(f"v_{name}")
        except InputError as error:
            try:
                return self.substitute(f"${{{name}}}")
            except InputError:
                raise error from None
        return value if value.ndim else float(value)

    def substitute(self, text: str) -> str:
        """The text with each ${name} and $(formula) replaced."""
        result = c_char_p()
        with self._lock:
            self._call(library.minimd_substitute, encode(text), byref(result))
            return os.fsdecode(result.value or b"")

    @property
    def last_run(self) -> dict[str, Doubles]:
        """The thermo output of the last run or minimisation: an array for each keyword."""
        rows, keywords = Array(), c_char_p()
        with self._lock:
            self._call(library.minimd_thermo, byref(rows), byref(keywords))
            return dict(zip(os.fsdecode(keywords.value or b"").split(), rows.copy().T))

    def lend(self, name: str) -> Loan:
        """This rank's "positions", "velocities", "forces" or "ids" where they lie, for DLPack."""

        def take() -> int:
            tensor = c_void_p()
            with self._lock:
                self._call(library.minimd_lend, encode(name), byref(tensor))
            return tensor.value or 0

        return Loan(take)

    # --- The atoms and the box.

    def _set(self, name: str, values: ArrayLike) -> None:
        array = np.ascontiguousarray(values, dtype=np.float64)
        if array.ndim != (1 if name == "types" else 2):
            raise InputError(f"{name}: the shape {array.shape} has the wrong number of dimensions")
        rows, columns = (*array.shape, 1)[:2]
        with self._lock:
            self._call(library.minimd_set, encode(name), array.ctypes.data, rows, columns)

    @property
    def positions(self) -> Doubles:
        return self.get("positions")

    @positions.setter
    def positions(self, values: ArrayLike) -> None:
        self._set("positions", values)

    @property
    def velocities(self) -> Doubles:
        return self.get("velocities")

    @velocities.setter
    def velocities(self, values: ArrayLike) -> None:
        self._set("velocities", values)

    @property
    def forces(self) -> Doubles:
        return self.get("forces")

    @forces.setter
    def forces(self, values: ArrayLike) -> None:
        self._set("forces", values)

    @property
    def types(self) -> NDArray[np.int64]:
        return self.get("types").astype(np.int64)

    @types.setter
    def types(self, values: ArrayLike) -> None:
        self._set("types", values)

    @property
    def ids(self) -> NDArray[np.int64]:
        return self.get("ids").astype(np.int64)

    @property
    def box(self) -> Doubles:
        """The lower and the upper bound of each axis."""
        return self.get("box")

    @box.setter
    def box(self, values: ArrayLike) -> None:
        self._set("box", values)
