"""Dumps and data files in gzip."""

import gzip
import zlib

from test_dump import SYSTEM

import harness


def unpacked(result: harness.Result, name: str) -> str:
    """Only the first member, which is all that some readers see."""
    return zlib.decompress((result.folder / name).read_bytes(), wbits=31).decode()


class Gzip(harness.TestCase):
    def setUp(self) -> None:
        harness.need_zlib()

    def test_the_text_is_that_of_a_plain_file_on_any_ranks(self) -> None:
        """There are enough atoms for several parts on a rank."""
        script = SYSTEM.replace("-2 2 0 4 1 4", "0 10 0 10 0 9")
        dumps = {
            "a": "atom{} 2 a{}",
            "c": "custom{} 2 c{} id vx",
            "x": "xyz{} 2 x{}",
            "2.cfg": "cfg{} 2 *.cfg{} mass type xs ys zs",
        }
        for n, words in enumerate(dumps.values()):
            script += f"dump p{n} all {words.format('', '')}\n"
            script += f"dump z{n} all {words.format('/gz', '.gz')}\n"
        script += "dump_modify z0 compression_level 0\nrun 2\nwrite_data s\nwrite_data s.gz\n"
        script += "write_dump all extxyz e\nwrite_dump all extxyz e.gz\n"
        script += "clear\npair_style lj/cut 2.5\nread_data s.gz\nreset_timestep 2\nwrite_data t\n"
        results = [harness.run(script, "--reproducible", ranks=ranks) for ranks in (1, 3)]
        for result in results:
            for name in (*dumps, "s", "e"):
                self.assertTrue(unpacked(result, name + ".gz") == results[0].text(name), name)
            self.assertTrue(result.text("t") == result.text("s"))
            size = {path.name: path.stat().st_size for path in result.folder.iterdir()}
            self.assertLess(size["x.gz"], size["x"] / 2)
            self.assertGreater(size["a.gz"], 0.9 * size["a"])

    def test_appending_cuts_off_a_torn_frame(self) -> None:
        script = SYSTEM + "write_dump all xyz d.gz modify append yes header no\n"
        first = harness.run(script)
        frame, text = (first.folder / "d.gz").read_bytes(), unpacked(first, "d.gz")
        two = (harness.run(script, files={"d.gz": frame}, ranks=2).folder / "d.gz").read_bytes()
        for old, frames, is_torn in (
            (two, 3, False),
            (two[:-3], 3, True),
            (two[:-500], 2, True),
            (two[: len(frame) + 99] + bytes(50) + two[len(frame) + 149 : -500], 2, True),
            (frame[:500], 1, True),
        ):
            result = harness.run(script, files={"d.gz": old})
            self.assertEqual(unpacked(result, "d.gz"), frames * text)
            self.assertEqual("cut an incomplete frame" in result.stdout + result.stderr, is_torn)

        foreign = gzip.compress(text.encode())
        joined = (harness.run(script, files={"d.gz": foreign}).folder / "d.gz").read_bytes()
        self.assertEqual(gzip.decompress(joined).decode(), 2 * text)
        result = harness.run(script, files={"d.gz": foreign[:-9]}, ranks=2, status=2)
        self.assert_error(result, "cannot append to 'd.gz': the gzip data is cut off")

    def test_a_full_disk_leaves_whole_frames(self) -> None:
        folder = harness.make_folder({"in.test": SYSTEM + "dump 1 all xyz 1 d.gz\nrun 99\n"})
        shell = ["sh", "-c", 'ulimit -f 64; exec "$@"', "sh"]
        command = [*shell, *harness.minimd_command("-in", "in.test", "--backend", "serial")]
        result = harness.execute(command, folder=folder, status=1)
        self.assert_error(result, "cannot write 'd.gz'")
        text = unpacked(result, "d.gz")
        self.assertEqual(text.count("\n"), 194 * text.count("Timestep"))
        self.assertIn("Timestep: 2\n", text)

    def test_a_damaged_data_file_is_refused_as_such(self) -> None:
        text = harness.run(SYSTEM + "write_data s nocoeff\n").text("s").encode()
        atoms, velocities = (gzip.compress(part) for part in text.split(b"Velocities"))
        for ranks, (content, reason) in enumerate(
            (
                (atoms[:-3], "cut off"),
                (atoms[:900] + b"12345678" + atoms[908:], "damaged"),
                (atoms + b"x" + velocities[1:], "damaged"),
            ),
            1,
        ):
            result = harness.run("read_data s.gz\n", files={"s.gz": content}, ranks=ranks, status=2)
            self.assert_error(result, f"cannot read 's.gz': the gzip data is {reason}")
