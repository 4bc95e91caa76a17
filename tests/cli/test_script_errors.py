"""Bad scripts get one error with the file and the line, and get it before the first step.

Labels: quick host
"""

import harness
import systems

BOX = "region box block 0 5 0 5 0 5\ncreate_box 2 box\n"
LJ = BOX + "pair_style lj/cut 2.5\n"
MELT = systems.lj_melt((3, 3, 3))
DOUBLING = "".join(f"variable a{i + 1} equal v_a{i}+v_a{i}\n" for i in range(60))

# The last line of each is at fault.
FAULTS = {
    "tiemstep 1": "unknown command 'tiemstep'; did you mean 'timestep'?",
    "kspace_style pppm 1e-4": "the command 'kspace_style' is not supported",
    "shell touch file": "the command 'shell' is not supported",
    "units si": "units: the unit system 'si' is not supported",
    "units metl": "did you mean 'metal'?",
    "atom_style full": "'full' is not supported",
    "dimension 2": "'2' is not supported",
    "boundary p p f": "'f' is not supported",
    "run_style respa 2 2": "'respa' is not supported",
    "neigh_modify exclude type 1 2": "'exclude' is not supported",
    "neigh_modify every": "every is missing",
    "neigh_modify every 0": "at least 1",
    "neigh_modify check maybe": "yes or no",
    "pair_style lj/cut/coul/long/omp 10": "'lj/cut/coul/long' is not supported",
    "fix 1 mobile nve": "('mobile') is not supported",
    "fix 1 all nph": "'nph' is not supported",
    "fix a-b all nve": "letters, digits and underscores",
    "fix 1 all nve": "no box",
    "unfix 7": "no fix '7'",
    "timestep 0,005": "not '0,005' (write a decimal point",
    "timestep 2.5x": "not '2.5x'",
    "timestep \u22121": "zero or more",
    "timestep v_dt": "write ${dt}",
    "timestep 1 2": "unexpected word '2'",
    "pair_modify shift yes": "pair_style must come first",
    BOX + "units metal": "before the box",
    BOX + "pair_coeff 1 1 1 1": "pair_style must come first",
    LJ + "pair_coeff 1 3 1 1": "at most 2",
    LJ + "pair_coeff 2*1 * 1 1": "empty",
    LJ + "pair_coeff * * 1": "sigma is missing",
    LJ + "pair_modify shift yes\npair_modify tail yes": "cannot both be on",
    LJ + "pair_modify table 0": "'table' is not supported",
    'print "open': 'closing " is missing',
    'print """open': "the file ends within this command",
    "print one &": "the file ends within this command",
    "print \u201cone\u201d": "typographic quote",
    "print one two": "needs quotes",
    "print ${nothing}": "'nothing' is not defined",
    "variable steps index 1\nprint ${step}": "did you mean 'steps'?",
    "print ${open": "closing '}'",
    "print $(1+(2)": "closing ')'",
    "print $(1+)": "a value is missing",
    "print $(1,5)": "not a comma",
    "print $(2.5x)": "expected an operator at 'x'",
    "print $(1/0)": "division by zero",
    "print $(sqrt(-1))": "sqrt(-1) has no finite value",
    "print $(10^400)": "no finite value",
    "print $(atan2(1))": "takes 2 arguments",
    "print $(sqr(2))": "did you mean 'sqrt'?",
    "print $(tmep)": "did you mean 'temp'?",
    "print $(random(0,1,5))": "random() is not supported",
    "print $(count(mobile))": "count(mobile) is not supported",
    "print $(vx[1])": "('vx[1]') is not supported",
    "print $(1:%s)": "the format '%s'",
    "print $(1:%n%g)": "the format '%n%g'",
    "variable a string 1+2\nprint $(v_a)": "must be a number, not '1+2'",
    "variable a equal v_b\nvariable b equal v_a\nprint $a": "depends on itself",
    "variable a equal 1 + 2": "needs quotes",
    "variable a index 1\nvariable a equal 2": "already has the style index",
    "variable a atom x*y": "'atom' is not supported",
    "variable a loop 0": "at least 1",
    "variable a equal 1\nnext a": "index or loop",
    'if "1+1 == 2" then quit': "compute inside $(...)",
    'if "word > 2" then quit': "'word' is a word",
    "if 1 == 1 then quit": "'then' must follow",
    "if 1 then quit else": "no commands",
    'if 1 then &\n "units si"': "'si' is not supported",
    "jump SELF nowhere": "no label 'nowhere'",
    "include nothing": "cannot open 'nothing'",
    "include .": "cannot read '.'",
    # The limits.
    "include in.test": "nested deeper than the limit of 64",
    "print $(" + "(" * 50_000 + "1" + ")" * 50_001: "nested deeper than the limit of 200",
    "print $(" + "-" * 50_000 + "1)": "nested deeper than the limit of 200",
    "variable a0 equal 1\n" + DOUBLING + "print ${a60}": "limit of 100000 look-ups",
    "# " + "x" * 2**20: "longer than the limit of 1048576",
    f"variable a string {'x' * 2**19}\nprint $a$a": "longer than the limit of 1048576",
}

# Each comes after a run, and is sure to be reached. The last line is at fault.
FAULTS_AHEAD = [
    "kspace_style pppm 1e-4",
    "fix 2 all viscous $(temp)",
    "velocity all ramp vx 0 1 x 0 1",
    "neigh_modify every 2 chek yes",
    "timestep $(dt/2)\nrun 1\ntimestep 0,001",
    'print "$(temp + xcm(all,x))"',
    "variable t equal $(temp)\nprint ${tt}",
    "variable c equal xcm(all,x)\nthermo_style custom step v_c\nrun 1",
    'variable c equal vcm(all,x)\nfix 2 all print 1 "at ${c}"\nthermo_style one\nrun 1',
    'variable i loop 50\nlabel a\nrun 1\nif "$i < 50" then "next i" "jump SELF a"\nbad',
    'if "$(temp) > 1" then "print hot" else "timestep 0.001"\nbad',
    'variable i loop 9\nlabel a\nif "$(temp) > 9" then "jump SELF b"\n'
    "next i\njump SELF a\nlabel b\nbad",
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


class Errors(harness.TestCase):
    def assert_refused(self, script: str, part: str, ranks: int = 1) -> harness.Result:
        result = harness.run(script + "\n", ranks=ranks, status=2, timeout=60)
        line = 1 + script.replace("&\n", "").count("\n")
        self.assert_error(result, f"ERROR: in.test:{line}: ", part)
        return result

    def test_each_fault_is_named(self) -> None:
        for script, part in FAULTS.items():
            with self.subTest(script[-60:]):
                self.assert_refused(script, part)

    def test_three_ranks_give_one_error(self) -> None:
        for script in ("timestep 0,005", "include nothing"):
            self.assert_refused(script, FAULTS[script], ranks=3)
        self.assertEqual(self.assert_refused(MELT + "run 10\nbad", "'bad'", ranks=3).thermo, [])

    def test_an_included_file_is_named(self) -> None:
        for before in ("", MELT + "run 10\n"):
            result = harness.run(before + "include part\n", files={"part": "\nbad\n"}, status=2)
            self.assert_error(result, "ERROR: part:2: unknown command 'bad'")
            self.assertEqual(result.thermo, [])

    def test_utf16_is_named(self) -> None:
        self.assert_error(harness.run("units lj\n".encode("utf-16"), status=2), "UTF-16")

    def test_a_failed_print_is_an_error(self) -> None:
        harness.need_file("/dev/full")
        self.assert_error(harness.run("print text file /dev/full\n", status=1), "cannot write")


class OwnInput(harness.TestCase):
    def test_no_command_writes_over_it(self) -> None:
        for command in (
            "log in.test",
            "print done file ./in.test",
            "write_data in.test",
            "write_restart in.test",
            "write_dump all xyz in.test",
            "dump 1 all atom 1 in.test\nrun 0",
            "fix 2 all print 1 step append in.test",
        ):
            with self.subTest(command):
                script = f"{MELT}{command}\n"
                result = harness.run(script, status=2)
                self.assert_error(result, "in.test is the input")
                self.assertEqual(result.text("in.test"), script)


class LookingAhead(harness.TestCase):
    def test_faults_are_found_before_the_first_step(self) -> None:
        for rest in FAULTS_AHEAD:
            with self.subTest(rest):
                script = MELT + "run 10\n" + rest + "\n"
                result = harness.run(script, status=2)
                self.assert_error(result, f"ERROR: in.test:{len(script.splitlines())}: ")
                self.assertEqual(result.thermo, [])

    def test_a_branch_not_taken_is_not_refused(self) -> None:
        result = harness.run(MELT + "run 10\n" + NOT_REACHED, files={"stale": "bad\n"})
        self.assertEqual(len(result.tables), 4)

    def test_a_fault_is_found_once_its_branch_is_taken(self) -> None:
        script = MELT + 'run 1\nif "$(temp) > 100" then quit\nrun 10\nbad\n'
        self.assertEqual(len(harness.run(script, status=2).tables), 1)

    def test_an_endless_way_ahead_does_not_hang(self) -> None:
        script = MELT + 'label again\nrun 1\nif "$(step) < 3" then "jump SELF again"\n'
        self.assertEqual(harness.run(script).thermo[-1]["Step"], 3)

    def test_commands_ahead_do_not_act(self) -> None:
        # The run blows up, so nothing after it is ever reached; yet all of it is looked at.
        first = MELT + "thermo 1\ntimestep 0.1\nrun 100\n"
        self.assert_error(harness.run(first + EVERY_KIND + "bad\n", status=2), "'bad'")
        result = harness.run(first + EVERY_KIND, status=1)
        self.assert_thermo(result.thermo, harness.run(first, status=1).thermo, 0)
        self.assertEqual([path.name for path in result.folder.iterdir()], ["in.test"])
