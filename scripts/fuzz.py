#!/usr/bin/env python3
"""Gives the fuzz targets their seeds and dictionaries. See "Fuzzing" in CONTRIBUTING.md."""

import argparse
import json
import random
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FUZZ = ROOT / "fuzz"
PROGRAM = ROOT / "target/debug/isakit"
# As `Script::SIZE`. The first byte of a script picks one of eight jobs.
SCRIPT_SIZE = 48
JOBS = 8
# Indices into `Generation::ALL`.
GENERATIONS = {"skl": 2, "tgllp": 5, "dg2": 7, "xe2": 9, "xe3p": 11}
# The bit that is set in a native instruction of 8 bytes.
COMPACTED = 1 << 29
# The instructions in a piece of a compiled kernel.
PIECE = 12

Seeds = Callable[[], Iterator[bytes]]


def files(folder: Path, pattern: str = "*") -> list[Path]:
    return sorted(path for path in folder.rglob(pattern) if path.is_file())


def stored(*patterns: str) -> Seeds:
    """The samples and test cases whose paths end in one of the patterns."""
    folders = ROOT / "corpora", ROOT / "tests/data", FUZZ / "seeds"
    paths = [path for pattern in patterns for folder in folders for path in files(folder, pattern)]
    return lambda: (
        path.read_bytes() for path in paths if ROOT / "corpora/fuzz" not in path.parents
    )


@cache
def isakit(*arguments: str, given: bytes = b"") -> bytes:
    """What the program prints, which is nothing for an input that it refuses."""
    command = [str(PROGRAM), *arguments]
    return subprocess.run(command, input=given, capture_output=True, check=False).stdout


def printed(command: str, seeds: Seeds) -> Seeds:
    return lambda: (isakit(command, "-", given=data) for data in seeds())


def with_dumps(*patterns: str) -> list[Seeds]:
    return [stored(*patterns), printed("dump", stored(*patterns))]


def assembled() -> Iterator[bytes]:
    return (isakit("asm", "-", "-o", "-", given=text) for text in stored("*.visaasm")())


def objects() -> Iterator[bytes]:
    yield from stored("*.isa")()
    yield from (isakit("generate", "--seed", str(seed), "-o", "-") for seed in range(40))
    yield from assembled()


def dumped(key: str) -> Iterator[bytes]:
    """The bytes under a key, wherever the JSON of an object has it."""
    for text in printed("dump", objects)():
        for digits in re.findall(rf'"{key}": ("[^"]*"|\[[^]]*\])', text.decode()):
            yield bytes.fromhex(re.sub("[^0-9a-f]", "", digits))


def code() -> Iterator[bytes]:
    """vISA code, after a byte that chooses its version."""
    return (bytes([index % 9]) + data for index, data in enumerate(dumped("code")))


def noise() -> Iterator[bytes]:
    return (random.Random(seed).randbytes(600) for seed in range(10))


def kernels() -> Iterator[bytes]:
    """A small object for each line of seeds/run/code.txt."""
    frame = (FUZZ / "seeds/run/frame.txt").read_text()
    for line in (FUZZ / "seeds/run/code.txt").read_text().splitlines()[2:]:
        code = re.sub(r"([>$@])([%a-z]\w*)", operand, line.replace("; ", "\n"))
        main, _, functions = code.partition("---")
        text = f"{frame}{main}\nret (M1_NM, 1)\n{functions}"
        yield isakit("asm", "-", "-o", "-", given=text.encode()) or sys.exit(
            f"cannot assemble {line}"
        )


def operand(short: re.Match[str]) -> str:
    return short[2] + "(0,0)" + {">": "<1>", "$": "<1;1,0>", "@": "<0;1,0>"}[short[1]]


def native_texts() -> Iterator[bytes]:
    """Each text of seeds/native, after a byte that chooses the GPU that the file is named for."""
    for path in files(FUZZ / "seeds/native"):
        yield bytes([GENERATIONS[path.stem]]) + path.read_bytes()


def native_code() -> Iterator[bytes]:
    """The code of those texts, and pieces of compiled kernels."""
    for path in files(FUZZ / "seeds/native"):
        assembly = isakit("gen", "asm", "--platform", path.stem, "--with", str(path), "-o", "-")
        yield bytes([GENERATIONS[path.stem]]) + (assembly or sys.exit(f"cannot assemble {path}"))
    for path in files(ROOT / "tests/data/native-text", "*.bin"):
        code = instructions(path.read_bytes())
        for start in range(0, len(code), PIECE):
            yield bytes([GENERATIONS[path.stem]]) + b"".join(code[start : start + PIECE])


def instructions(code: bytes) -> list[bytes]:
    found = []
    while code:
        size = 8 if int.from_bytes(code[:4], "little") & COMPACTED else 16
        found.append(code[:size])
        code = code[size:]
    return found


def native_lines() -> Iterator[bytes]:
    return (text[:1] + line for text in native_texts() for line in text[1:].splitlines())


def native_instructions() -> Iterator[bytes]:
    """Each instruction of that code, alone and with a script that changes it."""
    for code in native_code():
        for instruction in instructions(code[1:]):
            plain = code[:1] + instruction.ljust(16, b"\0")
            yield plain
            yield plain + random.Random(plain).randbytes(8)


def lean_zebins() -> Iterator[bytes]:
    """Dumps without the SPIR-V, which is long and seldom read, and the files that they build."""
    for text in printed("dump", stored("*.zebin"))():
        dump = json.loads(text)
        for section in dump["sections"]:
            if section["name"] == ".spv":
                section["bytes"] = ""
        lean = json.dumps(dump, indent=0).encode()
        yield lean
        yield isakit("build", "-", "-o", "-", given=lean) or sys.exit("cannot build a zebin")


@dataclass(frozen=True)
class Target:
    longest: int
    dictionaries: list[str]
    seeds: list[Seeds]
    is_scripted: bool = True


AMDHSA = "*.s", "*.o", "*.hsaco", "amdhsa/*.yaml", "amdhsa/*.msgpack"
BINARIES = "*.a", "*.so", "*.dll", "*.hipfb"
PACKS = "pack/vp.bin", "pack/patch.bin", "pack/codec.bin"
ROCROLLER = "rocroller/*.msgpack", "cases/arch.yaml", "newer-ids.msgpack"
SOURCES = "*.c", "*.cpp"

TARGETS = {
    "amdhsa": Target(4096, ["amdhsa", "msgpack"], with_dumps(*AMDHSA)),
    "assemble": Target(4096, ["assembly"], [printed("dis", objects), stored("*.visaasm")], False),
    "c_source": Target(4096, ["c"], [stored(*SOURCES)], False),
    "callable": Target(12288, ["json"], with_dumps("callable/*.bin", "*-layout.bin", "placed.*")),
    "decode": Target(128, ["object"], [code], False),
    "disassemble": Target(2048, ["object"], [objects], False),
    "explain": Target(1024, ["object"], [objects], False),
    "file": Target(
        10240,
        ["c", "binary"],
        [
            stored(*AMDHSA, *BINARIES, *ROCROLLER, "pack/*.bin", "pack/*.c", "kpack/*.kpack"),
            stored("version_3_6.isa", "padded.isa", "declared.c", "no-children.bin", "raw/*"),
        ],
    ),
    "kpack": Target(2560, ["kpack", "msgpack"], [*with_dumps("*.kpack"), stored("*.kpack.json")]),
    "msgpack": Target(256, ["msgpack"], [stored("*.msgpack")]),
    "names": Target(512, ["c", "pack"], [stored("*.h", "*.hpp")], False),
    "native_code": Target(320, [], [native_code]),
    "native_instruction": Target(32, [], [native_instructions], False),
    "native_patch": Target(320, [], [native_code]),
    "native_text": Target(256, ["native"], [native_texts, native_lines], False),
    "pack": Target(2048, ["pack"], with_dumps(*PACKS)),
    "parse": Target(1024, ["object"], [objects], False),
    "raw": Target(640, [], [lambda: dumped("bytes"), *with_dumps("raw/*")]),
    "rocroller": Target(2048, ["msgpack"], [*with_dumps(*ROCROLLER), stored("*.msgpack.json")]),
    "run": Target(2048, ["object"], [kernels, noise, assembled]),
    "run_native": Target(10752, [], [lambda: dumped("bytes"), stored("raw/gen*.bin", "*.zebin")]),
    "table": Target(1280, ["pack"], with_dumps("pack/table.bin")),
    "visa": Target(4096, ["json", "object"], [objects, printed("dump", stored("valid/*.isa"))]),
    "zebin": Target(16384, ["zebin"], [stored("*.zebin"), lean_zebins]),
}


def plant(name: str) -> str:
    """Adds a target's seeds and kept inputs to its corpus, and returns the command that runs it."""
    target = TARGETS[name]
    inputs = list(dict.fromkeys(data for seeds in target.seeds for data in seeds() if data))
    if not inputs:
        sys.exit(f"{name} has no seeds")
    if target.is_scripted:
        noise = random.Random(0).randbytes
        inputs = [
            bytes([job]) + noise(SCRIPT_SIZE - 1) + data for data in inputs for job in range(JOBS)
        ]
    inputs += [path.read_bytes() for path in files(ROOT / "corpora/fuzz" / name)]
    corpus = FUZZ / "corpus" / name
    corpus.mkdir(parents=True, exist_ok=True)
    for index, data in enumerate(inputs):
        (corpus / f"seed-{index}").write_bytes(data)

    command = f"cargo +nightly fuzz run {name} -- -max_len={target.longest}"
    if target.dictionaries:
        # libFuzzer takes only one.
        words = [(FUZZ / f"dictionaries/{part}.dict").read_text() for part in target.dictionaries]
        dictionary = corpus.with_suffix(".dict")
        dictionary.write_text("".join(words))
        command += f" -dict={dictionary.relative_to(ROOT)}"
    return command


def main() -> None:
    known = sorted(path.stem for path in FUZZ.glob("src/bin/*.rs"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"default: all of {', '.join(known)}")
    names = parser.parse_args().targets or known
    if unknown := set(names) - set(TARGETS):
        parser.error(f"no target is called {min(unknown)}; there are {', '.join(TARGETS)}")
    build = ["cargo", "build", "--quiet", "--target-dir", "target"]
    if subprocess.run(build, cwd=ROOT, check=False).returncode:
        sys.exit("cannot build isakit, which makes some of the seeds")
    for name in names:
        print(plant(name))


if __name__ == "__main__":
    main()
