#!/usr/bin/env python3
"""Records what this version promises in tests/released/VERSION, for later versions to keep."""

import json
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "target/debug/isakit"

# Between them, these have every mnemonic and directive of `dis`, and every key of vISA's `dump`.
VISA = ["samples/blend_tgllp.isa", "valid/*.isa", "unsound/*.isa"]
ASSEMBLY = ["forms", "extras"]
COMPANIONS = [
    "amdhsa/three-gfx90a-v5.hsaco",
    "amdhsa/rocroller-keys-gfx942.s",
    "callable/three-children.bin",
    "callable/three-children-128.bin",
    "kpack/plain.kpack",
    "kpack/zstd.kpack",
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
    "diff version_3_6.isa linked_3_6.isa",
    "scan version_3_6.isa kernels.c zstd.kpack",
    "dis version_3_6.isa",
    "kpack list zstd.kpack",
    "rocroller show four-targets.msgpack --target gfx942",
    "rocroller compare four-targets.msgpack gfx942 gfx942:xnack+",
]


def isakit(*arguments: str, folder: Path = ROOT) -> str:
    done = subprocess.run(
        [PROGRAM, *arguments], cwd=folder, capture_output=True, text=True, check=False
    )
    if done.returncode not in (0, 1):
        sys.exit(f"isakit {' '.join(arguments)}: {done.stderr}")
    return done.stdout


def store_files(folder: Path) -> None:
    """Each file as this version writes it, with its `dump` and, for vISA, its `dis`."""
    folder.mkdir(parents=True)
    for pattern in VISA + COMPANIONS:
        for source in (ROOT / "corpora").glob(pattern):
            isakit("rewrite", str(source), "-o", source.name, folder=folder)
    for name in ASSEMBLY:
        isakit("asm", f"tests/data/{name}.visaasm", "-o", f"{folder}/{name}.isa")
    for path in list(folder.iterdir()):
        isakit("dump", str(path), "-o", f"{path}.json")
        if path.suffix == ".isa":
            isakit("dis", str(path), "-o", f"{path}.visaasm")
    isakit(
        "embed",
        "version_3_6.isa",
        "--name",
        "KERNELS",
        "-o",
        "kernels.c",
        folder=folder,
    )


def commands(*words: str) -> Iterator[str]:
    """A line for each command: its words, a colon and its flags. `=` marks one with a value."""
    text = isakit(*words, "--help")
    flags = []
    for short, long, value in re.findall(
        r"(?m)^(?:  (-\w), |      )(--[\w-]+)( <)?", text
    ):
        flags += [flag + "=" * bool(value) for flag in (short, long) if flag]
    yield " ".join([" ".join(words) + ":", *flags])
    listing = text.partition("\nCommands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"(?m)^  (\S+)", listing):
        if name != "help":
            yield from commands(*words, name)


def json_outputs(lines: list[str], folder: Path) -> Iterator[str]:
    for line in lines:
        words, _, flags = line.partition(":")
        if "--json" in flags.split() and not any(
            c.startswith(f"{words} ") for c in JSON_COMMANDS
        ):
            sys.exit(f"add `{words}` to JSON_COMMANDS")
    for command in JSON_COMMANDS:
        # Later lines repeat the keys of the first few.
        printed = isakit(*command.split(), "--json", folder=folder).splitlines()[:3]
        yield json.dumps(
            {"command": command, "lines": [json.loads(line) for line in printed]}
        )


def main() -> None:
    version = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]["version"]
    release = ROOT / "tests/released" / version
    if release.exists():
        sys.exit(f"{version} is frozen already; raise the version first")
    subprocess.run(["cargo", "build", "--quiet", "--locked"], cwd=ROOT, check=True)
    try:
        store_files(release / "files")
        lines = list(commands())
        (release / "commands.txt").write_text("".join(f"{line}\n" for line in lines))
        outputs = json_outputs(lines, release / "files")
        (release / "outputs.jsonl").write_text("".join(f"{line}\n" for line in outputs))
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
