#!/usr/bin/env python3
"""Records what this version promises in tests/released/VERSION, for later versions to keep."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from freeze_api import FEATURES, MANIFEST, ROOT

PROGRAM = ROOT / "target/debug/isakit"

# Between them, these have every mnemonic and directive of `dis`, and every key of vISA's `dump`.
VISA = ["samples/blend_tgllp.isa", "valid/*.isa", "unsound/*.isa"]
ASSEMBLY = ["forms", "extras"]
# Files of the companion formats that use the keys which `dump` seldom needs.
UNUSUAL = ROOT / "tests/data/unusual"
COMPANIONS = [
    "amdhsa/three-gfx90a-v5.hsaco",
    "amdhsa/rocroller-keys-gfx942.s",
    "callable/three-children.bin",
    "callable/three-children-128.bin",
    "kpack/plain.kpack",
    "kpack/zstd.kpack",
    "pack/codec.bin",
    "pack/table.bin",
    "pack/vp.bin",
    "rocroller/four-targets.msgpack",
]
# Each command that takes `--json`, on stored files of each format that it reads.
JSON_COMMANDS = [
    "info linked_3_6.isa --layout",
    "info blend_tgllp.isa",
    "info three-gfx90a-v5.hsaco",
    "info three-children.bin",
    "info zstd.kpack",
    "info four-targets.msgpack",
    "check dangling_input.isa",
    "check cut.bin",
    "diff version_3_6.isa linked_3_6.isa",
    "scan version_3_6.isa kernels.c zstd.kpack",
    "dis version_3_6.isa",
    "kpack list zstd.kpack",
    "rocroller show four-targets.msgpack --target gfx942",
    "rocroller compare four-targets.msgpack gfx942 gfx942:xnack+",
]


def run(*arguments: str, folder: Path = ROOT) -> tuple[int, str]:
    done = subprocess.run(
        [PROGRAM, *arguments], cwd=folder, capture_output=True, text=True, check=False
    )
    if done.returncode not in (0, 1):
        sys.exit(f"isakit {' '.join(arguments)}: {done.stderr}")
    return done.returncode, done.stdout


def store_files(folder: Path) -> None:
    """Each file as this version writes it, with its `dump` and, for vISA, its `dis`."""
    folder.mkdir(parents=True)
    for pattern in VISA + COMPANIONS:
        for source in (ROOT / "corpora").glob(pattern):
            run("rewrite", str(source), "-o", source.name, folder=folder)
    for name in ASSEMBLY:
        run("asm", f"tests/data/{name}.visaasm", "-o", f"{folder}/{name}.isa")
    for source in UNUSUAL.glob("*.json"):
        run("build", str(source), "-o", source.stem, folder=folder)
    for path in list(folder.iterdir()):
        run("dump", str(path), "-o", f"{path}.json")
        if path.suffix == ".isa":
            run("dis", str(path), "-o", f"{path}.visaasm")
    run(
        "embed",
        "version_3_6.isa",
        "--name",
        "KERNELS",
        "-o",
        "kernels.c",
        folder=folder,
    )
    (folder / "cut.bin").write_bytes((folder / "version_3_6.isa").read_bytes()[:20])


def flags(text: str) -> Iterator[str]:
    """Each flag of a help text. One with a value has `=`, and the values if there is a list."""
    for entry in re.split(
        r"(?m)^(?=  -\w, --|      --)", text.partition("\nOptions:")[2]
    )[1:]:
        head = entry.split()[: 3 if entry.startswith("  -") else 2]
        listed = re.search(r"\[possible values: (.*?)\]", " ".join(entry.split()))
        value = "=" + (listed[1].replace(" ", "") if listed else "")
        suffix = value if head[-1].startswith("<") else ""
        yield from (word.rstrip(",") + suffix for word in head if word.startswith("-"))


def commands(*words: str) -> Iterator[str]:
    """A line for each command: its words, a colon and its flags."""
    _, text = run(*words, "--help")
    yield " ".join([" ".join(words) + ":", *flags(text)])
    listing = text.partition("\nCommands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"(?m)^  (\S+)", listing):
        if name != "help":
            yield from commands(*words, name)


def json_outputs(lines: list[str], folder: Path) -> Iterator[str]:
    for line in lines:
        words, _, names = line.partition(":")
        is_covered = any(command.startswith(f"{words} ") for command in JSON_COMMANDS)
        if "--json" in names.split() and not is_covered:
            sys.exit(f"add `{words}` to JSON_COMMANDS")
    for command in JSON_COMMANDS:
        status, printed = run(*command.split(), "--json", folder=folder)
        # Later lines repeat the keys of the first few.
        first = [json.loads(line) for line in printed.splitlines()[:3]]
        yield json.dumps({"command": command, "status": status, "lines": first})


def stable_names() -> Iterator[str]:
    """The code of each finding and the kind of each change, as the source spells them."""
    for path in (ROOT / "src").rglob("*.rs"):
        text = path.read_text().partition("#[cfg(test)]")[0]
        yield from re.findall(r'Rule::\w+\(\s*"([a-z-]+)"', text)
        yield from re.findall(r'Change::new\(\s*"([a-z-]+)"', text)
        if "diff" in (path.stem, path.parent.name):
            yield from re.findall(r'"([a-z]+(?:-[a-z]+)+)"', text)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines))


def main() -> None:
    version = MANIFEST["package"]["version"]
    release = ROOT / "tests/released" / version
    if release.exists():
        sys.exit(f"{version} is frozen already; raise the version first")
    subprocess.run(["cargo", "build", "--quiet", "--locked"], cwd=ROOT, check=True)
    try:
        store_files(release / "files")
        lines = list(commands())
        write_lines(release / "commands.txt", lines)
        write_lines(release / "outputs.jsonl", json_outputs(lines, release / "files"))
        write_lines(release / "names.txt", sorted(set(stable_names())))
        write_lines(release / "features.txt", FEATURES)
        api = subprocess.check_output([sys.executable, ROOT / "scripts/freeze_api.py"])
        (release / "api.rs").write_bytes(api)
    except BaseException:
        shutil.rmtree(release)
        raise
    print(
        f"wrote {release.relative_to(ROOT)}; add its api.rs to tests/released/main.rs"
    )


if __name__ == "__main__":
    main()
