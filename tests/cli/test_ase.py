"""The calculator for ASE, and ASE's own calculator for LAMMPS with minimd as its command."""

import importlib
import shlex

import numpy as np
from library import OPTIONS, minimd
from numpy.testing import assert_allclose
from pair_cases import POTENTIALS

import harness

ALLOY = ("eam/alloy", f"* * {POTENTIALS}/NiAlH_jea.eam.alloy Al Ni")
SILICON = ("tersoff", f"* * {POTENTIALS}/Si.tersoff Si")


class Calculators(harness.TestCase):
    def setUp(self):
        harness.need_module("ase")
        harness.need_file(POTENTIALS)
        self.bulk = importlib.import_module("ase.build").bulk

    def ours(self, potential, *elements):
        commands = "pair_style {}\npair_coeff {}".format(*potential)
        calculator = importlib.import_module("minimd.ase").Minimd(commands, *elements, **OPTIONS)
        self.addCleanup(calculator.simulation.close)
        return calculator

    def through_pipe(self, command, potential):
        module = importlib.import_module("ase.calculators.lammpsrun")
        settings = {"pair_style": potential[0], "pair_coeff": [potential[1]]}
        return self.enterContext(module.LAMMPS(command=command, **settings))

    def enterContext(self, manager):
        self.addCleanup(manager.__exit__, None, None, None)
        return manager.__enter__()

    def alloy(self):
        atoms = self.bulk("Ni", "fcc", 3.6, cubic=True).repeat((3, 2, 4))
        atoms.symbols[::5] = "Al"
        return atoms

    def test_both_agree_with_lammps_as_the_atoms_change(self):
        harness.need_program("lmp")
        silicon = self.bulk("Si", cubic=True).repeat(2)
        for atoms, potential in ((self.alloy(), ALLOY), (silicon, SILICON)):
            calculators = [
                self.through_pipe(command, potential)
                for command in ("lmp", shlex.join(harness.minimd_command()))
            ] + [self.ours(potential)]
            for change in (
                lambda a: a.rattle(0.05, seed=1),
                lambda a: a.rattle(0.01, seed=2),
                lambda a: a.translate((20, 0.4, -31)),
                lambda a: a.set_cell(a.cell * [1.02, 1, 0.97], scale_atoms=True),
                lambda a: a.set_atomic_numbers(np.roll(a.numbers, 1)),
                lambda a: a.pop(3),
            ):
                change(atoms)
                for name in ("energy", "forces", "stress"):
                    expected, *results = (each.get_property(name, atoms) for each in calculators)
                    for result in results:
                        assert_allclose(result, expected, rtol=1e-6, atol=1e-9)
            energies = calculators[-1].get_potential_energies(atoms)
            self.assert_close(energies.sum(), calculators[-1].get_potential_energy(atoms), 1e-12)
            # The calculator spreads what is missing from that sum, and here nothing may be.
            computed = calculators[-1].simulation.compute("ase_energies")
            self.assert_close(computed.sum(), energies.sum(), 1e-12)

    def test_the_atoms_share_a_tail_correction(self):
        atoms = self.bulk("Ar", "fcc", 5.3, cubic=True).repeat(3)
        atoms.calc = self.ours(("lj/cut 7", "* * 0.01 3.4\npair_modify tail yes"))
        self.assert_close(atoms.get_potential_energies().sum(), atoms.get_potential_energy(), 1e-12)

    def test_a_cluster_needs_no_cell(self):
        atoms = self.alloy()
        atoms.rattle(0.05, seed=1)
        atoms.set_cell([90, 90, 90])
        expected = self.ours(ALLOY).get_forces(atoms)
        atoms.set_cell([0, 0, 0])
        atoms.pbc = False
        calculator = self.ours(ALLOY)
        for shift in (0, 0.3, 0.6, -500):
            atoms.translate((shift, 0, 0))
            assert_allclose(calculator.get_forces(atoms), expected, atol=1e-9)
        with self.assertRaises(NotImplementedError):
            calculator.get_stress(atoms)

    def test_bad_atoms_are_refused_and_good_ones_still_work(self):
        calculator = self.ours(ALLOY, ["Al", "Ni"])
        with self.assertRaisesRegex(minimd.InputError, "tilted"):
            calculator.get_forces(self.bulk("Ni"))
        with self.assertRaisesRegex(minimd.InputError, "Cu is not among"):
            calculator.get_forces(self.bulk("Cu", cubic=True))
        nickel = self.bulk("Ni", a=3.52, cubic=True)
        self.assert_close(calculator.get_potential_energy(nickel) / 4, -4.45, 1e-3)
