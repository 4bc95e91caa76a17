"""The Python package, and through it the library."""

import gc
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from library import OPTIONS, minimd, run_python
from mixture import MIXTURE
from numpy.testing import assert_allclose, assert_array_equal
from setup_support import lines

import harness

START = MIXTURE + "fix 1 all nve\n"


class TestCase(harness.TestCase):
    def start(self, commands=START, **options):
        simulation = minimd.Simulation(screen="none", **{**OPTIONS, **options})
        self.addCleanup(simulation.close)
        simulation.command(commands)
        return simulation


class Values(TestCase):
    def test_the_melt_and_its_thermo(self):
        simulation = self.start("", variables={"s": 20})
        simulation.file(harness.INPUTS / "in.lj")
        self.assert_close(simulation.thermo("etotal"), -4.6223613, 1e-7)
        self.assertEqual(simulation.positions.shape, (32000, 3))
        simulation.command("thermo 5")
        rows = simulation.run(10)
        assert_array_equal(rows["step"], [100, 105, 110])
        self.assertEqual(rows["etotal"][-1], simulation.thermo("etotal"))

    def test_rows_of_several_lines_have_one_step_column(self):
        simulation = self.start("", variables={"s": 4})
        simulation.file(harness.INPUTS / "in.lj")
        simulation.command("thermo 5")
        simulation.command("thermo_style multi")
        rows = simulation.run(10)
        assert_array_equal(rows["step"], [100, 105, 110])
        self.assertEqual(rows["press"][-1], simulation.thermo("press"))
        simulation.command("thermo_style custom step temp")
        simulation.command("thermo_modify line multi")
        self.assertEqual(list(simulation.run(0)), ["step", "temp"])

    def test_arrays_are_those_of_lammps_in_the_order_of_ids(self):
        script = START + lines(
            "group g id 3:99:7; delete_atoms group g compress no; compute s all stress/atom NULL; "
            "variable a atom 2*vx; compute r all rdf 9; fix 2 all ave/time 5 1 5 c_r[*] mode vector"
        )
        dump = lines(
            "dump 1 all custom 30 d id type x y z vx vy vz fx fy fz c_s[*] v_a; "
            "dump_modify 1 sort id format float %.17g; run 30"
        )
        text = harness.run_lmp(script + dump).text("d").split("v_a")[-1]
        expected = np.array([line.split() for line in text.strip().splitlines()], dtype=float)
        md = self.start(script + "run 30\nvariable t string word")
        columns = (md.ids, md.types, md.positions, md.velocities, md.forces, md.compute("s"))
        actual = np.column_stack((*columns, md.variable("a")))
        for difference, length in zip((actual - expected)[:, 2:5].T, np.diff(md.box)[:, 0]):
            difference -= length * np.round(difference / length)
            assert_allclose(difference, 0, atol=1e-9)
        actual[:, 2:5] = expected[:, 2:5]
        assert_allclose(actual, expected, atol=1e-8)
        assert_array_equal(md.compute("r"), md.fix("2"))
        self.assertEqual(md.compute("r").shape, (9, 3))
        self.assertEqual(md.compute("thermo_press[*]")[1], md.get("pyy"))
        self.assertEqual(md.compute("thermo_temp"), md.get("2*temp") / 2)
        self.assertEqual(md.variable("t"), "word")

    def test_a_state_that_is_set_goes_on_as_its_source_does(self):
        source = self.start(START + lines("change_box all x scale 1.03 remap; run 40"))
        source.command("set atom 5*60 type 2")
        copy = self.start()
        for name in ("box", "types", "positions", "velocities"):
            setattr(copy, name, getattr(source, name))
        assert_allclose(copy.forces, source.forces, atol=1e-10)
        assert_allclose(copy.run(20)["etotal"], source.run(20)["etotal"], rtol=1e-11)

    def test_forces_that_are_set_start_the_next_run(self):
        simulation = self.start(START + lines("mass * 1; run 3"))
        before = simulation.get("xu")
        simulation.velocities *= 0
        simulation.forces = np.full((len(before), 3), 8.0)
        simulation.command("run 1 pre no")
        assert_allclose(simulation.get("xu") - before, 4 * 0.005**2, rtol=1e-9)

    def test_no_value_is_stale(self):
        """The other simulation takes a `run 0` after each change."""
        start = START + lines("variable p equal 1; compute f all property/atom fx; run 5")
        simulation, other = self.start(start), self.start(start)
        for change in (
            "pair_coeff * * 2 1",
            "mass 1 3",
            "fix 2 all addforce v_p 0 0",
            "variable p equal 4",
            "unfix 2",
        ):
            simulation.command(change)
            other.command(change + "\nrun 0")
            for name in ("c_f", "press", "pe", "forces"):
                assert_allclose(simulation.get(name), other.get(name), atol=1e-10, err_msg=change)

    def test_atoms_take_the_shortest_way(self):
        simulation = self.start(START + "compute m all msd\nrun 100")
        expected, lengths = simulation.compute("m"), np.diff(simulation.box).T
        for periods in (0, 3, -1):
            simulation.positions = simulation.positions % lengths + periods * lengths
            assert_allclose(simulation.compute("m"), expected, rtol=1e-12)
            simulation.thermo("pe")

    def test_lists_are_kept_for_as_long_as_they_serve(self):
        """A random walk, with a leap by whole boxes. Any command makes the other start afresh."""
        simulation, afresh = self.start(), self.start()
        x, random = simulation.positions, np.random.default_rng(1)
        builds = []
        for step in range(30):
            x += random.normal(0, 0.01, x.shape) + (step == 9) * np.diff(simulation.box).T
            simulation.positions = afresh.positions = x
            afresh.command("neighbor 0.3 bin")
            assert_allclose(simulation.forces, afresh.forces, rtol=1e-9, atol=1e-9)
            builds.append(simulation.thermo("nbuild"))
        self.assertTrue(0 < builds[-1] < 6, builds)

    def test_a_table_from_a_function(self):
        def energy(r):
            return 4 * (r**-12 - r**-6) if r < 2.5 else 0

        tabulated = self.start()
        tabulated.pair_table(energy, 0.7, 2.5, points=4000)
        exact = self.start(START + lines("pair_style lj/cut 2.5; pair_coeff * * 1 1"))
        assert_allclose(tabulated.run(20)["etotal"], exact.run(20)["etotal"], rtol=1e-7)
        assert_allclose(tabulated.forces, exact.forces, atol=1e-4)
        with self.assertRaisesRegex(minimd.InputError, "not finite at r = 0.7"):
            tabulated.pair_table(lambda r: np.nan, 0.7, 2.5)

    def test_loans_share_memory_and_keep_their_values(self):
        if harness.ON_GPU:
            harness.need_module("torch")
        reader = __import__("torch") if harness.ON_GPU else np

        def address(tensor):
            return tensor.data_ptr() if harness.ON_GPU else tensor.ctypes.data

        simulation = self.start(START + "run 20")
        names = ("positions", "velocities", "forces", "ids")
        lent = {name: reader.from_dlpack(simulation.lend(name)) for name in names}
        copies = {name: simulation.get(name) for name in names}
        again = reader.from_dlpack(simulation.lend("positions"))
        self.assertEqual(address(again), address(lent["positions"]))
        simulation.lend("ids").__dlpack__()  # which nobody reads
        energy = simulation.run(30)["etotal"][-1]
        simulation.close()
        order = np.argsort(lent["ids"].tolist())
        for name in names:
            assert_array_equal(np.array(lent[name].tolist())[order], copies[name])
        self.assertEqual(energy, self.start(START + "run 20").run(30)["etotal"][-1])


class Errors(TestCase):
    def test_bad_input_leaves_the_simulation_as_it_was(self):
        simulation = self.start()
        x = simulation.positions
        for action, message in (
            (lambda: simulation.command("thermo 5\nrunn 5"), "command:2: .*runn"),
            (lambda: simulation.command("run\0 5"), "null"),
            (lambda: simulation.file("nowhere"), "nowhere"),
            (lambda: simulation.get("c_none"), "none"),
            (lambda: simulation.thermo("positions"), "not one number"),
            (lambda: simulation.last_run, "no run"),
            (lambda: simulation.lend("types"), "types"),
            (lambda: setattr(simulation, "positions", x.T), r"must be \d+ by 3, not 3 by"),
            (lambda: setattr(simulation, "positions", x.ravel()), "dimensions"),
            (lambda: setattr(simulation, "velocities", x + np.nan), "not finite"),
            (lambda: setattr(simulation, "positions", x + 1e300), "too far"),
            (lambda: setattr(simulation, "types", [1.5] * len(x)), "atom types"),
            (lambda: setattr(simulation, "box", [[0, 9], [3, 2], [0, 9]]), "row 1"),
            (lambda: setattr(simulation, "box", simulation.box * 1e-12), "too far"),
            (lambda: simulation.pair_table({}, 1, 2), r"\(1, 1\) has no function"),
            (lambda: simulation.pair_table({("*", 2): abs}, 1, 2), r"\(1, 1\) has no function"),
            (lambda: simulation.pair_table({("*", 3): abs}, 1, 2), "'3' is not an atom type"),
            (lambda: simulation.pair_table({("2*", 1): abs}, 1, 2), "lower types"),
            (lambda: simulation.pair_table(abs, 1, 2, force={(1, 1): abs}), "no energy"),
            (lambda: minimd.Simulation(precison="mixed"), "precision"),
        ):
            with self.subTest(message), self.assertRaisesRegex(minimd.InputError, message):
                action()
        assert_array_equal(simulation.positions, x)
        assert_array_equal(simulation.get("masses"), [1, 2.5])
        self.assertEqual(simulation.run(5)["etotal"][-1], self.start().run(5)["etotal"][-1])

    def test_a_command_that_is_refused_halfway_changes_nothing(self):
        program = f"""with minimd.Simulation(comm=comm, reproducible=True, **OPTIONS) as md:
    md.command({START!r} + "variable bad atom 1/(id-7)\\ncompute msd all msd\\nrun 9")
    md.command("thermo_style custom step pe c_msd[4] lx")
    refusals = 0
    for command in commands:
        try:
            md.command(command)
        except minimd.InputError:
            refusals += 1
    results = md.run(90)["pe"][-1], md.thermo("c_msd[4]"), md.get("xu").tolist()
if comm is None or comm.rank == 0:
    print(refusals, results)"""
        commands = [
            "change_box all x final 0 20 remap y final 3 1",
            "change_box all boundary p p f x final 3 1",
            "set group all vx 1 type 2 vy v_none",
            "set group all x 1 y v_bad",
            "set atom 5 x 1e300",
            "displace_atoms all move 1 v_none 0",
            "displace_atoms all move 2 1e300 0",
            "thermo_modify norm no temp none",
            "thermo_modify norm no format 9 %g",
        ]
        expected = run_python(f"comm, commands = None, []\n{program}").stdout.split(" ", 1)[1]
        for ranks, comm in ((1, "comm = None"), (3, "from mpi4py.MPI import COMM_WORLD as comm")):
            if ranks > 1:
                harness.need_module("mpi4py")
            result = run_python(f"{comm}\ncommands = {commands}\n{program}", ranks=ranks)
            self.assertEqual(result.stdout, f"{len(commands)} {expected}")

    def test_a_closed_simulation_refuses(self):
        with self.start() as simulation:
            pass
        for action in (lambda: simulation.run(1), lambda: simulation.positions):
            with self.assertRaisesRegex(minimd.InputError, "closed"):
                action()

    def test_a_run_that_blows_up_can_be_mended(self):
        for fix in ("nve", "nvt temp 1 1 1", "npt temp 1 1 1 iso 1 1 9"):
            script = MIXTURE + f"neigh_modify every 1 delay 0 check yes\nfix 1 all {fix}\n"
            simulation = self.start(script + "thermo 3")
            state = {name: simulation.get(name) for name in ("box", "positions", "velocities")}
            with self.subTest(fix), self.assertRaises(minimd.RunError):
                simulation.command("timestep 0.3\nrun 500")
            for name, values in state.items():
                setattr(simulation, name, values)
            simulation.command(f"timestep 0.005\nunfix 1\nfix 1 all {fix}")
            self.assert_close(
                simulation.run(20)["etotal"][-1], self.start(script).run(20)["etotal"][-1], 1e-9
            )

    def test_exhausted_memory_does_not_end_the_process(self):
        if harness.ON_GPU:
            return  # whose driver does not start under such a limit
        large = START + "replicate 20 20 20"
        result = run_python(f"""import resource
simulation = minimd.Simulation(**OPTIONS)
simulation.command({large!r})
resource.setrlimit(resource.RLIMIT_AS, (1 << 20, -1))
try:
    simulation.positions
except minimd.RunError as error:
    resource.setrlimit(resource.RLIMIT_AS, (-1, -1))
    print(error)
simulation.close()""")
        self.assertIn("out of memory", result.stdout)


class Host(TestCase):
    def test_ctrl_c_stops_a_run_while_other_threads_work(self):
        result = run_python(f"""import os, signal, threading
simulation = minimd.Simulation(**OPTIONS)
simulation.command({START!r})
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    simulation.run(10**9)
except KeyboardInterrupt:
    step = simulation.thermo("step")
    print(step > 0, simulation.run(5)["step"][-1] - step)
signal.signal(signal.SIGALRM, lambda *_: 1 / 0)
signal.setitimer(signal.ITIMER_REAL, 0.2)
try:
    simulation.run(10**9)
except ZeroDivisionError:
    print(signal.getsignal(signal.SIGINT) is signal.default_int_handler)""")
        self.assertEqual(result.stdout.split(), ["True", "5.0", "True"])

    def test_simulations_on_threads_give_what_they_give_alone(self):
        simulations = [self.start(reproducible=True) for _ in range(4)]
        expected = simulations.pop().run(60)["etotal"]
        barrier = threading.Barrier(len(simulations))

        def run(simulation):
            barrier.wait()
            return simulation.run(60)["etotal"]

        with ThreadPoolExecutor(len(simulations)) as pool:
            for energies in pool.map(run, simulations):
                assert_array_equal(energies, expected)

    def test_a_communicator_of_mpi4py(self):
        """Ranks 0 and 1 share one simulation, and rank 2 has another."""
        harness.need_module("mpi4py")
        program = f"""from mpi4py import MPI
world = MPI.COMM_WORLD
with minimd.Simulation(comm=world.Split(world.rank // 2), reproducible=True, **OPTIONS) as md:
    md.command({START!r} + "group g id 9:20\\ndelete_atoms group g compress no")
    for shift in (1.7, 0.01, 0.2):
        md.positions += shift
        md.forces
    results = md.run(10)["etotal"].tolist(), md.get("xu").tolist(), md.ids.tolist()
same = len({{repr(each) for each in world.allgather(results)}}) == 1
if world.rank == 0:
    print(same)"""
        self.assertEqual(run_python(program, ranks=3).stdout, "True\n")

    def test_many_simulations_leave_nothing_behind(self):
        def usage():
            gc.collect()
            with open("/proc/self/status") as status:
                return [int(n) for n in re.findall(r"(?:VmRSS|Threads):\s*(\d+)", status.read())]

        def come_and_go(count):
            for _ in range(count):
                with minimd.Simulation(screen="none", **OPTIONS) as simulation:
                    simulation.command(START + "run 1")

        come_and_go(20)
        before = usage()
        come_and_go(200)
        kilobytes, threads = np.subtract(usage(), before)
        self.assertLess(kilobytes, 2000)
        self.assertLessEqual(threads, 0)

    def test_the_libraries_show_only_their_own_symbols(self):
        harness.need_program("nm")
        for option, name in (("-D", "libminimd.so"), ("-g", "libminimd.a")):
            command = ["nm", option, "--defined-only", "-j", harness.BUILD / "lib" / name]
            symbols = harness.execute(command).stdout.split()
            self.assertIn("minimd_open", symbols)
            self.assertEqual([each for each in symbols if not each.startswith("minimd_")], [])
