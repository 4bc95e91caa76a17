"""fix deform: each style against LAMMPS, with other fixes, and across runs and restarts."""

import cases
from mixture import MIXTURE, columns, read_rows
from setup_support import lines
from test_barostats import FLAT

import harness

START = MIXTURE + lines("region left block 0 1.7 INF INF INF INF; group left region left")
WIRE = "boundary s s p\n" + START
SHOWN = "temp pe press pxx pzz xlo xhi ylo yhi zlo zhi"
NVE = "fix 1 all nve; "
NVT = "fix 1 all nvt temp 1 1.5 0.2; "
SINE = "variable a equal 0.4*sin(step/9); variable b equal 0.4/9/dt*cos(step/9); "


def case(commands, start=START, runs="run 20; run 15"):
    return start + lines(commands) + columns(SHOWN, 5) + lines(runs)


def each(*commands, **options):
    return {text: case(text, **options) for text in commands}


STYLES = [
    "x final -0.1 4.2",
    "x final -0.1 7 y delta 0.2 -0.1 units box",
    "y delta 0.1 0.05 flip no",
    "z scale 0.95",
    "x vel 1.5",
    "z vel -3 units box",
    "x erate 0.4 y volume",
    "x trate -0.5 y volume z volume",
    "x erate 0.4 y volume z scale 1.02",
    "y wiggle 0.2 0.13",
    "z variable v_a v_b",
]
ALONE = each(
    *(f"{SINE}{NVE}fix 2 all deform 1 {style}" for style in STYLES),
    *(f"{SINE}{NVE}fix 2 all deform 2 {style} remap v" for style in STYLES),
    "fix 2 all deform 1 x erate 1",
    NVE + "fix 2 all deform 7 x erate -0.5",
    NVE + "fix 2 all deform 1 x erate 0.5 remap none",
    NVE + "fix 2 left deform 1 y erate 0.2",
    NVE + "fix 2 left deform 1 y erate 0.5 remap v",
    NVE + "variable a equal 0.1*temp; fix 2 all deform 3 x variable v_a v_a",
)
TOGETHER = {
    **each(
        NVT + "fix 2 all deform 1 x erate 0.3",
        "fix 2 all deform 3 x erate 0.3; " + NVT,
        "fix 1 left nvt temp 1 1 0.1; fix 2 all deform 1 z erate 0.3",
        NVT + "compute t all temp/region left; fix_modify 1 temp t; fix 2 all deform 1 x vel 2",
        NVE + "fix 3 all langevin 0 0 0.2 1; fix 2 all deform 1 x erate 0.3",
        NVE + "fix 2 all deform 1 x erate 0.3; fix 3 all temp/rescale 4 1 1 0 1",
        "fix 1 all npt temp 1 1 0.2 y 0 0 1 z 0 0 1; fix 2 all deform 1 x erate 0.3",
        "fix 2 all deform 2 x erate 0.3; fix 1 all npt temp 1 1 0.2 y 1 1 1 z 2 2 1 drag 1",
        "fix 1 left nph z 0 0 1; fix 2 all deform 1 x erate 0.3 y erate -0.2",
    ),
    **each(
        NVT + "fix 2 all deform 1 z erate 0.4",
        "fix 1 all npt temp 1 1 0.2 z 0 0 1",
        start=WIRE,
    ),
    **each(
        "fix 1 all npt temp 1 1 0.2 z 0 0 1; fix 2 all deform 1 y erate 0.4",
        start="boundary s p p\n" + START,
    ),
    **each(
        NVE + "fix 3 all wall/reflect xlo EDGE xhi EDGE; fix 2 all deform 1 x erate 0.4",
        start="boundary f p p\n" + START,
    ),
    **each(
        NVT + "fix 2 all deform 1 x erate 0.4 y volume",
        "fix 1 all npt temp 1 1 0.2 y 0 0 1; fix 2 all deform 1 x trate 0.3",
        start=FLAT,
    ),
}
RUNS = {
    f"{style}; {runs}": case(f"{NVT}fix 2 all deform 1 {style}", runs=runs)
    for style in ("x scale 1.1 y volume", "x erate 0.5 remap v", "z wiggle 0.2 0.3")
    for runs in (
        "run 10 start 0 stop 40; run 20 start 0 stop 40",
        "run 30 start 0 stop 30 pre no every 10 NULL",
        "run 10; run 10 stop 50; unfix 2; run 10",
    )
}
PULL = NVT.replace("1.5", "1") + "fix 2 all deform 1 x scale 1.2"
RESUMED = "run 15 start 0 stop 30"
RUNS["restart"] = case(PULL, runs=f"{RESUMED}; write_restart r; clear; read_restart r") + case(
    PULL, start="neigh_modify every 1 delay 0 check yes\n", runs=RESUMED
)


class AgainstLammps(cases.TestCase):
    def test_styles(self):
        self.assert_like_lammps(ALONE)

    def test_with_other_fixes_and_boundaries(self):
        self.assert_like_lammps(TOGETHER)

    def test_across_runs(self):
        self.assert_like_lammps(RUNS)

    def test_no_pair_is_missed_under_any_skin(self):
        """The atoms are cold, so that it is the box that uses up the skin."""
        cold = "newton off\n" + START + lines(NVE + "velocity all scale 0.01")
        fixes = [
            "all deform 1 x erate -0.2 y volume",
            "all deform 1 z wiggle 0.4 0.2",
            "all deform 20 y trate -0.2",
            "all deform 1 x erate -0.2 remap none",
            "left deform 1 x erate -0.2",
        ]
        commands = [f"neighbor {skin} bin; fix 2 {fix}" for fix in fixes for skin in (0.1, 2)]
        self.assert_like_lammps(each(*commands, start=cold, runs="run 100"), 1e-8)

    def test_one_digest(self):
        self.assert_one_digest({**ALONE, **TOGETHER, **RUNS})

    def test_samplers_see_the_box_of_their_place_in_the_order(self):
        printer = 'fix {0} all print 3 "$(step) $(lx:%.15g) $(pxx:%.15g)" file {0} screen no'
        fixes = (
            f"{printer.format('before')}; fix 2 all deform 1 x erate 1; {printer.format('after')}"
        )
        script = case(NVT + fixes, runs="run 15").replace("thermo 5", "thermo 3")
        result, expected = harness.run(script, ranks=2), harness.run_lmp(script)
        for name in ("before", "after"):
            rows, expected_rows = (
                [dict(enumerate(row)) for row in read_rows(run, name)] for run in (result, expected)
            )
            self.assert_thermo(rows, expected_rows, 1e-9)


class Runs(harness.TestCase):
    def test_a_run_without_set_up_goes_on_from_the_present_box(self):
        script = case(NVE + "fix 2 all deform 1 x scale 1.1", runs="run 10; run 10 pre no")
        rows = harness.run(script).thermo
        self.assert_close((rows[-1]["Xhi"] - rows[-1]["Xlo"]) / rows[0]["Xhi"], 1.21, 1e-14)

    def test_the_stress_after_a_run_is_that_of_its_last_step(self):
        script = START + lines(PULL + "; {}; run 10; print 'stress $(pxy:%.12g)'")
        late, shown = (
            harness.run(script.format(style), ranks=2).stdout.partition("\nstress ")[2].split()[0]
            for style in ("thermo_style one", "thermo_style custom pxy")
        )
        self.assertEqual(late, shown)


class Faults(harness.TestCase):
    def test_each_is_named(self):
        deform = "fix 2 all deform 1"
        for start, commands, fault in [
            (START, deform, "an axis is missing"),
            (START, f"{deform} xy erate 1", "'xy' is not supported"),
            (START, f"{deform} x stretch 1", "stretch"),
            (START, f"{deform} x final 0", "hi is missing"),
            (START, f"{deform} x volume y volume", "'volume' needs another axis"),
            (START, f"{deform} x variable 1 1", "two variables"),
            (START, f"{deform} x variable v_a v_b; run 0", "'a'"),
            (START, f"{deform} x erate -1; run 200", "no volume by the end of the run"),
            (START, f"{deform} x vel 1; fix 3 all deform 1 y vel 1; run 0", "both deform"),
            (START, f"{deform} y vel 1; fix 1 all nph iso 0 0 1; run 0", "the box along y"),
            (WIRE, f"{deform} x erate 1", "along x, which is shrink-wrapped"),
            (FLAT, f"{deform} z erate 1", "in two dimensions"),
        ]:
            with self.subTest(commands):
                self.assert_error(harness.run(start + lines(commands), status=2), fault)

    def test_a_box_that_collapses_ends_the_run_on_every_rank(self):
        commands = "variable a equal -10*(step>4); fix 2 all deform 1 x variable v_a v_a; run 9"
        result = harness.run(START + lines(NVT + commands), ranks=2, status=1)
        self.assert_error(result, "step 5: fix 2 (deform) would leave the box with no volume")
