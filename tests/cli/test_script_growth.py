"""A pass through a loop costs the same however long the script is.

Each loop here takes about a second. If its passes went over the filler, it would take hours.

Labels: quick host
"""

import os

import harness
import systems

PASSES = 20_000
FILLER = "".join(f"label filler{i}\n# a line that says nothing\n" for i in range(100_000))
COUNT = f"variable n equal 0\nvariable i loop {PASSES}\n"
ADD = "variable n equal $(v_n+1)\n"
END = 'print "passes: $n"\n'


def run_with_old_files(script, files, ranks=1):
    """minimd keeps a file's text only once the file is some seconds old."""
    folder = harness.make_folder(files)
    for name in files:
        os.utime(folder / name, (1e9, 1e9))
    return harness.run(script, folder=folder, ranks=ranks)


class Loops(harness.TestCase):
    def assert_passes(self, script, files):
        # With a run in front, look-ahead goes through the loop too.
        result = run_with_old_files(systems.lj_melt((3, 3, 3)) + "run 0\n" + script, files)
        self.assertIn(f"passes: {PASSES}\n", result.stdout)

    def test_a_loop_after_many_lines(self):
        self.assert_passes(f"{COUNT}{FILLER}label a\n{ADD}next i\njump SELF a\n{END}", {})

    def test_a_loop_through_two_long_files(self):
        files = {
            "one": f"{FILLER}label a\n{ADD}jump two b\n",
            "two": f"{FILLER}label b\nnext i\njump one a\n{END}",
        }
        self.assert_passes(f"{COUNT}jump one a\n", files)

    def test_a_loop_that_includes_a_little_of_a_long_file(self):
        files = {"part": f"jump SELF b\n{FILLER}label b\n{ADD}"}
        self.assert_passes(f"{COUNT}label a\ninclude part\nnext i\njump SELF a\n{END}", files)


class WhatIsKept(harness.TestCase):
    def test_a_rewritten_file_is_read_again(self):
        script = (
            "include part\nvariable i loop 3\nlabel a\n"
            'print "print got$i" file part screen no\ninclude part\nnext i\njump SELF a\n'
        )
        for ranks in (1, 2):
            result = run_with_old_files(script, {"part": "print got0\n"}, ranks)
            self.assertIn("got0\ngot1\ngot2\ngot3\n", result.stdout)

    def test_a_jump_goes_to_the_first_label_of_its_name(self):
        script = "jump SELF b\nlabel c\nprint c\nlabel b\nprint first\nlabel b\nlabel a\nbad\n"
        result = harness.run(script, status=2)
        self.assertEqual(result.stdout.splitlines()[-1], "first")
        self.assert_error(result, "in.test:8: ")
