"""Inputs past a limit are refused before the work that they would take, and others are not."""

import itertools
import re

import harness
import systems


def crystal(cells, cutoff, density=0.8442, extra=""):
    return systems.lj_crystal((cells,) * 3, cutoff, density) + extra + "run 0\n"


def sites_within(reach):
    """The neighbors of an atom in the fcc crystal."""
    steps = reach / ((4 / 0.8442) ** (1 / 3) / 2)
    sites = itertools.product(range(-int(steps), int(steps) + 1), repeat=3)
    return sum((i + j + k) % 2 == 0 and 0 < i * i + j * j + k * k < steps**2 for i, j, k in sites)


def run_limited(script, *args, ranks=1, memory=None):
    """The slow ways to fail would use up the CPU time that this allows, whatever the load."""
    limits = "ulimit -t 10" + (f"; ulimit -v {memory}" if memory else "")
    command = harness.minimd_command("-in", "in.test", *args, ranks=ranks)
    folder = harness.make_folder({"in.test": script})
    return harness.execute(
        ["sh", "-c", f'{limits}; exec "$@"', "sh", *command], folder=folder, status=2
    )


class Neighbors(harness.TestCase):
    def test_too_many(self):
        droplet = crystal(200, 25).replace(
            "create_atoms 1 box", "region drop sphere 50 50 50 15\ncreate_atoms 1 region drop"
        )
        cases = {
            "cutoff": crystal(20, 25),
            "just too long a cutoff": crystal(20, 16.6),
            "cutoff of many boxes": crystal(20, 250),
            "skin": crystal(20, 2.5, extra="neighbor 22 bin\n"),
            "density": crystal(20, 2.5, density=800),
            "droplet": droplet,
            "thin box": systems.lj_crystal((1, 1, 2000), 30) + "run 0\n",
            "second run": crystal(20, 2.5) + "pair_coeff 1 1 1 1 25\nrun 0\n",
        }
        for name, script in cases.items():
            with self.subTest(name):
                self.assert_error(run_limited(script), "neighbors within", "limit is 16367")
        for name in ("cutoff", "just too long a cutoff"):
            self.assert_error(run_limited(cases[name], ranks=3), "limit is 16367")

    def test_the_count_in_the_message_is_right(self):
        result = run_limited(crystal(20, 25))
        count = int(re.findall(r"at least (\d+)", result.stderr)[0])
        self.assertEqual(count, sites_within(25.3))

    def test_the_limit_itself(self):
        """The first shell of neighbors that does not fit lies between these two distances."""
        fits, too_far = 16.648, 16.675
        log = harness.run(crystal(2, fits - 0.3)).stdout
        self.assertIn(f"neighbors = {32 * sites_within(fits) // 2}\n", log)
        result = run_limited(crystal(2, too_far - 0.3))
        self.assert_error(result, f"at least {sites_within(too_far)} ")

    def test_only_memory_limits_the_other_kernels(self):
        for kernels in ("portable", "native") if harness.ON_GPU else ("ref", "portable", "native"):
            with self.subTest(kernels):
                harness.run(crystal(2, 25), "--kernels", kernels)
                result = run_limited(crystal(20, 250), "--kernels", kernels)
                self.assert_error(result, "neighbors for each atom would need about")


class Images(harness.TestCase):
    RDF = "compute g all rdf 10 cutoff {}\nfix g all ave/time 1 1 1 c_g[*] mode vector\nrun 0\n"

    def test_too_many_ghosts(self):
        script = systems.lj_crystal((4, 4, 2000)) + self.RDF.format(300)
        self.assert_error(run_limited(script), "atoms and ghosts", "limit is 134217727")

    def test_too_many_images(self):
        script = systems.lj_crystal((1, 1, 100)) + self.RDF.format(160)
        self.assert_error(run_limited(script), "periodic images", "limit is 100000")


class Memory(harness.TestCase):
    def test_ulimit(self):
        if "-fsanitize" in harness.run(None, "--version").stdout:
            self.skipTest("a sanitizer does not start under ulimit -v")
        result = run_limited(crystal(100, 2.5), "--backend", "serial", memory=1_000_000)
        self.assert_error(result, "4000000 atoms would need about 1.76 GB", "under ulimit -v")
