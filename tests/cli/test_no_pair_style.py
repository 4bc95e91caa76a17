"""Without a pair style the atoms fly freely, as in LAMMPS."""

import eam_tables
import harness
import systems

GAS = f"""lattice fcc 0.8442
region box block 0 4 0 4 0 4
create_box 2 box
create_atoms 1 box
set atom 1*99 type 2
mass 1 1
mass 2 3
velocity all create 2 771 loop geom
compute m all msd
thermo_style custom step temp pe press pxy vol fmax c_m[4]
{systems.DIGITS}
thermo 20
"""
NVE = GAS + "fix 1 all nve\n"
LJ = "pair_style lj/cut 2.5\npair_coeff * * 1 1\nneigh_modify delay 0\n"


def numbers(text, start):
    lines = text[text.index(start) :].splitlines()[1:]
    return [[float(word) for word in line.split()] for line in lines if line[:1].isdigit()]


class NoPairStyle(harness.TestCase):
    def assert_as_lammps(self, script, *args, ranks=1):
        result = harness.run(script, *args, ranks=ranks)
        self.assert_thermo(result.thermo, harness.run_lmp(script).thermo, 1e-8)
        return result

    def test_run_0_is_silent_and_leaves_room_for_a_pair_style(self):
        self.assertNotIn("WARNING", self.assert_as_lammps(f"{NVE}run 0\n{LJ}run 20\n").stdout)
        result = harness.run(NVE + "run 0\npair_coeff * * 1 1\n", status=2)
        self.assert_error(result, "pair_style must come first")

    def test_atoms_fly_freely_on_any_ranks(self):
        for settings in ("", "neighbor 0 bin\n", "neigh_modify every 50 delay 0 check no\n"):
            for ranks in (1, 3):
                with self.subTest(settings, ranks=ranks):
                    result = self.assert_as_lammps(f"{NVE}{settings}run 200\n", ranks=ranks)
                    self.assertIn("WARNING: there is no pair style", result.stdout)

    def test_any_arithmetic(self):
        for args in (["--reproducible"], ["--precision", "mixed"]):
            self.assert_as_lammps(NVE + "run 100\n", *args)

    def test_any_kernels(self):
        for kernels in ("ref", "portable", "native"):
            with self.subTest(kernels):
                script = NVE.replace("mass 2 3", "mass 2 1") + "run 100\n"
                self.assert_as_lammps(script, "--backend", "openmp", "--kernels", kernels)

    def test_a_thermostat_and_a_barostat(self):
        self.assert_as_lammps(GAS + "fix 1 all npt temp 2 3 0.5 iso 1 1 5\nrun 100\n")

    def test_minimize_has_nothing_to_do(self):
        script = GAS + "minimize 1e-8 1e-8 10 100\n"
        result = harness.run(script)
        # LAMMPS counts one iteration that moves nothing.
        self.assert_thermo(result.thermo, harness.run_lmp(script).thermo[:1], 1e-8)
        self.assertIn("Stopping criterion = forces are zero", result.stdout)

    def test_outputs(self):
        script = NVE + (
            "dump 1 all custom 100 dump id xu yu zu fx fy fz\ndump_modify 1 sort id\n"
            "run 100\nwrite_data data\n"
        )
        ours, theirs = harness.run(script, ranks=2), harness.run_lmp(script)
        self.assertNotIn("Coeffs", ours.text("data"))
        rows = (numbers(result.text("dump"), "TIMESTEP\n100") for result in (ours, theirs))
        for row, expected in zip(*rows, strict=True):
            for value, expected_value in zip(row, expected, strict=True):
                self.assert_close(value, expected_value, 1e-5)

    def test_rdf_needs_a_cutoff(self):
        script = NVE + (
            "compute g all rdf 5 cutoff 2.4\ncomm_modify cutoff 3\nrun 40\n"
            "fix 2 all ave/time 1 1 1 c_g[*] mode vector file rdf\nrun 0\n"
        )
        theirs = harness.run_lmp(script)
        self.assertEqual(*(numbers(x.text("rdf"), "# Row") for x in (harness.run(script), theirs)))
        self.assert_error(harness.run(script.replace(" cutoff 2.4", ""), status=2), "needs")

    def test_a_restart_goes_on(self):
        first = harness.run(NVE + "run 20\nwrite_restart state\nrun 20\nwrite_dump all atom a\n")
        script = "read_restart state\nfix 1 all nve\nrun 20\nwrite_dump all atom b\n"
        self.assertNotIn("not kept", harness.run(script, folder=first.folder).stdout)
        self.assertCountEqual(first.text("a").splitlines(), first.text("b").splitlines())

    def test_a_restart_does_not_drop_a_potential(self):
        eam = "pair_style eam\npair_coeff * * x.eam\n"
        script = f"units metal\n{GAS.replace('0.8442', '3.6')}{eam}write_restart state\nclear\n"
        files = {"x.eam": eam_tables.funcfl(0)}
        result = harness.run(script + "read_restart state\nrun 0\n", files=files, status=2)
        self.assert_error(result, "give pair_style and pair_coeff again")
        again = harness.run(f"{script}read_restart state\n{eam}run 0\n", files=files)
        self.assertNotEqual(again.thermo[0]["E_pair"], 0)
