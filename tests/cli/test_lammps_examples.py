"""The examples that come with LAMMPS, read where they are installed, and cut short."""

import re

from mixture import read_rows

import harness
from systems import DIGITS

EXAMPLES = "/usr/share/lammps/examples"
AGREE = [
    "crack/in.crack",
    "flow/in.flow.couette",
    "flow/in.flow.pois",
    "friction/in.friction",
    "indent/in.indent",
    "obstacle/in.obstacle",
    "shear/in.shear",
    "shear/in.shear.void",
    "wall/in.wall.specular",
    "balance/in.balance",
]
# With the file that each writes.
TRANSPORT = {
    "DIFFUSE/in.msd.2d": None,
    "DIFFUSE/in.vacf.2d": None,
    "VISCOSITY/in.gk.2d": "profile.gk.2d",
    "KAPPA/in.heatflux": "profile.heatflux",
    "KAPPA/in.langevin": "profile.langevin",
}


def shortened(name, steps, settings=""):
    text = harness.need_file(f"{EXAMPLES}/{name}").read_text()
    text = text.replace("Ni_u3.eam", f"{EXAMPLES}/shear/Ni_u3.eam")
    return re.sub(r"(?m)^run\s+\d+", f"{settings}run {steps}", text)


class Examples(harness.TestCase):
    def test_they_agree_over_100_steps(self):
        for n, name in enumerate(AGREE):
            script = shortened(name, 100, "thermo 50\n" + DIGITS)
            expected = harness.run_lmp(script).thermo
            with self.subTest(name):
                self.assert_thermo(harness.run(script).thermo, expected, 1e-9)
            with self.subTest(name, ranks=2 + n % 3):
                # The columns of fix balance tell of the ranks.
                physics = [{k: v for k, v in row.items() if "f_" not in k} for row in expected]
                self.assert_thermo(harness.run(script, ranks=2 + n % 3).thermo, physics, 1e-9)

    def test_transport_coefficients(self):
        """At a temperature of 0 their thermostats have no noise, so every row can agree."""
        for n, (name, output) in enumerate(TRANSPORT.items()):
            script = shortened(name, 40, "thermo 20\n" + DIGITS)
            script = re.sub(r"all langevin \S+ \S+ \S+", "all langevin 0 0 5", script)
            script = re.sub(r"p equal \d+", "p equal 4", script).replace("s equal 10", "s equal 5")
            script = script.replace("10 100 1000", "5 4 20").replace("z equal 20", "z equal 12")
            script = re.sub(r"([xy]) equal 10", r"\1 equal 4", script)
            expected, result = harness.run_lmp(script), harness.run(script, ranks=1 + n % 3)
            with self.subTest(name):
                self.assert_thermo(result.thermo, expected.thermo, 1e-9)
                if output:
                    self.assertEqual(read_rows(result, output), read_rows(expected, output))

    def test_the_viscosity_of_a_flat_liquid(self):
        """Its thermostat has other random numbers, so only the averages can agree."""
        script = shortened("VISCOSITY/in.einstein.2d", 4000, "thermo 50\n" + DIGITS)
        script = script.replace("v_vxy v_vxx", "")  # LAMMPS gives those only every 2,000 steps
        ours, theirs = harness.run(script), harness.run_lmp(script)
        for name, tolerance in {"Temp": 0.05, "PotEng": 0.02, "Press": 0.1}.items():
            means = [sum(row[name] for row in run.tables[1]) / 81 for run in (ours, theirs)]
            self.assert_close(*means, tolerance, name)
        self.assertGreater(float(re.findall(r"viscosity: (\S+)", ours.stdout)[-1]), 0)
