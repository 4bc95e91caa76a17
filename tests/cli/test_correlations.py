"""fix ave/correlate, fix vector, the functions of vectors, and random numbers in formulas."""

import cases
from mixture import MIXTURE, columns, read_rows

import harness
from systems import DIGITS

START = f"""{MIXTURE}
fix 1 all nve
compute k all ke
compute g all rdf 8
variable a equal c_thermo_press[4]
variable b equal sin(step)+c_thermo_temp
{DIGITS}run 3
"""
THREE = "v_a v_b c_thermo_press[5]"
FILES = {
    "auto": f"2 5 10 {THREE}",
    "upper": "2 6 10 v_a v_b c_k type upper prefactor 2.5",
    "full": "1 30 10 v_a v_b type full ave running start 7",
    "both": "5 3 10 c_thermo_press[4*6] type auto/upper title1 '# a' title2 '# b' title3 '# c'",
    "kept": f"2 8 10 {THREE} type auto/lower ave running overwrite title3 '# c'",
    "lower": f"2 3 10 {THREE} type lower",
}
CORRELATIONS = (
    START
    + "".join(f"fix {name} all ave/correlate {text} file {name}\n" for name, text in FILES.items())
    + "run 7\n"
    + columns("f_auto[2][1] f_auto[2][2] f_upper[3][5] f_full[4][4] f_kept[5][7] f_lower[2][4]", 10)
    + "run 20\nrun 0\nrun 10\n"
)


def printed(formulas: str, every: int) -> str:
    """Makes a thermo column of each formula."""
    each = formulas.split()
    defined = "".join(f"variable p{n} equal {formula}\n" for n, formula in enumerate(each))
    return defined + columns(" ".join(f"v_p{n}" for n in range(len(each))), every)


VECTORS = {
    "fix vector": START
    + "fix v all vector 5 v_b\nfix w all vector 5 c_k c_thermo_pe\nrun 27\n"
    + columns("f_v[2] f_v[5] f_w[1][2] f_w[4][1]", 10)
    + "run 20\n",
    "functions": START
    + "fix v all vector 1 v_b\nfix w all vector 2 v_a v_b\n"
    + "fix c all ave/correlate 1 4 4 v_a\nrun 1\n"
    + printed(
        "trap(f_v) slope(f_v) sum(f_w[1]) slope(f_w[2]) min(f_v) max(f_w[2]) ave(c_g[2]) "
        "trap(f_c[3]) max(c_thermo_press)",
        4,
    )
    + "run 200\nrun 8\n",
    "random": START
    + printed("random(-1,3,4711) normal(2,0.5,99) normal(0,1,5)+normal(0,1,5)", 1)
    + "run 60\nrun 2\n",
}
BAD_INPUT = {
    "fix 2 all ave/correlate 3 2 10 v_a": "multiple of Nevery",
    "fix 2 all ave/correlate 2 7 10 v_a": "with 'ave one'",
    "fix 2 all ave/correlate 2 2 10 v_a type upper": "at least two values",
    "fix 2 all ave/correlate 2 2 10 c_g": "not one number",
    "fix 2 all vector 1 c_k v_a": "only one is extensive",
    "print $(trap(c_k))": "'c_k' is not a vector",
    "print $(max(1,2))": "takes one global vector",
    "print $(random(0,1,0))": "a seed must be",
}


class Correlations(cases.TestCase):
    def test_files_agree_with_lammps(self) -> None:
        expected = harness.run_lmp(CORRELATIONS)
        for ranks in (1, 3):
            result = harness.run(CORRELATIONS, ranks=ranks)
            self.assert_thermo(result.thermo[4:], expected.thermo[4:], 1e-9)
            for name in FILES:
                ours, theirs = (run.text(name).splitlines()[:3] for run in (result, expected))
                if name == "lower":  # LAMMPS's heading leaves out some of the pairs
                    theirs[2] = "# Index TimeDelta Ncount v_b*v_a c_thermo_press[5]*v_a"
                    theirs[2] += " c_thermo_press[5]*v_b"
                self.assertEqual(ours, theirs)
                self.assertEqual(read_rows(result, name), read_rows(expected, name), name)

    def test_vectors_and_random_numbers_agree_with_lammps(self) -> None:
        self.assert_like_lammps(VECTORS)

    def test_a_vector_keeps_its_latest_rows(self) -> None:
        script = f"{START}variable s equal step\nfix v all vector 2 v_s nmax 3\n"
        result = harness.run(script + printed("sum(f_v) f_v[1]", 9) + "run 24\n")
        rows = [list(row.values()) for row in result.tables[1]]
        self.assertEqual(rows, [[3, 0, 0], [9, 18, 4], [18, 48, 14], [27, 72, 22]])

    def test_no_lag_reaches_across_a_reset(self) -> None:
        script = f"{START}fix c all ave/correlate 1 3 1 v_a ave running overwrite file c\n"
        result = harness.run(script + "run 4\nreset_timestep 100\nrun 4\n")
        self.assertEqual([row[2] for row in read_rows(result, "c")[1:]], [10, 8, 6])

    def test_bad_input(self) -> None:
        for commands, message in BAD_INPUT.items():
            with self.subTest(commands):
                self.assert_error(harness.run(START + commands, status=2), message)
