"""The log of a LAMMPS script: thermo output, the summary, the JSON report, and failed writes.

Labels: quick
"""

from __future__ import annotations

import json
import os
import re
import sys
import unittest

import harness
import systems

MELT = systems.lj_melt((4, 4, 4)).replace(systems.DIGITS, "")

# What acceptance suites match in a log of LAMMPS.
PATTERNS = [
    r"^  using [0-9]+ OpenMP thread\(s\) per MPI task",
    r"^  [0-9]+ by [0-9]+ by [0-9]+ MPI processor grid",
    r"^Step Temp E_pair E_mol TotEng Press",
    r"^\s+100\s+[-+]?[.0-9]+\s+[-+]?[.0-9]+\s+0\s+[-+]?[.0-9]+",
    r"^Loop time of [.0-9]+ on [0-9]+ procs for 100 steps with 256 atoms",
    r"^Performance: [.0-9]+ tau/day, [.0-9]+ timesteps/s, [.0-9]+ [a-zA-Z]*atom-step/s",
    *(
        rf"^{name}\s+\|\s+\S+\s+\|\s+\S+\s+\|\s+\S+\s+\|\s+\S+\s+\|\s+\S+"
        for name in ("Pair", "Neigh", "Comm", "Output", "Modify", "Other")
    ),
    r"^Neighbor list builds = 5",
    r"^Total wall time: [0-9]+:[0-9]+:[0-9]+",
    r"PERF_SUMMARY",
]

KEYWORDS = (
    "step elapsed elaplong dt time atoms temp press pe ke etotal enthalpy evdwl ecoul epair ebond "
    "eangle edihed eimp emol elong etail vol density lx ly lz xlo xhi ylo yhi zlo zhi xy xz yz "
    "xlat ylat zlat bonds angles dihedrals impropers pxx pyy pzz pxy pxz pyz fmax fnorm nbuild "
    "cella cellb cellc cellalpha cellbeta cellgamma part ecouple econserve v_mixed c_thermo_pe"
    " c_thermo_press[2*4]"
)


def table_lines(log: str) -> list[str]:
    tables = re.findall(r"(?ms)^Step .*?(?=^Loop time)", log)
    return [line.rstrip() for table in tables for line in table.splitlines()]


class Summary(harness.TestCase):
    result: harness.Result

    @classmethod
    def setUpClass(cls) -> None:
        script = MELT + "thermo 30\nrun 100\n"
        ranks = 2 if harness.MPIRUN else 1
        cls.result = harness.run(script, "-log", "out.log", "--json", "out.json", ranks=ranks)

    def test_patterns(self) -> None:
        for log in (self.result.stdout, self.result.text("out.log")):
            self.assertTrue(log.startswith("minimd "))
            for pattern in PATTERNS:
                self.assertEqual(len(re.findall(pattern, log, re.M)), 1, pattern)
        self.assertNotIn("\r", self.result.stderr, "progress is for terminals")

    def test_times_add_up_and_agree_everywhere(self) -> None:
        log, run = self.result.stdout, self.result.json()["runs"][0]
        seconds = run["seconds"]
        total = seconds.pop("total")
        self.assertGreater(min(seconds["force"], seconds["neigh"], seconds["output"]), 0)
        self.assertLess(total, self.result.json()["wall_seconds"])
        self.assert_close(sum(seconds.values()), total, 1e-12)
        other = seconds["modify"] + seconds["output"] + seconds["other"]
        expected = [total, seconds["force"], seconds["neigh"], seconds["comm"], other]
        perf = re.findall(r"(.*) PERF_SUMMARY", log)[0].split()
        short = re.findall(r"[.0-9]+", re.findall(r"Seconds: .*", log)[0])
        for words in (perf[4:9], short):
            for word, value in zip(words, expected):
                self.assert_close(float(word), value, 1e-6)
        self.assertEqual(perf[2:4], ["100", "256"])
        self.assert_close(float(perf[9]), 256 * 100 / total, 1e-9)
        self.assert_close(float(re.findall(r"Loop time of (\S+)", log)[0]), total, 1e-6)

    def test_json_holds_the_rows_at_full_precision(self) -> None:
        report = self.result.json()
        thermo = report["runs"][0]["thermo"]
        rows = [dict(zip(thermo["columns"], row)) for row in thermo["rows"]]
        self.assertEqual([row["Step"] for row in rows], [0, 30, 60, 90, 100])
        self.assert_thermo(rows, self.result.thermo, 1e-7)
        self.assert_close(rows[0]["E_pair"], -6.7733680532, 1e-10)
        self.assertEqual((report["status"], report["error"]), (0, None))
        self.assertEqual(report["settings"]["dialect"], "lammps")
        self.assertGreater(report["runs"][0]["per_rank"]["peak_host_bytes"][0], 1e6)
        on_gpu = report["settings"]["backend"] in ("cuda", "hip")
        self.assertEqual(report["runs"][0]["per_rank"]["peak_device_bytes"][0] > 0, on_gpu)

    def test_the_log_reader_of_lammps(self) -> None:
        reader = "import json, lammps.formats as f; print(json.dumps(f.LogFile('out.log').runs))"
        for python in filter(os.path.exists, (sys.executable, "/usr/bin/python3")):
            if harness.execute([python, "-c", "import lammps.formats"], status=None).status == 0:
                text = harness.execute([python, "-c", reader], folder=self.result.folder).stdout
                rows = self.result.thermo
                expected = {name: [row[name] for row in rows] for name in rows[0]}
                self.assertEqual(json.loads(text), [expected])
                return
        raise unittest.SkipTest("the Python package lammps is not installed")


class AgainstLammps(harness.TestCase):
    def test_every_keyword(self) -> None:
        columns = f"thermo_style custom {KEYWORDS}\n{systems.DIGITS}"
        script = (
            systems.lj_melt((4, 5, 4))
            + "pair_modify tail yes\nvariable mixed equal pe*pxy+temp\nthermo 20\n"
            + f"{columns}run 30\ntimestep 0.002\nreset_timestep 100\n"
            + "unfix 1\nfix 2 all nvt temp 1 2 0.5\n"
            + "thermo_modify norm no\nrun 125 upto post no\n"
            + f"thermo_style one\n{systems.DIGITS}run 39\n"
            + "variable after equal press+etotal\nprint 'after ${after}'\n"
        )
        ours, theirs = harness.run(script), harness.run_lmp(script)
        self.assertEqual([len(table) for table in ours.tables], [3, 3, 4])
        self.assert_thermo(ours.thermo, theirs.thermo, 1e-9)
        for pattern in (r"(?m)^after (\S+)", r"Total # of neighbors = (\d+)"):
            values = [re.findall(pattern, result.stdout) for result in (ours, theirs)]
            self.assertEqual(len(values[0]), len(values[1]))
            for mine, expected in zip(*values):
                self.assert_close(float(mine), float(expected), 1e-9, pattern)

    def test_formats(self) -> None:
        changes = [
            "thermo_style custom step temp atoms pe",
            "thermo_modify format line '%3d %.2f %5d %.3e'",
            "thermo_modify format float %9.4f",
            "thermo_modify format 2 T=%.1f format int %06d",
            "thermo_modify format none",
            "thermo_modify format float %.3f\nthermo_style one",
        ]
        script = MELT + "".join(f"{change}\nrun 0\n" for change in changes)
        ours, theirs = table_lines(harness.run(script).stdout), harness.run_lmp(script)
        self.assertEqual(len(ours), 2 * len(changes))
        expected = table_lines(theirs.stdout)
        self.assertEqual([line.split() for line in ours], [line.split() for line in expected])


class Commands(harness.TestCase):
    def test_refusals_come_before_the_first_step(self) -> None:
        cases = {
            "thermo_style yaml": "not supported",
            "thermo_style custom": "missing",
            "thermo_style custom step tmep": "'temp'",
            "thermo_modify": "missing",
            "thermo_modify lost/bond ignore": "not supported",
            "thermo_modify format float %s": "%s",
            "thermo_modify format float %g%n": "%n",
            "thermo_modify format int %g": "%g",
            "run 10 every 5": "missing",
            "run 10 every 5 'molecule a file'": "not supported",
        }
        for line, part in cases.items():
            with self.subTest(line):
                script = f"{MELT}run 1\n{line}"
                result = harness.run(script + "\nrun 1", "--backend", "serial", status=2)
                self.assert_error(result, f"in.test:{script.count(chr(10)) + 1}:", part)
                self.assertEqual(result.thermo, [])

    def test_refusals_when_the_line_is_reached(self) -> None:
        cases = {
            "thermo_modify format 7 %g": "column 7",
            "thermo_modify format 1 %g": "%g",
            "thermo_modify format line '%d %g'": "column 3",
            "thermo_style custom step v_absent\nrun 0": "absent",
            "thermo_style custom" + " step" * 1001: "limit of 1000",
            "thermo -1": "interval",
            "run -1": "steps",
            "print $(pe)": "run 0",
            "reset_timestep 10\nrun 5 upto": "step 10",
        }
        for lines, part in cases.items():
            with self.subTest(lines):
                self.assert_error(harness.run(MELT + lines, "--backend", "serial", status=2), part)

    def test_the_tensor_after_a_run_that_did_not_need_it(self) -> None:
        hot = systems.lj_melt((4, 4, 4), temperature=3)
        late = harness.run(hot + "run 39\nprint 'pxz $(pxz:%.17g)'\n")
        expected = harness.run(f"{hot}thermo_style custom step pxz\n{systems.DIGITS}run 39\n")
        found = float(re.findall(r"(?m)^pxz (.*)", late.stdout)[0])
        self.assert_close(found, expected.thermo[-1]["Pxz"], 1e-12)

    def test_clock_columns(self) -> None:
        columns = "thermo_style custom step cpu spcpu tpcpu cpuremain\n"
        rows = harness.run(f"{MELT}{columns}thermo 50\nrun 100\n").thermo
        self.assertEqual(list(rows[0].values()), [0] * 5)
        self.assertTrue(0 < rows[1]["CPU"] < rows[2]["CPU"])
        # Each column reads the clock a moment after the one before, so only bounds are certain.
        self.assertTrue(50 / rows[2]["CPU"] < rows[1]["S/CPU"] <= 50.001 / rows[1]["CPU"])
        self.assertTrue(0.25 / rows[2]["CPU"] < rows[1]["T/CPU"] <= 0.25001 / rows[1]["CPU"])
        self.assertTrue(rows[1]["CPU"] <= rows[1]["CPULeft"] < rows[2]["CPU"])
        self.assertEqual(rows[2]["CPULeft"], 0)

    def test_log_files(self) -> None:
        script = "print a\nlog two\nprint b\nlog none\nprint c\nlog one append\nprint d\nbad\n"
        result = harness.run(script, "-log", "one", "-screen", "all", "-echo", "none", status=2)
        found = [re.findall(r"(?m)^\w$", result.text(name)) for name in ("one", "two", "all")]
        self.assertEqual(found, [["a", "d"], ["b"], ["a", "b", "c", "d"]])
        self.assertEqual(result.stdout, "")
        self.assertIn(result.errors[0], result.text("one"))

    def test_no_file_is_written_unasked(self) -> None:
        result = harness.run(MELT + "run 0\n")
        self.assertEqual(os.listdir(result.folder), ["in.test"])

    def test_a_failed_write_is_an_error(self) -> None:
        harness.need_file("/dev/full")
        for option in ("-log", "-screen", "--json"):
            for path in ("/dev/full", "absent/file"):
                with self.subTest(option=option, path=path):
                    result = harness.run(MELT + "run 0\n", option, path, status=1)
                    self.assert_error(result, path)
        result = harness.run(MELT + "log /dev/full\nrun 1000000000\n", ranks=2, status=1)
        self.assert_error(result, "/dev/full")

    def test_json_keeps_text_and_reports_a_failure(self) -> None:
        text = 'a"b\\c\n\x01\x7f\u00e9\u2028\U0001f600'
        script = MELT + "run 0\ntimestep 0.5\nrun 1000\n"
        arguments = ["--json", "out.json", "-var", "x", text, os.fsdecode(b"\xff\xc3")]
        result = harness.run(script, *arguments, status=1)
        report = result.json()
        self.assertEqual(report["settings"]["command"][-2:], [text, "\ufffd\ufffd"])
        self.assertEqual((report["status"], f"ERROR: {report['error']}"), (1, result.errors[0]))
        self.assertEqual(["seconds" in run for run in report["runs"]], [True, False])
        self.assertEqual(result.stdout.count("PERF_SUMMARY"), 1)

    def test_late_rebuilds_are_counted(self) -> None:
        script = systems.lj_melt((4, 4, 4), temperature=3) + "run 40\nneigh_modify every 2\nrun 40"
        late = re.findall(r"Dangerous builds = (\d+)", harness.run(script).stdout)
        self.assertEqual(late, ["2", "0"])
