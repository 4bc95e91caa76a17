"""The fixes that push atoms, hold them or move them along a path."""

import cases
from mixture import MIXTURE, columns
from setup_support import lines

import harness

GROUPS = lines(
    "region left block 0 1.7 INF INF INF INF; region ball sphere 2 2 2.5 1.6; "
    "group left region left; group rest subtract all left; group heavy type 2; "
    "variable clock equal 0.3+0.02*step; variable pull equal 0.1*xcm(heavy,x)"
)
WALLED = "boundary f p f\n" + MIXTURE.replace("create_atoms 1 box", "create_atoms 1 region inner")
WALLED = WALLED.replace("create_box", "region inner block 0.4 3.6 -1 9 0.4 4.6\ncreate_box")
VECTOR = "f_2[1] f_2[2] f_2[3]"
BOTH = "f_2 " + VECTOR


def case(commands, outputs="", start=MIXTURE, integrator="fix 1 all nve"):
    shown = columns(f"temp pe etotal press {outputs}", 6)
    return start + GROUPS + lines(f"{integrator}; {commands}") + shown + "run 15\nrun 10\n"


def with_outputs(outputs, *commands, **options):
    return {text: case(text, outputs, **options) for text in commands}


FORCES = {
    **with_outputs(
        VECTOR,
        "velocity left set 0.3 0 0; fix 2 left setforce 0 0 0",
        "fix 2 all setforce NULL 0.5 v_clock region ball",
        "fix 2 heavy aveforce 0.2 NULL v_clock",
        "fix 2 left aveforce 0 0 0 region ball",
        "fix 3 all addforce 1 2 3; fix 2 left setforce v_pull NULL 0; fix 4 heavy addforce 0 0 -1",
    ),
    **with_outputs(
        BOTH,
        "fix 2 heavy addforce 0.5 -1 2; fix_modify 2 energy yes",
        "fix 2 all addforce 0.5 0 0 region ball every 4",
        "fix 2 left addforce v_clock v_pull 1",
        "fix 2 all indent 10 sphere 0.1 2.1 4.9 1.2; fix_modify 2 energy yes",
        "fix 2 heavy indent 10 sphere v_clock 3 3.1 v_clock units box",
        "fix 2 all indent 10 sphere v_clock 1.1 2.1 v_pull",
        "fix 2 all indent 0.2 sphere 2.1 2.1 2.6 2 side in",
        "fix 2 all indent 5 cylinder y 1.1 v_clock 0.8",
        "fix 2 left indent 0.1 cylinder x 3.1 4.1 3 side in units box",
        "fix 2 all indent 0.5 plane z 0.7 lo",
        "fix 2 heavy indent 0.01 plane x v_clock hi units box",
    ),
    **with_outputs(
        "f_2",
        "fix 2 heavy spring/self 20; fix_modify 2 energy yes",
        *(f"fix 2 all spring/self 5 {axes}" for axes in ("xyz", "xy", "xz", "yz", "x", "y", "z")),
    ),
}
PATHS = {
    **with_outputs(
        "",
        "fix 2 left move linear 0.2 0.9 0",
        "fix 2 left move linear NULL 1 NULL units box",
        "fix 2 left move wiggle 0.1 NULL 0.05 0.3",
        "fix 2 left move wiggle 0 0.1 0 0.1 units box; fix 3 rest temp/berendsen 1 1 0.1",
        integrator="fix 1 rest nve",
    ),
    **with_outputs(
        BOTH + " c_c[1] c_c[2] c_c[3]",
        "fix 2 left recenter INIT NULL INIT",
        "fix 2 heavy recenter 2 NULL 2.4 shift all",
        "fix 2 all recenter 0.45 0.5 NULL units fraction",
        "fix 2 all recenter 3 INIT 4 units box",
        integrator="fix 1 all nve; compute c left com",
    ),
}
WALLS = {
    **with_outputs(
        "",
        "fix 2 all wall/reflect xlo 0.45 xhi 3.55 zlo 0.45 zhi EDGE",
        "variable at equal 0.8+0.002*step; fix 2 heavy wall/reflect zlo v_at xhi 5.9 units box",
        "variable at equal 0.48+0.002*step; fix 2 all wall/reflect zlo v_at",
        start=WALLED,
    ),
    **with_outputs(
        "f_2 f_2[1] f_2[2]",
        "fix 2 all wall/lj93 zhi EDGE 1 1 2.5 xlo EDGE 2 0.9 2; fix_modify 2 energy yes",
        "fix 2 heavy wall/lj126 xlo -0.1 1 1 2.5 xhi 4.1 1 1 1.122",
        "fix 2 all wall/harmonic zlo 0.2 5 1 1.5 zhi 8.2 5 0 1 units box",
        "variable at equal 0.001*step; "
        "fix 2 all wall/lj93 xlo v_at v_clock 1 2 zlo EDGE 1 v_clock 2.5",
        "fix 2 all wall/harmonic ylo -0.5 1 1 1 yhi 4.5 1 1 2 pbc yes",
        start=WALLED,
    ),
}


class Forces(cases.TestCase):
    def test_external_forces(self):
        self.assert_like_lammps(FORCES)

    def test_paths(self):
        self.assert_like_lammps(PATHS)

    def test_walls(self):
        self.assert_like_lammps(WALLS)

    def test_one_digest(self):
        self.assert_one_digest({**FORCES, **PATHS, **WALLS})

    def test_origins_and_paths_survive_a_restart(self):
        fixes = lines(
            "fix 1 rest nve; fix 2 heavy spring/self 20; "
            "fix 3 left move wiggle 0.1 NULL 0 0.3 units box"
        ) + columns("temp pe f_2", 5)
        first = harness.run(
            MIXTURE + GROUPS + fixes + "run 17\nwrite_restart r\nrun 13\n", "--reproducible"
        )
        second = harness.run(
            "read_restart r\n" + fixes + "run 13\n", "--reproducible", folder=first.folder, ranks=3
        )
        self.assert_thermo(second.thermo, first.tables[-1], 0)
        self.assertEqual(second.digests, first.digests[-1:])

    def test_an_atom_behind_a_wall_ends_the_run(self):
        """The wall is too weak to stop atom 1, which reaches it between steps 20 and 21."""
        script = lines(
            "boundary f p p; region box block 0 9 0 9 0 9; create_box 1 box; mass 1 1; "
            "create_atoms 1 single 2.02 1 1; create_atoms 1 single 7 5 5; group one id 1; "
            "velocity one set -10 0 0; pair_style lj/cut 2.5; pair_coeff 1 1 1 1; fix 1 all nve; "
            "fix w all wall/harmonic xlo 1 1e-6 1 1"
        )
        for ranks, thermo in ((1, 0), (1, 1), (2, 50)):
            result = harness.run(script + f"thermo {thermo}\nrun 500\n", ranks=ranks, status=1)
            self.assert_error(result, "step 21: atom 1 is on or behind a wall of fix w")
        result = harness.run(script + "set atom 2 x 0.5\nrun 0\n", status=1)
        self.assert_error(result, "step 0: atom 2 is on or behind")
        held = script + "fix 2 all setforce 0 0 0\n"  # which wipes out what the wall adds
        self.assert_error(harness.run(held + "run 500\n", status=1), "step 21: atom 1 is on")
        result = harness.run(held + "set atom 2 x 0.5\nminimize 0 0 5 5\n", status=1)
        self.assert_error(result, "step 0: atom 2 is on or behind")
        result = harness.run(script.replace("xlo 1", "xlo v_none") + "run 0\n", status=2)
        self.assert_error(result, "none")

    def test_changes_between_runs(self):
        """A region is defined again, or atoms are created, and walls follow functions of time."""
        ball = "region ball delete; region ball sphere 1 1 1 1.9"
        deposit = "create_atoms 1 single 0.5 0.5 0.5; velocity all scale 1; run 5"
        sums = "compute t all temp/region ball; compute r all reduce/region ball sum vx"
        origins = (
            "compute m all msd; compute v all vacf; compute d all displace/atom; "
            "compute r all reduce max c_d[4]; fix 2 heavy spring/self 20; "
            "fix 1 rest nve; fix 3 left move linear 0.1 0 0"
        )
        waves = (
            "variable a equal swiggle(0,0.05,0.07); variable b equal cwiggle(0.1,-0.1,0.3); "
            "variable c equal vdisplace(4.9,0.5); fix 2 all wall/harmonic xlo v_a 9 1 1 "
            "zlo v_b 9 1 1 zhi v_c 9 1 1"
        )
        self.assert_like_lammps(
            {
                "region": case(f"{sums}; fix 2 all addforce 1 0 0 region ball", "c_t c_r f_2[1]")
                + lines(f"{ball}; run 10"),
                "atoms": case(origins, "c_m[4] c_r f_2") + lines(deposit),
                "waves": case(waves, BOTH, WALLED) + "run 12 start 0 stop 90\n",
            }
        )

    def test_faults(self):
        for commands, fault in {
            "fix 2 all setforce 0 0": "fz",
            "fix 2 all setforce 0 0 v_none; run 0": "none",
            "fix 2 all addforce NULL 0 0": "NULL",
            "fix 2 all addforce 0 0 0 region nowhere": "no region 'nowhere'",
            "fix 2 all setforce 0 0 0; fix_modify 2 energy yes": "no potential energy",
            "fix 2 all indent 1": "give one of",
            "fix 2 all indent 1 plane x 1 lo sphere 0 0 0 1": "give one of",
            "fix 2 all wall/reflect xlo EDGE": "not periodic",
            "fix 2 all wall/lj93 units box": "a face",
            "fix 2 all enforce2d": "dimension 2",
            "fix 2 left move rotate 0 0 0 0 0 1 5": "not supported",
            "fix 2 left move linear 1 0 0; fix 1 heavy nve; run 1": "both move 40 of the atoms",
            "fix 2 all move linear 1 0 0; run 1; timestep 0.001; run 1": "another time step",
            "group g empty; fix 2 g recenter INIT 0 0; run 1": "no atoms",
            "fix 2 all recenter 0 0 0 shift left; group left delete": "in use by fix 2",
            "fix 2 all spring/self 1; replicate 2 1 1; run 0": "no origins",
            "fix 2 all move linear 1 0 0; create_atoms 1 single 0.2 0 0; run 0": "origins",
        }.items():
            with self.subTest(commands):
                self.assert_error(harness.run(MIXTURE + GROUPS + lines(commands), status=2), fault)
