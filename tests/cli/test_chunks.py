"""compute chunk/atom and fix ave/chunk."""

import cases
from mixture import MIXTURE, columns

import harness

# The first steps take the atoms off the lattice's planes, which are also the edges of bins.
START = """fix 1 all nve
run 10
reset_timestep 0
region low block INF INF INF INF INF 2.2
group heavy type 2
compute stress all stress/atom NULL
variable push atom mass*vx*vy
compute across all temp/partial 1 0 0
"""
VALUES = "vx density/number fz temp density/mass mass"
# The arguments of the compute after its ID, and those of the fix after its chunks.
PROFILES = [
    ("all chunk/atom bin/1d z lower 0.05 units reduced discard no", VALUES + " c_stress[*]"),
    ("all chunk/atom bin/1d y center 0.3 units reduced", VALUES + " norm sample"),
    ("heavy chunk/atom bin/1d x upper 0.7", VALUES + " norm none"),
    ("all chunk/atom bin/1d x 20 1.1 units box region low", "vy v_push temp ave running"),
    ("all chunk/atom bin/1d z -3.3 0.9 bound z 1 3.5 units box", "vy density/mass ave window 2"),
    (
        "all chunk/atom bin/1d z lower 0.9 bound z 1 upper discard no units box",
        "vy ave running overwrite",
    ),
    ("all chunk/atom bin/2d z center 2 x lower 1.5 bound x lower 2 discard yes", "temp cdof -1"),
    ("all chunk/atom bin/3d y 0 0.5 x 0.1 0.4 z 0 0.3 units reduced", "temp bias across adof 2"),
    ("all chunk/atom bin/1d z lower 1 ids once nchunk once", "vz density/number"),
    ("all chunk/atom bin/1d z lower 1 nchunk once discard yes", "vz density/number norm sample"),
    ("all chunk/atom type", VALUES + " title1 one title2 two title3 three"),
]
FLAT = "dimension 2\n" + MIXTURE.replace("fcc", "sq2").replace("0 4 0 4 0 5", "0 8 0 8 -0.1 0.1")
SYSTEMS = {
    "periodic": (MIXTURE + START, PROFILES),
    "stretched": (MIXTURE + START + "fix 2 all deform 1 z erate 2.3\n", PROFILES[:-1]),
    "open": ("boundary p p s\n" + MIXTURE + START, PROFILES[:-1]),
    "flat": (FLAT.replace("basis 4", "basis 2") + START, PROFILES[1:4]),
    "metal": (
        "units metal\n"
        + MIXTURE.replace("0.8442", "1.7").replace("mass 1 1.0", "mass 1 2.5")
        + START
        + "timestep 1e-4\n",
        PROFILES[1:2],
    ),
}


def profiles(name: str) -> str:
    script, rows = SYSTEMS[name]
    for k, (chunks, values) in enumerate(rows):
        group = "heavy" if k == 1 else "all"
        script += f"compute c{k} {chunks}\nfix f{k} {group} ave/chunk 2 3 10 c{k} {values} "
        script += f'format " %.14g" file {name}.{k}\n'
    script += "compute ids all reduce sumsq c_c0\n"
    return script + columns("f_f0[2][1] f_f0[2][2] f_f0[3][3] c_ids", 10) + "run 18\nrun 22\n"


SCRIPT = "clear\n".join(profiles(name) for name in SYSTEMS)
FILES = [f"{name}.{k}" for name, (_, rows) in SYSTEMS.items() for k in range(len(rows))]


class Chunks(cases.TestCase):
    def test_the_files_are_those_of_lammps(self) -> None:
        expected = harness.run_lmp(SCRIPT)
        results = [harness.run(SCRIPT, threads=2), harness.run(SCRIPT, ranks=3)]
        results += [harness.run(SCRIPT, "--isa", isa) for isa in harness.instruction_sets()]
        for result in results:
            for name in FILES:
                with self.subTest(name, command=result.command):
                    self.assert_same_text(result.text(name), expected.text(name))
            self.assert_thermo(result.thermo, expected.thermo, 1e-9)

    def test_exact_sums_are_the_same_on_any_ranks(self) -> None:
        script = profiles("periodic").replace("%.14g", "%.17g")
        plain = harness.run(script)
        one = harness.run(script, "--reproducible", threads=2)
        three = harness.run(script, "--reproducible", ranks=3)
        for name in FILES[: len(PROFILES)]:
            self.assertEqual(three.text(name), one.text(name))
            self.assert_same_text(one.text(name), plain.text(name))

    def test_it_follows_the_manual_where_lammps_does_not(self) -> None:
        """Bounds have the units of the bins, and an atom beyond an open face joins the last bin."""
        script = "boundary p p s\n" + MIXTURE + "fix 1 all nve\nneigh_modify every 20 check no\n"
        for name, bins in (("all", "0.1 units reduced"), ("some", "0.5 bound z -0.25 0.75")):
            script += f"compute {name} all chunk/atom bin/1d z lower {bins}\n"
            script += f"fix {name} all ave/chunk 5 1 5 {name} vx file {name}\n"
        result = harness.run(script + "run 5\n")
        self.assertIn("\n5 10 352\n", result.text("all"))
        self.assertIn("\n5 2 64\n", result.text("some"))

    def test_bad_input_is_named(self) -> None:
        fix = "compute c all chunk/atom type\nfix a all ave/chunk 1 1 1 "
        for lines, part in {
            "compute c all chunk/atom bin/2d x 0 1 x 0 1": "the axes must differ",
            "compute c all chunk/atom bin/1d x 0 1e-9": "from 1 to 4194304 bins",
            "compute c all chunk/atom bin/1d x 0 1 bound x 9 upper": "leave no room",
            "compute c all chunk/atom molecule": "not supported",
            fix + "thermo_pe vx": "no compute 'thermo_pe' of the style chunk/atom",
            fix + "c c_thermo_pe": "is a global value",
            fix + "c norm all": "a value such as vx",
            fix + "c temp bias c": "does not give 'temp'",
        }.items():
            with self.subTest(lines):
                self.assert_error(harness.run(f"{MIXTURE}{lines}\n", status=2), part)
