#!/usr/bin/env python3
"""Runs a fuzzing campaign from seeds, replays inputs, or measures coverage. See docs/fuzzing.md."""

import argparse
import os
import re
import shutil
import struct
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FUZZ = ROOT / "fuzz"
CORPORA = ROOT / "corpora"
LIMITS = ["-timeout=25", "-rss_limit_mb=1024", "-malloc_limit_mb=256"]

Seeds = Callable[[], Iterator[bytes]]


def run(*command: str | Path, **environment: str) -> None:
    subprocess.run(command, cwd=ROOT, env=os.environ | environment, check=True)


def files(folder: Path, pattern: str = "*") -> list[Path]:
    return sorted(path for path in folder.rglob(pattern) if path.is_file())


def stored(pattern: str) -> Seeds:
    """The files that match a pattern below corpora/."""
    return lambda: (path.read_bytes() for path in files(CORPORA, pattern))


def isakit(*arguments: str, given: bytes = b"") -> bytes:
    """What the program prints, which is nothing for an input that it refuses."""
    command = [str(ROOT / "target/debug/isakit"), *arguments]
    return subprocess.run(command, input=given, capture_output=True, check=False).stdout


def objects() -> Iterator[bytes]:
    yield from stored("*.isa")()
    yield from (isakit("generate", "--seed", str(seed), "-o", "-") for seed in range(40))


def printed(command: str) -> Seeds:
    return lambda: (isakit(command, "-", given=data) for data in objects())


def code() -> Iterator[bytes]:
    for text in printed("dump")():
        for digits in re.findall(rb'"code": ("[^"]*"|\[[^]]*\])', text):
            yield bytes.fromhex(re.sub("[^0-9a-f]", "", digits.decode()))


def libraries() -> Iterator[bytes]:
    """Small ELF files, each with one object under a symbol."""
    for data in stored("valid/*.isa")():
        names = b"\0KERNEL\0"
        symbols = bytes(24) + struct.pack("<IBBHQQ", 1, 0x11, 0, 1, 64, len(data))
        content, headers = b"", bytes(64)
        for kind, link, size, part in (1, 0, 0, data), (2, 3, 24, symbols), (3, 0, 0, names):
            at = 64 + len(content)
            headers += struct.pack("<IIQQQQIIQQ", 0, kind, 2, at, at, len(part), link, 0, 8, size)
            content += part + bytes(-len(part) % 8)
        fields = (3, 62, 1, 0, 0, 64 + len(content), 0, 64, 0, 0, 64, 4, 3)
        yield struct.pack("<16sHHIQQQIHHHHHH", b"\x7fELF\2\1\1", *fields) + content + headers


def noise() -> Iterator[bytes]:
    return (bytes((start + at * at // 3) % 251 for at in range(600)) for start in range(40))


def launches() -> Iterator[bytes]:
    """Objects, each after a byte that chooses its launch."""
    return (bytes([37 * index % 256]) + data for index, data in enumerate(objects()))


# The longest input, the dictionary and the seeds of a target. One that is not listed gets
# 4096 bytes, dictionaries/NAME.dict and corpora/NAME/. Each also starts from corpora/fuzz/NAME/.
TARGETS: dict[str, tuple[int, str, list[Seeds]]] = {
    "amdhsa": (12288, "amdhsa", [stored("amdhsa/*")]),
    "assemble": (4096, "assembly", [printed("dis"), stored("*.visaasm")]),
    "c_source": (4096, "c", [stored("sources/*")]),
    "callable": (12288, "callable", [stored("callable/*.bin")]),
    "decode": (256, "object", [code]),
    "disassemble": (2048, "object", [objects]),
    "edits": (768, "edits", [noise]),
    "host": (4096, "host", [libraries, stored("sources/*"), stored("malformed/*.isa")]),
    "inspect": (2048, "object", [objects]),
    "json": (6144, "json", [printed("dump"), stored("*.isa")]),
    "kpack": (8192, "kpack", [stored("kpack/*.kpack")]),
    "pack": (2048, "pack", [stored("pack/*.bin"), stored("pack/*.h")]),
    "parse": (2048, "object", [objects]),
    "round_trip": (2048, "object", [objects]),
    "run": (4096, "object", [launches, noise]),
}


def settings(target: str) -> tuple[int, str, list[Seeds]]:
    return TARGETS.get(target, (4096, target, [stored(f"{target}/**/*")]))


def plant(target: str, work: Path) -> Path:
    """Writes the seeds and the kept inputs of a target into a fresh folder."""
    folder = work / "seeds" / target
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for group, seeds in enumerate([*settings(target)[2], stored(f"fuzz/{target}/*")]):
        for index, data in enumerate(filter(None, seeds())):
            (folder / f"{group}-{index}").write_bytes(data)
    if not files(folder):
        sys.exit(f"{target} has no seeds")
    return folder


def build_for_fuzzing() -> Path:
    version = subprocess.check_output(["rustc", "-vV"], text=True)
    host = version.split("host: ")[1].split()[0]
    # The library has no unsafe code for a sanitizer to watch. `-a` keeps the overflow checks.
    options = ["-O", "-a", "-s", "none", "--codegen-units", "16", "--target", host]
    run("cargo", "fuzz", "build", *options, RUSTC_BOOTSTRAP="1")
    return FUZZ / "target" / host / "release"


def build_plain(folder: Path, **environment: str) -> Path:
    manifest = FUZZ / "Cargo.toml"
    run("cargo", "build", "--manifest-path", manifest, "--target-dir", folder, **environment)
    return folder / "debug"


def fuzz(target: str, work: Path, seconds: int) -> bool:
    longest, dictionary, _ = settings(target)
    corpus, artifacts = work / "corpus" / target, work / "artifacts" / target
    log = work / "logs" / f"{target}.log"
    for folder in corpus, artifacts, log.parent:
        folder.mkdir(parents=True, exist_ok=True)
    command = [str(work / "bin" / target), str(corpus), str(work / "seeds" / target), *LIMITS]
    command += [f"-max_total_time={seconds}", f"-max_len={longest}", "-print_final_stats=1"]
    command += [f"-artifact_prefix={artifacts}/"]
    command += [f"-dict={path}" for path in FUZZ.glob(f"dictionaries/{dictionary}.dict")]
    with log.open("wb") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
    counts = re.findall(rb"number_of_executed_units: (\d+)", log.read_bytes())
    executions = f"{int(counts[-1]):,}" if counts else "?"
    cpu = usage.ru_utime + usage.ru_stime
    verdict = f"FAILED: see {log}" if status else "ok"
    print(f"{target:<14}{executions:>14} executions {cpu:7.0f} s CPU  {verdict}", flush=True)
    return status == 0


def campaign(targets: list[str], work: Path, seconds: int, jobs: int) -> bool:
    # Copies, so that a later build does not change a campaign that is under way.
    built = build_for_fuzzing()
    (work / "bin").mkdir(exist_ok=True)
    for target in targets:
        shutil.copy(built / target, work / "bin")
    with ThreadPoolExecutor(jobs) as pool:
        return all(list(pool.map(lambda target: fuzz(target, work, seconds), targets)))


def replay(program: Path, inputs: list[Path], **environment: str) -> bool:
    for start in range(0, len(inputs), 500):
        command = [str(program), *LIMITS, *map(str, inputs[start : start + 500])]
        done = subprocess.run(
            command, env=os.environ | environment, capture_output=True, check=False
        )
        if done.returncode:
            print(f"{program.name}: FAILED\n{done.stderr[-6000:].decode(errors='replace')}")
            return False
    print(f"{program.name}: {len(inputs)} inputs ok", flush=True)
    return True


def coverage(targets: list[str], work: Path) -> bool:
    for tool in "llvm-profdata", "llvm-cov":
        if not shutil.which(tool):
            sys.exit(f"{tool} is not in PATH; it must match the LLVM version of `rustc -vV`")
    profiles = work / "coverage"
    shutil.rmtree(profiles, ignore_errors=True)
    built = build_plain(
        FUZZ / "target/coverage",
        RUSTFLAGS="-Cinstrument-coverage",
        LLVM_PROFILE_FILE=f"{profiles}/build/%m",
    )
    passed = True
    for target in targets:
        inputs = files(work / "seeds" / target) + files(work / "corpus" / target)
        passed &= replay(built / target, inputs, LLVM_PROFILE_FILE=f"{profiles}/%p.profraw")
    merged = profiles / "merged.profdata"
    run("llvm-profdata", "merge", "-sparse", "-o", merged, *files(profiles, "*.profraw"))
    programs = [f"--object={built / target}" for target in targets]
    columns = ["--show-region-summary=false", "--show-branch-summary=false"]
    sources = ["--sources", str(ROOT / "src")]
    run("llvm-cov", "report", f"--instr-profile={merged}", *columns, *programs, *sources)
    return passed


def main() -> bool:
    known = sorted(path.stem for path in FUZZ.glob("fuzz_targets/*.rs"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"default: all of {', '.join(known)}")
    parser.add_argument("--seconds", type=int, default=600, help="for each target (default: 600)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="targets at a time")
    parser.add_argument("--dir", type=Path, default=FUZZ / "campaign", help="where results go")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--replay", action="store_true", help="run seeds and kept inputs once")
    mode.add_argument("--coverage", action="store_true", help="report the lines that are reached")
    options = parser.parse_args()
    targets, work = list(dict.fromkeys(options.targets)) or known, options.dir.resolve()
    if unknown := set(targets) - set(known):
        parser.error(f"no target is called {min(unknown)}; there are {', '.join(known)}")
    if min(options.seconds, options.jobs) < 1:
        parser.error("--seconds and --jobs must be at least 1")

    run("cargo", "build", "--quiet", "--target-dir", ROOT / "target")
    seeds = {target: plant(target, work) for target in targets}
    if options.coverage:
        return coverage(targets, work)
    if options.replay:
        built = build_plain(FUZZ / "target")
        failed = [name for name in targets if not replay(built / name, files(seeds[name]))]
        return not failed
    return campaign(targets, work, options.seconds, options.jobs)


if __name__ == "__main__":
    try:
        sys.exit(0 if main() else 1)
    except subprocess.CalledProcessError as error:
        sys.exit(f"`{' '.join(map(str, error.cmd[:3]))}` failed")
