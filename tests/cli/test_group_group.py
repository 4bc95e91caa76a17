"""compute group/group."""

import cases
from mixture import MIXTURE, columns

import eam_tables
import harness
from systems import EAM_FILES, eam_melt, lj_melt

GROUPS = """
region low block INF INF INF INF INF 0.9
region side block 0.4 1.4 INF INF INF INF
group a region low
group b subtract all a
group c region side
group none empty
compute apart a group/group b
compute back b group/group a pair yes kspace no boundary no molecule off
compute overlap a group/group c
compute within c group/group c
compute whole all group/group all
compute rest a group/group all
compute empty a group/group none
compute off a group/group b pair no
"""
NAMES = ["apart", "back", "overlap", "within", "whole", "rest", "empty", "off"]
SAMPLES = GROUPS + columns("pe " + " ".join(f"c_{name} c_{name}[*]" for name in NAMES), 7)
MOVING = "fix 1 all nve\n"
THREE_TYPES = MIXTURE.replace("create_box 2", "create_box 3").replace("4 2", "4 2 basis 3 3")
THREE_TYPES = THREE_TYPES.replace("mass 2", "mass 2*")
FLAT = "dimension 2\n" + lj_melt((6, 6, 1)).replace("fcc", "hex").replace("0 1\n", "-0.2 0.2\n")
FLAT = FLAT.replace("every 20 check no", "every 1 check yes")
CASES = {
    "one type": lj_melt((2, 2, 2)) + "neigh_modify every 1 check yes\npair_modify shift yes\n",
    "two types": MIXTURE + MOVING + "pair_modify tail yes\nthermo_modify norm no\n",
    "three types": THREE_TYPES + MOVING + "pair_coeff 3 3 1.2 1.1 2.0\n",
    "morse": MIXTURE
    + MOVING
    + "pair_style morse 2.5\npair_coeff * * 1 4 1.1\npair_coeff 1 2 0.5 3 1.2 2.2\n",
    "excluded": MIXTURE + MOVING + "neigh_modify exclude type 1 2\n",
    "open": "boundary p s s\n" + MIXTURE + MOVING,
    "flat": FLAT,
}
CASES = {name: script + SAMPLES + "run 21\n" for name, script in CASES.items()}


class GroupGroup(cases.TestCase):
    def test_two_body_styles_agree_with_lammps(self) -> None:
        self.assert_like_lammps(CASES)

    def test_the_sums_are_exact(self) -> None:
        self.assert_one_digest({name: CASES[name] for name in ("two types", "morse")})

    def test_every_instruction_set_and_precision_agrees(self) -> None:
        script = "clear\n".join(CASES.values())
        expected = harness.run(script).thermo
        for isa in harness.instruction_sets():
            with self.subTest(isa):
                self.assert_thermo(harness.run(script, "--isa", isa).thermo, expected, 1e-9)
                mixed = harness.run(script, "--isa", isa, "--precision", "mixed")
                self.assert_thermo(mixed.thermo, expected, 1e-3)

    def test_metals_keep_the_sum_rules(self) -> None:
        """LAMMPS's values depend on its lists here, and its force is not that on the atoms."""
        metal = eam_melt((3, 3, 3))
        alloy = metal.replace("box 1", "box 3").replace("1 box", "1 box basis 2 2 basis 3 3")
        systems = [metal] + [
            alloy.replace("eam/alloy", style).replace("metal.eam.alloy X", f"{name} Aa Bb Cc")
            for style, name in (("eam/alloy", "setfl"), ("eam/fs", "fs"))
        ]
        files = {**EAM_FILES, "setfl": eam_tables.setfl(False), "fs": eam_tables.setfl(True)}
        samples = GROUPS + "compute aa a group/group a\ncompute bb b group/group b\n"
        samples += "variable f equal fcm(a,z)\n"
        samples += columns("pe v_f c_whole c_aa c_bb c_apart c_apart[3] c_back[3] c_rest[3]", 5)
        script = "clear\n".join(system + samples + "run 10\n" for system in systems)
        results = [harness.run(script, files=files, ranks=3)]
        results += [
            harness.run(script, "--isa", isa, files=files) for isa in harness.instruction_sets()
        ]
        for result in results:
            self.assert_thermo(result.thermo, results[0].thermo, 1e-9)
            for row in result.thermo:
                self.assert_close(row["c_whole"], row["PotEng"], 1e-12)
                self.assert_close(row["c_aa"] + row["c_bb"] + row["c_apart"], row["PotEng"], 1e-12)
                for force in row["c_apart[3]"], -row["c_back[3]"], row["c_rest[3]"]:
                    self.assert_close(force, row["v_f"], 1e-10)
        exact = [harness.run(script, "--reproducible", files=files, ranks=n) for n in (1, 2)]
        self.assert_thermo(exact[0].thermo, exact[1].thermo, 0)
        self.assert_thermo(exact[0].thermo, results[0].thermo, 1e-8)

    def test_it_follows_a_group_that_changes(self) -> None:
        script = MIXTURE + GROUPS + 'run 0\nprint "E $(c_empty)"\ngroup none union b\n'
        script += 'print "E $(c_empty)"\nprint "E $(c_apart)"\n'
        lines = [line for line in harness.run(script).stdout.splitlines() if line[:2] == "E "]
        self.assertEqual(lines, ["E 0", lines[2], lines[2]])
        self.assertNotEqual(lines[2], "E 0")

    def test_bad_input(self) -> None:
        for lines, options, message in (
            ("missing", (), "there is no group 'missing'"),
            ("all kspace yes", (), "'kspace' other than 'no' is not supported"),
            ("all molecule inter", (), "'inter' is not supported"),
            ("all\nprint $(c_g)", (), "needs current forces"),
            ("b\ngroup b delete", (), "in use by compute g"),
            ("all", ("--kernels", "portable"), "not supported with --kernels portable"),
        ):
            with self.subTest(lines):
                script = f"{MIXTURE}group b type 1\ncompute g all group/group {lines}\n"
                self.assert_error(harness.run(script, *options, status=2), message)
