"""--reproducible gives the same bits whichever form of the EAM kernels a target chooses."""

import eam_tables
import harness
import systems


class TableSizes(harness.TestCase):
    def test_one_element_on_and_off_the_chip(self):
        """A GPU uses its kernel for alloys when one element's table is too large for the chip."""
        script = systems.eam_melt((4, 4, 4)).replace("alloy X", "alloy Aa") + "run 100\n"
        choices = [[]] + [["--backend", "serial", "--isa", i] for i in harness.instruction_sets()]
        for points in (200, 2000):
            files = {"metal.eam.alloy": eam_tables.setfl(False, count=points)}
            digests = [
                harness.run(script, "--reproducible", *choice, files=files).digests[-1]
                for choice in choices
            ]
            self.assertEqual(len(set(digests)), 1, (points, choices, digests))
