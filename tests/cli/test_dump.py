"""Dumps: against LAMMPS, through other programs' readers, and what goes wrong.

Labels: quick
"""

import functools
import importlib
import re
import warnings

import harness
import systems

SYSTEM = """
lattice fcc 0.8442
region box block -2 2 0 4 1 4
create_box 2 box
create_atoms 1 box
set atom 50*120 type 2
mass 1 1.0
mass 2 2.5
velocity all create 1.44 87287 loop geom
pair_style lj/cut 2.5
pair_coeff * * 1.0 1.0
neigh_modify delay 0 every 20 check no
fix 1 all nve
"""
ATOMS = 192
COLUMNS = "id type element mass x y z xs ys zs xu yu zu xsu ysu zsu ix iy iz vx vy vz fx fy fz"
SHARED = f"""{SYSTEM}
dump 1 all custom 50 custom {COLUMNS}
dump_modify 1 sort id element Ar Kr format float %.12g format 4 %6.2f time yes units yes
dump 2 all atom 70 atom
dump_modify 2 sort id format line "%d %d %.9f %.9f %.9f"
dump 3 all atom 100 image.*
dump_modify 3 sort 1 image yes scale no pad 4 format line "%5d %d %.10g %.10g %.10g %d %d %d"
dump 4 all xyz 30 named.xyz
dump_modify 4 element Ar Kr delay 50 format line "%-3s %.9f %.9f %.9f"
dump 5 all custom 45 wrapped id x y z ix iy iz
dump_modify 5 sort id pbc yes header no format float %.10g
variable next equal 3*step+5
dump 6 all xyz 1 growing.xyz
dump_modify 6 every v_next first yes format line "%s %.9f %.9f %.9f"
run 100
undump 4
dump 7 all custom 60 late id vx
dump_modify 7 sort id first yes format float %.10g
run 100
write_dump all custom late id fx modify append yes sort id format float %.10g
"""
DEFAULTS = """
dump 10 all atom 100 default.lammpstrj
dump 11 all custom 100 unsorted.lammpstrj id type x y z vx vy vz
dump 12 all extxyz 100 default.extxyz
dump 13 all extxyz 100 full.extxyz
dump_modify 13 element Ar Kr mass yes image yes unwrap yes forces no time yes
"""


@functools.cache
def dumps(ranks: int) -> harness.Result:
    return harness.run(SHARED.replace(SYSTEM, SYSTEM + DEFAULTS), ranks=ranks)


def frames(text: str) -> list[list[dict[str, float]]]:
    """The atoms of each frame of a LAMMPS dump, in id order, without their elements."""
    result = []
    for frame in text.split("ITEM: ATOMS ")[1:]:
        names, *rows = (line.split() for line in frame.split("ITEM:")[0].splitlines())
        atoms = [{n: float(v) for n, v in zip(names, row) if n != "element"} for row in rows]
        result.append(sorted(atoms, key=lambda atom: atom["id"]))
    return result


class AgainstLammps(harness.TestCase):
    def assert_alike(self, actual: str, expected: str, name: str) -> None:
        self.assertEqual(actual.count("\n"), expected.count("\n"), name)
        for line, expected_line in zip(actual.splitlines(), expected.splitlines()):
            self.assertEqual(len(line.split()), len(expected_line.split()), name)
            for word, expected_word in zip(line.split(), expected_line.split()):
                if word != expected_word:
                    self.assert_close(float(word), float(expected_word), 1e-6, f"{name}: {line}")

    def test_every_style_over_200_steps(self) -> None:
        expected = harness.run_lmp(SHARED)
        names = [path.name for path in expected.folder.iterdir() if path.name != "in.test"]
        self.assertEqual(len(names), 9)
        for ranks in (1, 3):
            for name in names:
                self.assert_alike(dumps(ranks).text(name), expected.text(name), name)

    def test_the_same_bytes(self) -> None:
        script = SYSTEM + (
            "write_dump all atom a modify sort id\nwrite_dump all xyz b\n"
            "write_dump all custom c id element mass x vx modify sort id format int %4d\n"
        )
        actual, expected = harness.run(script), harness.run_lmp(script)
        for name in "abc":
            self.assertEqual(actual.text(name), expected.text(name))


class Readers(harness.TestCase):
    def setUp(self) -> None:
        self.result = dumps(3 if harness.MPIRUN else 1)
        self.last = frames(self.result.text("custom"))[-1]

    def assert_holds(self, rows: list[list[float]], names: str) -> None:
        self.assertEqual(len(rows), ATOMS)
        for row, atom in zip(rows, self.last):
            for value, name in zip(row, names.split()):
                self.assert_close(value, atom[name], 1e-5, name)

    def test_ase(self) -> None:
        harness.need_module("ase")
        read = importlib.import_module("ase.io").read
        folder = self.result.folder
        dump = read(folder / "unsorted.lammpstrj", index=":", format="lammps-dump-text")
        self.assertEqual(len(dump), 3)
        self.assert_holds(dump[-1].positions, "x y z")

        plain, full = read(folder / "default.extxyz"), read(folder / "full.extxyz")
        self.assert_holds(plain.positions, "x y z")
        self.assert_holds(plain.arrays["vel"], "vx vy vz")
        self.assert_holds(plain.get_forces(), "fx fy fz")
        self.assert_holds(plain.arrays["type"][:, None], "type")
        self.assert_holds(full.positions, "xu yu zu")
        self.assert_holds(full.arrays["image"], "ix iy iz")
        self.assert_holds(full.arrays["mass"][:, None], "mass")
        self.assertEqual(full.get_chemical_formula(), "Ar121Kr71")
        self.assertEqual((full.info["Timestep"], full.info["Time"]), (200, 1.0))
        self.assertTrue(full.pbc.all())
        self.assert_close(full.get_volume(), ATOMS / 0.8442, 1e-12)
        self.assertEqual(len(read(folder / "named.xyz", index=":")), 2)

    def test_mdanalysis(self) -> None:
        harness.need_module("MDAnalysis")
        warnings.simplefilter("ignore")
        universe = importlib.import_module("MDAnalysis").Universe
        dump = universe(str(self.result.folder / "default.lammpstrj"), format="LAMMPSDUMP")
        self.assertEqual([frame.data["step"] for frame in dump.trajectory], [0, 100, 200])
        frame = dump.trajectory[-1]
        self.assert_close(frame.volume, ATOMS / 0.8442, 1e-5)
        # It keeps differences of positions, but may move the origin.
        scaled = (frame.positions - frame.positions[0]) / frame.dimensions[:3]
        self.assert_holds(scaled + [self.last[0][name] for name in ("xs", "ys", "zs")], "xs ys zs")
        xyz = universe(str(self.result.folder / "named.xyz"))
        self.assertEqual((len(xyz.trajectory), len(xyz.select_atoms("name Kr"))), (2, 71))


class Behaviour(harness.TestCase):
    def test_reproducible_dumps_have_the_same_bytes(self) -> None:
        script = SYSTEM + f"dump 1 all custom 15 d {COLUMNS}\ndump_modify 1 format float %.17g\n"
        one, two = (harness.run(script + "run 30\n", "--reproducible", ranks=n) for n in (1, 2))
        self.assertEqual(one.text("d"), two.text("d"))

    def test_dumping_leaves_the_run_as_it_is(self) -> None:
        run = systems.DIGITS + "run 40\n"
        dump = "dump 1 all atom 7 d\ndump_modify 1 pbc yes sort id\n"
        tables = harness.run(SYSTEM + run + "clear\n" + SYSTEM + dump + run).tables
        self.assertEqual(tables[0], tables[1])

    def test_write_dump_computes_missing_forces(self) -> None:
        write = "write_dump all custom d id fx modify append yes format float %.12g\n"
        script = f"{SYSTEM}RUN{write}run 9\nreplicate 1 1 2\nRUN{write}"
        script = script.replace("pair_coeff * * 1.0 1.0", "pair_coeff * * 1 1\npair_coeff 2 2 2 1")
        actual = frames(harness.run(script.replace("RUN", "")).text("d"))
        expected = frames(harness.run_lmp(script.replace("RUN", "run 0\n")).text("d"))
        self.assertEqual(len(actual), 2)
        for frame, expected_frame in zip(actual, expected):
            self.assertGreater(max(atom["fx"] for atom in expected_frame), 0.1)
            self.assert_thermo(frame, expected_frame, 1e-8)

    def test_write_dump_is_wrapped_after_a_saved_state(self) -> None:
        write = "write_dump all custom d id x y ix iy modify append yes format float %.12g\n"
        script = SYSTEM + "".join(
            f"run 9\n{write}{save}\n{write}"
            for save in ("write_data s", "write_restart r", "write_restart r noinit")
        )
        actual, expected = (frames(run(script).text("d")) for run in (harness.run, harness.run_lmp))
        self.assertNotEqual(expected[0], expected[1])
        self.assertEqual(len(actual), 6)
        for frame, expected_frame in zip(actual, expected):
            self.assert_thermo(frame, expected_frame, 1e-8)

    def test_a_dump_without_frames_keeps_no_older_ones(self) -> None:
        script = SYSTEM + "run 1\ndump 1 all atom 50 d\ndump 2 all atom 1 e\n"
        script += "dump_modify 2 delay 50\ndump 3 all atom 50 f\ndump_modify 3 append yes\nrun 1\n"
        result = harness.run(script, files=dict.fromkeys("def", "old\n"))
        self.assertEqual([result.text(name) for name in "def"], ["", "", "old\n"])

    def test_write_dump_appends_to_an_open_dump(self) -> None:
        script = "dump 1 all atom 5 d\nrun 7\nwrite_dump all atom d modify append yes\nrun 3\n"
        steps = re.findall(r"TIMESTEP\n(\d+)", harness.run(SYSTEM + script).text("d"))
        self.assertEqual(steps, ["0", "5", "7", "10"])

    def test_append_after_a_restart(self) -> None:
        result = harness.run(
            f"{SYSTEM}dump 1 all atom 5 d\nrun 7\nwrite_restart r\nclear\nread_restart r\n"
            "fix 1 all nve\ndump 1 all atom 5 d\ndump_modify 1 append yes\nrun 8\n",
            files={"d": "an earlier job's\n" * 10000},
        )
        self.assertTrue(result.text("d").startswith("ITEM"))
        self.assertEqual(re.findall(r"TIMESTEP\n(\d+)", result.text("d")), ["0", "5", "10", "15"])


class TornFrames(harness.TestCase):
    TINY = "lattice fcc 1\nregion b block 0 1 0 1 0 3\ncreate_box 1 b\ncreate_atoms 1 box\n"

    def test_a_frame_torn_at_any_byte_is_cut_off(self) -> None:
        for style in ("atom", "xyz", "extxyz"):
            write = f"write_dump all {style} {{}} modify time yes append yes\n"
            frame = harness.run(self.TINY + write.format("d")).text("d")
            tails = [frame[:size] for size in range(len(frame))]
            tails.append(frame[:-40] + "\0" * 20 + frame[-20:])  # one rank's part is missing
            kept = frame + "# a remark\n"
            files = {f"d{k}": kept + tail for k, tail in enumerate(tails)}
            script = self.TINY + "".join(write.format(name) for name in files)
            result = harness.run(script, files=files)
            for name in files:
                self.assertEqual(result.text(name), kept + frame, files[name])
            self.assertEqual(result.stdout.count("cut an incomplete frame"), len(tails) - 1)

    def test_ase_reads_a_resumed_dump(self) -> None:
        harness.need_module("ase")
        script = SYSTEM + "dump 1 all atom 5 d\ndump_modify 1 append yes units yes\nrun 5\n"
        text = harness.run(script).text("d")
        for old, count in ((text[:-1000], 3), (text[:1000], 2)):
            result = harness.run(script, files={"d": old}, ranks=2)
            self.assertIn("off the end of 'd'", result.stdout)
            read = importlib.import_module("ase.io").read
            dump = read(result.folder / "d", index=":", format="lammps-dump-text")
            self.assertEqual([len(frame) for frame in dump], [ATOMS] * count)


class Failures(harness.TestCase):
    def test_a_full_device(self) -> None:
        harness.need_file("/dev/full")
        for ranks in (1, 2):
            result = harness.run(
                SYSTEM + "dump 1 all xyz 5 /dev/full\nrun 9\n", ranks=ranks, status=1
            )
            self.assert_error(result, "cannot write '/dev/full'", "No space left")

    def test_a_full_disk_leaves_whole_frames(self) -> None:
        folder = harness.make_folder({"in.test": SYSTEM + "dump 1 all atom 1 d\nrun 99\n"})
        shell = ["sh", "-c", 'ulimit -f 64; exec "$@"', "sh"]
        command = [*shell, *harness.minimd_command("-in", "in.test", "--backend", "serial")]
        result = harness.execute(command, folder=folder, status=1)
        self.assert_error(result, "cannot write 'd'")
        self.assertEqual({len(frame) for frame in frames(result.text("d"))}, {ATOMS})

    def test_refusals(self) -> None:
        for lines, reason in [
            ("dump 2 all custom 5 e", "column is missing"),
            ("dump 2 all custom 5 e id q", "'q' is not supported"),
            ("dump 2 all custom 5 e c_pe", "no compute 'pe'"),
            ("dump 2 all atom 5 e.zst", "not supported"),
            ("dump 2 all atom 0 e", "interval"),
            ("dump 1 all atom 5 e", "already a dump '1'"),
            ("dump 2 all atom 5 d", "d is named for two outputs"),
            ("undump 2", "no dump '2'"),
            ("write_dump all dcd e", "'dcd' is not supported"),
            ("dump_modify 1 sort -1", "not supported"),
            ("dump_modify 1 sort 3", "not supported"),
            ("dump_modify 1 scale no", "does not apply"),
            ("dump_modify 1 element Ar sort id", "2 atom types, not 1"),
            ("dump_modify 1 format float %n", "'%n'"),
            ("dump_modify 1 format line '%d %s%s %g'", "column 2 (element)"),
            ("dump_modify 1 format line '%s %s %g'", "column 1 (id)"),
            ("dump_modify 1 format line '%d %s'", "2 fields for 3 columns"),
            ("dump_modify 1 format 3 %999f", "limit"),
            ("dump_modify 1 every v_absent\nrun 5", "absent"),
            ("run 5\ndump_modify 1 skip v_x\nrun 5", "'skip' is not supported"),
        ]:
            with self.subTest(lines):
                result = harness.run(
                    f"{SYSTEM}dump 1 all custom 5 d id element x\n{lines}\n", status=2
                )
                self.assert_error(result, "in.test:", reason)
                self.assertNotIn("Loop time", result.stdout)
