#!/usr/bin/env python3
"""Writes corpora/sources: one object as the array `blur`, in each form that sources take."""

from collections.abc import Callable
from pathlib import Path

CORPORA = Path(__file__).resolve().parent.parent / "corpora"
OBJECT = (CORPORA / "valid/no_gen_binary.isa").read_bytes()
SIZE = len(OBJECT)
COUNT = (SIZE + 3) // 4


def values(
    spell: Callable[[int], str], width: int = 1, per_line: int = 16, gap: str = ", "
) -> str:
    starts = range(0, SIZE, width)
    cells = [spell(int.from_bytes(OBJECT[at : at + width], "little")) for at in starts]
    rows = [
        gap.join(cells[at : at + per_line]) for at in range(0, len(cells), per_line)
    ]
    return "    " + ",\n    ".join(rows)


HEX = values("0x{:02x}".format)
WORDS = values("0x{:08X}u".format, 4, 6)
BYTES = f"const unsigned char blur[] = {{\n{HEX}\n}};\n"
PLAIN = f"const unsigned int blur_size = {SIZE};\n{BYTES}"
COMMENTED = HEX.replace(",\n", ", // row, }; 0x00\n").replace("0x49,", "/* I */ 0x49,")
SIGNED = values(lambda byte: str(byte - 256 if byte > 127 else byte))
CASTS = values("(unsigned char)0x{:02x}".format, per_line=4)
CHARACTERS = values(lambda byte: f"'{byte:c}'" if 64 < byte < 91 else f"'\\{byte:o}'")
CONTINUED = PLAIN.replace(",\n", ", \\\n").replace("0x49", "0x4\\\n9")
SKIPPED = HEX.replace(",\n", ",\n#if 0\n    0xff, isn't read\n#endif\n", 1)

SOURCES = {
    "plain.c": PLAIN,
    "bom_crlf.c": "\xef\xbb\xbf" + PLAIN.replace("\n", "\r\n"),
    "latin1.c": "/* \xa9 M\xfcller */\n" + PLAIN,
    "continued.c": CONTINUED,
    "comments.c": f"/* char old[] = {{0x43, 0x49, 0x53, 0x41}}; */\n{PLAIN.replace(HEX, COMMENTED)}",
    "skipped_values.c": PLAIN.replace(HEX, SKIPPED),
    "decimal.c": PLAIN.replace(HEX, values("{:3}".format) + ","),
    "octal.c": PLAIN.replace(HEX, values("0{:03o}".format, gap=",")),
    "casts.c": PLAIN.replace(HEX, CASTS),
    "one_line.c": PLAIN.replace(
        f"\n{HEX}\n", values("{:#x}".format, per_line=SIZE).strip()
    ),
    "negative.c": PLAIN.replace(HEX, SIGNED).replace("unsigned char", "signed char"),
    "characters.c": PLAIN.replace(HEX, CHARACTERS).replace("unsigned char", "char"),
    "length.c": PLAIN.replace("[]", f"[{SIZE}]"),
    "length_to_spare.c": PLAIN.replace("[]", "[400]"),
    "length_macro.c": f"#define BLUR_SIZE ({SIZE:#x}u)\n"
    + BYTES.replace("[]", "[BLUR_SIZE]"),
    "xxd.c": f"{BYTES}unsigned int blur_len = {SIZE};\n",
    "words.c": f"enum {{ blur_size = {SIZE}, other }};\n"
    f"const unsigned int blur[(blur_size + 3) / 4] =\n{{\n{WORDS},\n}};\n",
    "macros.c": "#define SIZE_UINT32(name, n) const unsigned int name = n\n"
    "#define ARRAY_UINT32(name) const unsigned int name[]\n"
    f"SIZE_UINT32(blur_SIZE, {4 * COUNT});\nARRAY_UINT32(blur) =\n{{\n{WORDS}\n}};\n",
    "dummy.c": f"#ifndef NO_KERNELS\n{PLAIN}#else\nconst unsigned int blur_size = 4;\n"
    "const unsigned char blur[] = { 0, 0, 0, 0 };\n#endif\nconst int table[] = { 67, 2, 3 };\n",
    "std_array.cpp": "#include <array>\n#include <cstdint>\n"
    f"constexpr std::size_t kBlurSize{{{SIZE}}};\n"
    f"constexpr std::array<std::uint8_t, kBlurSize> blur{{{{\n{HEX}\n}}}};\n",
}

if __name__ == "__main__":
    for name, text in SOURCES.items():
        (CORPORA / "sources" / name).write_bytes(text.encode("latin-1"))
