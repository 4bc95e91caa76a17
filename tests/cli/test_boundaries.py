"""Open boundaries, lost atoms, two dimensions, change_box and neigh_modify exclude."""

from __future__ import annotations

import struct

import restart_format
from mixture import columns, read_rows
from setup_support import DataFile, TestCase, lines

import harness
from systems import EAM_FILES

BOX = "atoms temp pe press pxx pyy pxy xlo xhi ylo yhi zlo zhi"
SAVED = harness.ROOT / "tests/data/version1-space.restart"


def system(boundary: str, lattice: str = "fcc 0.8442", block: str = "0 4 0 3 0 4") -> str:
    """Two types of atom that fill the box, whose lists miss no pair."""
    flat = lattice.split()[0] in ("sq", "sq2", "hex", "custom")
    return lines(
        f"clear; dimension {2 if flat else 3}; boundary {boundary}; lattice {lattice}; "
        f"region box block {block}; create_box 2 box; create_atoms 1 box; "
        "group some id 1:100000:3; set group some type 2; mass 1 1; mass 2 2.5; "
        "velocity all create 1.5 87287; pair_style lj/cut 2.5; pair_coeff * * 1 1; "
        "neigh_modify every 1 delay 0 check yes; fix 1 all nve"
    ) + columns(BOX, 5)


def flat(boundary: str, lattice: str = "hex 0.8", block: str = "0 12 0 7 -0.1 0.1") -> str:
    return system(boundary, lattice, block)


def then(commands: str, steps: int = 40) -> str:
    return lines(f"{commands}; run {steps}")


LEAKY = "thermo_modify lost ignore; compute_modify thermo_temp dynamic/dof yes"
OPEN = [
    system("s s s") + "run 150\n",  # long enough for the engine to choose a skin of its own
    system("s p p", "fcc 0.05") + "run 70\n" + "run 100 pre no\n",
    system("p m sm") + then("neigh_modify every 4 delay 8 check no"),
    system("ms p fs") + then("thermo_modify lost ignore") + "run 10\n",
    system("f f f") + then(LEAKY),
    system("s m p") + then("displace_atoms all move 30 -7 9", 10) + then("set atom 5 x 80", 10),
    system("sf fm p") + then("replicate 2 1 2; thermo_modify lost ignore", 10),
    system("p p s") + then("pair_modify tail yes", 10),
    system("s p s", block="0 1 0 1 0 1") + "run 40\n",
    system("m m m") + then("delete_atoms group all", 0),
]
FLAT = [
    flat("p p p") + "run 150\n",
    flat("s m p", "sq 0.7", "0 14 0 11 -0.25 0.25") + "run 40\n",
    flat("p fs p", "sq2 0.9 origin 0.25 0.25 0", "-4 5 0 8 -0.5 0.5") + then(LEAKY),
    flat("p p p", "hex 0.8", "0 1 0 1 -0.1 0.1") + then("replicate 2 1 1"),
    flat("s s p", "hex 0.9 orient x 2 1 0 orient y -1 2 0", "0 6 0 5 0 0.001")
    + then("neighbor 0.3 nsq", 20),
    flat("m s p", "custom 0.8 a1 1 0.2 0 a3 0 0 2 basis 0 0 0", "0 8 0 8 -0.1 0.1") + "run 20\n",
    flat("p p p", "sq 0.01", "0 8 0 8 -0.3 0.5")
    + then(
        "delete_atoms group all; create_atoms 1 random 20 481 NULL; "
        "create_atoms 2 random 5 77 box; velocity all create 1 5",
        0,
    ),
]
EXCLUDING = [
    system("p p p") + then("neigh_modify exclude type 1 2", 10),
    system("p s p")
    + then("group low id 1:70; neigh_modify exclude group low some exclude group low low", 10)
    + then("neigh_modify exclude none exclude group some all", 10)
    + then("neigh_modify exclude none; group low delete", 0),
    flat("p p p") + then("neigh_modify exclude type 2 2 exclude group all all", 5),
]
METAL = lines(
    "clear; units metal; boundary s p m; lattice fcc 3.6; region box block 0 4 0 3 0 4; "
    "create_box 2 box; create_atoms 1 box basis 2 2; pair_style eam/alloy; "
    "pair_coeff * * metal.eam.alloy X X; velocity all create 2500 3768; fix 1 all nve; "
    "timestep 0.004; group low id 1:50; "
    "neigh_modify every 1 delay 0 exclude type 2 2 exclude group low low"
) + (columns(BOX, 10) + "run 100\n")
MORSE = "pair_style morse 2.5; pair_coeff * * 1 4 1.1; neigh_modify exclude group some some"
STYLES = [METAL, system("p s p") + then(MORSE, 100)]
CHANGES = [
    "all x final -1 5 y delta -0.2 0.3 z scale 1.1",
    "all x scale 1.1 y volume z volume remap",
    "all x scale 1.1 z volume y scale 0.9 z volume remap units box",
    "some x delta -0.1 0.1 set y delta 0 0.2 remap ortho units box",
    "all boundary s p m x scale 1.2 y volume remap",
    "all y delta -1 2 boundary p f p",
]


class AgainstLammps(TestCase):
    def check(self, cases: list[str], *settings: tuple[object, ...]) -> None:
        script = "".join(cases)
        expected = harness.run_lmp(script, files=EAM_FILES).thermo
        for ranks, *args in settings:
            with self.subTest(ranks=ranks, args=args):
                result = harness.run(script, *args, ranks=int(str(ranks)), files=EAM_FILES)
                self.assert_thermo(result.thermo, expected, 1e-9)

    def test_every_engine_and_target(self) -> None:
        self.check(
            OPEN + FLAT + EXCLUDING,
            *((1, "--isa", isa) for isa in harness.instruction_sets()),
            (4,),
            (1, "--loopback"),
            (3, "--kernels", "portable"),
            (2, "--kernels", "native"),
            (2, "--kernels", "ref", "--backend", "serial"),
        )

    def test_metals_and_morse(self) -> None:
        self.check(STYLES, (1,), (3,))

    def test_change_box(self) -> None:
        centre = "compute c all com\n" + columns(f"{BOX} c_c[1] c_c[2] c_c[3]", 5)
        start = system("p p p") + centre + lines("displace_atoms all move 0.3 4.2 0.1")
        cases = [start + then(f"change_box {change}", 5) for change in CHANGES]
        cases += [
            system("p p p") + then("run 7; change_box all z delta -2 2 boundary p p f", 5),
            system("p p p") + then("run 7; change_box all boundary p p s", 5),
            system("s s s") + then("change_box all x delta -1 1 y delta -1 1 boundary p p s", 5),
            flat("p p p") + then("change_box all x scale 1.1 y volume remap", 5),
            flat("p p p", block="0 9 0 5 -0.3 0.7") + then("change_box some x scale 1.01 remap", 5),
        ]
        self.check(cases, (1,), (4,))

    def test_one_plane_of_atoms_between_shrink_wrapped_faces(self) -> None:
        cases = [
            system(boundary, "sc 0.8", block)
            + then(f"region r block {limits} side out; delete_atoms region r; neighbor 0.3 nsq", 20)
            for boundary, block, limits in (
                ("p p s", "0 9 0 8 0 2", "INF INF INF INF INF 0.5"),
                ("s p p", "0 2 0 8 0 9", "INF 0.5 INF INF INF INF"),
            )
        ]
        self.check(cases, (1,), (2, "--kernels", "portable"), (4,))
        # The ranks share the plane itself.
        expected = harness.run(cases[0]).thermo
        cut = cases[0].replace("clear", "processors 1 1 3")
        self.assert_thermo(harness.run(cut, ranks=3).thermo, expected, 1e-9)

    def test_dumps_and_data_files(self) -> None:
        script = system("p fs mf") + lines(
            "thermo_modify lost ignore; dump 1 all custom 7 out.dump id x y z ix iy iz; "
            "dump_modify 1 sort id pbc yes format float %.9f; run 28; write_data out.data nocoeff"
        )
        actual, expected = harness.run(script, ranks=3), harness.run_lmp(script)
        frames = [result.text("out.dump").split() for result in (actual, expected)]
        self.assertEqual(len(frames[0]), len(frames[1]))
        for word, expected_word in zip(*frames):
            if word != expected_word:
                self.assert_close(float(word), float(expected_word), 2e-9)
        data, lammps = (DataFile.parse(result.text("out.data")) for result in (actual, expected))
        self.assert_table({0: data.box}, {0: lammps.box}, 1e-12)
        self.assert_table(data.unwrapped(), lammps.unwrapped(), 1e-12)

        again = lines("boundary p ms sf; read_data out.data; pair_style lj/cut 2.5")
        again += lines("pair_coeff * * 1 1; fix 1 all nve")
        again += columns(BOX, 5) + then("neigh_modify delay 0; thermo_modify lost ignore", 10)
        files = {"out.data": actual.text("out.data")}
        self.assert_thermo(
            harness.run(again, files=files, ranks=2).thermo,
            harness.run_lmp(again, files=files).thermo,
            1e-9,
        )

    def test_radial_distributions(self) -> None:
        measure = "compute g all rdf 12 1 1 1 2; fix g all ave/time 10 1 10 c_g[*] mode vector "
        script = flat("p p p") + then(measure + "file flat format ' %.15g'", 10)
        script += system("s p f") + lines(LEAKY)
        script += lines("group low id 1:70; neigh_modify exclude type 1 2 exclude group low low")
        script += then(measure + "file open format ' %.15g'", 0)
        actual, expected = harness.run(script, ranks=2), harness.run_lmp(script)
        for name in ("flat", "open"):
            rows = (dict(enumerate(read_rows(result, name))) for result in (actual, expected))
            self.assert_table(*rows, 1e-12)


class Digests(TestCase):
    def test_one_digest_on_any_ranks_threads_and_target(self) -> None:
        script = "".join(OPEN[:5] + FLAT[:3] + EXCLUDING[:2] + [METAL])
        expected = harness.run(script, "--reproducible", files=EAM_FILES)
        self.assertGreaterEqual(len(expected.digests), 10)
        for ranks, threads, isa in ((6, 1, "auto"), (1, 2, harness.instruction_sets()[-1])):
            with self.subTest(ranks=ranks, isa=isa):
                result = harness.run(
                    script,
                    *("--reproducible", "--isa", isa),
                    ranks=ranks,
                    threads=threads,
                    files=EAM_FILES,
                )
                self.assertEqual(result.digests, expected.digests)
                self.assertEqual(result.thermo, expected.thermo)


# What wrote the sample file, with 'write_restart version1-space.restart' at its end.
BEFORE_SAVING = flat("ms p p", "hex 0.8", "0 4 0 3 -0.1 0.1") + then("fix 2 all enforce2d", 30)
AFTER_SAVING = lines("neigh_modify delay 0; fix 1 all nve") + columns(BOX, 5) + "run 40\n"


class Restarts(TestCase):
    def test_a_run_resumes_exactly_on_other_ranks(self) -> None:
        for start in (BEFORE_SAVING, system("m p fs") + then(LEAKY, 13)):
            after = AFTER_SAVING.replace("run 40", lines(LEAKY) + "run 40")
            whole = harness.run(start + "write_restart saved\n" + after, "--reproducible")
            resumed = harness.run(
                "boundary f f f\nread_restart saved\n" + after,
                "--reproducible",
                ranks=4,
                folder=whole.folder,
            )
            self.assertEqual(resumed.tables, whole.tables[1:])
            self.assertEqual(resumed.digests, whole.digests[1:])

    def test_the_sample_file_opens(self) -> None:
        expected = harness.run_lmp(BEFORE_SAVING + AFTER_SAVING).tables[1]
        resumed = harness.run(f"read_restart {SAVED}\n" + AFTER_SAVING)
        self.assert_thermo(resumed.thermo, expected, 1e-9)
        space = struct.unpack("<7q6d", restart_format.parse(SAVED.read_bytes())["SPACE"])
        self.assertEqual(space[:9], (2, 3, 2, 0, 0, 0, 0, 0, 0))

    def test_a_periodic_file_has_no_such_section_and_is_read_as_periodic(self) -> None:
        first = harness.run(system("p p p") + "write_restart saved\nrun 0\n")
        self.assertNotIn("SPACE", restart_format.parse((first.folder / "saved").read_bytes()))
        script = lines("dimension 2; boundary s s p; read_restart saved") + columns(BOX, 5)
        self.assert_thermo(
            harness.run(script + "run 0\n", folder=first.folder).thermo, first.thermo, 1e-12
        )

    def test_impossible_spaces_are_refused(self) -> None:
        sections = restart_format.parse(SAVED.read_bytes())
        for word, value in ((0, 4), (1, 0), (1, 4), (5, 1), (7, 0x7FF0 << 48)):
            space = bytearray(sections["SPACE"])
            struct.pack_into("<q", space, 8 * word, value)
            files = {"bad": restart_format.build({**sections, "SPACE": bytes(space)})}
            self.assert_error(harness.run("read_restart bad\n", files=files, status=None), "bad")


LEAVING = lines(
    "boundary f p p; region box block 0 10 0 10 0 10; create_box 1 box; mass 1 1; "
    "create_atoms 1 single 5 5 5; create_atoms 1 single 9.5 1 1; create_atoms 1 single 2 9 5; "
    "pair_style lj/cut 2.5; pair_coeff * * 1 1; velocity all set 10 1 0; fix 1 all nve; "
    "neigh_modify delay 0"
) + columns("atoms temp ke", 4)


class HardCases(TestCase):
    def test_an_atom_that_leaves_is_one_error(self) -> None:
        for ranks in (1, 3):
            result = harness.run(LEAVING + "run 20\n", ranks=ranks, status=1)
            self.assert_error(result, "step 12: Lost atoms: atom 2 ")
            self.assertEqual([row["Step"] for row in result.thermo], [0, 4, 8])

    def test_all_atoms_may_leave_with_one_warning(self) -> None:
        script = LEAVING + then("compute m all msd; thermo_modify lost warn norm no", 200)
        expected = harness.run_lmp(script).thermo
        self.assertEqual(expected[-1]["Atoms"], 0)
        for ranks, isa in ((1, harness.instruction_sets()[-1]), (3, "auto")):
            result = harness.run(script, "--isa", isa, ranks=ranks)
            self.assert_thermo(result.thermo, expected, 1e-12)
            self.assertEqual(result.stdout.count("WARNING: Lost atoms"), 1)
            self.assertIn("original 3 current 2", result.stdout)

    def test_the_energy_does_not_depend_on_the_images_or_the_thickness(self) -> None:
        blocks = ("0 1 0 1 -0.1 0.1", "0 2 0 1 -1e-9 1e-9", "0 30 0 20 -0.9 0.9")
        script = "".join(flat("p p p", block=block) + "run 0\n" for block in blocks)
        first, *others = harness.run(script, ranks=2).thermo
        for row in others:
            self.assert_close(row["PotEng"], first["PotEng"], 1e-12)

    def test_thin_subdomains_and_empty_ranks(self) -> None:
        corner = "region far block 1.2 INF INF INF INF INF; delete_atoms region far"
        script = system("s p m") + "run 20\n" + flat("m s p") + then(corner, 20) + METAL
        expected = harness.run(script, files=EAM_FILES).thermo
        script = script.replace("clear", "clear\nprocessors 8 1 1\ncomm_style brick")
        self.assert_thermo(harness.run(script, ranks=8, files=EAM_FILES).thermo, expected, 1e-9)

    def test_a_blow_up_is_one_error(self) -> None:
        for start in (system("s s s"), system("f m p"), flat("p p p"), flat("s s p")):
            for fault in ("timestep 0.2", "set atom 7 vy 1e6"):
                with self.subTest(start[:40], fault=fault):
                    script = start + then(f"thermo_modify lost ignore; {fault}", 100)
                    result = harness.run(script, ranks=2 if "set" in fault else 1, status=1)
                    self.assert_error(result, "step ", "is lost")

    def test_bad_input_is_one_clear_error(self) -> None:
        box = "region box block 0 4 0 4 -0.1 0.1; create_box 1 box"
        solid, plane = system("p p p"), flat("p p p")
        data = "title\n\n1 atoms\n1 atom types\n0 1 xlo xhi\n0 1 ylo yhi\n"
        data += "\nAtoms\n\n1 1 1 0 0\n"
        for start, commands, message in (
            ("", "boundary pf p p", "both faces or neither"),
            ("", "boundary p p", "the boundary"),
            ("", f"dimension 2; boundary p p f; {box}", "along z must be p"),
            ("", f"dimension 2; processors 1 1 2; {box}", "1 rank along z"),
            ("", "dimension 2; lattice fcc 1", "needs 'dimension 3'"),
            ("", "lattice hex 1", "needs 'dimension 2'"),
            ("", "dimension 2; lattice sq 1 origin 0 0 0.5", "z of 0"),
            ("", "dimension 2; boundary f p p; read_data data", "atom 1 lies beyond a fixed face"),
            (plane, "replicate 1 1 2", "1 copy along z"),
            (plane, "pair_modify tail yes; run 0", "for three dimensions"),
            (plane, "change_box all x scale 2 z volume", "cannot change along z"),
            (plane, "change_box all boundary p p s", "along z must be p"),
            (flat("p p p", block="0 1e6 0 1e6 0 1e-9"), "", "would need"),
            (flat("p p p"), "pair_style lj/cut 500; pair_coeff * * 1 1; run 0", "neighbors"),
            (solid, "change_box all x volume", "must follow a change of another axis"),
            (solid, "change_box all x scale 2 remap y volume", "must follow"),
            (solid, "change_box all x final 2 1", "xlo would not lie below xhi"),
            (solid, "change_box all xy final 1", "'xy' is not supported"),
            (solid, "change_box none x scale 2", "none"),
            (solid, "change_box all boundary f p p x scale 0.5; run 0", "Lost atoms"),
            (solid, "neigh_modify exclude molecule/intra all", "'molecule/intra' is not supported"),
            (solid, "neigh_modify exclude group some other", "other"),
            (solid, "neigh_modify exclude type 1 3; run 0", "above the last, 2"),
            (solid, "neigh_modify exclude group some all; group some delete", "in use by neigh"),
        ):
            with self.subTest(commands):
                result = harness.run(start + lines(commands), files={"data": data}, status=None)
                self.assertNotEqual(result.status, 0)
                self.assert_error(result, message)
