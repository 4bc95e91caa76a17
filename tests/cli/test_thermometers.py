"""The computes of temperature, and all that measures or acts through them."""

import cases
from mixture import MIXTURE, columns
from setup_support import lines

import harness

START = MIXTURE + lines(
    "region left block 0 1.7 INF INF INF INF; region ball sphere 2 2 2.5 1.6; "
    "group left region left; group rest subtract all left; group heavy type 2; "
    "compute plain left temp; compute partial heavy temp/partial 1 0 1; "
    "compute local all temp/region ball; fix 1 all nve"
)
KINDS = ("plain", "partial", "local")
READINGS = "temp ke etotal press pxx pyz c_plain c_partial c_partial[2] c_local c_local[4]"


def case(commands, outputs=""):
    """thermo_style must follow the fixes that it names, and would undo thermo_modify."""
    before, word, after = commands.partition("thermo_modify")
    shown = columns(f"{READINGS} {outputs}", 6)
    return START + lines(before) + shown + lines(word + after) + "run 12\nrun 12\n"


def with_outputs(outputs, *commands):
    return {text: case(text, outputs) for text in commands}


def for_each_kind(outputs, *commands):
    return with_outputs(outputs, *(text.format(kind) for text in commands for kind in KINDS))


MEASURING = {
    **for_each_kind(
        "",
        "thermo_modify temp {0}",
        "compute p all pressure {0}; thermo_modify press p",
        "compute_modify {0} extra/dof 7",
    ),
    **with_outputs(
        "",
        "compute_modify thermo_temp extra/dof 0",
        "compute_modify plain dynamic/dof yes",
    ),
    **with_outputs(
        "c_p c_p[1] c_p[6]",
        "compute p all pressure NULL virial; thermo_modify press p",
        "compute p all pressure plain pair",
        "compute p all pressure partial ke pair",
    ),
}
SETTING = with_outputs(
    "",
    "velocity left create 2 11 loop geom temp plain",
    "velocity heavy create 2 11 loop geom temp partial",
    "velocity heavy create 2 11 loop geom temp partial bias yes",
    "velocity all create 2 11 loop geom temp local bias yes",
    "velocity all scale 2 temp local bias yes",
    "velocity all scale 2 temp local",
    "velocity heavy scale 2 temp partial",
    "velocity heavy scale 2 temp partial bias yes",
)
THERMOSTATS = {
    **for_each_kind(
        "f_2",
        "fix 2 heavy temp/rescale 2 1 2 0.01 0.7; fix_modify 2 temp {0}",
        "fix 2 left temp/berendsen 2 1 0.1; fix_modify 2 temp {0}",
    ),
    **for_each_kind("", "fix 2 left langevin 0 0 0.2 1; fix_modify 2 temp {0}"),
    **with_outputs(
        "f_2 f_3",
        "fix 2 left temp/rescale 3 1 1 0 1; fix 3 rest temp/berendsen 2 2 0.1",
        "fix 2 left temp/berendsen 1 1 0.1; compute_modify 2_temp extra/dof 30; "
        "unfix 1; fix 1 left nve; fix 3 rest nvt temp 1 2 0.2",
    ),
}


class Thermometers(cases.TestCase):
    def test_measuring(self):
        self.assert_like_lammps(MEASURING)

    def test_the_velocity_command(self):
        self.assert_like_lammps(SETTING)

    def test_thermostats(self):
        self.assert_like_lammps(THERMOSTATS)

    def test_one_digest(self):
        noisy = for_each_kind("", "fix 2 left langevin 1 2 0.2 1 zero yes; fix_modify 2 temp {0}")
        self.assert_one_digest({**THERMOSTATS, **noisy})

    def test_langevin_heats_only_its_group_and_its_axes(self):
        """Without pair forces, nothing else changes the velocities."""
        commands = "pair_coeff * * 0 1; velocity all set 0 1 0 units box"
        commands += "; fix 2 heavy langevin 3 3 0.05 7; fix_modify 2 temp partial"
        commands += "; group light type 1; compute light light ke; compute y all temp/partial 0 1 0"
        shown = columns("c_partial c_light c_y", 20) + "thermo_modify norm no\n"
        rows = harness.run(START + lines(commands) + shown + "run 2000\n").thermo
        self.assertEqual({(row["c_light"], row["c_y"]) for row in rows}, {(120, rows[0]["c_y"])})
        self.assert_close(sum(row["c_partial"] for row in rows[1:]) / 100, 3, 0.05)

    def test_faults(self):
        for commands, fault in {
            "thermo_modify temp none": "none",
            "compute c all com; thermo_modify temp c": "does not give",
            "compute c all com; compute_modify c extra/dof 1": "does not give",
            "fix_modify 1 temp plain": "measures no temperature",
            "fix 2 all temp/berendsen 1 1 1; fix_modify 2 temp plain; "
            "uncompute plain; run 0": "plain",
            "velocity all scale 1 bias yes": "bias",
            "compute p all pressure NULL": "'virial'",
            "compute p all pressure plain ke": "not supported",
            "compute c all temp/region nowhere": "no region 'nowhere'",
        }.items():
            with self.subTest(commands):
                self.assert_error(harness.run(START + lines(commands), status=2), fault)
