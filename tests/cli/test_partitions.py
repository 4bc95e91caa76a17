"""-partition, as threads and as groups of ranks, and the variables that go with it."""

import re

from mixture import MIXTURE
from setup_support import lines

import harness

POINT = MIXTURE + lines("fix 1 all nvt temp $t $t 0.5; run 30")
LAYOUTS = ((1, ["3x1"]), (4, ["2x1", "2"]))  # the ranks, and the partitions


def logs(result, name="log.lammps"):
    return [result.text(f"{name}.{k}") for k in range(3)]


def digests(text):
    return re.findall(r"State digest: (\w+)", text)


class Partitions(harness.TestCase):
    def test_each_gives_the_digest_that_it_gives_alone(self):
        alone = (
            lines("variable t index 1 2 3; label a; clear") + POINT + lines("next t; jump SELF a")
        )
        expected = harness.run(alone, "--reproducible").digests
        script = lines("variable t world 1 2 3; shell mkdir at$t; shell cd at$t") + POINT
        script += "write_dump all atom d$(part)\n"
        for ranks, layout in LAYOUTS:
            options = ("--reproducible", "--json", "j", "-partition", *layout)
            result = harness.run(script, *options, ranks=ranks)
            self.assertIn("Running on 3 partitions", result.stdout)
            for k, texts in enumerate(zip(logs(result), logs(result, "screen"))):
                self.assertEqual([digests(text) for text in texts], [expected[k : k + 1]] * 2)
                self.assertEqual(result.json(f"j.{k}")["runs"][0]["digest"], expected[k])
                self.assertTrue(result.text(f"at{k + 1}/d{k}"))
            self.assertEqual(result.json("j.2")["settings"]["ranks"], 1 + (ranks > 1))

    def test_every_value_is_taken_once(self):
        script = lines(
            "variable a universe a b c d e f g h i j; variable n uloop 10 pad; label one; "
            'print "$a$n" append all; next a n; jump SELF one; '
            'variable m uloop 4; label two; print "m$m" append all; next m; jump SELF two'
        )
        expected = [f"{letter}{n:02}" for n, letter in enumerate("abcdefghij", 1)]
        expected += ["m1", "m2", "m3", "m4"]
        self.assertEqual(harness.run(script).text("all").split(), expected)
        for ranks, layout in LAYOUTS:
            options = ("-plog", "none", "-pscreen", "none", "-partition", *layout)
            result = harness.run(script, *options, ranks=ranks)
            self.assertEqual(sorted(result.text("all").split()), expected)
            self.assertEqual({path.name for path in result.folder.iterdir()}, {"in.test", "all"})

    def test_one_that_fails_loses_only_its_own_result(self):
        script = "variable t universe 1 2 3 4 5\nlabel a\nclear\n" + POINT
        script += lines(
            'if "$t == 2" then "timestep 5" "run 99"; print done$t; next t; jump SELF a'
        )
        for ranks, layout in LAYOUTS:
            result = harness.run(script, "-log", "l", "-partition", *layout, ranks=ranks, status=1)
            self.assert_error(result, "ERROR in partition 1: in.test:")
            self.assertIn("Partition 1 ended with status 1", result.text("l"))
            done = re.findall(r"(?m)^done(\d)", "".join(logs(result, "l")))
            self.assertEqual(sorted(done), ["1", "3", "4", "5"])

    def test_bad_input_is_named(self):
        for script, options, part in (
            ("units lj", ["-partition", "2x2"], "need 4 ranks, and the job has 1"),
            ("units lj", ["-partition", "0x1"], "the number of partitions"),
            ("units lj", ["-partition", "2x"], "the number of ranks"),
            ("units lj", ["-plog", "l"], "-plog needs -partition"),
            (None, ["-partition", "2x1"], "needs an input file"),
            ("variable a world 1 2", [], "2 values for 1 partition"),
            ("variable a world 1\nnext a", [], "must have the style"),
        ):
            with self.subTest(part):
                self.assert_error(harness.run(script, *options, status=2), part)
        result = harness.run("variable a world 1\nrunn 5", status=2)
        self.assertNotIn("partition", result.stderr)
        result = harness.run("variable a uloop 1", "-partition", "2x1", status=2)
        self.assertEqual(result.stderr.count("1 value for 2 partitions"), 2)
