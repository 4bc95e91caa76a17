"""The restart format and the state digest, written from docs/restarts.md alone."""

import struct

MAGIC = b"\x89minimd\n"
ATOM = struct.Struct("<q4i6d")
MASK = 2**64 - 1

Sections = dict[str, bytes]


def mix(word: int) -> int:
    word = (word + 0x9E3779B97F4A7C15) & MASK
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & MASK
    word = (word ^ word >> 27) * 0x94D049BB133111EB & MASK
    return word ^ word >> 31


def build(sections: Sections, version: int = 1) -> bytes:
    data = MAGIC + struct.pack("<q", version)
    for tag, payload in sections.items():
        body = struct.pack("<8sq", tag.encode(), len(payload) // 8) + payload
        words = enumerate(struct.iter_unpack("<Q", body), start=len(data) // 8)
        data += body + struct.pack("<Q", sum(mix(word ^ mix(at)) for at, (word,) in words) & MASK)
    return data


def parse(data: bytes) -> Sections:
    """Fails unless the file is whole."""
    sections: Sections = {}
    at = 16
    while at < len(data):
        tag, words = struct.unpack_from("<8sq", data, at)
        sections[tag.rstrip(b"\0").decode()] = data[at + 16 : at + 16 + 8 * words]
        at += 24 + 8 * words
    assert list(sections)[-1] == "END"
    assert build(sections) == data
    return sections


def step(data: bytes) -> int:
    return int(struct.unpack_from("<q", parse(data)["SYSTEM"], 16)[0])


def digest(data: bytes) -> str:
    total = 0
    for number, kind, *rest in struct.iter_unpack("<q4I6Q", parse(data)["ATOMS"]):
        state = mix(mix(number) ^ (kind - 1))
        for image, *doubles in zip(rest[:3], rest[3:6], rest[6:]):
            position, velocity = (0 if bits == 1 << 63 else bits for bits in doubles)
            state = mix(mix(mix(state ^ position) ^ velocity) ^ image)
        total += state
    return f"{total & MASK:016x}"
