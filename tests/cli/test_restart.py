"""Restart files: resumed runs, periodic files, the format, and what goes wrong.

Labels: quick
"""

import os
import signal
import struct
import subprocess
import time
from pathlib import Path

import restart_format

import harness
import systems

VERSION_1 = (harness.ROOT / "tests" / "data" / "version1.restart").read_bytes()
MELT = systems.lj_melt((4, 4, 4))
MIXTURE = """
lattice fcc 0.9
region box block -2 2 0 5 1 5
create_box 3 box
create_atoms 1 box
set type 1 type/fraction 2 0.4 11
set type 1 type/fraction 3 0.3 12
mass 1 1.0
mass 2*3 1.7
velocity all create 2.0 5
pair_style lj/cut 2.4
pair_coeff * * 1.0 1.0
pair_style lj/cut 2.5
pair_coeff 2 2 0.5 0.88 2.2
pair_coeff 1 3 1.5 0.8 2.0
timestep 0.003
"""
MIXED = MIXTURE.replace("pair_coeff * * 1.0 1.0", "pair_coeff 1 1 1 1\npair_coeff 3 3 0.7 1.05")
COLUMNS = "thermo_style custom step time temp pe press vol\nthermo 10\n" + systems.DIGITS
SCHEDULE = "neigh_modify every 10 delay 0 check no\n"
EAM = "pair_style eam/alloy\npair_coeff * * metal.eam.alloy X\nneighbor 1.0 bin\n"

# Each system, and what a script that resumes it must say again.
CASES = [
    (MIXED + "pair_modify shift yes mix arithmetic\n", "fix 1 all nve\n" + SCHEDULE),
    (MIXED + "pair_modify tail yes mix sixthpower\n", "fix 1 all nvt temp 1.5 1.5 0.2\n"),
    (MIXTURE, "fix 1 all npt temp 1.5 1.5 0.2 iso 2 2 1\n"),
    (MIXTURE, "fix 1 all nve\nfix 2 all langevin 1 1 0.5 77\n"),
    (systems.eam_melt((4, 4, 4)), EAM + "fix 1 all nve\n"),
]


def each_case(template: str) -> str:
    scripts = (
        template.format(n=n, system=system, again=again + COLUMNS)
        for n, (system, again) in enumerate(CASES)
    )
    return "clear\n".join(scripts)


class Resuming(harness.TestCase):
    def resume(self, script: str, writers: int, readers: int) -> tuple[harness.Result, ...]:
        """The run that writes at step 7 and goes on, and the one that resumes there."""
        options = ("--reproducible",)
        first = harness.run(each_case(script), *options, ranks=writers, files=systems.EAM_FILES)
        resumed = each_case("read_restart {n}.7\n{again}run 23\nwrite_restart resumed{n}\n")
        second = harness.run(resumed, *options, ranks=readers, folder=first.folder)
        self.assertNotIn("dropped", second.stdout)
        self.assertEqual(len(second.digests), len(CASES))
        return first, second

    def test_after_write_restart(self) -> None:
        script = "{system}{again}run 7\nwrite_restart {n}.*\nrun 23\nwrite_restart went_on{n}\n"
        first, second = self.resume(script, 1, 3)
        self.assertEqual(second.tables, first.tables[1::2])
        self.assertEqual(second.digests, first.digests[1::2])
        for n, digest in enumerate(second.digests):
            data = (first.folder / f"resumed{n}").read_bytes()
            self.assertEqual(data, (first.folder / f"went_on{n}").read_bytes())
            self.assertEqual(restart_format.digest(data), digest)

    def test_after_a_periodic_file(self) -> None:
        once = "variable once equal 7+100*(step>0)\nrestart v_once {n}\n"
        first, second = self.resume("{system}{again}" + once + "run 30\n", 2, 1)
        self.assertEqual(second.digests, first.digests)

    def test_after_a_step_on_which_a_fix_changed_the_velocities(self) -> None:
        nvt, npt = "nvt temp 1 1 0.2", "npt temp 1 1 0.2 iso 1 1 2"
        for first, second in [
            (nvt, "temp/rescale 3 1 1 0 0.5"),
            ("momentum 3 linear 1 1 1 angular", nvt),
            (npt, "temp/berendsen 2 2 0.1"),
        ]:
            with self.subTest(first=first, second=second):
                fixes = f"unfix 1\nfix a all {first}\nfix b all {second}\nneigh_modify delay 0\n"
                system = systems.lj_melt((4, 4, 4)) + "neigh_modify every 1 check yes\n"
                script = f"{system}{fixes}restart 9 r.*\nrun 17\n"
                script += f"clear\nread_restart r.9\nfix 1 all nve\n{fixes}run 17 upto\n"
                went_on, resumed = harness.run(script, "--reproducible").digests
                self.assertEqual(resumed, went_on)

    def test_matches_lammps(self) -> None:
        again = "fix 1 all nvt temp 1.5 1.5 0.2\n" + SCHEDULE + COLUMNS.replace(" time", "")
        system = MIXED.replace("type 1 type/fraction 2 0.4 11", "atom 1*100 type 2")
        system = system.replace("type 1 type/fraction 3 0.3 12", "atom 200*250 type 3")
        script = (
            f"{system}pair_modify tail yes\n{again}restart 13 a b\nrun 30\n"
            f"clear\nread_restart b\n{again}run 30\n"
        )
        self.assert_thermo(harness.run(script).thermo, harness.run_lmp(script).thermo, 1e-9)

    def test_a_missing_pair_style_stays_missing(self) -> None:
        saving = systems.eam_melt((3, 3, 3)) + "write_restart r\nclear\nread_restart r\n" * 2
        for line in ("run 0\n", "write_dump all custom d id fx\n"):
            result = harness.run(saving + line, files=systems.EAM_FILES, status=2)
            self.assert_error(result, "give pair_style and pair_coeff again")

    def test_a_fix_state_waits_for_its_fix(self) -> None:
        result = harness.run(
            "read_restart old\nwrite_restart new\nfix other all nvt temp 1 1 1\nrun 0\n",
            files={"old": VERSION_1},
        )
        saved = restart_format.parse((result.folder / "new").read_bytes())
        self.assertEqual(saved["FIXES"], restart_format.parse(VERSION_1)["FIXES"])
        self.assertRegex(result.stdout, "WARNING: .* fix bath .* dropped")


class Periodic(harness.TestCase):
    def test_names_and_steps(self) -> None:
        result = harness.run(
            MELT + "restart 5 a b\nrestart 4 series\nrun 8\nrun 4\nrestart 100 s*.r\nrun 4\n"
            "restart 0\nrestart 42 s*.r\nrun 120\nrestart 0\nrun 50\n"
            "clear\nread_restart s*.r\nprint 'latest $(step)'\n"
        )
        files = (path for path in result.folder.iterdir() if path.name != "in.test")
        steps = {path.name: restart_format.step(path.read_bytes()) for path in files}
        expected = {f"series.{n}": n for n in (4, 8, 12)} | {f"s{n}.r": n for n in (42, 84, 126)}
        self.assertEqual(steps, {"a": 15, "b": 10, **expected})
        self.assertIn("latest 126", result.stdout)

    def test_a_missing_folder_is_found_before_the_run(self) -> None:
        for lines in ("restart 5 absent/r\nrun 10\n", "run 10\nwrite_restart absent/r\n"):
            result = harness.run(MELT + lines, status=1)
            self.assert_error(result, "cannot write 'absent/r'", "No such file")
            self.assertEqual(result.thermo, [])


def freeze_in_mid_write(process: subprocess.Popen[bytes], path: Path) -> Path:
    """Stops the process again and again, until it is part of the way through replacing the file."""
    deadline = time.monotonic() + 100
    while process.poll() is None and time.monotonic() < deadline:
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        for partial in path.parent.glob(f"{path.name}.*.partial"):
            if path.exists() and 0 < partial.stat().st_size < path.stat().st_size:
                return partial
        process.send_signal(signal.SIGCONT)
        time.sleep(0.002)
    raise AssertionError("no partial file was ever seen")


class Failures(harness.TestCase):
    def test_a_full_disk_keeps_the_old_file(self) -> None:
        """A limit on the size of files is met within the atoms."""
        folder = harness.make_folder({"in.test": MELT + "write_restart r\n", "r": VERSION_1})
        command = harness.minimd_command("-in", "in.test", "--backend", "serial")
        limited = ["sh", "-c", 'ulimit -f 16; exec "$@"', "sh", *command]
        result = harness.execute(limited, folder=folder, status=1)
        self.assert_error(result, "cannot write 'r'", "File too large")
        self.assertEqual((folder / "r").read_bytes(), VERSION_1)
        self.assertEqual(list(folder.glob("*.partial")), [])

    def test_a_kill_in_mid_write_keeps_the_old_file(self) -> None:
        script = systems.lj_melt((12, 12, 12)) + "label again\nwrite_restart r\njump SELF again\n"
        folder = harness.make_folder({"in.test": script})
        command = harness.minimd_command("-in", "in.test", "-screen", "none")
        with subprocess.Popen(command, cwd=folder, env=harness.environment()) as process:
            try:
                partial = freeze_in_mid_write(process, folder / "r")
            finally:
                process.kill()
        self.assert_refused(partial.read_bytes(), "short")
        resumed = harness.run("read_restart r\nwrite_restart r\n", folder=folder)
        self.assertIn("6912 atoms", resumed.stdout)
        self.assertEqual(sorted(os.listdir(folder)), ["in.test", "r", partial.name])

    def assert_refused(self, data: bytes, reason: str, ranks: int = 1) -> None:
        result = harness.run("read_restart saved\n", files={"saved": data}, ranks=ranks, status=2)
        self.assert_error(result, "in.test:1", "'saved'", reason)

    def test_damage(self) -> None:
        flipped = bytearray(VERSION_1)
        flipped[-50] ^= 1
        self.assert_refused(bytes(flipped), "checksum of its section ATOMS", ranks=3)
        self.assert_refused(b"", "too short")
        self.assert_refused(VERSION_1[:-24], "cut short")
        self.assert_refused(VERSION_1 + b"\n", "follows its last section")
        self.assert_refused(VERSION_1.replace(b"\n", b"\r\n"), "not a minimd restart file")

    def test_impossible_contents(self) -> None:
        good = restart_format.parse(VERSION_1)
        atoms, size = good["ATOMS"], restart_format.ATOM.size
        twice = {**good, "ATOMS": atoms[:size] + atoms[:size]}
        self.assert_refused(restart_format.build(twice), "ATOMS holds impossible", ranks=2)
        not_finite = {**good, "ATOMS": atoms[:-8] + struct.pack("<d", float("nan"))}
        self.assert_refused(restart_format.build(not_finite), "ATOMS holds impossible")
        self.assert_refused(restart_format.build({"ATOMS": atoms, "END": b""}), "no section SYSTEM")

    def test_later_formats(self) -> None:
        good = restart_format.parse(VERSION_1)
        self.assert_refused(restart_format.build(good, version=2), "format version 2")
        self.assert_refused(restart_format.build({"BONDS": bytes(8), **good}), "section BONDS")
        optional = restart_format.build({"notes": bytes(80), **good})
        self.assertIn("32 atoms", harness.run("read_restart r\n", files={"r": optional}).stdout)

    def test_a_lammps_file(self) -> None:
        folder = harness.run_lmp(MELT + "write_restart r\n").folder
        self.assert_refused((folder / "r").read_bytes(), "is a LAMMPS restart file")

    def test_commands(self) -> None:
        for script, reason in [
            ("read_restart absent", "'absent': No such file"),
            ("read_restart r.*", "no file matches 'r.*'"),
            (MELT + "read_restart r", "box"),
            ("write_restart r", "box"),
            (MELT + "write_restart r.%", "not supported"),
            (MELT + "restart 5 a b nfile 2", "'nfile' is not supported"),
            (MELT + "variable s equal 3\nrestart v_s r\nrun 5", "v_s gives 3"),
        ]:
            with self.subTest(script):
                self.assert_error(harness.run(script + "\n", status=2), reason)


class Version1(harness.TestCase):
    """tests/data/version1.restart is never written again: every release must read it."""

    def test_it_resumes(self) -> None:
        script = f"read_restart r\nfix bath all nvt temp 1.5 1.5 0.2\n{COLUMNS}run 13\n"
        result = harness.run(script, files={"r": VERSION_1})
        # The last row of the run that wrote the file at step 47 and went on. LAMMPS agrees.
        expected = {"Step": 60, "Time": 0.24, "Temp": 1.47508478884055, "Press": 2.88801068438012}
        self.assert_thermo(result.thermo[-1:], [expected], 1e-10)
