"""A calculator for the Atomic Simulation Environment."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from ase import Atoms
from ase.calculators.calculator import Calculator, PropertyNotImplementedError, all_changes
from ase.data import atomic_masses, atomic_numbers

from minimd import InputError, Simulation

BAR = 1 / 1.6021765e6  # in eV / Å^3, with the digits of `units metal`


class Minimd(Calculator):  # type: ignore[misc]
    """`commands` give the potential, in metal units. Type 1 is the first of `elements`, and so on.

    Without `elements`, the types are the atoms' elements in alphabetical order. The other keywords
    go to `Simulation`.
    """

    implemented_properties = ["energy", "free_energy", "forces", "stress", "energies"]
    ignored_changes = {"initial_charges", "initial_magmoms"}

    def __init__(
        self, commands: str | Sequence[str], elements: Sequence[str] | None = None, **options: Any
    ) -> None:
        super().__init__()
        self.commands = commands if isinstance(commands, str) else "\n".join(commands)
        self.elements = elements
        self.simulation = Simulation(**{"screen": "none", **options})
        self._layout: object = None  # what the simulation was built for
        self._box = np.empty(0)
        self._shares_energy = False
        self.results: dict[str, Any] = {}

    def _build(self, atoms: Atoms, elements: Sequence[str]) -> None:
        """The box is roomy, so that the atoms fit until they get their own places."""
        faces = " ".join("p" if periodic else "s" for periodic in atoms.pbc)
        masses = [atomic_masses[atomic_numbers[element]] for element in elements]
        side = 3 * len(atoms) ** (1 / 3)
        self._layout, self._box = None, np.empty(0)
        self._shares_energy = False
        self.simulation.command(
            f"clear\nunits metal\nboundary {faces}\nneighbor 1 bin\n"
            f"region box block 0 {side} 0 {side} 0 {side}\ncreate_box {len(elements)} box\n"
            f"create_atoms 1 random {len(atoms)} 1 NULL\n"
            + "".join(f"mass {n} {mass}\n" for n, mass in enumerate(masses, 1))
            + "compute ase_virial all pressure NULL virial"
        )
        self.simulation.command(self.commands)

    def _update(self, atoms: Atoms, changes: Sequence[str]) -> None:
        if not len(atoms):
            raise InputError("there are no atoms")
        cell = atoms.cell.array
        lengths = np.where(atoms.pbc, cell.diagonal(), 1)
        if np.abs(cell - np.diag(cell.diagonal()))[atoms.pbc].sum() > 1e-10 * np.abs(cell).max():
            raise InputError(
                "the cell is tilted or turned, and minimd needs its edges along x, y and z; "
                "a cell filter keeps them so with mask=[1, 1, 1, 0, 0, 0]"
            )
        if not (lengths > 0).all():
            raise InputError("each periodic edge of the cell needs a positive length")
        if self._layout is None or {"numbers", "pbc"} & set(changes):
            symbols = atoms.get_chemical_symbols()
            elements = list(self.elements or sorted(set(symbols)))
            if missing := set(symbols) - set(elements):
                raise InputError(f"{', '.join(sorted(missing))} is not among the elements")
            layout = (len(atoms), elements, atoms.pbc.tolist())
            if layout != self._layout:
                self._build(atoms, elements)
            self.simulation.types = [elements.index(symbol) + 1 for symbol in symbols]
            self._layout = layout
        box = np.column_stack([np.zeros(3), lengths])
        if not np.array_equal(box, self._box):
            self.simulation.box = self._box = box
        self.simulation.positions = atoms.positions

    def calculate(
        self,
        atoms: Atoms | None = None,
        properties: Sequence[str] = ("energy",),
        system_changes: Sequence[str] = all_changes,
    ) -> None:
        super().calculate(atoms, properties, system_changes)
        simulation = self.simulation
        if system_changes or self._layout is None:
            self.results = {}
            try:
                self._update(self.atoms, system_changes)
            except BaseException:
                self._layout = None
                raise
        self.results["energy"] = self.results["free_energy"] = simulation.thermo("c_thermo_pe")
        self.results["forces"] = simulation.get("forces")
        if "stress" in properties:
            if self.atoms.cell.rank < 3:
                raise PropertyNotImplementedError("a stress needs a cell with a volume")
            virial = simulation.compute("ase_virial[*]") * simulation.thermo("vol") * BAR
            self.results["stress"] = -virial[[0, 1, 2, 5, 4, 3]] / self.atoms.get_volume()
        if "energies" in properties:
            if not self._shares_energy:  # only now, since it slows the three-body styles
                simulation.command("compute ase_energies all pe/atom")
                self._shares_energy = True
            energies = simulation.compute("ase_energies")
            tail = self.results["energy"] - energies.sum()  # which pe/atom leaves out
            self.results["energies"] = energies + tail / len(energies)
