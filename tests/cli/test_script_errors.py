"""Bad scripts get one error with the file and the line.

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
    "shell touch file": "shell: 'touch' is not supported",
    "units si": "units: the unit system 'si' is not supported",
    "units metl": "did you mean 'metal'?",
    "atom_style full": "'full' is not supported",
    "dimension 4": "'4'",
    "boundary p p pf": "both faces or neither",
    "run_style respa 2 2": "'respa' is not supported",
    "neigh_modify exclude molecule/intra all": "'molecule/intra' is not supported",
    "neigh_modify every": "every is missing",
    "neigh_modify every 0": "at least 1",
    "neigh_modify check maybe": "yes or no",
    "pair_style lj/cut/coul/long/omp 10": "'lj/cut/coul/long' is not supported",
    "fix 1 mobile nve": "there is no group 'mobile'",
    "fix 1 all nvt/sllod": "'nvt/sllod' is not supported",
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
    "print $(stride2(0,9,1,2,3,1))": "stride2() is not supported",
    "print $(count(mobile))": "there is no group 'mobile'",
    "print $(q[1])": "'q[1]' of the atoms is not supported",
    "print $(1:%s)": "the format '%s'",
    "print $(1:%n%g)": "the format '%n%g'",
    "variable a string 1+2\nprint $(v_a)": "must be a number, not '1+2'",
    "variable a equal v_b\nvariable b equal v_a\nprint $a": "depends on itself",
    "variable a equal 1 + 2": "needs quotes",
    "variable a index 1\nvariable a equal 2": "already has the style index",
    "variable a vector c_x": "'vector' is not supported",
    "variable a loop 0": "at least 1",
    "variable a equal 1\nnext a": "index, loop, universe or uloop",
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

    def test_an_included_file_is_named(self) -> None:
        for before in ("", MELT + "run 10\n"):
            result = harness.run(
                before + "include part\nrun 1\n", files={"part": "\nbad\n"}, status=2
            )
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
