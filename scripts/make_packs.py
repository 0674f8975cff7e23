#!/usr/bin/env python3
"""Writes corpora/pack/ from the layouts in src/pack/mod.rs, sharing no code with the library."""

import struct
from itertools import accumulate
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "corpora/pack"
VP_NAMES = ["Blend", "Csc", "EOT", "LinkFile", "Save", "Unused"]
TGLLP = 13


def code(seed: int, size: int, call: int | None = None) -> bytes:
    """A pattern with the opcodes of `add`s, perhaps a `call`, and a final `send`."""
    data = bytearray(1 + (seed * 37 + at * 11) % 255 for at in range(size))
    for start in range(0, size, 16):
        # The fourth byte has the bit that would make the instruction a compacted one.
        data[start], data[start + 3] = 0x40, 0x01
    if call is not None:
        data[call] = 0x2C
    data[-16], data[-1] = 0x31, 0x82
    return bytes(data)


def padded(data: bytes, alignment: int) -> bytes:
    return data + bytes(-len(data) % alignment)


def words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}I", *values)


def pack(slot_count: int, members: dict[int, bytes]) -> bytes:
    slots = [members.get(slot, b"") for slot in range(slot_count)]
    return words(0, *accumulate(map(len, slots))) + b"".join(slots)


def table(kernels: list[bytes], low_bits: int) -> bytes:
    first = len(padded(words(0, *map(len, kernels)), 64))
    bodies = [padded(kernel, 64) for kernel in kernels]
    offsets = accumulate(map(len, bodies[:-1]), initial=first)
    header = words(len(kernels), *(offset + low_bits for offset in offsets))
    return padded(header, 64) + b"".join(bodies) + bytes(128)


def link_file(records: list[tuple[int, int, int, bool]]) -> bytes:
    """Each record is a slot, a label, a position in bytes, and whether it is an export."""
    exports = sum(is_export for *_, is_export in records)
    header = words(0x10000, 8 * len(records), len(records) - exports, exports)
    return header + b"".join(
        struct.pack("<HHI", slot, label, position // 4 << 2 | is_export)
        for slot, label, position, is_export in records
    )


def patch_information(name: str, callee: str = "", call: int = 0) -> bytes:
    """Describes a fragment that defines `name`, and refers to `callee` at the position `call`."""
    symbols = [(0, 0, 0, 0), (1, 0, 1, 0)]
    if callee:
        symbols.append((len(name) + 2, 0, 0, 0))
    # By type: the two links and the data.
    sections = {
        0: (0, 0, b""),
        1: (0, 0, b""),
        3: (4, 0, b"".join(struct.pack("<IIHH", *symbol) for symbol in symbols)),
        2: (3, 1, words(call, 2) if callee else b""),
        4: (0, 0, f"\0{name}\0{callee}\0".encode()),
        5: (0, 1, struct.pack("<IHH", 0, 7, 0)),
        6: (0, 1, struct.pack("<IHH", call, 7, 0x8000)),
        7: (0, 1, struct.pack("<H", 3)),
    }
    body, entries = b"", {}
    for kind, (link, second, data) in sections.items():
        entries[kind] = struct.pack("<4H2I", kind, link, second, 0, 20 + len(body), len(data))
        body += padded(data, 4)
    header = b"CMPI" + struct.pack("<4H2I", 0, TGLLP, len(sections), 0, 20 + len(body), 0)
    return padded(header + body + b"".join(entries[kind] for kind in sorted(entries)), 16)


def source(name: str, data: bytes) -> str:
    values = [f"0x{value:08x}" for (value,) in struct.iter_unpack("<I", data)]
    lines = ",\n".join("    " + ", ".join(values[at : at + 8]) for at in range(0, len(values), 8))
    return (
        f"extern const unsigned int {name}_SIZE = {len(data)};\n"
        f"extern const unsigned int {name}[] =\n{{\n{lines}\n}};\n"
    )


def header(names: list[str]) -> str:
    defines = [("LINKFILE_VERSION", 65536), ("LINKFILE_HEADER", 16)]
    defines += [(name, slot) for slot, name in enumerate([*names, "TOTAL_NUM_KERNELS"])]
    return "".join(f"#define IDR_VP_{name} {value}\n" for name, value in defines)


def main() -> None:
    links = link_file([(4, 1, 0, True), (0, 1, 32, False)])
    vp = pack(6, {0: code(1, 64, 32), 1: code(2, 48, 16), 2: code(3, 16), 3: links, 4: code(4, 32)})
    blend, csc = patch_information("Blend", "Save", 32), patch_information("Csc", "Save", 16)
    patches = pack(6, {0: blend, 1: csc, 4: patch_information("Save")})
    grain = table([code(5, 80), code(6, 64), code(7, 48)], 0)
    files = {
        "vp.bin": vp,
        "patch.bin": patches,
        "codec.bin": pack(18, {0: code(8, 32), 4: table([code(9, 96), code(10, 16)], 8)}),
        "table.bin": grain,
        "igvpkrn_demo.c": source("IGVPKRN_DEMO", vp).encode(),
        "cmfcpatch/igvpkrn_demo_cmfcpatch.c": source("IGVPKRN_DEMO_CMFCPATCH", patches).encode(),
        "vpkrnheader.h": header(VP_NAMES).encode(),
    }
    for name, data in files.items():
        (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        (FOLDER / name).write_bytes(data)


if __name__ == "__main__":
    main()
