"""scripts/tables.py: what it plans, measures and shows, at sizes too small to mean anything.

Labels: host
"""

import csv
import json
import os
import re
import shlex
import sys

import harness

SCRIPTS = harness.ROOT / "scripts"
MINIMD = shlex.quote(str(harness.MINIMD))
TINY = ["--minimd", harness.MINIMD, "--steps", 20, "--size", 4, "--repeats", 1, "--cores", 1]
TINY += ["--scaling-steps", 10, "--weak-size", 4, "--sizes", 4, 5, "--loopback-sizes", 4]
TINY += ["--pair-steps", 30, "--pairs", 1, "--output", "out/measurements.json"]
HALF = "half, ghost newton on"

sys.path.insert(0, str(SCRIPTS))


def tables(*args, status=0):
    return harness.execute([sys.executable, SCRIPTS / "tables.py", *args], status=status)


def measured(result):
    return result.json("out/measurements.json")["runs"]


def table(page, title):
    """The rows of the table under the heading that starts so, by the names of its columns."""
    (section,) = (part for part in page.split("\n## ") if part.startswith(title))
    lines = [line for line in section.splitlines() if line.startswith("| ")]
    header, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in lines)
    return [dict(zip(header, row)) for row in rows]


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def program(text, name="minimd"):
    path = harness.make_folder({name: f"#!/bin/sh\n{text}\n"}) / name
    path.chmod(0o755)
    return path


def planned(*args):
    """The ranks, threads and atoms of each run of the tuned variant."""
    text = tables("measure", "--dry-run", *args).stdout
    found = re.findall(r"^tuned, (\d+)x(\d+), ([\d,]+) atoms", text, re.M)
    return [tuple(int(number.replace(",", "")) for number in run) for run in found]


class AllStudies(harness.TestCase):
    """One measurement on two cores, which is then rendered in another folder."""

    @classmethod
    def setUpClass(cls):
        harness.need_mpi()
        harness.need_module("matplotlib")
        harness.need_hardware(len(os.sched_getaffinity(0)) >= 2, "two CPUs")
        options = ["--cores", 2, "--mpirun", shlex.join(harness.MPIRUN), "--commit", "abc123"]
        cls.result = tables("measure", *TINY, *options, "--scaling-variants", "ref", "tuned")
        cls.file = cls.result.folder / "out/measurements.json"
        cls.rendered = tables("render", cls.file, "page")
        cls.page = cls.rendered.text("page/README.md")
        cls.csv = list(csv.DictReader(cls.rendered.text("page/tables.csv").splitlines()))

    def test_files(self):
        self.assertEqual(list(self.file.parent.iterdir()), [self.file])
        self.assertIn(f"{len(measured(self.result))} runs are planned", self.result.stderr)
        self.assertEqual(len(self.csv), len(measured(self.result)))
        self.assertIn("- Commit: abc123", self.page)
        for plot in ("splits", "strong", "weak", "size"):
            self.assertIn(f"({plot}.png)", self.page)
            self.assertEqual((self.rendered.folder / f"page/{plot}.png").read_bytes()[1:4], b"PNG")

    def test_main_table(self):
        rows = table(self.page, "The melt: 256 atoms, 20 steps")
        splits = [("2x1", "messages"), ("1x2", "-")]
        full = [(v, "full", *split) for v in ("native", "portable", "tuned") for split in splits]
        self.assertEqual(
            columns(rows, "Variant", "Lists", "Ranks x threads", "Channel"),
            [("ref", HALF, *splits[0]), *full],
        )
        for total, *phases in columns(rows, "Total", "Force", "Neigh", "Comm", "Other"):
            self.assert_close(sum(map(float, phases)), float(total), 3e-4)

    def test_half_lists_are_reported(self):
        halves = {(row["variant"], row["lists"]) for row in self.csv if row["half"] == "True"}
        self.assertEqual(halves, {("ref", HALF), ("native", HALF), ("portable", HALF)})
        self.assertEqual({row["half"] for row in self.csv if row["variant"] == "ref"}, {"True"})
        rows = table(self.page, "Portable against native")
        self.assertEqual(columns(rows, "Lists", "Pairs"), [("full", "1"), (HALF, "1")])

    def test_a_warm_up_comes_first_and_is_not_timed(self):
        for run in measured(self.result):
            self.assertIn(run["steps"], (10, 20, 30))
            self.assertEqual(max(map(int, run["energies"])), 100 + run["steps"])

    def test_eam(self):
        rows = table(self.page, "EAM copper: 256 atoms, 20 steps")
        expected = [("tuned", "2x1"), ("tuned", "1x2")]
        self.assertEqual(columns(rows, "Variant", "Ranks x threads"), expected)

    def test_the_plots_show_the_rates_of_the_table(self):
        import tables_plots
        import tables_render

        data = tables_render.load(self.file)
        rows = table(self.page, "The melt")
        shown = {row["Ranks x threads"]: row["M atom-steps/s"] for row in rows[-2:]}
        for study, x in (("strong", 2), ("size", 256)):
            figure = getattr(tables_plots, study)(data, tables_render.cases(data, study))
            curves = {line.get_label(): dict(line.get_xydata()) for line in figure.axes[0].lines}
            self.assertEqual(f"{curves['tuned (full lists)'][x]:,.1f}", shown["2x1"])
            self.assertEqual(f"{curves['tuned, threads (full lists)'][x]:,.1f}", shown["1x2"])

    def test_efficiency(self):
        for study in ("strong", "weak"):
            rows = [row for row in self.csv if row["variant"] == "ref" and study in row["studies"]]
            one, two = (float(row["million_atom_steps_per_s"]) for row in rows)
            first, second = table(self.page, f"{study.title()} scaling")[:2]
            self.assertEqual(first["Efficiency"], "1.00")
            self.assert_close(float(second["Efficiency"]), two / one / 2, 0.006)


class Measuring(harness.TestCase):
    def test_mixed_precision_runs_the_variant_that_has_it(self):
        result = tables("run", *TINY, "--args=--precision mixed", "--studies", "splits", "eam")
        self.assertEqual(
            columns(measured(result), "variant", "problem", "precision"),
            [("tuned", "melt", "mixed"), ("tuned", "eam", "mixed")],
        )
        page = result.text("out/README.md")
        self.assertIn("- Precision: mixed", page)
        self.assertIn("Of 2 planned runs, 2 ran", page)
        self.assertIn("- Left out: `--kernels ref does not support --precision mixed", page)

    def test_so_does_reproducible(self):
        result = tables("measure", *TINY, "--args=--reproducible", "--studies", "splits")
        self.assertEqual([run["variant"] for run in measured(result)], ["tuned"])

    def test_no_variant_is_left(self):
        result = tables("run", *TINY, "--args=--reproducible", "--variants", "ref", status=2)
        self.assert_error(result, "refuses every one")

    def test_args_change_the_lists_but_not_the_job(self):
        args = "--args=--half_neigh 1 --ghost_newton 0 --kernels ref"
        options = ["--variants", "portable", "--studies", "splits", "portability"]
        runs = measured(tables("measure", *TINY, args, *options))
        half = ("portable", "half, ghost newton off")
        self.assertEqual(columns(runs, "variant", "lists"), [half, ("portable", "full"), half])

    def test_known_energies_at_the_standard_size(self):
        options = ["--size", 20, "--steps", 1, "--variants", "tuned", "--studies", "splits", "eam"]
        melt, eam = measured(tables("measure", *TINY, *options))
        self.assert_close(melt["energies"]["100"], -4.6223613, 1e-8)
        self.assert_close(eam["energies"]["100"], -105641.69, 1e-7)

    def test_reports_wrong_energies_and_goes_on(self):
        edit = 'case "$*" in *portable*) sed -i s/0.005/0.00501/ in.timing;; esac'
        minimd = program(f'{edit}\nexec {MINIMD} "$@"')
        result = tables("run", *TINY, "--minimd", minimd, "--studies", "splits", status=1)
        errors = {run["job"].split(",")[0]: run.get("error") for run in measured(result)}
        self.assertIn("energy at step 100", errors.pop("portable"))
        self.assertEqual(errors, {"ref": None, "native": None, "tuned": None})
        self.assertIn("**Failed**: portable", result.text("out/README.md"))

    def test_wrong_energies_fail_in_mixed_precision_too(self):
        minimd = program(f'sed -i "s/0.8442/0.8443/; s/3.615/3.62/" in.timing\nexec {MINIMD} "$@"')
        options = ["--minimd", minimd, "--args=--precision mixed", "--studies", "splits", "eam"]
        melt, eam = measured(tables("measure", *TINY, *options, status=1))
        self.assertIn("not -6.7733681", melt["error"])
        self.assertIn("not -3.5088215", eam["error"])

    def test_loopback(self):
        harness.need_mpi()
        result = tables("run", *TINY, "--studies", "loopback")
        runs = measured(result)
        rows = table(result.text("out/README.md"), "Loopback")
        self.assertEqual([row["Loopback channel"] for row in rows], ["none", "window", "messages"])
        self.assertEqual([run["loopback"] for run in runs], [False, True, True])
        for row, run in zip(rows, runs):
            self.assert_close(
                float(row["Against none"]), runs[0]["seconds"] / run["seconds"], 0.006
            )

    def test_gpu_scaling_on_a_stand_in(self):
        """The stand-in runs on the CPU, and has no NCCL. It notes how many GPUs were asked for."""
        harness.need_mpi()
        log = harness.make_folder() / "log"
        minimd = program(f"""case "$*" in *nccl*)
    echo "ERROR: the halo channel 'nccl' is not built in"; exit 2;; esac
echo "$*" >> {shlex.quote(str(log))}
exec {MINIMD} $(echo "$*" | sed 's/cuda/serial/; s/-k on g [0-9]*//')""")
        options = ["--minimd", minimd, "--mpirun", shlex.join(harness.MPIRUN), "--gpus", 3]
        options += ["--backend", "cuda", "--variants", "tuned"]
        result = tables("run", *TINY, *options, "--studies", "strong", "weak", "loopback")
        page = result.text("out/README.md")
        ranks = [("1x1", "-"), ("2x1", "messages"), ("3x1", "messages")]
        for title, atoms in (("Strong", ["256"] * 3), ("Weak", ["256", "500", "864"])):
            self.assertEqual(columns(table(page, title), "Ranks x threads", "Channel"), ranks)
            self.assertEqual([row["Atoms"] for row in table(page, title)], atoms)
        self.assertEqual(set(re.findall(r"-k on g (\d+)", log.read_text())), {"2", "3"})
        channels = [row["Loopback channel"] for row in table(page, "Loopback")]
        self.assertEqual(channels, ["none", "messages"])
        self.assertIn("- Left out: `the halo channel 'nccl' is not built in`", page)

    def test_refuses_other_files(self):
        old = json.dumps({"format": "minimd tables 1", "runs": []})
        for content in ('{"runs": []}', '{"format": "minimd ta', "[]", old):
            path = harness.make_folder({"a.json": content}) / "a.json"
            self.assert_error(tables("render", path, status=2), "a.json")


class Planning(harness.TestCase):
    CLUSTER = ["--nodes", 4, "--cores", 48, "--size", 200]

    def test_a_job_of_several_studies_is_measured_once(self):
        options = ["--cores", 2, "--variants", "tuned", "--studies", "strong", "size", "splits"]
        lines = tables("measure", "--dry-run", *options).stdout.splitlines()
        same = [line for line in lines if line.startswith("tuned, 2x1, 32,000 atoms")]
        self.assertEqual(same, ["tuned, 2x1, 32,000 atoms, 1000 steps (splits, strong, size)"] * 3)

    def test_strong_scaling_starts_where_the_atoms_fit(self):
        def ranks(*options):
            return [run[0] for run in planned("--studies", "strong", *options) if run[1] == 1]

        self.assertEqual(ranks(*self.CLUSTER), [96, 192])
        self.assertEqual(ranks(*self.CLUSTER, "--size", 120), [16, 32, 48, 96, 192])
        self.assertEqual(ranks(*self.CLUSTER, "--min-ranks", 20), [32, 48, 96, 192])
        self.assertEqual(ranks("--cores", 8, "--size", 200), [4, 8])
        self.assertEqual(ranks("--cores", 6), [1, 2, 4, 6])
        self.assertEqual(ranks("--backend", "cuda", "--gpus", 4, *self.CLUSTER), [4, 8, 16])
        self.assert_error(tables("slurm", *self.CLUSTER, "--min-ranks", 193, status=2), "192 cores")

    def test_the_time_limit_follows_the_work(self):
        def minutes(*options):
            text = tables("slurm", *self.CLUSTER, "--studies", "splits", *options).stdout
            return int(re.search(r"^#SBATCH --time=(\d+)$", text, re.M)[1])

        # 1100 steps of 32 million atoms, at 192 x 1.4 million a second, are 131 s. With the launch
        # that is 133.5 s, which is allowed for four times, and five minutes are spare.
        one = ["--variants", "portable", "--backend", "serial"]
        self.assertEqual(minutes(*one, "--repeats", 1), 9 + 5)
        self.assertEqual(minutes(*one, "--repeats", 10), 89 + 5)
        self.assertEqual(minutes(*one, "--repeats", 10, "--time-limit", 600), 10 + 9 + 5)


class Slurm(harness.TestCase):
    def run_batch_script(self, *options, plugin="none", mpi="Open MPI v4"):
        """Returns the script's resources, and the plugin and options of each step. Its srun only
        notes them down."""
        log = harness.make_folder() / "log"
        note = f'echo "${{SLURM_MPI_TYPE:-default}} $*" >> {shlex.quote(str(log))}; exit 1'
        tools = [program(note, "srun"), program(f"echo 'MpiDefault = {plugin}'", "scontrol")]
        path = os.pathsep.join([*(str(tool.parent) for tool in tools), os.environ["PATH"]])
        options = [*options, "--minimd", program(f"echo {mpi}"), "--output", "m.json"]
        text = tables("slurm", "--variants", "tuned", "--studies", "strong", *options).stdout
        harness.execute(["sh"], stdin=text, env={"PATH": path, "SLURM_MPI_TYPE": ""}, status=1)
        steps = [line.split() for line in log.read_text().splitlines()]
        return re.findall(r"^#SBATCH (.*)", text, re.M), steps

    def shapes(self, steps, *names):
        options = [dict(word.partition("=")[::2] for word in step) for step in steps]
        return [tuple(int(step[f"--{name}"]) for name in names) for step in options]

    def test_steps_fill_as_few_nodes_as_they_can(self):
        resources, steps = self.run_batch_script("--nodes", 3, "--cores", 2)
        self.assertLessEqual({"--nodes=3", "--ntasks-per-node=2", "--mem=0"}, set(resources))
        self.assertEqual(
            self.shapes(steps, "nodes", "ntasks", "cpus-per-task", "threads-per-core"),
            [(1, 1, 1, 1), (1, 2, 1, 1), (1, 1, 2, 1), (2, 4, 1, 1), (3, 6, 1, 1)],
        )

    def test_gpu_jobs_ask_for_their_gpus(self):
        resources, steps = self.run_batch_script("--backend", "cuda", "--nodes", 2, "--gpus", 2)
        self.assertIn("--gpus-per-node=2", resources)
        self.assertEqual(
            self.shapes(steps, "nodes", "ntasks", "gpus-per-node", "threads-per-core"),
            [(1, 1, 2, 1), (1, 2, 2, 1), (2, 4, 2, 1)],
        )

    def test_open_mpi_gets_pmix_unless_the_site_has_a_plugin(self):
        for plugin, mpi, expected in (
            ("none", "Open MPI v4", "pmix"),
            ("(null)", "Open MPI v5", "pmix"),
            ("pmi2", "Open MPI v4", "default"),
            ("none", "MPICH", "default"),
        ):
            _, steps = self.run_batch_script("--cores", 2, plugin=plugin, mpi=mpi)
            self.assertEqual({step[0] for step in steps}, {expected})
