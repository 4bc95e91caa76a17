"""Ranks read a data file in parts. Neither the system nor an error depends on where it is cut.

Labels: host
"""

from test_data_files import COPY, TIDY, UNTIDY, body

import harness

HEADER = "\n{} atoms\n1 atom types\n" + "".join(f"0 9 {a}lo {a}hi\n" for a in "xyz")


def long_file(count):
    """Its atoms start on line 8, and its velocities on line count + 9."""
    atoms = "".join(f"{i} 1 {i % 9} {i % 7} {i % 5}\n" for i in range(1, count + 1))
    velocities = "".join(f"{i} {i} 0 0\n" for i in range(count, 0, -1))
    return f"{HEADER.format(count)}Atoms\n{atoms}Velocities\n{velocities}"


def copy(text, ranks, **options):
    return harness.run(COPY, files={"in.data": text}, ranks=ranks, **options)


class Parts(harness.TestCase):
    def test_cuts_at_every_place_in_a_line(self):
        """A longer title moves the cuts along the lines, and between the halves of a CRLF."""
        texts = [
            ("x" * padding + UNTIDY).replace("\n", ending)
            for ending in ("\n", "\r\n", "\r")
            for padding in range(40)
        ]
        files = {f"{k}.in": text for k, text in enumerate(texts)}
        script = "".join(
            "clear\n" + COPY.replace("in.data", name).replace("out.data", f"{name}.out")
            for name in files
        )
        result = harness.run(script, files=files, ranks=3)
        for name in files:
            self.assertEqual(body(result.text(f"{name}.out")), body(TIDY), files[name])

    def test_parts_of_several_batches(self):
        text = long_file(60_000)
        self.assertTrue(copy(text, 3).text("out.data") == copy(text, 1).text("out.data"))

    def test_the_earliest_fault_is_named_with_its_line(self):
        windows = TIDY.replace("\n", "\r\n")
        long = long_file(60_000)
        faults = [
            (TIDY.replace("4 atoms", "3 atoms"), 25, "more lines"),
            (TIDY.replace("4 atoms", "9 atoms"), 27, "after 4 of the 9 lines of Atoms"),
            (windows.replace("7 1 2 3", "7 1 2").replace("0 0 0.5", "x"), 30, "3 values"),
            (TIDY.replace("Masses", "Mas\0ses"), 10, "binary"),
            (TIDY.replace("\nVelocities", "# \0\nVelocities"), 26, "binary"),
            (TIDY[: TIDY.index("20 -0.5")] + "\n# end\n", 32, "ends after 2 of the 4 lines"),
            # In these two, a higher rank comes to its line before a lower one does.
            (long.replace("\n20000 1 ", "\n0 1 ").replace("\n40000 1 ", "\nx 1 "), 20_007, "id"),
            (long.replace("\n33000 33000 ", "\n30000 0 "), 90_009, "twice in Velocities"),
        ]
        for text, line, fault in faults:
            with self.subTest(line=line, fault=fault):
                self.assert_error(copy(text, 4, status=2), f"in.data:{line}:", fault)

    def test_a_pipe(self):
        script = COPY.replace("in.data", "/dev/stdin")
        for ranks in (1, 3):
            result = harness.run(script, ranks=ranks, stdin=TIDY)
            self.assertEqual(body(result.text("out.data")), body(TIDY))

    def test_only_the_first_ranks_file_counts(self):
        """The third rank starts in a folder of its own, as if on a node with its own disk."""
        script = COPY.replace("out.data", "${out}")
        for other in ({"b/in.data": TIDY.replace("0.25", "0.375")}, {"b/empty": ""}):
            folder = harness.make_folder({"in.test": script, "in.data": TIDY, **other})
            minimd = harness.minimd_command("-in", "in.test", "-var", "out", folder / "out.data")
            second = ["-np", 1, "sh", "-c", 'cd b && exec "$@"', "sh", *minimd]
            result = harness.execute([*harness.launcher(2), *minimd, ":", *second], folder=folder)
            self.assertEqual(body(result.text("out.data")), body(TIDY))
