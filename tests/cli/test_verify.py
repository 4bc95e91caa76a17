"""--verify passes on a sound binary, and finds small faults in an unsound one."""

import re

import harness


def failed_checks(result: harness.Result) -> set[str]:
    rows = [re.split(r"\s{2,}", line) for line in result.stdout.splitlines()]
    return {row[1] for row in rows if row[-1] == "FAILED"}


class Sound(harness.TestCase):
    def verify(self, *args: str, ranks: int = 1, threads: int = 1) -> str:
        result = harness.run(None, "--verify", *args, ranks=ranks, threads=threads)
        self.assertRegex(result.stdout, r"All \d+ checks passed")
        self.assertEqual(list(result.folder.iterdir()), [])
        return result.stdout

    def test_ranks_and_threads(self) -> None:
        table = self.verify(ranks=3, threads=2)
        self.assertEqual(table.count("recorded digest"), 7)
        self.assertNotIn("skipped", table)

    def test_mixed_precision(self) -> None:
        self.verify("--precision", "mixed", threads=2)

    def test_other_kernels(self) -> None:
        for skipped, *args in [(3, "portable"), (4, "native"), (4, "ref", "--backend", "serial")]:
            with self.subTest(args):
                self.assertEqual(self.verify("--kernels", *args).count("skipped"), skipped)

    def test_the_json_report_holds_the_table(self) -> None:
        for kernels, skipped in (("tuned", 0), ("portable", 3)):
            result = harness.run(None, "--verify", "--json", "out.json", "--kernels", kernels)
            report = result.json()
            self.assertEqual((report["status"], report["settings"]["dialect"]), (0, None))
            made = [check for check in report["checks"] if check["result"] != "skipped"]
            self.assertEqual(len(report["checks"]) - len(made), skipped)
            self.assertIn(f"All {len(made)} checks passed", result.stdout)
            for check in made:
                found = check.get("found") or f"{check['deviation']:.2g}"
                row = f"{check['case']} +{check['check']} +{found} .* {check['result']}"
                self.assertRegex(result.stdout, f"(?m)^{row}$")


class Faulty(harness.TestCase):
    def verify(self, fault: str, *args: str, ranks: int = 1) -> set[str]:
        result = harness.run(
            None,
            "--verify",
            "--json",
            "out.json",
            *args,
            ranks=ranks,
            program=harness.BUILD / "minimd-faulty",
            env={"MINIMD_FAULT": fault},
            status=3,
        )
        self.assert_error(result, "checks failed")
        report = result.json()
        failed = {check["check"] for check in report["checks"] if check["result"] == "failed"}
        self.assertEqual((report["status"], failed), (3, failed_checks(result)))
        return failed

    def test_the_lowest_bit_of_one_velocity(self) -> None:
        failed = self.verify("bit", ranks=2 if harness.MPIRUN else 1)
        self.assertEqual(failed - {"repeated step by step"}, {"recorded digest"})

    def test_one_weak_pair_dropped_even_in_mixed_precision(self) -> None:
        self.assertIn("forces", self.verify("force", "--precision", "mixed"))

    def test_pairs_missing_from_the_list_that_exert_no_force(self) -> None:
        failed = self.verify("list")
        self.assertIn("listed pairs", failed)
        self.assertNotIn("forces", failed)
