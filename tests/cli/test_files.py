"""No output harms an input, another output, another job's file or a file that was not named.

Labels: quick host
"""

import fcntl
import functools
import os
import re

from test_interrupt import started

import harness
import systems

MELT = systems.lj_melt((3, 3, 3))
BOX = "lattice fcc 3.6\nregion b block 0 3 0 3 0 3\ncreate_box 1 b\ncreate_atoms 1 box\n"
FUNCFL = "title\n29 63.5 3.6 fcc\n6 0.1 6 1.0 4.0\n" + "0 0 0 0 0 0\n" * 3

# Each reads the file {}, starts from no box, and leaves none.
READERS = {
    "data": "read_data {}\nclear\n",
    "restart": "read_restart {}\nclear\n",
    "potential": f"units metal\n{BOX}pair_style eam\npair_coeff 1 1 {{}}\nclear\n",
    "script": "include {}\n",
}
STREAMS = [
    "log {}",
    "log {} append",
    "dump 1 all atom 1 {}",
    "write_dump all xyz {}",
    "fix 2 all ave/time 1 1 1 c_thermo_temp file {}",
]
PRINTS = ["print text file {}", "print text append {}", "fix 3 all print 1 text file {}"]
SAVES = ["write_data {}", "write_restart {}", "restart 1 {} other"]


@functools.cache
def inputs():
    folder = harness.run(MELT + "write_data data nocoeff\nwrite_restart restart\n").folder
    saved = {name: (folder / name).read_bytes() for name in ("data", "restart")}
    return {**saved, "potential": FUNCFL.encode(), "script": b"variable a equal 1\n"}


def writing(command, name):
    return f"{MELT}{command.format(name)}\nrun 1\nclear\n"


class Inputs(harness.TestCase):
    def assert_survives(self, name, script, *args, ranks=1):
        folder = harness.make_folder(inputs())
        os.link(folder / name, folder / "hard")
        os.symlink(name, folder / "soft")
        result = harness.run(script, *args, folder=folder, ranks=ranks, status=2)
        self.assert_error(result, "is an input")
        self.assertEqual((folder / name).read_bytes(), inputs()[name])

    def test_a_file_that_was_read(self):
        for name, reader in READERS.items():
            commands = STREAMS + (PRINTS if name != "script" else [])
            for command in commands + (SAVES if name in ("potential", "script") else []):
                with self.subTest(name=name, command=command):
                    self.assert_survives(name, reader.format(name) + writing(command, "soft"))

    def test_a_file_that_a_later_line_reads(self):
        for name, reader in READERS.items():
            later = f"variable f string {name}\n" + reader.format("${f}")
            for command in STREAMS:
                with self.subTest(name=name, command=command):
                    self.assert_survives(name, writing(command, "hard") + later)
            for option in ("-log", "-screen", "--json"):
                with self.subTest(name=name, option=option):
                    self.assert_survives(name, later, option, f"./{name}")

    def test_a_print_that_cannot_make_the_later_input(self):
        for name in ("data", "restart", "potential"):
            commands = [PRINTS[0], PRINTS[2], "fix 3 all print 1 text append {}"]
            for command in commands + ([PRINTS[1]] if name == "restart" else []):
                with self.subTest(name=name, command=command):
                    self.assert_survives(name, writing(command, name) + READERS[name].format(name))

    def test_a_script_prints_its_own_inputs_again(self):
        for name in ("data", "potential"):
            body = inputs()[name].decode().split("\n", 1)[1]
            files = {"body": f'print """{body}""" append ${{f}}\n'}
            for script in (
                f'print """${{t}}\n{body}""" file ${{f}}\n',
                'print "${t}" file ${f}\ninclude body\n',
            ):
                folder = harness.make_folder(files)
                for title in ("one", "two"):
                    options = ("-var", "t", title, "-var", "f", name)
                    text = (script + READERS[name].format(name)) * 2
                    result = harness.run(text, *options, folder=folder)
                    self.assertEqual(result.text(name), f"{title}\n{body}\n")

    def test_lines_that_never_run_have_no_inputs(self):
        for rest in (
            'run 5\nif "0" then "read_data f"\ndump 1 all atom 5 f\nrun 5\n',
            'variable r index 0\nif "$r" then "include f"\nlog f\nrun 1\n',
            'log f\nrun 1\nif "$(temp) > 9" then "print hot"\nquit\ninclude f\n',
        ):
            with self.subTest(rest):
                result = harness.run(MELT + rest, files={"f": "# old\n"})
                self.assertNotIn("# old", result.text("f"))
                self.assertNotIn("is an input", result.stdout)

    def test_lines_that_may_run_have_inputs(self):
        for way in ("jump SELF b$(temp>9)", 'if "$(temp) < 9" then "jump SELF b0"'):
            script = f"{MELT}log data\nrun 1\n{way}\nquit\nlabel b0\nclear\nread_data data\n"
            self.assert_survives("data", script)

    def test_an_input_among_thousands_of_files(self):
        many = "variable i loop 3000\nlabel a\nprint x file o.$i screen no\nnext i\njump SELF a\n"
        script = READERS["data"].format("data") + many + "print x file hard\n"
        self.assert_survives("data", script)

    def test_other_ways_to_the_file(self):
        self.assert_survives("data", "read_data $f\n", "-var", "f", "data", "-log", "data", ranks=2)
        self.assert_survives("data", "a typo\nread_data data\n", "-log", "data")
        self.assert_survives("script", "jump script\n", "-log", "script")
        files = {"s.0": inputs()["restart"]}
        script = writing("dump 1 all atom 1 {}", "s.*") + "read_restart s.*\n"
        result = harness.run(script, files=files, status=2)
        self.assertEqual((result.folder / "s.0").read_bytes(), files["s.0"])

    def test_the_files_of_the_minimd_dialect(self):
        files = {"data": inputs()["data"], "Cu_u6.eam": inputs()["potential"]}
        script = (harness.INPUTS / "in.eam.miniMD").read_text()
        for name, content in files.items():
            result = harness.run(script, "-f", "data", "-log", name, files=files, status=2)
            self.assert_error(result, f"{name} is an input")
            self.assertEqual((result.folder / name).read_bytes(), content)


class Outputs(harness.TestCase):
    def test_two_writers_of_one_file(self):
        for first in ("log f", "dump 9 all xyz 1 f", "fix 9 all print 1 a file f", "restart 5 f g"):
            for second in [*STREAMS, PRINTS[0], PRINTS[2], SAVES[0]]:
                if (first[:3], second[:3]) == ("log", "log") or (first[0], second) == (
                    "r",
                    SAVES[0],
                ):
                    continue
                with self.subTest(first=first, second=second):
                    result = harness.run(f"{MELT}{first}\n{second.format('./f')}\n", status=2)
                    self.assert_error(result, "./f is named for two outputs")

    def test_a_dump_does_not_replace_a_saved_state(self):
        result = harness.run(MELT + "write_data f\ndump 1 all atom 1 f\nrun 1\n", status=2)
        self.assertIn("108 atoms", result.text("f"))

    def test_a_print_does_not_harm_a_saved_state(self):
        for name in ("data", "restart"):
            commands = [PRINTS[0], PRINTS[2], "fix 3 all print 1 text append {}"]
            for command in commands + ([PRINTS[1]] if name == "restart" else []):
                with self.subTest(name=name, command=command):
                    script = f"read_{name} {name}\nwrite_{name} {name}\n"
                    saved = (harness.run(script, files=inputs()).folder / name).read_bytes()
                    result = harness.run(script + command.format(name), files=inputs(), status=2)
                    self.assert_error(result, "is a saved state")
                    self.assertEqual((result.folder / name).read_bytes(), saved)

    def test_harmless_scripts_run_and_run_again(self):
        script = f"""variable i loop 3
label top
clear
log log
print $i append list
print "variable n equal $i" file part
include part
print "n is $n"
{MELT}dump 1 all atom 1 d
dump 2 all atom 1 /dev/null
dump 3 all atom 1 /dev/null
dump 4 all atom 1 d.*
fix 2 all ave/time 1 1 1 c_thermo_temp file average
fix 2 all ave/time 1 1 1 c_thermo_temp file average
fix 3 all print 1 one file /dev/stdout screen no
fix 4 all print 1 two file /dev/stdout screen no
fix 5 all print 1 five append list screen no
restart 1 a b
restart 1 a b
run 2
print between append average
undump 1
dump 1 all xyz 1 d
restart 1 a a
run 1
write_restart a
write_data state nocoeff
print "# a remark" append state
clear
read_data state
write_data state
clear
read_restart a
write_restart a
next i
jump SELF top
"""
        folder = harness.make_folder()
        for ranks in (1, 2 if harness.MPIRUN else 1):
            result = harness.run(script, "-log", "log", folder=folder, ranks=ranks)
            self.assertEqual(re.findall(r"n is (\d)", result.stdout), ["1", "2", "3"])
            self.assertRegex(result.text("average"), r"\n2 \S+\nbetween\n3 \S+\n$")
        self.assertEqual(re.findall(r"(?m)^\d$", result.text("list")), ["1", "2", "3"] * 2)

    def test_standard_output_may_be_a_file(self):
        folder = harness.make_folder({"in.test": "print a\nprint b file /dev/stdout\nprint c\n"})
        command = harness.minimd_command("-in", "in.test")
        result = harness.execute(["sh", "-c", 'exec "$@" > out', "sh", *command], folder=folder)
        self.assertEqual(sorted(re.findall("(?m)^[abc]$", result.text("out"))), list("abbc"))

    def test_no_other_file_is_touched(self):
        names = ["melt.data.0", "melt.metadata.1", "r.partial", "r.data.0"]
        script = MELT + "dump 1 all atom 5 melt\nrun 5\nwrite_restart r\nwrite_data at:noon\n"
        result = harness.run(script, files=dict.fromkeys(names, "mine"), ranks=2)
        self.assertEqual([result.text(name) for name in names], ["mine"] * len(names))
        expected = [*names, "in.test", "melt", "r", "at:noon"]
        self.assertCountEqual(os.listdir(result.folder), expected)

    def test_every_folder_is_checked_before_the_first_step(self):
        for command in STREAMS + PRINTS + SAVES:
            for name, reason in (("absent/f", "No such file"), (".", "Is a directory")):
                with self.subTest(command=command, name=name):
                    result = harness.run(f"{MELT}run 1\n{command.format(name)}\nrun 1\n", status=1)
                    self.assert_error(result, f"cannot write '{name}'", reason)
                    self.assertEqual(result.thermo, [])


class TwoJobs(harness.TestCase):
    def test_the_second_is_refused_until_the_first_has_died(self):
        commands = [
            "log log",
            "dump 1 all atom 1000000000 d",
            "dump 2 all atom 1000000000 d.*",
            "fix 2 all ave/time 1000000000 1 1000000000 c_thermo_temp file average",
            "fix 3 all print 1000000000 text file lines",
            "restart 1000000000 r",
            "restart 1000000000 a b",
        ]
        folder = harness.make_folder()
        first = MELT + "\n".join(commands) + "\nrun 0 post no\nprint ready\nlabel a\njump SELF a\n"
        with started("print ready\n" + first, folder) as process:
            self.assertIn("ready\n", process.stdout)
            before = {name: (folder / name).read_bytes() for name in ("d", "d.0", "average")}
            for command in [*commands, "write_data d", "write_dump all atom average"]:
                with self.subTest(command):
                    result = harness.run(f"{MELT}{command}\nrun 1\n", folder=folder, status=1)
                    self.assert_error(result, "another job is writing it")
            self.assertEqual({name: (folder / name).read_bytes() for name in before}, before)
            harness.run(MELT + "dump 1 all atom 1 e\nprint x append lines\nrun 1\n", folder=folder)
            process.kill()
            process.wait()
        harness.run(MELT + "\n".join(commands) + "\nrun 1\n", folder=folder)

    def test_prints_do_not_refuse_each_other(self):
        folder = harness.make_folder()
        line = "print x file shared screen no\n"
        with started(f"print ready\nlabel a\n{line}jump SELF a\n", folder) as process:
            harness.run(line * 2000, folder=folder)
            self.assertIsNone(process.poll())
            process.kill()
            process.wait()

    def test_the_lock_on_the_file_comes_before_it_is_emptied(self):
        """Over NFS, this lock is the only one that a job on another node sees."""
        folder = harness.make_folder({"f": "theirs"})
        with open(folder / "f", "a") as theirs:
            fcntl.flock(theirs, fcntl.LOCK_EX)
            for command in [*STREAMS, *SAVES, PRINTS[0]]:
                with self.subTest(command):
                    result = harness.run(writing(command, "f"), folder=folder, status=1)
                    self.assert_error(result, "another job is writing it")
                    self.assertEqual(result.text("f"), "theirs")
