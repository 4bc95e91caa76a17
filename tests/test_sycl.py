"""A SYCL build on a machine whose only SYCL device is its CPU, through OpenCL. CI runs this."""

import functools
import sys

import harness

sys.path.append(str(harness.ROOT / "tests/cli"))
import systems

SYCL = ("--backend", "sycl")
MELT = systems.lj_melt((5, 5, 5))
THERMOSTAT = "unfix 1\nfix 1 all nvt temp 1 1 0.5\nneigh_modify every 1 delay 0 check yes\n"
SCRIPT = f"{MELT}run 25\n{THERMOSTAT}run 25\nclear\n{systems.eam_melt((4, 4, 5))}run 25\n"


@functools.cache
def disguise():
    source = harness.ROOT / "tests/opencl_disguise.c"
    return harness.execute(["cc", "-shared", "-fPIC", source, "-o", "it.so"]).folder / "it.so"


def run_disguised(claims, *args, **options):
    env = {"LD_PRELOAD": str(disguise()), "DISGUISE": claims}
    return harness.run(MELT, "--json", "out.json", *args, env=env, threads=None, **options)


class Sycl(harness.TestCase):
    def test_one_digest_with_the_host_on_two_ranks(self):
        run = functools.partial(harness.run, SCRIPT, "--reproducible", files=systems.EAM_FILES)
        expected = run("--backend", "serial").digests
        self.assertEqual(len(set(expected)), 3)
        self.assertEqual(run(*SYCL, ranks=2).digests, expected)

    def test_auto_takes_only_a_gpu_that_can_run_the_kernels(self):
        for claims, backend in (("", "openmp"), ("gpu", "sycl"), ("gpu single", "openmp")):
            with self.subTest(claims):
                self.assertEqual(run_disguised(claims).json()["settings"]["backend"], backend)

    def test_a_device_without_double_precision(self):
        self.assert_error(run_disguised("single", *SYCL, status=2), "lacks double precision")

    def test_a_device_that_is_not_there(self):
        self.assert_error(harness.run(MELT, *SYCL, "-d", 7, status=2), "7")

    def test_the_device_is_listed(self):
        self.assertIn("a CPU through", harness.run(None, "--list-devices").stdout)
