"""Before a run, minimd refuses the faults that would cost a run or its result, and warns of others.

Labels: quick host
"""

import re

import harness
import systems

MELT = systems.lj_melt((3, 3, 3))
RUN = MELT + "run 10\n"
EXAMPLES = "/usr/share/lammps/examples"

# Each comes after a run, and is sure to be reached. The last line is at fault.
FAULTS_AHEAD = [
    "kspace_style pppm 1e-4",
    "fix 2 all viscous $(temp)",
    "velocity all ramp vw 0 1 x 0 1",
    "neigh_modify every 2 chek yes",
    "timestep $(dt/2)\nrun 1\ntimestep 0,001",
    'print "$(temp + gyration(all))"',
    "variable t equal $(temp)\nprint ${tt}",
    'variable i loop 50\nlabel a\nrun 1\nif "$i < 50" then "next i" "jump SELF a"\nbad',
    'if "$(temp) > 1" then "print hot" else "timestep 0.001"\nbad',
    'variable i loop 9\nlabel a\nif "$(temp) > 9" then "jump SELF b"\n'
    "next i\njump SELF a\nlabel b\nbad",
    'variable s string viscous\nif 1 then "fix 2 all $s 1"',
]

# In each of these the faulty last line is itself a run or a save, or would have led to one.
COSTLY_FAULTS = [
    "variable c equal torque(all,x)\nthermo_style custom step v_c\nrun 1",
    'variable c equal vcm(all,w)\nfix 2 all print 1 "at ${c}"\nthermo_style one\nrun 1',
    "run 1O",
    "rnu 10",
    "wrte_data out",
    "write_restart ${nothing}",
    'run 10 every 5 "print done" bad',
    "label again\nrun 1\njump SELF agian",
    'label a\nrun 1\nif "${nothing} < 3" then "jump SELF a"',
]

# Each of these is lost if a fault comes before it.
WORK = [
    "run 1",
    "minimize 0 0 1 1",
    "write_data out",
    "write_restart out",
    "write_dump all xyz out",
    "print $(pe) file out",
    'if "$(temp) > 0" then "write_data out"',
    'if "$(temp) > 9" then "jump SELF b"\nquit\nlabel b\nrun 1',
    "variable n loop $(step)\nlabel b\nnext n\njump SELF b\nrun 1",
]

# Each comes after a run, and never reaches its `bad`.
NOT_REACHED = """
if 0 then bad
if "$(temp) > 100" then bad
if "$(temp) > 100" then "jump SELF hot"
variable cold equal $(temp<100)
if ${cold} then "variable style string nve" else "variable style string bad"
fix 1 all ${style}
variable i loop $(1+(temp>100))
label again
if "$i > 1" then bad
next i
jump SELF again
variable unused equal bad
thermo_style custom v_unused
fix 2 all print 1 "${unused}"
thermo_style one
unfix 2
run 0
print "timestep 0.001" file stale
include stale
run 0
jump SELF end$(temp>100)
label hot
bad
label end0
run 0
if "$(temp) < 100" then quit
bad
"""

# If one of these acted while the interpreter looked ahead, it would leave a file or other thermo.
EVERY_KIND = """
print once append count
log second.log append
lattice sc 0.5
region corner block 0 1 0 1 0 1
region ball sphere 1 1 1 1
mass 1 2.0
velocity all scale 0.5
set region ball type 1
replicate 2 1 1
pair_style lj/cut 2.2
pair_coeff 1 1 0.9 1.0
pair_modify shift yes
neighbor 0.4 bin
neigh_modify every 1 check yes
timestep 0.002
reset_timestep 100
compute m all msd
compute g all rdf 10
unfix 1
fix 1 all nvt temp 1 1 0.1
fix 2 all langevin 1 1 1 5
fix 3 all temp/rescale 1 1 1 0 1
fix 4 all momentum 1 linear 1 1 1
fix 5 all print 1 $(step) append count screen no title ""
fix 6 all ave/time 1 1 1 c_m[4] file average
dump d all atom 1 trajectory
dump_modify d sort id
restart 1 periodic
thermo 1
thermo_style custom step temp
thermo_modify norm no
write_data data
write_dump all xyz frame
write_restart state
undump d
uncompute g
min_style cg
min_modify dmax 0.05
unfix 1
fix 1 all npt temp 1 1 0.1 iso 1 1 1
minimize 0 0 1 1
clear
units metal
create_atoms 1 single 1 1 1
read_data data
read_restart state
"""


# Every line with "no_" is unsupported. No search that follows the script gets to all of them.
SCATTERED = """
fix 2 mobile no_fix
variable style index no_pair
pair_style ${style}
if "$(temp) > 9" then "no_then" else "compute 1 all no_else"
run 10 every 5 "no_every" "variable x equal 1"
variable name index named
include ${name}
variable i loop 500
label many
compute 3 group$i pe
next i
jump SELF many
label endless
if 1 then "jump SELF endless"
include part
jump other
"""
SCATTERED_FILES = {"named": "no_named\n", "part": "\nno_part\n", "other": "\n\nno_other\n"}


def warnings(result):
    return re.findall(r"WARNING: the job will stop if it reaches (.*)", result.stdout)


def place(script, part):
    return f"in.test:{script[: script.index(part)].count(chr(10)) + 1}: "


def last_place(script):
    return f"in.test:{len(script.splitlines())}: "


class Refusals(harness.TestCase):
    def assert_refused(self, script, where, **options):
        result = harness.run(script, status=2, **options)
        self.assert_error(result, f"ERROR: {where}")
        self.assertEqual(result.thermo, [])
        return result

    def test_a_fault_before_a_later_run(self):
        for rest in FAULTS_AHEAD:
            with self.subTest(rest):
                result = self.assert_refused(f"{RUN}{rest}\nrun 1\n", last_place(RUN + rest))
                self.assertNotIn("other faults", result.stderr)

    def test_a_fault_before_any_kind_of_work(self):
        for work in WORK:
            with self.subTest(work):
                result = self.assert_refused(f"{RUN}bad\n{work}\n", last_place(RUN + "bad"))
                self.assertNotIn("other faults", result.stderr)

    def test_a_fault_in_the_work_itself(self):
        for rest in COSTLY_FAULTS:
            with self.subTest(rest):
                self.assert_refused(f"{RUN}{rest}\n", last_place(RUN + rest))

    def test_a_fault_between_the_pieces_of_the_first_run(self):
        script = MELT + "run 10 every 5 bad\n"
        self.assert_refused(script, last_place(script))

    def test_a_fault_on_each_branch(self):
        script = RUN + 'if "$(temp) > 9" then "jump SELF b"\nbad\nquit\nlabel b\nworse\nrun 1\n'
        self.assertEqual(len(harness.run(script, status=2).tables), 1)
        result = self.assert_refused(script.replace("quit", "run 1\nquit"), place(script, "bad"))
        self.assertIn("'worse'", result.stderr)

    def test_a_missing_folder(self):
        result = harness.run(RUN + "write_restart nowhere/out\n", status=1)
        self.assert_error(result, "nowhere/out")
        self.assertEqual(result.thermo, [])

    def test_a_fault_is_refused_once_its_branch_is_taken(self):
        script = MELT + 'run 1\nif "$(temp) > 100" then quit\nrun 10\nbad\nrun 1\n'
        self.assertEqual(len(harness.run(script, status=2).tables), 1)

    def test_steps_that_are_about_to_be_saved_are_not_thrown_away(self):
        script = MELT + 'run 1\nif "$(temp) > 100" then quit\nrun 10\nwrite_data out\nbad\nrun 1\n'
        result = harness.run(script, status=2)
        self.assertIn("108 atoms", result.text("out"))
        self.assertEqual(len(warnings(result)), 1)

    def test_commands_ahead_do_not_act(self):
        # The run blows up, so nothing after it is ever reached; yet all of it is looked at.
        first = MELT + "thermo 1\ntimestep 0.1\nrun 100\n"
        self.assert_error(harness.run(first + EVERY_KIND + "bad\nrun 1\n", status=2), "'bad'")
        result = harness.run(first + EVERY_KIND, status=1)
        self.assert_thermo(result.thermo, harness.run(first, status=1).thermo, 0)
        self.assertEqual([path.name for path in result.folder.iterdir()], ["in.test"])
        self.assertEqual(warnings(result), [])


class Warnings(harness.TestCase):
    def test_a_fault_after_the_last_run(self):
        for rest in FAULTS_AHEAD:
            with self.subTest(rest):
                script = f"{RUN}write_data out\n{rest}\n"
                result = harness.run(script + "print done\n", status=2)
                self.assert_error(result, f"ERROR: {last_place(script)}")
                self.assertEqual(warnings(result), [result.errors[0].removeprefix("ERROR: ")])
                self.assertLess(result.stdout.index("WARNING"), result.stdout.index("Step"))
                self.assertIn("108 atoms", result.text("out"))

    def test_a_loop_that_prints_its_variable_after_next(self):
        for printing in ('print "run $i"', 'print "$i" append out', 'if "$i > 2" then "print x"'):
            script = (
                f"{MELT}dump 1 all xyz 5 frames\nvariable i loop 3\nlabel a\nrun 5\nnext i\n"
                f"{printing}\njump SELF a\n"
            )
            result = harness.run(script, status=2)
            self.assert_error(result, place(script, printing), "'i' is not defined")
            self.assertEqual(len(result.tables), 3)
            self.assertEqual(result.text("frames").count("Timestep"), 4)
            self.assert_thermo(result.thermo, harness.run_lmp(script, status=1).thermo, 1e-8)

    def test_a_fault_that_may_never_be_reached(self):
        for rest in (
            'if "$(temp) > 100" then bad',
            'if "$(temp) > 100" then "print \'${bad}\'"',
            'if "$(temp) < 100" then quit\nprint ${bad}',
            "if 0 then bad",
            "quit\nbad",
            "jump SELF end\nbad\nlabel end",
            'label a\nrun 1\nif "$(step) < 13" then "jump SELF a"\nif 0 then bad',
        ):
            with self.subTest(rest):
                script = f"{RUN}{rest}\nrun 1\nrun 1\n"
                (warning,) = warnings(harness.run(script))
                self.assertRegex(warning, place(script, "bad") + ".*'bad'")

    def test_a_file_that_is_not_there_yet(self):
        (warning,) = warnings(harness.run(f"{RUN}include later\nrun 1\n", status=2))
        self.assertIn("cannot open 'later'", warning)

    def test_a_file_that_fix_print_has_yet_to_fill(self):
        rest = """fix p all print 5 "variable x equal $(step)" file p.mod screen no
run 5
unfix p
include p.mod
print "x is $x"
run 1
"""
        for before, step, ranks in ((MELT, 5, 1), (RUN, 15, 2)):
            result = harness.run(before + rest, files={"p.mod": "bad\n"}, ranks=ranks)
            self.assertIn(f"x is {step}\n", result.stdout)
            self.assertEqual(warnings(result), [])

    def test_a_branch_not_taken_is_not_refused(self):
        result = harness.run(RUN + NOT_REACHED, files={"stale": "bad\n"})
        self.assertEqual(len(result.tables), 4)


class EveryFault(harness.TestCase):
    def test_all_are_named_at_once(self):
        for before in (MELT, RUN):
            for ranks in (1, 3):
                script = before + SCATTERED
                result = harness.run(script, files=SCATTERED_FILES, ranks=ranks, status=2)
                self.assert_error(result, place(script, "no_fix"), "'no_fix'")
                self.assertEqual(result.thermo, [])
                found = re.findall(r"(\S+:\d+: ).*?'(no_\w+|group\d+)'", result.stderr)
                expected = [
                    *((place(script, x), x) for x in ("no_fix", "no_then", "no_else", "no_every")),
                    (place(script, "${style}"), "no_pair"),
                    (place(script, "group$i"), "group1"),
                    ("named:1: ", "no_named"),
                    ("part:2: ", "no_part"),
                    ("other:3: ", "no_other"),
                ]
                self.assertCountEqual(found, expected)

    def test_the_list_has_an_end(self):
        result = harness.run("bad\n" * 5000, status=2)
        self.assertEqual(result.stderr.count("'bad'"), 1 + 100)
        self.assertIn("further faults", result.stderr)

    def test_examples_of_lammps(self):
        for name, parts in {
            "micelle/in.micelle": "bond special_bonds bond_style adapt",
        }.items():
            result = harness.run(None, "-in", harness.need_file(f"{EXAMPLES}/{name}"), status=2)
            self.assertEqual(result.thermo, [])
            for part in parts.split():
                self.assertRegex(result.stderr, rf"{name}:\d+: .*'{part}'")
