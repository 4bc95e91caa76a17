"""The miniMD dialect: its input, options, log and YAML report.

Labels: quick
"""

from __future__ import annotations

import re

import harness

INPUT = (harness.INPUTS / "in.lj.miniMD").read_text().replace("32 32 32", "3  3  3 ")
LINES = INPUT.splitlines(keepends=True)
HOST = ("--backend", "serial")


def changed(line: int, text: str) -> str:
    """The input with another text on a line, counted from 1."""
    return "".join([*LINES[: line - 1], text + "\n", *LINES[line:]])


def metal_files() -> harness.Files:
    """The EAM input, with our own table under the name that it reads."""
    return {
        "in.eam": (harness.INPUTS / "in.eam.miniMD").read_text(),
        "Cu_u6.eam": (harness.INPUTS / "Cu_smatb.eam").read_text(),
    }


class Log(harness.TestCase):
    def test_the_lines_that_scripts_parse(self) -> None:
        result = harness.run(INPUT, "-s", 10, "-dm", ranks=2 if harness.MPIRUN else 1)
        lines = result.stdout.splitlines()
        self.assertIn("\t# Atoms: 4000", lines)
        self.assertIn("\t# System size: 16.80 16.80 16.80 (unit cells: 10 10 10)", lines)
        self.assertIn("\t# Size of float: 8", lines)
        at = lines.index("# Timestep T U P Time")
        self.assertIn(at + 1, range(10, 100))
        self.assertTrue(all(line.lstrip().startswith("#") for line in lines[:at] if line))
        # These rows are those of miniMD's own tests/reference_output/4k.lj.
        self.assertEqual(lines[at + 1], "0 1.440000e+00 -6.773368e+00 -5.019973e+00  0.000")
        self.assertRegex(lines[at + 2], r"^100 7.208599e-01 -5.701261e\+00 5.236926e-01 +[.\d]+$")
        at = lines.index("# Performance Summary:")
        self.assertEqual(
            lines[at + 1],
            "# MPI_proc OMP_threads nsteps natoms t_total t_force t_neigh t_comm t_other "
            "performance perf/thread grep_string t_extra",
        )
        self.assertRegex(lines[at + 2], r"^\d 1 100 4000 (\d+\.\d{6} ){7}PERF_SUMMARY 0.000000$")
        self.assertEqual(result.stdout.count("PERF_SUMMARY"), 1)

    def test_thermo_intervals(self) -> None:
        for interval, steps in (("0", [0, 25]), ("10", [0, 10, 20, 25])):
            rows = harness.run(changed(14, interval), "-n", 25, *HOST).thermo
            self.assertEqual([row["Timestep"] for row in rows], steps)

    def test_yaml_report_in_metal_units(self) -> None:
        harness.need_module("yaml")
        import yaml

        name = 'in: "é" #\\ [\x85'
        files = {**metal_files(), name: metal_files()["in.eam"]}
        result = harness.run(None, "-i", name, "-s", 3, "-o", 1, "--yaml_screen", files=files)
        (path,) = result.folder.glob("*.yaml")
        self.assertRegex(path.name, r"^miniMD-\d{4}(-\d\d){5}\.yaml$")
        self.assertTrue(result.stdout.endswith(path.read_text()))
        report = yaml.safe_load(path.read_text())
        self.assertEqual(list(report), ["run_configuration", "thermodynamic_output", "time"])
        settings, times = report["run_configuration"], report["time"]
        self.assertEqual((settings["inputfile"], settings["atoms"]), (name, 108))
        parts = sum(times[part] for part in ("force", "neigh", "comm", "other"))
        self.assert_close(parts, times["total"], 1e-12)

        self.assertRegex(result.stdout, r"# U column: eV .* 1048575.971066")
        rows = [
            {"Timestep": row["timestep"], "T": row["T"], "U": row["U"] * 2 * 524287.985533}
            for row in report["thermodynamic_output"]
        ]
        self.assert_thermo(result.thermo, rows, 1e-6)
        self.assert_close(report["thermodynamic_output"][0]["U"], -3.5, 0.1)


class Options(harness.TestCase):
    def test_sizes(self) -> None:
        cases = {
            "": "3 3 3",
            "--size 2": "2 2 2",
            "-nx 2": "2 2 2",
            "-nx 2 -nz 4": "2 2 4",
            "-nx 2 -s 4": "2 4 4",
            "-ny 1": "3 1 3",
        }
        for arguments, cells in cases.items():
            with self.subTest(arguments):
                result = harness.run(INPUT, "-n", 0, *HOST, *arguments.split())
                self.assertIn(f"(unit cells: {cells})", result.stdout)
                self.assertEqual([row["U"] for row in result.thermo], [-6.773368])

    def test_types_and_algorithms_leave_the_physics_alone(self) -> None:
        expected = harness.run(INPUT).thermo
        for arguments, line in (
            ("--ntypes 4", "Atom types: 4"),
            ("--half_neigh 1", "Half neighborlists: 0"),
            ("--kernels portable --half_neigh -1 -gn 0", "Half neighborlists: 1"),
        ):
            with self.subTest(arguments):
                result = harness.run(INPUT, *arguments.split())
                self.assertIn(f"\t# {line}\n", result.stdout)
                self.assert_thermo(result.thermo, expected, 1e-6)

    def test_each_option_acts_or_is_listed_as_without_effect(self) -> None:
        harness.need_module("yaml")
        import yaml

        script = (harness.INPUTS / "in.lj").read_text().split("\nrun ")[0] + "\nwrite_data start\n"
        files = {"start": harness.run(script, "-var", "s", 4).text("start")}
        cases = {  # the options without effect, and neighbor_type, ghost_newton, threads and atoms
            "--half_neigh 0 -s 4 --ntypes 2 -pk omp 1": ("", [0, 0, 1, 256]),
            "--half_neigh 1": ("--half_neigh", [0, 0, 1, 108]),
            "--half_neigh -1 -gn 0": ("--half_neigh -gn", [0, 0, 1, 108]),
            "--kernels portable -gn 1": ("-gn", [0, 0, 1, 108]),
            "--kernels portable --half_neigh 1 -gn 0": ("", [1, 0, 1, 108]),
            "--kernels native --half_neigh 1 -gn 1": ("", [1, 1, 1, 108]),
            "--kernels ref --half_neigh 1 -gn 1": ("", [1, 1, 1, 108]),
            "--kernels ref --half_neigh 0 -gn 0": ("--half_neigh -gn", [1, 1, 1, 108]),
            "-t 2 -ng 1 --skip_gpu 0 --sort 5": ("-t -ng --skip_gpu --sort", [0, 0, 1, 108]),
            "-f start -s 5 -nx 2 -ny 2 -nz 2 --ntypes 2": (
                "-s -nx -ny -nz --ntypes",
                [0, 0, 1, 256],
            ),
        }
        for arguments, (inert, ran) in cases.items():
            with self.subTest(arguments):
                options = [*HOST, "-n", 1, "-o", 1, "--json", "out.json", *arguments.split()]
                result = harness.run(INPUT, *options, files=files)
                listed = re.findall("\t# Options without effect: (.*)", result.stdout)
                self.assertEqual(listed, [inert] if inert else [])
                self.assertEqual("add --kernels portable" in result.stdout, "half" in inert)
                self.assertEqual(result.json()["settings"]["options_without_effect"], inert.split())
                (path,) = result.folder.glob("*.yaml")
                settings = yaml.safe_load(path.read_text())["run_configuration"]
                self.assertEqual(settings["options_without_effect"], inert.split())
                keys = ("neighbor_type", "ghost_newton", "threads", "atoms")
                self.assertEqual([settings[key] for key in keys], ran)

    def test_the_start_is_the_same_on_any_ranks(self) -> None:
        arguments = ["--reproducible", "-n", 5, "-nx", 7, "-ny", 3, "-nz", 4, "--ntypes", 3]
        digests = harness.run(INPUT, *arguments).digests
        self.assertEqual(len(digests), 1)
        self.assertEqual(harness.run(INPUT, *arguments, ranks=3, threads=2).digests, digests)

    def test_units_and_force(self) -> None:
        files = metal_files()
        plain = re.sub(r"(?m)^(metal|eam) ", "lj ", str(files["in.eam"]))
        ours = harness.run(plain, "-s", 3, "-u", "metal", "-p", "eam", files=files)
        self.assert_thermo(
            ours.thermo, harness.run(files["in.eam"], "-s", 3, files=files).thermo, 0
        )

    def test_a_data_file_gives_the_whole_state(self) -> None:
        script = (harness.INPUTS / "in.lj").read_text().replace("run ", "write_data start\nrun ")
        lammps = harness.run(script, "-var", "s", 4)
        result = harness.run(changed(10, "9.9"), "-f", "start", folder=lammps.folder)
        expected = [{"T": r["Temp"], "U": r["E_pair"], "P": r["Press"]} for r in lammps.thermo]
        self.assert_thermo(result.thermo, expected, 1e-6)
        self.assertTrue(result.stdout.startswith("# minimd"))


class Files(harness.TestCase):
    def test_as_people_save_them(self) -> None:
        expected = harness.run(INPUT, "-n", 5, *HOST).thermo
        cases = {
            "Windows": "\ufeff" + INPUT.replace("\n", "\r\n"),
            "tabs": re.sub(" +", "\t", INPUT),
            "blank lines": "\n" + INPUT.replace("\n", "\n \n"),
            "no last newline": INPUT.rstrip(),
            "no title": "".join(LINES[2:]),
            "titles that look like settings": "lj melt\nmetal & eam later\n" + "".join(LINES[2:]),
            "long and accented": changed(11, "0.8442  densité " + "x" * 100_000),
            "bare values": "".join(line[:11].rstrip() + "\n" for line in LINES),
            "Fortran": changed(9, "5.0D-3"),
            "capitals": INPUT.upper(),
        }
        for name, text in cases.items():
            with self.subTest(name):
                self.assert_thermo(harness.run(text, "-n", 5, *HOST).thermo, expected, 0)

    def test_faults_name_their_line(self) -> None:
        cases = [
            (3, "real", "'real'"),
            (5, "morse", "'morse'"),
            (6, "1.0", "sigma"),
            (7, "4 4 cells", "cells in z"),
            (7, "4 0 4", "cells in y"),
            (8, "10 000", "'000'"),
            (8, "1.5", "steps"),
            (9, "0", "time step"),
            (10, "\u22121.44", "temperature"),
            (11, "0,8442", "0,8442"),
            (12, "0", "rebuild"),
            (13, "2.5x 0.3", "2.5x"),
            (15, "100", "after the last"),
        ]
        for line, text, part in cases:
            with self.subTest(text):
                result = harness.run(changed(line, text), *HOST, status=2)
                self.assert_error(result, f"in.test:{line}:", part)

    def test_what_is_missing_or_too_much(self) -> None:
        def refused(text: str | bytes, *arguments: object) -> harness.Result:
            return harness.run(text, *HOST, *arguments, status=2, env={"LAMMPS_POTENTIALS": ""})

        self.assert_error(refused("".join(LINES[:3])), "ends early", "data file")
        self.assert_error(refused("".join(LINES[:10])), "ends early", "density")
        self.assert_error(refused(INPUT, "-p", "eam"), "Cu_u6.eam")
        self.assert_error(refused(changed(4, "absent.data")), "absent.data")
        self.assert_error(refused(INPUT, "-var", "s", 3), "-var", "miniMD dialect")
        self.assert_error(refused(INPUT, "-s", 1024), "4294967296")
        result = harness.run(
            INPUT, "-p", "eam", "-u", "metal", *HOST, files=metal_files(), status=2
        )
        self.assert_error(result, "2.8", "4.95")

    def test_a_continued_script_is_not_this_dialect(self) -> None:
        result = harness.run("units &\nlj\nprint script\n", *HOST)
        self.assertIn("\nscript\n", result.stdout)
