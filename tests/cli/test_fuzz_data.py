"""Damaged data files are read or refused: they never crash, hang or lose an atom.

Labels: quick host
"""

from __future__ import annotations

import gzip
import random
import re

import test_data_files
from setup_support import DataFile

import harness

WORDS = (
    b"0 -1 1 2 64 65 1e9 1e308 -1e308 1e-320 2147483648 9007199254740993 99999999999999999999 nan "
    b"inf 1,5 0x10 * # %s%n \xff \x00 \r Atoms Masses Velocities PairIJ Coeffs atoms types xlo xhi"
).split(b" ")


def damage(draw: random.Random, text: bytes) -> bytes:
    rows = [line.split() for line in text.split(b"\n")]
    row = draw.choice([row for row in rows if row] or [[b""]])
    place = draw.randrange(len(row))
    kind = draw.randrange(7)
    if kind == 0:
        return text[: draw.randrange(len(text) + 1)]
    if kind == 1:
        rows.insert(draw.randrange(len(rows)), row)
    elif kind == 2:
        row.clear()
    elif kind == 3:
        del row[place]
    elif kind == 4:
        row[place:place] = [draw.choice(WORDS)] * draw.choice([1, 3, 40])
    else:
        row[place] = draw.choice(WORDS)
    return b"\n".join(b" ".join(row) for row in rows)


def damage_packed(draw: random.Random, text: bytes) -> bytes:
    """The text in two gzip members, with bytes changed, dropped or added."""
    middle = draw.randrange(len(text) + 1)
    packed = bytearray(b"".join(gzip.compress(t, mtime=0) for t in (text[:middle], text[middle:])))
    place, length = draw.randrange(len(packed)), draw.choice([0, 1, 1, 8, len(packed)])
    packed[place : place + length] = draw.randbytes(draw.choice([0, 1, 1, 8]))
    return bytes(packed)


class Fuzz(harness.TestCase):
    def test_damaged_files(self) -> None:
        self.assertTrue(self.is_read(test_data_files.UNTIDY.encode(), ranks=1))
        for seed in range(harness.fuzz_cases(60)):
            draw = random.Random(seed)
            text = draw.choice([test_data_files.TIDY, test_data_files.UNTIDY]).encode()
            for _ in range(draw.choice([1, 1, 2, 4])):
                text = damage(draw, text)
            with self.subTest(seed=seed, text=text):
                self.is_read(text, ranks=2 if seed % 50 == 49 else 1)

    def test_damaged_gzip_files(self) -> None:
        harness.need_zlib()
        for seed in range(harness.fuzz_cases(20)):
            draw = random.Random(seed)
            text = test_data_files.TIDY.encode()
            packed = damage_packed(draw, damage(draw, text) if seed % 4 == 3 else text)
            with self.subTest(seed=seed, packed=packed):
                if self.is_read(packed, ranks=2 if seed % 50 == 49 else 1):
                    gzip.decompress(packed)  # which raises if the damage was overlooked

    def is_read(self, text: bytes, ranks: int) -> bool:
        files = {"in.data": text}
        result = harness.run(
            test_data_files.COPY, files=files, ranks=ranks, status=None, timeout=60
        )
        self.assertIn(result.status, (0, 2), result)
        if result.status == 2:
            self.assert_error(result, "in.data")
            return False
        declared = re.findall(r"(?m)^  (\d+) atoms$", result.stdout)
        atoms = DataFile.parse(result.text("out.data")).sections.get("Atoms", {})
        self.assertEqual([str(len(atoms))], declared)
        return True
