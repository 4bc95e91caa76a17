"""`shell cd`, `mkdir`, `rmdir`, `rm` and `mv`.

Labels: quick host
"""

import harness
from systems import EAM_FILES, lj_melt

MELT = lj_melt((2, 2, 2))
DATA = "Two\n\n2 atoms\n1 atom types\n0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\n\nAtoms\n\n"
DATA += "1 1 1 1 1\n2 1 3.5 1 1\n"


def tree(result: harness.Result) -> list[str]:
    return sorted(str(path.relative_to(result.folder)) for path in result.folder.rglob("*"))


def warnings(result: harness.Result) -> list[str]:
    return [line for line in result.stdout.splitlines() if line.startswith("WARNING")]


class Shell(harness.TestCase):
    def test_every_output_lands_where_that_of_lammps_does(self) -> None:
        script = f"""{MELT}
            log first.log
            dump one all atom 2 one.dump
            dump many all atom 2 frames/many.*
            restart 2 a.restart b.restart
            fix lines all print 2 "$(step)" file lines.txt screen no
            variable i loop 3
            label again
            shell mkdir run$i run$i/frames run$i/spare
            shell cd run$i
            include ../settings
            run 2
            write_data end.data
            write_dump all atom one.dump2
            print scratch file scratch
            print $i file name
            shell rm scratch
            shell mv name renamed
            shell rmdir spare
            shell cd ..
            next i
            jump in.test again
            shell mv run3 last
            """
        files = {"settings": "thermo 1\n"}
        expected = harness.run_lmp(script, files=files)
        for ranks in (1, 3):
            result = harness.run(script, files=files, ranks=ranks)
            self.assertEqual(tree(result), tree(expected))
            self.assertEqual(warnings(result), [])
            self.assertEqual(result.text("lines.txt"), expected.text("lines.txt"))
            self.assertEqual(result.text("run1/one.dump").count("TIMESTEP"), 4)
            self.assertEqual(result.text("first.log").count("Loop time"), 3)

    def test_failures_are_warnings_and_lose_nothing(self) -> None:
        script = """
            log kept.log
            shell mkdir a/b/c a a/b/ in.test
            shell rm missing a kept.log
            shell rm -f missing
            shell rmdir a
            shell mv missing x
            print text file text
            shell mv text in.test
            shell mv text kept.log
            shell mv text a/b
            shell mv kept.log moved.log
            print other file kept.log
            print last
            """
        result = harness.run(script, ranks=2)
        self.assertEqual(
            [line.split(": ", 2)[2] for line in warnings(result)],
            [
                "File exists",
                "No such file or directory",
                "Is a directory",
                "it is still being written",
                "Directory not empty",
                "No such file or directory",
                "the target is the input, and would be overwritten",
                "the target is still being written",
            ],
        )
        self.assertEqual(
            tree(result), ["a", "a/b", "a/b/c", "a/b/text", "in.test", "kept.log", "moved.log"]
        )
        self.assertIn("\nlast\n", result.text("moved.log"))

    def test_bad_commands_are_errors(self) -> None:
        for line, message in {
            "shell echo hello": "'echo' is not supported: a script starts no other program",
            'shell "rm -f x"': "'rm -f x' is not supported",
            "shell rm -r x": "the option '-r' is not supported",
            "shell": "the command is missing",
            "shell mv x": "a file name is missing",
            "shell cd a b": "'b'",
        }.items():
            with self.subTest(line):
                result = harness.run(f"{MELT}run 1\n{line}\nrun 1\n", status=2)
                self.assert_error(result, message)
                self.assertEqual(result.thermo, [])
        result = harness.run("shell cd nowhere\nprint x file x\n", status=1, ranks=2)
        self.assert_error(result, "in.test:1: shell: cannot enter the folder 'nowhere'")
        self.assertEqual(tree(result), ["in.test"])

    def test_looking_ahead_follows_the_folder(self) -> None:
        files = {"sub/two.data": DATA, "sub/more": "tiemstep 1\n", "more": "", "here/x": ""}
        for lines, status, message in (
            ("shell cd sub\ninclude more\nrun 1", 2, "unknown command 'tiemstep'"),
            ("shell cd sub\nwrite_data here/x", 1, "cannot write 'here/x'"),
            ("shell mkdir new\nwrite_data neww/x", 1, "cannot write 'neww/x'"),
            ("shell cd sub\nlog ../in.test\nrun 1", 2, "is the input"),
            ("log sub/two.data\nclear\nshell cd sub\nread_data two.data\nrun 0", 2, "is an input"),
        ):
            with self.subTest(lines):
                result = harness.run(f"{MELT}run 1\n{lines}\n", files=files, status=status)
                self.assert_error(result, message)
                self.assertEqual(result.thermo, [])
                self.assertEqual(result.text("sub/two.data"), DATA)

    def test_looking_ahead_refuses_no_good_script(self) -> None:
        script = f"""
            read_data two.data
            clear
            {MELT}
            run 1
            shell rm two.data
            dump d all atom 1 two.data
            run 1
            undump d
            if "$(temp) > 0" then "shell cd sub"
            write_data deep/x
            shell mkdir T$(round(100*temp))
            shell cd T$(round(100*temp))
            log in.test
            shell mkdir first
            write_data first/x
            shell mv first second
            write_data second/y
            print "run 2" file made
            shell mv made more
            include more
            """
        result = harness.run(script, files={"two.data": DATA, "sub/deep/x": ""})
        self.assertEqual(result.thermo[-1]["Step"], 4)
        self.assertEqual(result.text("in.test"), script)

    def test_names_mean_the_files_of_the_present_folder(self) -> None:
        script = """
            units metal
            read_data two.data
            pair_style eam/alloy
            shell cd sub
            pair_coeff * * metal.eam.alloy X
            dump d all atom 1 both.dump
            run 0
            shell cd deep
            write_dump all atom both.dump modify append yes
            jump in.test
            """
        files = {"two.data": DATA, "sub/deep/in.test": "print reached\n", **EAM_FILES}
        result = harness.run(script, "-log", "job.log", "--json", "out.json", files=files)
        for name in ("sub/both.dump", "sub/deep/both.dump"):
            self.assertEqual(result.text(name).count("TIMESTEP"), 1)
        self.assertIn("\nreached\n", result.text("job.log"))
        self.assertEqual(result.json()["status"], 0)

    def test_a_dump_does_not_follow_the_job_onto_an_input(self) -> None:
        script = f"{MELT}include sub/x\ndump d all atom 1 x\nshell cd sub\nrun 0\n"
        result = harness.run(script, files={"sub/x": "thermo 1\n"}, status=2)
        self.assert_error(result, "x is an input")
        self.assertEqual(result.text("sub/x"), "thermo 1\n")
