"""Atom-style variables, the commands that take them, and fix ave/atom."""

import math
import statistics

import cases
from mixture import ATOMS, MIXTURE, columns

import harness
from systems import DIGITS

AHEAD = () if harness.ON_GPU or "simt" not in harness.TARGETS else ("--isa", "simt")
START = f"""atom_modify map array
{MIXTURE}{DIGITS}
fix 1 all nve
region ball sphere 2 2 2 1.6
group odd id 1:{ATOMS}:2
compute ke all ke/atom
compute stress all stress/atom NULL
variable one equal 1+step/100
variable r atom sqrt((x-3)^2+(y-3.1)^2+(z-4)^2)
"""
FORMULAS = [
    "id+type*mass-x/(y+1)*z",
    "vx-2*vy+vz^3+fx*fy-fz",
    "exp(-v_r)+ln(v_r)*log(v_r)+v_r^-1.7+2^vx",
    "sin(9*x)+cos(y*z)+tan(vx/9)+atan(fx)+atan2(vy,vz)",
    "asin(vx/9)+acos(vy/9)+abs(vz)",
    "ceil(vx)+3*floor(vy)+7*round(vz)+(id%7)+(-vx)%0.3",
    "(vx<vy)+2*(id<=9)+4*(vx>0)+8*(9>=id)+16*(type==2)+32*(id!=5)",
    "(vx>0&&vy>0)+2*(vx>0||vy>0)+4*(vx>0|^vy>0)+8*!(type-1)",
    "gmask(odd)+2*rmask(ball)+4*grmask(odd,ball)+gmask(all)",
    "c_ke*v_one-c_stress[4]/vol+c_thermo_temp+xcm(odd,x)",
    "2*PI",
    "+".join(f"{n}*(v_r-vx)" for n in range(1, 9)),
]
TOTALS = "".join(
    f"variable a{n} atom '{formula}'\nvariable w{n} atom v_a{n}*(1+id%5)\n"
    for n, formula in enumerate(FORMULAS)
) + ("compute totals all reduce sum " + " ".join(f"v_w{n}" for n in range(len(FORMULAS))) + "\n")
ROWS = columns("temp pe press", 10) + "run 20\n"
TRAP = (
    "variable fx atom -0.5*sin(x)\nvariable fy atom 0.1*mass*v_one\nvariable e atom -0.5*cos(x)\n"
)

LIKE_LAMMPS = {
    "formulas": TOTALS + columns("c_totals[*]", 10) + "run 5\n",
    "single atoms": "variable i equal 17\n"
    "variable s equal x[5]+10*vz[v_i]+mass[4]+type[8]+fy[300]+v_r[9]+c_ke[3]+c_stress[7][2]\n"
    + columns("v_s", 5)
    + "run 10\n",
    "set": "variable t atom 1.5+(v_r<2)\nvariable dx atom x+0.1*sin(y)\nvariable dy atom y+0.01*x\n"
    "set group odd type v_t x v_dx y v_dy\nset type 2 vx v_r\n" + ROWS,
    "velocity": "variable u atom vy+0.1*x\nvariable w atom -vx\n"
    "velocity odd set v_u v_w 0.3\nvelocity all set NULL v_one v_u sum yes units box\n" + ROWS,
    "displace_atoms": "variable u atom 0.03*sin(x)\ndisplace_atoms odd move v_u v_u v_one\n" + ROWS,
    "group": "variable in atom (v_r<2.5)*vx\ngroup in variable in\nvelocity in set 0 0 0\n" + ROWS,
    "addforce": TRAP + "fix 2 odd addforce v_fx v_fy 0.2\n"
    "fix 3 all addforce v_fx 0 0 energy v_e region ball\nfix_modify 3 energy yes\n"
    + columns("temp pe f_2 f_2[2] f_3", 10)
    + "run 40\n",
    "setforce": TRAP + "variable half atom fz/2\nfix 2 odd setforce v_fx NULL v_half\n" + ROWS,
    "ave/atom": "fix 2 odd ave/atom 2 3 10 vx v_r c_stress[2*3]\nfix 3 all ave/atom 10 1 10 c_ke\n"
    "variable m atom f_2[1]*f_3+f_2[4]*x\ncompute m all reduce sum v_m f_2[*] f_3\nrun 7\nrun 3\n"
    + columns("c_m[*]", 10)
    + "run 30\n",
}
NOISE = """
variable u atom random(-1,x,7)
variable n atom normal(vx,0.3,7)
velocity odd set v_u v_u v_n
fix 2 all addforce v_n v_u v_a3
fix 3 all ave/atom 5 2 10 v_u v_a2 v_a4
compute noise all reduce sum f_3[*]
"""
BAD_INPUT = {
    "variable q atom 1/(id-77)\nvelocity all set v_q 0 0": "v_q has no finite value for atom 77",
    "variable q atom sqrt(40-id)>1\ngroup g variable q": "v_q has no finite value for atom 41",
    "print $(v_r)": "'v_r' has a value for each atom",
    "print ${r}": "'v_r' has a value for each atom",
    "print $(2*vx)": "'vx' has a value for each atom",
    "print $(c_ke)": "'c_ke' has a value for each atom",
    "thermo_style custom v_r\nrun 0": "'v_r' has a value for each atom",
    "fix 2 all aveforce v_r 0 0\nrun 0": "'v_r' has a value for each atom",
    "print $(x[999])": "there is no atom 999",
    "variable q atom v_q\nset group all x v_q": "depends on itself",
    "variable q atom c_stress\nset group all x v_q": "'c_stress' needs one index",
    "variable q atom id\nset group all type v_q": "gives atom 3 a type that is not from 1 to 2",
    "variable q atom ramp(x,1)\nset group all x v_q": "ramp() takes no values",
    "fix 2 all ave/atom 1 1 1 v_one": "v_one has the style equal",
    "fix 2 all addforce v_r 0 0 energy v_one\nrun 0": "takes an atom-style variable",
    "fix 2 all addforce v_r 0 0\nfix_modify 2 energy yes\nminimize 0 0 1 1": "give its 'energy'",
}


class AtomVariables(cases.TestCase):
    def test_against_lammps(self) -> None:
        self.assert_like_lammps({name: START + text for name, text in LIKE_LAMMPS.items()})

    def test_one_digest(self) -> None:
        rows = columns("c_totals[*] c_noise[*]", 20)
        nvt = f"unfix 1\nfix 1 all nvt temp 1 1 0.2\n{TRAP}variable drag atom -vz\n"
        self.assert_one_digest(
            {
                "noise": START + TOTALS + NOISE + rows + "run 40\n",
                "thermostat": START + nvt + "fix 2 odd addforce v_fx v_fy v_drag\n" + ROWS,
            }
        )

    def test_a_force_runs_ahead_with_the_same_bits(self) -> None:
        script = START + TOTALS + NOISE.split("fix 3")[0] + "run 60\n"
        ahead = harness.run(script, "--reproducible", *AHEAD)
        self.assertEqual(ahead.digests, harness.run(script, "--reproducible", ranks=2).digests)

    def test_a_fault_within_a_run(self) -> None:
        script = START + "variable q atom 1/(abs(id-50)+abs(step-13))\nfix 2 all addforce 0 v_q 0\n"
        for options, ranks in ((AHEAD, 1), ((), 3)):
            result = harness.run(script + "run 30\n", *options, ranks=ranks, status=2)
            self.assert_error(result, "v_q has no finite value for atom 50")

    def test_only_the_values_that_are_used_must_be_finite(self) -> None:
        script = f"""{START}
            variable root atom ternary(id>300,sqrt(id-300),sign(-id))
            variable q atom 1/(id%2)
            velocity odd set v_q 0 0
            compute sum odd reduce sum v_q
            variable last equal v_root[316]+10*v_root[3]+100*vx[7]
            thermo_style custom step v_last c_sum
            thermo_modify norm no
            run 0"""
        self.assertEqual(
            harness.run(script).thermo, [{"Step": 0, "v_last": 94, "c_sum": ATOMS / 2}]
        )

    def test_random_numbers(self) -> None:
        result = harness.run(
            f"""{START}
            replicate 2 2 2
            variable u atom random(1,3,5)
            variable w atom random(1,3,5)
            variable n atom normal(1,2,5)
            variable gap atom random(1,3,5)-random(1,3,5)
            variable between atom random(id,2*id,5)/id
            velocity all set v_u v_u 0
            write_dump all custom d v_u v_w vx vy v_n v_gap v_between
            """
        )
        rows = [
            [float(word) for word in line.split()] for line in result.text("d").splitlines()[9:]
        ]
        each, error = list(zip(*rows)), 4 / math.sqrt(len(rows))
        moments = [(2, 1 / 3)] * 4 + [(1, 4), (0, 2 / 3), (1.5, 1 / 12)]
        for n, (mean, variance) in enumerate(moments):
            self.assertLess(abs(statistics.mean(each[n]) - mean), error * math.sqrt(variance))
            self.assertLess(abs(statistics.variance(each[n]) / variance - 1), 1.5 * error)
            for other in each[:n]:
                self.assertLess(abs(statistics.correlation(each[n], other)), error)

    def test_new_atoms_start_an_average_again(self) -> None:
        script = f"{START}fix 2 all ave/atom 1 1 5 mass\ncompute m all reduce sum f_2\n"
        script += "thermo_style custom step c_m\nthermo_modify norm no\nrun 1\n"
        result = harness.run(script + "create_atoms 1 single 0.25 0.25 0.25\nrun 4\n")
        self.assertEqual([row["c_m"] for row in result.thermo], [440, 440, 0, 441])

    def test_bad_input(self) -> None:
        for commands, message in BAD_INPUT.items():
            with self.subTest(commands):
                self.assert_error(harness.run(START + commands, status=2), message)

    def test_a_faulty_formula_is_found_before_any_run(self) -> None:
        script = START + "run 1\nvariable q atom x*sqr(y)\nfix 2 all addforce v_q 0 0\nrun 1\n"
        result = harness.run(script, status=2)
        self.assert_error(result, "did you mean 'sqrt'")
        self.assertEqual(result.thermo, [])
