"""fix nvt on groups and through thermometers, and fix npt and nph with all their keywords."""

import cases
from mixture import MIXTURE, columns
from setup_support import lines

import harness

# With `newton on`, LAMMPS can miss pairs of lattice sites that a barostat has moved.
START = (
    "newton off\n"
    + MIXTURE
    + lines(
        "region left block 0 1.7 INF INF INF INF; region ball sphere 2 2 2.5 1.6; "
        "group left region left; group rest subtract all left; group heavy type 2; "
        "compute plain left temp; compute partial all temp/partial 1 0 1; "
        "compute local all temp/region ball"
    )
)
FLAT = lines(
    "dimension 2; lattice hex 0.8; region box block 0 9 0 6 -0.25 0.25; create_box 1 box; "
    "create_atoms 1 box; mass 1 1; velocity all create 1.44 87287 loop geom; "
    "pair_style lj/cut 2.5; pair_coeff 1 1 1 1; neigh_modify every 1 delay 0 check yes"
)
KINDS = ("plain", "partial", "local")
NPT = "fix 1 all npt temp 1 1.5 0.2"


def case(commands, start=START, outputs="f_1 f_1[*]"):
    # With a chain on an isotropic box, the energy that LAMMPS reports is not the conserved one.
    if " iso " in commands or "couple xyz" in commands or (start == FLAT and "couple" in commands):
        outputs = outputs.replace("f_1 ", "")
    shown = columns(f"temp pe pxx pyy pzz xlo xhi ylo yhi zlo zhi {outputs}", 8)
    return start + lines(commands) + shown + "run 16\nrun 12\n"


def each(*commands, **options):
    return {text: case(text, **options) for text in commands}


def each_kind(*commands):
    return each(*(text.format(kind) for text in commands for kind in KINDS))


THERMOSTATS = {
    **each(
        "fix 1 left nvt temp 1 2 0.1",
        "fix 1 left nvt temp 1 2 0.1 drag 1 tloop 2; fix 2 rest nvt temp 2 2 0.2 tchain 1",
        "fix 2 left nve; fix 3 left setforce 0 NULL 0; fix 1 rest nvt temp 1 1 0.1",
        "fix 1 all nvt temp 1 1 0.1; compute_modify 1_temp extra/dof 40",
        "fix 1 all nvt temp 1 1 0.1; compute_modify 1_temp dynamic/dof yes",
        "fix 1 all nvt temp 1 1 0.1; region gap sphere 0.25 0.25 0.25 0.43; "
        "compute gap all temp/region gap; fix_modify 1 temp gap",
    ),
    **each_kind(
        "fix 1 all nvt temp 1 2 0.1; fix_modify 1 temp {0}",
        "fix 2 left nve; fix 1 rest nvt temp 1 2 0.1; fix_modify 1 temp {0}",
        "fix 1 left nvt temp 1 2 0.1; fix 2 rest nve; fix_modify 1 temp {0}",
    ),
}
AXES = each(
    f"{NPT} aniso 1 2 1",
    f"{NPT} aniso 1 2 1 pchain 0 mtk no drag 1; pair_modify tail yes",
    f"{NPT} aniso 1 2 1 couple xy ploop 2 pchain 2",
    f"{NPT} couple xy aniso 1 2 1 z 3 3 2",
    f"{NPT} iso 1 2 1 couple none",
    f"{NPT} x 1 2 1",
    f"{NPT} y 1 2 1 z -1 0 0.6 drag 0.5 fixedpoint 1 2 3",
    f"{NPT} x 1 2 1 y 3 3 2 z 1 2 1 couple xz",
    f"{NPT} y 1 2 1 z 1 2 1 couple yz flip no",
    f"{NPT} x 1 2 1 y 1 2 1 z 1 2 1 couple xyz",
    f"{NPT} x 1 2 1 y 4 4 1 nreset 5",
    "fix 1 all nph iso 1 2 1",
    "fix 1 all nph aniso 1 2 1 ptemp 3",
    "fix 1 all nph z 1 2 1; fix 2 all langevin 0 0 0.3 1",
    f"{NPT} aniso 1 2 1; fix 2 all temp/berendsen 2 2 0.1",
)
GROUPS = {
    **each(
        "fix 1 left npt temp 1 1 0.2 iso 1 2 1",
        "fix 1 left npt temp 1 1 0.2 aniso 1 2 1; fix 2 rest nve",
        "fix 2 rest nvt temp 1 1 0.2; fix 1 left npt temp 1 1 0.2 iso 1 2 1 dilate left",
        "fix 1 left nph x 1 2 1 dilate heavy; fix 2 rest nph z 1 1 1",
        f"{NPT} iso 1 2 2 dilate heavy",
        f"{NPT} iso 1 2 1; compute p all pressure NULL virial; fix_modify 1 press p",
    ),
    **each_kind(
        NPT + " iso 1 2 1; fix_modify 1 temp {0}",
        NPT + " aniso 1 2 1; fix_modify 1 temp {0}",
        NPT + " iso 1 2 1; compute p all pressure {0}; fix_modify 1 press p",
        "fix 1 rest npt temp 1 1 0.2 y 1 2 1; compute p all pressure {0}; fix_modify 1 press p",
    ),
}
SPACES = {
    **each(
        "fix 1 all nvt temp 1 2 0.1",
        f"{NPT} iso 1 2 1",
        f"{NPT} aniso 2 1 1",
        f"{NPT} x 1 2 1 y 1 2 1 couple xy",
        f"{NPT} x 1 2 1 y 3 3 2 nreset 7",
        "fix 1 all nph y 1 2 1",
        start=FLAT,
    ),
    **each(f"{NPT} x 1 2 1 y 1 2 1 couple xy mtk no", start="boundary p p s\n" + START),
    **each(f"{NPT} x 0 0 1 z 0 0 1", start="boundary p m p\n" + START),
}
# An atom leaves on step 4, and the thermo row of step 8 counts it out.
LOSING = "boundary p p f\n" + case(
    "change_box all z delta -1 0.5; create_atoms 1 single 1 1 5.45; group fast id 321; "
    "velocity fast set 0 0 5 units box; fix 1 all nvt temp 1 1 0.1{}"
).replace("\nrun 16", "\nthermo_modify lost ignore\nrun 16")
SPACES["losing"] = LOSING.replace("{}", "")
SPACES["counting"] = LOSING.replace("{}", "\ncompute_modify 1_temp dynamic/dof yes")


class AgainstLammps(cases.TestCase):
    def test_thermostats(self):
        self.assert_like_lammps(THERMOSTATS)

    def test_axes(self):
        self.assert_like_lammps(AXES)

    def test_groups_and_thermometers(self):
        self.assert_like_lammps(GROUPS)

    def test_two_dimensions_and_open_faces(self):
        self.assert_like_lammps(SPACES)

    def test_one_digest(self):
        self.assert_one_digest({**THERMOSTATS, **AXES, **GROUPS, **SPACES})

    def test_the_fixed_point_stays_where_it_was(self):
        self.assert_like_lammps({"moved": case(f"{NPT} aniso 1 2 1; change_box all x delta 0 0.1")})


class Conservation(harness.TestCase):
    def test_the_energy_in_the_bath_makes_up_the_balance(self):
        fixes = [
            "npt temp 1 1 0.2 aniso 1 1 1",
            "npt temp 1 1 0.2 x 3 3 1 y 0 0 1",
            "nph iso 1 1 1",
        ]
        ending = "pair_modify shift yes\ntimestep 0.002\n" + columns("etotal f_1", 50)
        script = "".join(f"{MIXTURE}fix 1 all {fix}\n{ending}run 300\nclear\n" for fix in fixes)
        for rows in harness.run(script).tables:
            self.assertGreater(max(abs(row["f_1"] - rows[0]["f_1"]) for row in rows), 0.01)
            for row in rows:
                self.assert_close(
                    row["TotEng"] + row["f_1"], rows[0]["TotEng"] + rows[0]["f_1"], 3e-4
                )


class Restarts(harness.TestCase):
    def test_a_run_goes_on_with_the_same_bits(self):
        partial = "compute t all temp/partial 1 0 1; fix_modify 1 temp t"
        writing = reading = ""
        for n, fixes in enumerate(
            [
                "fix 1 left nvt temp 1 1 0.2; fix 2 rest nvt temp 2 2 0.1",
                f"fix 1 all nvt temp 1 1 0.2; {partial}",
                "fix 1 all npt temp 1 1 0.2 aniso 1 1 1",
                f"fix 1 all npt temp 1 1 0.2 x 1 1 1 y 3 3 1; {partial}",
                "fix 1 all nph iso 1 1 1",
            ]
        ):
            commands = lines(fixes) + columns("f_1 f_1[*]", 0)
            writing += f"{START}{commands}restart 15 saved{n}.*\nrun 25\nclear\n"
            reading += f"read_restart saved{n}.15\n{commands}run 10\nclear\n"
        whole = harness.run(writing, "--reproducible")
        resumed = harness.run(reading, "--reproducible", ranks=2, folder=whole.folder)
        self.assertEqual((len(resumed.digests), resumed.digests), (5, whole.digests))
        self.assertEqual([rows[-1] for rows in resumed.tables], [rows[-1] for rows in whole.tables])

    def test_the_barostat_of_version_1(self):
        """The file is never written again. The values are those of the run that wrote it."""
        old = (harness.ROOT / "tests" / "data" / "version1-npt.restart").read_bytes()
        script = "read_restart r\nfix bath all npt temp 1.5 1.5 0.2 iso 1 1 1\n"
        script += columns("lx f_bath f_bath[7]", 0) + "run 13\n"
        result = harness.run(script, "--reproducible", files={"r": old})
        self.assertEqual(result.digests, ["a107f017551d5d12"])
        expected = {
            "Lx": 4.9584592892205599,
            "f_bath": -0.46782066814144518,
            "f_bath[7]": -0.016070625610370984,
        }
        self.assert_thermo(result.thermo[-1:], [expected], 1e-13)


class Faults(harness.TestCase):
    def test_each_is_named(self):
        slab = "boundary p p s\n" + START
        for start, commands, fault in [
            (slab, f"{NPT} iso 0 0 1", "along z cannot be set, since that axis is not periodic"),
            (START, f"{NPT} x 0 0 1; change_box all boundary f p p; run 0", "along x cannot"),
            (FLAT, f"{NPT} z 0 0 1", "along z in two dimensions"),
            (FLAT, f"{NPT} aniso 0 0 1 couple xz", "along z in two dimensions"),
            (START, f"{NPT} x 0 0 1 couple xy", "names y, which has no pressure"),
            (START, f"{NPT} iso 0 0 1 z 1 1 1", "x and z are coupled"),
            (START, f"{NPT} aniso 0 0 1 couple 1", "'couple' takes"),
            (START, f"{NPT} xy 0 0 1", "'xy' is not supported"),
            (START, f"{NPT} iso 0 0 1 ptemp 1", "needs the style nph"),
            (START, f"{NPT} iso 0 0 1 dilate none", "none"),
            (START, f"{NPT} iso 0 0 1 dilate rest; group rest delete", "fix 1"),
            (START, "fix 1 all nph temp 1 1 1 iso 0 0 1", "needs the style npt"),
            (START, "velocity all set 0 0 0; fix 1 all nph iso 0 0 1; run 0", "'ptemp'"),
            (START, "fix 1 left nph x 0 0 1; fix 2 rest nph iso 0 0 1; run 0", "both change"),
            (START, "group few id 1; fix 1 few nvt temp 1 1 1; run 0", "no degrees of freedom"),
        ]:
            with self.subTest(commands):
                self.assert_error(harness.run(start + lines(commands), status=2), fault)
