"""Dumps of computed values, thresholds and the style cfg."""

import importlib

from mixture import MIXTURE, columns
from test_dump import ATOMS, SYSTEM

import harness

DIGITS = "sort id format float %.13g"
COMPUTES = """
compute pe all pe/atom
compute ke all ke/atom
compute s all stress/atom NULL
region low block INF INF INF 2 INF INF
group some id 30:150
"""
SCRIPT = f"""{SYSTEM}{COMPUTES}
dump 1 all custom 10 values id type x y z c_pe c_ke c_s[*]
dump_modify 1 {DIGITS}
dump 2 some custom 15 chosen id c_s[2*3] c_s[6]
dump_modify 2 {DIGITS} thresh x > 1e9 thresh none thresh c_ke > 1 thresh type != 1 thresh fx <= 3
dump 3 all custom 10 inside id vx
dump_modify 3 {DIGITS} region low thresh id >= 20 thresh ix |^ 1 thresh c_pe < -5
dump 4 all cfg 20 a.*.cfg mass type xs ys zs id c_pe c_s[4] vx
dump_modify 4 {DIGITS} element Ar Kr
dump 5 some cfg 20 b.*.cfg mass type xsu ysu zsu type element
dump_modify 5 {DIGITS} thresh type == 2
variable speed atom sqrt(2*c_ke/mass)
fix mean all ave/atom 5 2 10 c_pe v_speed
dump 7 all custom 10 derived id v_speed f_mean[*]
dump_modify 7 {DIGITS} thresh v_speed > 1
dump 6 all custom 10 empty id
dump_modify 6 thresh id < 0
run 20
write_dump all custom last id c_pe modify {DIGITS} thresh vz > 0
"""


class Values(harness.TestCase):
    def test_the_files_are_those_of_lammps(self) -> None:
        expected = harness.run_lmp(SCRIPT)
        names = {path.name for path in expected.folder.iterdir()} - {"in.test"}
        self.assertEqual(len(names), 10)
        for ranks in (1, 3):
            result = harness.run(SCRIPT, ranks=ranks)
            for name in names:
                with self.subTest(name, ranks=ranks):
                    self.assert_same_text(result.text(name), expected.text(name))

    def test_a_frame_takes_no_second_force_computation(self) -> None:
        script = f"{SYSTEM}{COMPUTES}dump 1 all custom 2 d c_pe c_s[*]\nrun 10\n"
        kernels = harness.run(script, "--profile", "--json", "out.json").json()["runs"][0][
            "kernels"
        ]
        self.assertEqual(sum(k["calls"] for k in kernels if "lj_force" in k["name"]), 10)

    def test_ase_and_ovito_read_them(self) -> None:
        harness.need_module("ase")
        harness.need_module("ovito")
        harness.need_zlib()
        ase, ovito = importlib.import_module("ase.io"), importlib.import_module("ovito.io")
        folder = harness.run(SCRIPT.replace(" values ", " values.gz "), ranks=3).folder

        frames = ase.read(folder / "values.gz", ":", format="lammps-dump-text")
        self.assertEqual([len(frame) for frame in frames], 3 * [ATOMS])
        energies = list(frames[2].arrays["c_pe"].flat)
        self.assertLess(max(energies), -3)
        from_cfg = ase.read(folder / "a.20.cfg", format="cfg")
        self.assertEqual(list(from_cfg.arrays["c_pe"].flat), energies)
        self.assertEqual(from_cfg.get_chemical_formula(), "Ar121Kr71")

        for name, frame in (("values.gz", 2), ("a.20.cfg", 0)):
            data = ovito.import_file(str(folder / name)).compute(frame)
            self.assertEqual(list(data.particles["c_pe"]), energies)

    def test_errors(self) -> None:
        for lines, reason in {
            "dump 1 all custom 5 d c_thermo_pe": "'c_thermo_pe' is a global value",
            "variable e equal 1\ndump 1 all custom 5 d v_e": "v_e has the style equal",
            "dump 1 all custom 5 d c_s": "needs one index from 1 to 6",
            "dump 1 all custom 5 d c_pe\nuncompute pe\nrun 0": "dump 1: there is no compute 'pe'",
            "dump 1 all custom 5 d" + 22 * " c_s[*]": "at most 128 columns",
            "dump 1 all cfg 5 d* mass type xs ysu zs": "must start with 'mass type xs ys zs'",
            "dump 1 all cfg 5 d mass type xs ys zs": "needs a '*'",
            "dump 1 all atom/gz 5 d": "must end in .gz",
            "write_dump all custom d id modify thresh x => 0": "'=>'",
            "write_dump all custom d id modify thresh x > LAST": "'LAST' is not supported",
            "write_dump all custom d id modify" + 17 * " thresh x > 0": "at most 16 thresholds",
            "write_dump all custom d id modify region high": "'high'",
            "write_dump all atom d modify thresh x > 0": "does not apply",
        }.items():
            with self.subTest(lines):
                self.assert_error(harness.run(f"{SYSTEM}{COMPUTES}{lines}\n", status=2), reason)


class Binary(harness.TestCase):
    def test_the_file_is_that_of_lammps(self):
        script = "boundary p s fm\n" + MIXTURE + "compute k all ke/atom\n" + columns("atoms", 1)
        for dump, width in (("atom 5 d.bin", 5), ("custom 5 d.bin id type x vx ix c_k", 6)):
            text = script + f"dump 1 all {dump}\ndump_modify 1 time yes units yes sort id\nrun 0\n"
            runs = (harness.run(text, ranks=2), harness.run_lmp(text))
            ours, theirs = ((run.folder / "d.bin").read_bytes() for run in runs)
            size = 8 * width * int(runs[1].thermo[0]["Atoms"])
            self.assertEqual(ours[:-size], theirs[:-size])
            for pair in zip(*(memoryview(data[-size:]).cast("d") for data in (ours, theirs))):
                self.assert_close(*pair, 1e-12)

    def test_it_holds_only_numbers(self):
        for dump, part in (("xyz d.bin", "atom and custom"), ("custom d.bin element", "numbers")):
            self.assert_error(harness.run(f"{MIXTURE}write_dump all {dump}\n", status=2), part)
