"""The worked examples in inputs/, cut short, and the plot script.

Labels: host
"""

import math
import re
import statistics
import sys

from mixture import read_rows

import harness

PLOT = harness.ROOT / "scripts" / "plot.py"


def run_example(name: str, **variables: object) -> harness.Result:
    args = [word for item in variables.items() for word in ("-var", *item)]
    return harness.run(None, "-in", harness.INPUTS / name, "-log", "log", *args)


class Examples(harness.TestCase):
    def plot(self, run: harness.Result, options: str, status: int = 0) -> harness.Result:
        harness.need_module("matplotlib")
        command = [sys.executable, PLOT, *options.split()]
        return harness.execute(command, folder=run.folder, status=status)

    def test_equation_of_state(self) -> None:
        """NIST's Monte Carlo value at T = 0.85; its own error is small beside this run's."""
        result = run_example("in.eos", density=0.86, temperature=0.85, block=1000, blocks=10)
        [[_, _, energy, energy_error, pressure, pressure_error]] = read_rows(result, "eos.txt")
        self.assertTrue(0 < energy_error < 0.007 and 0 < pressure_error < 0.04)
        self.assertLess(abs(energy + 6.0305), 4 * math.hypot(energy_error, 0.002))
        self.assertLess(abs(pressure - 1.2660), 4 * math.hypot(pressure_error, 0.01))

    def test_partitions_share_out_the_points(self) -> None:
        options = ["-in", harness.INPUTS / "in.eos", "-var", "block", 600, "-var", "blocks", 2]
        alone, together = (
            harness.run(None, *options, *more).text("eos.txt")
            for more in ([], ["-partition", "2x1"])
        )
        self.assertEqual(sorted(together.splitlines()), alone.splitlines())

    def test_transport_coefficients(self) -> None:
        """So short a run gives only the order of magnitude."""
        result = run_example("in.transport", block=2000, blocks=4)
        for name, published in {"viscosity": 3.24, "conductivity": 7.15}.items():
            [(mean, error)] = re.findall(rf"(?m)^{name} (\S+) \+- (\S+)", result.stdout)
            blocks = [row[f"v_{name}"] for row in result.tables[-1][1:]]
            self.assert_close(float(mean), statistics.mean(blocks), 1e-3, name)
            self.assert_close(float(error), statistics.stdev(blocks) / 2, 1e-3, name)
            self.assertTrue(published / 3 < float(mean) < published * 2.5, name)
        self.plot(result, "--correlation stress.txt flux.txt --timestep 0.005 -o all.svg")
        for text in ("flux.txt", "integral", "pair 3"):
            self.assertIn(text, result.text("all.svg"))

    def test_glass_slows_down(self) -> None:
        result = run_example("in.glass", s=7, n=1200)
        hot, cold = (read_rows(result, name)[-1][1] for name in ("msd.1.0", "msd.0.3"))
        self.assertLess(cold, 0.1)
        self.assertGreater(hot, 5 * cold)
        peak = max(read_rows(result, "rdf.glass")[1:], key=lambda row: row[4])
        self.assert_close(peak[1], 0.87, 0.04, "the distance of unlike neighbors")

    def test_a_wire_yields_and_is_drawn(self) -> None:
        result = run_example("in.wire", radius=1.6, length=8, n=6000)
        stresses = [row[2] for row in read_rows(result, "tension.txt")]
        self.assertTrue(stresses[0] < 2 and 4 < max(stresses) < 12, stresses)
        self.assertLess(stresses[-1], max(stresses) / 2)
        self.plot(result, "--thermo tension.txt -x strain --atoms wire.0 wire.6000 -o wire.svg")
        self.assertIn("step 6000", result.text("wire.svg"))
        self.assert_error(self.plot(result, "--atoms tension.txt", status=2), "not a custom dump")

    def test_copper_melts_and_is_plotted(self) -> None:
        result = run_example("in.copper", s=3, n=3000)
        self.assertLess(read_rows(result, "msd.solid")[-1][1], 0.2)
        self.assertGreater(read_rows(result, "msd.liquid")[-1][1], 10)

        self.plot(result, "--thermo log --rdf rdf.solid rdf.liquid --msd msd.solid -o all.svg")
        for text in ("PotEng", "Density", "g(r)", "rdf.liquid", "mean-square displacement"):
            self.assertIn(text, result.text("all.svg"))
        for options, message in {
            "--thermo heating.txt -y Volume": "no column Volume, only step, T/K",
            "--rdf msd.solid": "no whole block",
            "--msd nowhere": "nowhere",
        }.items():
            self.assert_error(self.plot(result, options, status=2), message)
