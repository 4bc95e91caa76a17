"""Damaged tables and three-body files are used or refused: they never crash or hang.

Labels: quick host
"""

import random

from pair_cases import metal
from test_fuzz_data import damage

import harness

ROWS = "".join(f"{n} {n / 2} {(4 / n) ** 4} {8 * (4 / n) ** 5}\n" for n in range(2, 9))
TABLE = f"# UNITS: metal\nA\nN 2\n\n1 1 0 0\n2 2 0 0\n\nB\nN 7 R 1 4 FPRIME -9 0\n\n{ROWS}"
SW = "Si Si Si 2.17 2.1 1.8 21 1.2 -0.33\n 7.05 0.6 4 0 0 # silicon\n"
TERSOFF = "Si Si Si 3 1 1.3 4.8 2 0 23 0.34 1.3 95 3 0.2\n 3.2 3265 14 14 0.95 14\n"
KINDS = [
    ("table spline 40; pair_coeff * * f B", TABLE),
    ("sw; pair_coeff * * f Si", SW),
    ("tersoff/zbl; pair_coeff * * f Si", TERSOFF),
]


def run(commands, text, **options):
    script = metal("pair_style " + commands, 1, "diamond 5.43", cells="1 1 1")
    return harness.run(script.replace("run 20", "run 1"), files={"f": text}, **options)


class Fuzz(harness.TestCase):
    def test_files_as_people_save_them(self):
        for commands, text in KINDS:
            saved = "\ufeff" + text.rstrip().replace(" ", "\t\u00a0").replace("\n", " \r\n")
            self.assert_thermo(run(commands, saved.encode()).thermo, run(commands, text).thermo, 0)

    def test_damaged_files(self):
        for seed in range(harness.fuzz_cases(30)):
            draw = random.Random(seed)
            commands, text = KINDS[seed % len(KINDS)]
            data = text.encode()
            for _ in range(draw.choice([1, 1, 2])):
                data = damage(draw, data)
            with self.subTest(seed=seed, text=data):
                result = run(commands, data, status=None, timeout=60)
                self.assertIn(result.status, (0, 1, 2), result)
                self.assertEqual(len(result.errors), int(result.status != 0), result)
