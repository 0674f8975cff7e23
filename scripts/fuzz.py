#!/usr/bin/env python3
"""Runs a fuzzing campaign from seeds, replays inputs, or measures coverage. See docs/fuzzing.md."""

import argparse
import json
import os
import random
import re
import resource
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FUZZ = ROOT / "fuzz"
PROGRAM = ROOT / "target/debug/isakit"
TIMEOUT = "-timeout=25"
MEMORY = 1 << 30
# Otherwise glibc returns zstd's buffers to the system, and each execution faults them in again.
MALLOC = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(128 << 20)}
# As `Script::SIZE`. The first byte of a script picks one of eight jobs.
SCRIPT_SIZE = 48
JOBS = 8

COUNTERS = ["level=3", "inline-8bit-counters", "pc-table"]

# The folders and files of src/ that make up each line of the coverage report. The first match counts.
PARTS = {
    "vISA interpreter": ["run/"],
    "vISA instruction table": ["visa/inst/table.rs", "visa/inst/form.rs"],
    "vISA, the rest": ["visa/"],
    "kernel packs and tables": ["pack/"],
    "raw arrays and native code": ["raw.rs", "native/"],
    "kpack": ["kpack/"],
    "AMDHSA": ["amdhsa/", "yaml/"],
    "rocRoller": ["rocroller/"],
    "ChipCallable": ["callable/"],
    "MessagePack": ["msgpack/"],
    "containers": ["container/"],
    "File": ["file/"],
    "the rest": [""],
}

Seeds = Callable[[], Iterator[bytes]]


def run(*command: str | Path, **environment: str) -> None:
    subprocess.run(command, cwd=ROOT, env=os.environ | environment, check=True)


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


@dataclass(frozen=True)
class Target:
    longest: int
    dictionaries: list[str]
    seeds: list[Seeds]
    is_scripted: bool = True


AMDHSA = "*.s", "*.o", "*.hsaco", "amdhsa/*.yaml", "amdhsa/*.msgpack"
BINARIES = "*.a", "*.so", "*.dll", "*.hipfb"
PACKS = "pack/vp.bin", "pack/patch.bin", "pack/codec.bin"
ROCROLLER = "rocroller/*.msgpack", "newer-ids.msgpack"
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
    "pack": Target(2048, ["pack"], with_dumps(*PACKS)),
    "parse": Target(1024, ["object"], [objects], False),
    "raw": Target(640, [], [lambda: dumped("bytes"), *with_dumps("raw/*")]),
    "rocroller": Target(2048, ["msgpack"], [*with_dumps(*ROCROLLER), stored("*.msgpack.json")]),
    "run": Target(2048, ["object"], [kernels, noise, assembled]),
    "table": Target(1280, ["pack"], with_dumps("pack/table.bin")),
    "visa": Target(4096, ["json", "object"], [objects, printed("dump", stored("valid/*.isa"))]),
}


def plant(name: str, work: Path) -> None:
    """Writes the seeds and the kept inputs of a target into a fresh folder."""
    target, folder = TARGETS[name], work / "seeds" / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    inputs = list(dict.fromkeys(data for seeds in target.seeds for data in seeds() if data))
    if not inputs:
        sys.exit(f"{name} has no seeds")
    if target.is_scripted:
        noise = random.Random(0).randbytes
        inputs = [
            bytes([job]) + noise(SCRIPT_SIZE - 1) + data for data in inputs for job in range(JOBS)
        ]
    inputs += [path.read_bytes() for path in files(ROOT / "corpora/fuzz" / name)]
    for index, data in enumerate(inputs):
        (folder / str(index)).write_bytes(data)


def build(names: list[str], *options: str, **environment: str) -> None:
    programs = [f"--bin={name}" for name in names]
    places = ["--manifest-path", str(FUZZ / "Cargo.toml"), "--target-dir", str(FUZZ / "target")]
    run("cargo", "build", *places, *programs, *options, **environment)


def build_instrumented(names: list[str], flags: list[str], folder: Path) -> None:
    """Builds the targets into `folder`, where a later build does not disturb them."""
    # Counters in dependencies would slow each execution, and lead the search into their code. Flags
    # for single crates are not stable yet, and RUSTC_BOOTSTRAP lets a stable cargo take them.
    options = [
        f"--config=profile.release.package.{crate}.rustflags={json.dumps(flags)}"
        for crate in ("isakit", "isakit-fuzz")
    ]
    build(names, "--release", "-Zprofile-rustflags", *options, RUSTC_BOOTSTRAP="1")
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        (folder / name).unlink(missing_ok=True)
        shutil.copy(FUZZ / "target/release" / name, folder)


def limit_memory() -> None:
    """libFuzzer's own limit on allocations needs a sanitizer. Later processes inherit this one."""
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, resource.getrlimit(resource.RLIMIT_DATA)[1]))


def fuzz(name: str, work: Path, seconds: int) -> bool:
    target = TARGETS[name]
    corpus, artifacts = work / "corpus" / name, work / "artifacts" / name
    log, dictionary = work / "logs" / f"{name}.log", work / "seeds" / f"{name}.dict"
    for folder in corpus, artifacts, log.parent:
        folder.mkdir(parents=True, exist_ok=True)
    words = [(FUZZ / f"dictionaries/{part}.dict").read_text() for part in target.dictionaries]
    dictionary.write_text("".join(words))
    command = [str(work / "bin" / name), str(corpus), str(work / "seeds" / name), TIMEOUT]
    command += [f"-max_total_time={seconds}", f"-max_len={target.longest}", "-reload=0"]
    command += ["-entropic_scale_per_exec_time=1", "-print_final_stats=1", "-print_funcs=0"]
    command += [f"-artifact_prefix={artifacts}/", *([f"-dict={dictionary}"] if words else [])]
    with log.open("wb") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=os.environ | MALLOC)
        _, status, usage = os.wait4(process.pid, 0)
    counts = re.findall(rb"number_of_executed_units: (\d+)", log.read_bytes())
    executions = f"{int(counts[-1]):,}" if counts else "?"
    cpu = usage.ru_utime + usage.ru_stime
    verdict = f"FAILED: see {log}" if status else "ok"
    print(f"{name:<14}{executions:>14} executions {cpu:7.0f} s CPU  {verdict}", flush=True)
    return status == 0


def campaign(names: list[str], work: Path, options: argparse.Namespace) -> bool:
    features = COUNTERS + ["trace-compares"] * options.compares
    flags = [f"-Cllvm-args=-sanitizer-coverage-{feature}" for feature in features]
    build_instrumented(names, ["-Cpasses=sancov-module", *flags], work / "bin")
    limit_memory()
    with ThreadPoolExecutor(options.jobs) as pool:
        return all(list(pool.map(lambda name: fuzz(name, work, options.seconds), names)))


def replay(program: Path, inputs: list[Path], **environment: str) -> bool:
    for start in range(0, len(inputs), 500):
        command = [str(program), TIMEOUT, *map(str, inputs[start : start + 500])]
        done = subprocess.run(
            command, env=os.environ | environment, capture_output=True, check=False
        )
        if done.returncode:
            print(f"{program.name}: FAILED\n{done.stderr[-6000:].decode(errors='replace')}")
            return False
    print(f"{program.name}: {len(inputs)} inputs ok", flush=True)
    return True


def coverage(names: list[str], work: Path) -> bool:
    for tool in "llvm-profdata", "llvm-cov":
        if not shutil.which(tool):
            sys.exit(f"{tool} is not in PATH; it must match the LLVM version of `rustc -vV`")
    folder = work / "coverage"
    shutil.rmtree(folder, ignore_errors=True)
    # In one unit, code that no target calls is linked too, and so counts as unreached.
    flags = ["-Cinstrument-coverage", "-Copt-level=0", "-Ccodegen-units=1"]
    build_instrumented(names, flags, folder)
    passed = True
    for name in names:
        inputs = files(work / "seeds" / name) + files(work / "corpus" / name)
        passed &= replay(folder / name, inputs, LLVM_PROFILE_FILE=f"{folder}/{name}-%m.profraw")
    merged = folder / "merged.profdata"
    run("llvm-profdata", "merge", "-sparse", "-o", merged, *files(folder, "*.profraw"))
    command = [
        "llvm-cov",
        "export",
        "--format=lcov",
        "--skip-functions",
        f"--instr-profile={merged}",
    ]
    command += [*(f"--object={folder / name}" for name in names), "--sources", str(ROOT / "src")]
    report = subprocess.check_output(command, text=True)
    (folder / "lcov.info").write_text(report)
    print_coverage(report)
    return passed


def print_coverage(report: str) -> None:
    counts: dict[str, list[str]] = {part: [] for part in PARTS}
    for record in report.split("SF:")[1:]:
        path = Path(record.splitlines()[0]).relative_to(ROOT / "src").as_posix()
        part = next(part for part, starts in PARTS.items() if path.startswith(tuple(starts)))
        counts[part] += re.findall(r"^DA:\d+,(\d+)", record, re.MULTILINE)
    for part, lines in counts.items():
        reached = len(lines) - lines.count("0")
        print(
            f"{part:<28}{reached:>6} of {len(lines):>6} lines {reached / max(len(lines), 1):7.1%}"
        )


def main() -> bool:
    known = sorted(path.stem for path in FUZZ.glob("src/bin/*.rs"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"default: all of {', '.join(known)}")
    parser.add_argument("--seconds", type=int, default=600, help="for each target (default: 600)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="targets at a time")
    parser.add_argument("--dir", type=Path, default=FUZZ / "campaign", help="where results go")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--compares", action="store_true", help="trace comparisons, at a lower speed")
    mode.add_argument("--replay", action="store_true", help="run seeds and kept inputs once")
    mode.add_argument("--coverage", action="store_true", help="report the lines that are reached")
    options = parser.parse_args()
    names, work = list(dict.fromkeys(options.targets)) or known, options.dir.resolve()
    if unknown := set(names) - set(TARGETS):
        parser.error(f"no target is called {min(unknown)}; there are {', '.join(TARGETS)}")
    if min(options.seconds, options.jobs) < 1:
        parser.error("--seconds and --jobs must be at least 1")

    run("cargo", "build", "--quiet", "--target-dir", ROOT / "target")
    for name in names:
        plant(name, work)
    if options.coverage:
        return coverage(names, work)
    if not options.replay:
        return campaign(names, work, options)
    build(names)
    limit_memory()
    results = [replay(FUZZ / "target/debug" / name, files(work / "seeds" / name)) for name in names]
    return all(results)


if __name__ == "__main__":
    try:
        sys.exit(0 if main() else 1)
    except subprocess.CalledProcessError as error:
        sys.exit(f"`{' '.join(map(str, error.cmd[:3]))}` failed")
