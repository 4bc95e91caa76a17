"""Atoms in a mostly empty box, where the cells follow the atoms.

Labels: quick
"""

import harness
import systems


def droplets(depth: int) -> str:
    """One lies on a corner of the box, and two collide. A vapor surrounds them."""
    centers = [(x, y, z) for x in (0, 120) for y in (0, 120) for z in (0, depth)]
    centers += [(40, 40, depth / 3), (48, 41, depth / 3), (60, 90, depth / 2)]
    spheres = "".join(
        f"region r{n} sphere {x} {y} {z} 3.2\ncreate_atoms 1 region r{n}\n"
        for n, (x, y, z) in enumerate(centers)
    )
    vapor = [*range(6, 34), *range(66, 114, 2)]
    return (
        systems.lj_crystal((120, 120, depth)).replace("create_atoms 1 box\n", spheres)
        + "".join(f"create_atoms 1 single {x} {x * 37 % 120} {x * 53 % depth}\n" for x in vapor)
        + "velocity all create 2.5 87287 loop geom\nneigh_modify delay 0\n"
        + "compute g all rdf 20\nthermo_style custom step temp pe c_g[9][3] c_g[20][3]\n"
        + systems.DIGITS
        + "thermo 50\nrun 100\nclear\n"
    )


SCRIPT = droplets(100) + droplets(7)


class Vacuum(harness.TestCase):
    def test_agrees_with_lammps(self) -> None:
        expected = harness.run_lmp(SCRIPT).thermo
        for ranks, threads in [(1, 1), (2, 2), (3, 1)]:
            with self.subTest(ranks=ranks):
                result = harness.run(SCRIPT, ranks=ranks, threads=threads)
                self.assert_thermo(result.thermo, expected, 1e-9)
        self.assert_thermo(harness.run(SCRIPT, "--kernels", "portable").thermo, expected, 1e-9)

    def test_same_bits_everywhere(self) -> None:
        expected = harness.run(SCRIPT, "--reproducible", ranks=4).digests
        self.assertEqual(len(set(expected)), 2)
        for where in [(), *(("--isa", isa) for isa in harness.instruction_sets())]:
            self.assertEqual(harness.run(SCRIPT, "--reproducible", *where).digests, expected, where)
