#!/usr/bin/env python3
"""Records what this version is the first to promise in tests/released/VERSION."""

import csv
import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path

import freeze_samples as samples

ROOT = Path(__file__).resolve().parent.parent
RELEASES = ROOT / "tests/released"
MANIFEST = tomllib.loads((ROOT / "Cargo.toml").read_text())
PROGRAM = ROOT / "target/debug/isakit"
EARLIER = sorted(path for path in RELEASES.iterdir() if path.is_dir())


def run(*arguments: str | Path, folder: Path = ROOT) -> subprocess.CompletedProcess[str]:
    command = [PROGRAM, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def write(output: Path, *arguments: str | Path) -> None:
    if (done := run(*arguments, "-o", output)).returncode:
        sys.exit(f"cannot make {output.name}: {done.stderr}")


def earlier_lines(name: str) -> list[str]:
    return [line for release in EARLIER for line in (release / name).read_text().splitlines()]


def matching(patterns: list[str]) -> list[Path]:
    return [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def store_files(folder: Path) -> None:
    """Each file as this version writes it, with its `dump` and, for vISA, its `dis`."""
    folder.mkdir(parents=True)
    for source in matching(samples.OBJECTS):
        write(folder / source.name, "rewrite", source)
    for source in matching(samples.ASSEMBLY):
        write(folder / f"{source.stem}.isa", "asm", source, "--platform", "skl")
    for source in matching(samples.DUMPS):
        write(folder / source.stem, "build", source)
    for path in list(folder.iterdir()):
        # A sample may have changed since, which is no change of the formats.
        for earlier in earlier_copies(path):
            shutil.copy(earlier, path)
        # Nothing in a raw array says what it is.
        options = ["--format", "raw"] if path.suffix == ".raw" else []
        write(Path(f"{path}.json"), "dump", path, *options)
        if path.suffix == ".isa":
            write(Path(f"{path}.visaasm"), "dis", path)
        forms = [path, *folder.glob(f"{path.name}.*")]
        if all(map(is_stored, forms)):
            for form in forms:
                form.unlink()
    for source in matching(samples.COPIES):
        if not is_stored(source):
            shutil.copy(source, folder)


def native_samples() -> dict[str, bytes]:
    """Bare native code, by a name that ends in its platform."""
    codes = {f"compiled.{path.stem}": path.read_bytes() for path in matching(samples.NATIVE_CODE)}
    with open(ROOT / samples.NATIVE_INSTRUCTIONS, newline="") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            name = f"rare.{samples.PLATFORMS[row['generation']]}"
            codes[name] = codes.get(name, b"") + bytes.fromhex(row["bytes"])
    return codes


def store_native_text(folder: Path) -> None:
    """Each piece of code with its `gen dis`."""
    for name, content in native_samples().items():
        code = folder / f"{name}.code"
        text = folder / f"{name}.code.asm"
        code.write_bytes(content)
        write(text, "gen", "dis", code, "--platform", name.rpartition(".")[2])
        if is_stored(code) and is_stored(text):
            code.unlink()
            text.unlink()


def store_listings(folder: Path) -> None:
    """The `gen dis` of kernels in stored files."""
    for name, kernel in samples.LISTINGS.items():
        text = folder / f"{name}.{kernel}.listing"
        source = [*earlier_copies(folder / name), folder / name][0]
        write(text, "gen", "dis", source, "--kernel", kernel)
        if is_stored(text):
            text.unlink()


def earlier_copies(path: Path) -> list[Path]:
    return [copy for release in EARLIER if (copy := release / "files" / path.name).exists()]


def is_stored(path: Path) -> bool:
    return any(copy.read_bytes() == path.read_bytes() for copy in earlier_copies(path))


def flags(text: str) -> Iterator[str]:
    """Each flag of a help text. One with a value has `=`, and the values if there is a list."""
    options = text.partition("\nOptions:")[2].partition("\nExample")[0]
    for entry in re.split(r"(?m)^(?=  -\w, --|      --)", options)[1:]:
        head = entry.split()[: 3 if entry.startswith("  -") else 2]
        listed = re.search(r"\[possible values: (.*?)\]", " ".join(entry.split()))
        value = "=" + (listed[1].replace(" ", "") if listed else "")
        suffix = value if head[-1].startswith("<") else ""
        yield from (word.rstrip(",") + suffix for word in head if word.startswith("-"))


def commands(*words: str) -> Iterator[tuple[str, list[str]]]:
    """The words and the flags of each command."""
    text = run(*words, "--help").stdout
    yield " ".join(words), list(flags(text))
    listing = text.partition("\nCommands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"(?m)^  (\S+)", listing):
        if name != "help":
            yield from commands(*words, name)


def new_flags() -> Iterator[str]:
    """A line for each command with something new: its words, a colon and its new flags or values."""
    known = set()
    for line in earlier_lines("commands.txt"):
        words, _, listed = line.partition(":")
        for flag, _, values in (each.partition("=") for each in listed.split()):
            known |= {(words, flag, value) for value in ["", *values.split(",")]}
    for words, own in commands():
        news = []
        for flag, equals, values in (each.partition("=") for each in own):
            if new := [value for value in values.split(",") if (words, flag, value) not in known]:
                news.append(flag + equals + ",".join(new))
        if news:
            yield " ".join([f"{words}:", *news])


def key_paths(value: object, path: str = "") -> set[str]:
    if isinstance(value, dict):
        return {path}.union(*(key_paths(inner, f"{path}.{key}") for key, inner in value.items()))
    if isinstance(value, list):
        return {path}.union(*(key_paths(inner, path) for inner in value))
    return {path}


def json_output(command: str, release: Path) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        # Where two releases store a name, the tests use the earlier one.
        for each in release, *reversed(EARLIER):
            shutil.copytree(each / "files", folder, dirs_exist_ok=True)
        done = run(*command.split(), "--json", folder=Path(folder))
    must_fail = command == samples.FAILING
    if must_fail != (done.returncode == 2):
        sys.exit(f"isakit {command}: {done.stderr}")
    key, printed = ("errors", done.stderr) if must_fail else ("lines", done.stdout)
    # Later lines repeat the keys of the first few.
    first = [json.loads(line) for line in printed.splitlines()[:3]]
    return {"command": command, "status": done.returncode, key: first}


def new_outputs(release: Path) -> Iterator[str]:
    """The output of each command that is new or has new keys."""
    for words, own in commands():
        is_covered = any(each.startswith(f"{words} ") for each in samples.JSON_COMMANDS)
        if "--json" in own and not is_covered and words not in samples.NOT_RUN:
            sys.exit(f"add `{words}` to JSON_COMMANDS")
    known = set()
    for record in map(json.loads, earlier_lines("outputs.jsonl")):
        known |= key_paths(record, record["command"])
    for command in [*samples.JSON_COMMANDS, samples.FAILING]:
        record = json_output(command, release)
        if not key_paths(record, command) <= known:
            yield json.dumps(record)


def stable_names() -> Iterator[str]:
    """The code of each finding and the kind of each change, as the source spells them."""
    for path in (ROOT / "src").rglob("*.rs"):
        text = path.read_text().partition("#[cfg(test)]")[0]
        yield from re.findall(r'Rule::\w+\(\s*"([a-z-]+)"', text)
        yield from re.findall(r'Change::new\(\s*"([a-z-]+)"', text)
        if "diff" in (path.stem, path.parent.name) or path.match("native/check/*.rs"):
            yield from re.findall(r'"([a-z]+(?:-[a-z]+)+)"', text)
        yield from re.findall(r'"(data-[a-z]+ed)"', text)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines))


def main() -> None:
    version = MANIFEST["package"]["version"]
    release = RELEASES / version
    if release.exists():
        sys.exit(f"{version} is frozen already; raise the version first")
    subprocess.run(["cargo", "build", "--quiet", "--locked"], cwd=ROOT, check=True)
    try:
        store_files(release / "files")
        store_native_text(release / "files")
        store_listings(release / "files")
        write_lines(release / "commands.txt", new_flags())
        write_lines(release / "outputs.jsonl", new_outputs(release))
        names = set(stable_names()) - set(earlier_lines("names.txt"))
        write_lines(release / "names.txt", sorted(names))
    except BaseException:
        shutil.rmtree(release)
        raise
    print(f"wrote {release.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
