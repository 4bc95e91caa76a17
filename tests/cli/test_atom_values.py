"""Values for each atom: their computes, compute reduce, heat/flux and vacf."""

import json
import sys

import cases
from mixture import MIXTURE, columns

import harness
from systems import EAM_FILES, eam_melt

SPACE = """fix 1 all nve
region low block INF INF INF INF INF 2.2
group low region low
group heavy type 2
group none empty
"""


def sampled(computes: str, names: str, steps: int = 14) -> str:
    """Sums, sums of squares and the extremes with their ids tell a wrong value of any atom."""
    script = computes + "compute id all property/atom id\n"
    for mode in ("sum", "avesq", "min", "max"):
        script += f"compute {mode} all reduce {mode} {names} c_id\n"
    shown = "c_sum[*] c_avesq[*] c_min[*] c_max[*]"
    return script + columns(shown, 7) + f"run {steps}\n"


ENERGIES = """compute ke all ke/atom
compute pe all pe/atom
compute stress all stress/atom NULL
"""
PARTS = """compute ke heavy ke/atom
compute pe low pe/atom pair
compute across all temp/partial 1 0 1
compute inside all temp/region low
compute moving low stress/atom across ke
compute biased all stress/atom inside
compute virial heavy stress/atom NULL virial
"""
STRUCTURE = """compute all all coord/atom cutoff 1.5
compute types low coord/atom cutoff 2.1 1 2 *
compute among all coord/atom cutoff 1.3 group heavy
compute both all coord/atom cutoff 1.8 group low 2*
compute fcc all centro/atom fcc
compute bcc heavy centro/atom bcc
compute many all centro/atom 18 axes no
compute cna low cna/atom 1.43
"""
STRUCTURE_NAMES = "c_all c_types[*] c_among c_both c_fcc c_bcc c_many c_cna"
SHAKEN = MIXTURE + "fix 1 all nve\nrun 10\n"
REDUCTIONS = """compute ke all ke/atom
compute a heavy reduce sumsq vx
variable twice atom 2*c_ke+c_a
compute b heavy reduce/region low ave vy fz c_ke v_twice
compute id all property/atom id type
compute c low reduce max c_ke c_id[*] x replace 2 1 replace 3 1
compute d all reduce/region low min vx fy y replace 1 2
compute e none reduce ave vx
compute f none reduce max vx
compute g none reduce min vx
"""
TRANSPORT = """compute ke all ke/atom
compute pe all pe/atom
compute stress all stress/atom NULL virial
compute flux all heat/flux ke pe stress
compute part all vacf
"""
MIXED_TRANSPORT = TRANSPORT.replace("flux all", "flux low").replace("part all", "part heavy")
FLUXES = columns("c_flux[*] c_part[*]", 7) + "run 14\n"
FLAT = "dimension 2\n" + MIXTURE.replace("fcc", "sq2").replace("0 4 0 4 0 5", "0 8 0 8 -0.1 0.1")
FLAT = FLAT.replace("basis 4", "basis 2") + "fix 1 all nve\n"
CASES = {
    "energies": MIXTURE + SPACE + sampled(ENERGIES, "c_ke c_pe c_stress[*]"),
    "parts": MIXTURE + SPACE + sampled(PARTS, "c_ke c_pe c_moving[*] c_biased[*] c_virial[2*5]"),
    "attributes": MIXTURE
    + SPACE
    + sampled(
        "compute moved low displace/atom\n"
        "compute p heavy property/atom mass type x ys zu iz vx fy\n",
        "c_moved[*] c_p[*] z vz fx",
        42,
    ),
    "structure": SHAKEN + SPACE + sampled(STRUCTURE, STRUCTURE_NAMES),
    "surface": "boundary p s s\n" + SHAKEN + SPACE + sampled(STRUCTURE, STRUCTURE_NAMES),
    "excluded": SHAKEN
    + "neigh_modify exclude type 2 2\n"
    + sampled("compute n all coord/atom cutoff 2\ncompute c all centro/atom 14\n", "c_n c_c"),
    "reductions": SHAKEN
    + SPACE
    + REDUCTIONS
    + columns("c_a c_b[*] c_c[*] c_d[*] c_e c_f c_g", 7)
    + "run 14\n",
    "transport": MIXTURE + SPACE + MIXED_TRANSPORT + FLUXES,
    "flat": FLAT + sampled(ENERGIES, "c_ke c_pe c_stress[*]"),
}

OVITO = """
import json
from ovito.io import import_file
from ovito.modifiers import CentroSymmetryModifier, CommonNeighborAnalysisModifier as Cna
pipeline = import_file("d")
pipeline.modifiers.append(CentroSymmetryModifier(num_neighbors=12))
pipeline.modifiers.append(Cna(mode=Cna.Mode.FixedCutoff, cutoff=1.43))
atoms = pipeline.compute().particles
names = "c_p", "Centrosymmetry", "c_s", "Structure Type"
print(json.dumps(list(zip(*(atoms[name][:].tolist() for name in names)))))
"""


def crystal(lattice: str, cutoff: float) -> str:
    return f"""clear
lattice {lattice} 1
region box block 0 4 0 3 0 3
create_box 1 box
create_atoms 1 box
mass 1 1
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
compute cna all cna/atom {cutoff}
compute least all reduce min c_cna
compute most all reduce max c_cna
thermo_style custom step c_least c_most
run 0
"""


class AtomValues(cases.TestCase):
    def test_they_agree_with_lammps(self) -> None:
        self.assert_like_lammps(CASES)

    def test_metals_agree_with_lammps(self) -> None:
        script = eam_melt((3, 3, 3)) + "run 5\n"
        script += sampled(TRANSPORT, "c_ke c_pe c_stress[*]", 7) + FLUXES
        expected = harness.run_lmp(script, files=EAM_FILES).thermo
        self.assert_thermo(harness.run(script, files=EAM_FILES).thermo, expected, 1e-9)

    def test_the_sums_are_exact(self) -> None:
        names = ("energies", "surface", "reductions", "transport")
        self.assert_one_digest({name: CASES[name] for name in names})

    def test_every_instruction_set_and_engine_agrees(self) -> None:
        script = "clear\n".join(CASES.values())
        expected = harness.run(script).thermo
        choices = [("--isa", isa) for isa in harness.instruction_sets()]
        for choice in [*choices, ("--kernels", "portable")]:
            with self.subTest(choice):
                self.assert_thermo(harness.run(script, *choice).thermo, expected, 1e-9)

    def test_they_add_up_to_the_totals(self) -> None:
        script = MIXTURE + "fix 1 all nve\n" + ENERGIES + "thermo_modify norm no\n"
        script += "compute s all reduce sum c_ke c_pe c_stress[1] c_stress[6]\n"
        script += columns("ke pe vol pxx pyz c_s[*]", 5) + "thermo_modify norm no\nrun 10\n"
        for row in harness.run(script).thermo:
            stresses = [-row[name] * row["Volume"] for name in ("Pxx", "Pyz")]
            for k, total in enumerate([row["KinEng"], row["PotEng"], *stresses]):
                self.assert_close(row[f"c_s[{k + 1}]"], total, 1e-10)

    def test_no_value_is_stale(self) -> None:
        script = MIXTURE + "compute ke all ke/atom\ncompute k all reduce sum c_ke\n"
        script += "fix 1 all nve\nfix 2 all ave/time 1 1 1 c_k\n"
        script += "fix 3 all temp/rescale 1 3 3 0 1\n" + columns("c_k f_2 ke", 1) + "run 1\n"
        script += 'velocity all scale 1\nprint "left: $(c_k/(atoms-1):%.6f)"\n'
        result = harness.run(script)
        row = result.thermo[-1]
        self.assert_close(row["c_k"], row["KinEng"], 1e-12)
        self.assertLess(row["f_2"], row["c_k"] / 2)
        self.assertIn("left: 1.500000", result.stdout)

    def test_each_structure_is_told(self) -> None:
        script = crystal("fcc", 1.35) + crystal("hcp", 1.35) + crystal("bcc", 1.52)
        script += crystal("sc", 1.2)
        rows = harness.run(script).thermo
        found = [(row["c_least"], row["c_most"]) for row in rows]
        self.assertEqual(found, [(1, 1), (2, 2), (3, 3), (5, 5)])

    def test_the_middle_of_an_icosahedron_is_told(self) -> None:
        corners = [(0, a, b * 1.618034) for a in (-1, 1) for b in (-1, 1)]
        points = [(0, 0, 0)] + [c[k:] + c[:k] for c in corners for k in range(3)]
        atoms = "".join(f"create_atoms 1 single {x} {y} {z} units box\n" for x, y, z in points)
        script = crystal("sc", 2.4).replace("0 4 0 3 0 3", "-5 5 -5 5 -5 5")
        (row,) = harness.run(script.replace("create_atoms 1 box\n", atoms)).thermo
        self.assertEqual((row["c_least"], row["c_most"]), (4, 5))

    def test_ovito_finds_the_same_structure(self) -> None:
        """The crystal is warm, and its free surfaces give it atoms of more than one kind."""
        harness.need_module("ovito")
        script = "boundary p p s\n" + MIXTURE.replace("1.44", "0.5") + "fix 1 all nve\nrun 30\n"
        script += "compute p all centro/atom fcc\ncompute s all cna/atom 1.43\n"
        script += "write_dump all custom d id type x y z c_p c_s modify format float %.15g\n"
        reader = [sys.executable, "-c", OVITO]
        atoms = json.loads(harness.execute(reader, folder=harness.run(script).folder).stdout)
        self.assertEqual({ours for _, _, ours, _ in atoms}, {1, 5})
        for centro, their_centro, structure, their_structure in atoms:
            self.assert_close(centro, their_centro, 1e-9)
            self.assertEqual(structure, their_structure or 5)

    def test_bad_input_is_named(self) -> None:
        start = MIXTURE + ENERGIES
        shown = "\nthermo_style custom step c_r\nrun 0"
        for lines, part in {
            "thermo_style custom step c_ke\nrun 0": "'c_ke' has a value for each atom",
            "fix a all ave/time 1 1 1 c_stress[1]": "'c_stress[1]' has a value for each atom",
            "compute r all reduce sum c_thermo_pe": "'c_thermo_pe' is a global value",
            "compute r all reduce sum c_stress": "one index from 1 to 6",
            "compute r all reduce sum c_stress[7]": "one index from 1 to 6",
            "compute r all reduce sum c_ke[1]": "takes no index",
            "compute r all reduce sum": "a value such as vx is missing",
            "compute r all reduce sum q": "'q' is not an attribute",
            "compute r all reduce sum vx vy replace 1 2": "needs the mode min or max",
            "compute r all reduce max vx vy replace 1 3": "two of the 2 inputs",
            "compute r all property/atom c_ke": "'c_ke' is not an attribute",
            "compute r all heat/flux pe ke stress": "no compute 'pe' of the style ke/atom",
            "compute r all centro/atom 7": "must be even",
            "compute r all reduce sum c_ke\nuncompute ke" + shown: "there is no compute 'ke'",
            "variable a atom c_r\ncompute r all reduce sum v_a" + shown: "depends on itself",
            'compute r all reduce sum c_pe\nprint "$(c_r)"': "put `run 0` before it",
            "fix w all addforce 1 0 0\nfix_modify w energy yes\ncompute r all reduce sum c_pe"
            + shown: "give it the keyword 'pair'",
        }.items():
            with self.subTest(lines):
                self.assert_error(harness.run(f"{start}{lines}\n", status=2), part)
        half = harness.run(start, "--kernels", "portable", "--half_neigh", 1, status=2)
        self.assert_error(half, "needs full neighbor lists")
