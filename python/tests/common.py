"""Where the tests' inputs are, and the program that gives their expected values."""

import csv
import dataclasses
import json
import os
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

import isakit

REPOSITORY = Path(__file__).parents[2]
CORPORA = REPOSITORY / "corpora"
REAL_CORPUS = Path(os.environ.get("ISAKIT_CORPUS") or Path.home() / ".cache/isakit-corpus")
PROGRAM = Path(sysconfig.get_path("scripts")) / "isakit"
PLAIN = CORPORA / "sources/plain.c"
BRIGHTEN = (CORPORA / "run/brighten.visaasm").read_text()


def program(*arguments: object, stdin: bytes = b"") -> bytes:
    command = [PROGRAM, *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def program_json(*arguments: object) -> list[Any]:
    return [json.loads(line) for line in program(*arguments, "--json").splitlines()]


def assemble(text: str) -> bytes:
    return program("asm", "-", "-o", "-", stdin=text.encode())


def kernel(text: str) -> isakit.Entry:
    return isakit.parse(assemble(text)).entries[0]


def rows(table: str) -> list[dict[str, str]]:
    with open(REPOSITORY / "tests/data" / table) as file:
        return list(csv.DictReader(file, delimiter="\t"))


def keys(report: isakit.Finding | isakit.Change) -> dict[str, Any]:
    """A finding or a change, as the program's JSON has it."""
    fields = dataclasses.asdict(report).items()
    return json.loads(json.dumps({k: v for k, v in fields if k not in ("entry", "old", "new")}))


def as_array(name: str, data: bytes) -> str:
    return f"const unsigned char {name}[] = {{{', '.join(map(hex, data))}}};\n"
