"""What is wrong with a fix, a compute or a minimisation is said once, by name.

Labels: quick host
"""

from mixture import MIXTURE

import harness

RDF = "compute r all rdf 5\n"
MSD = "compute m all msd\n"
BAD_INPUT = {
    "fix 1 all nvt": "'temp Tstart Tstop Tdamp' is missing",
    "fix 1 all nvt temp 0 1 1": "Tstart must be positive",
    "fix 1 all nvt temp 1 1": "Tdamp is missing",
    "fix 1 all nvt temp 1 1 1 iso 0 0 1": "needs the style npt",
    "fix 1 all nvt temp 1 1 1 tchain 17": "tchain",
    "fix 1 all npt temp 1 1 1": "a pressure is missing",
    "fix 1 all npt temp 1 1 1 tri 0 0 1": "'tri' is not supported",
    "fix 1 all nve\nfix 2 all nvt temp 1 1 1\nrun 0": "both move",
    "fix 1 all langevin v_t 1 1 1": "is not supported",
    "fix 1 all langevin 1 1 1 1 gjf vfull": "'gjf' other than 'no' is not supported",
    "fix 1 all langevin 1 1 1 1 scale 3 1": "the atom type",
    "fix 1 all langevin 1 1 0.002 1\nrun 1": "is unstable",
    "fix 1 all temp/berendsen 1 1 0.002\nrun 1": "less than the time step",
    "fix 1 all temp/rescale 1 1 1 0 2": "at most 1",
    "fix 1 all momentum 1 rescale": "is missing",
    "fix 1 all momentum 1 linear 1": "yflag is missing",
    "fix 1 all langevin 1 1 1 1 zero maybe": "zero must be yes or no",
    "fix 1 all print 1 x\nfix 1 all nvt temp 1 1 1": "unfix it first",
    "fix 1 all nve\nfix 1 all print 1 x": "unfix it first",
    "fix 1 all ave/time 3 1 10 c_thermo_pe": "multiple of Nevery",
    "fix 1 all ave/time 1 1 1 c_none": "no compute 'none'",
    "fix 1 all ave/time 1 1 1 v_none": "no variable 'none'",
    "fix 1 all ave/time 1 1 1 c_thermo_pe format %s": "%s",
    "fix 1 all ave/time 1 1 1 c_thermo_pe off 2": "names no value",
    "fix 1 all ave/time 1 1 1 c_thermo_pe overwrite": "ave running",
    "fix 1 all ave/time 1 1 1 c_thermo_pe[1]": "takes no index",
    "fix 1 all nve\nfix 2 all ave/time 1 1 1 f_1": "computes no value",
    RDF + "fix 1 all ave/time 1 1 1 c_r[*]": "5 rows and 3 columns",
    RDF + "fix 1 all ave/time 1 1 1 c_r[2*4] mode vector": "not a range",
    RDF + "fix 1 all ave/time 1 1 1 c_r[*] mode vector ave window 9999999": "at most",
    RDF + MSD + "fix 1 all ave/time 1 1 1 c_r[1] c_m mode vector": "4 rows",
    RDF + "fix 1 all ave/time 1 1 1 c_r[1] mode vector\nuncompute r\nrun 0": "no compute 'r'",
    RDF + RDF: "already a compute",
    "compute r all rdf 5 1": "the atom type is missing",
    "compute r all rdf 100000000": "Nbin must be at most 10000",
    "compute r all rdf 5 cutoff 1e6\nprint $(c_r[1][2])": "the box only",
    MSD + "thermo_style custom c_m[5]\nrun 0": "a vector of 4",
    MSD + "thermo_style custom c_m[0]\nrun 0": "indices from 1",
    MSD + "replicate 2 1 1\nprint $(c_m[4])": "atoms were created after",
    "compute m all msd average yes": "not supported",
    "min_style hftn": "'hftn' is not supported",
    "minimize -1 0 1 1": "zero or more",
}
FAILING_RUNS = {
    "velocity all set 0 0 0\nfix 1 all temp/rescale 1 1 1 0 1\nrun 1": "temperature of 0",
    "fix 1 all npt temp 1 1 1 iso 1e9 1e9 1\nrun 10": "step 1: fix 1 would change the box",
    "fix 1 all nvt temp 1 1 1\ntimestep 0.2\nrun 200": "atom",
    "fix 1 all print 1 x file no/such/folder": "cannot write 'no/such/folder'",
    "fix 1 all ave/time 1 1 1 c_thermo_pe file /dev/full\nrun 1": "cannot write '/dev/full'",
}


class Errors(harness.TestCase):
    def test_one_rank(self) -> None:
        for cases, status in ((BAD_INPUT, 2), (FAILING_RUNS, 1)):
            for commands, message in cases.items():
                with self.subTest(commands):
                    result = harness.run(MIXTURE + commands, status=status)
                    self.assert_error(result, "in.test:", message)

    def test_ranks_agree_on_a_failed_write(self) -> None:
        script = MIXTURE + "fix 1 all print 1 x file /dev/full\nrun 5"
        self.assert_error(harness.run(script, ranks=2, status=1), "/dev/full")
