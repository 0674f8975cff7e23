#!/usr/bin/env python3
"""Unpacks an iga64 that knows Xe2 and Xe3P, without installing anything.

Usage: download_iga.py [DIR]     (default: $ISAKIT_CORPUS, or ~/.cache/isakit-corpus)

It takes the newest one in Debian 14 (forky), with the C library that it needs, from the Debian
mirror that apt already uses. Needs Debian, apt-get and dpkg-deb. Prints the program's path,
DIR/iga/iga64. Remove DIR/iga to get a newer one.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# A code name keeps its packages after the release, while `unstable` goes on changing.
SUITE = "forky"
# The package is named after the compiler's major version, as in libigc2-tools.
PACKAGE_PATTERN = "^libigc[0-9]*-tools$"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
WRAPPER = """\
#!/bin/sh
root=$(dirname "$(readlink -f "$0")")
exec "$root/{loader}" --library-path "$root/{libraries}" "$root/{program}" "$@"
"""


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def mirror() -> str:
    query = ("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
    mirrors = run(*query).split()
    if not mirrors:
        sys.exit("apt knows no Debian mirror; run `apt-get update` first")
    return mirrors[0]


def newest_package(options: list[str]) -> str:
    found = run("apt-cache", *options, "search", "--names-only", PACKAGE_PATTERN)
    names = [line.split()[0] for line in found.splitlines()]
    if not names:
        sys.exit(f"Debian {SUITE} has no package like {PACKAGE_PATTERN}")
    return max(names, key=lambda name: int("0" + re.sub(r"\D", "", name)))


def download(state: Path) -> list[Path]:
    """Gets the package and all that it needs. apt's own lists and sources stay as they are."""
    for folder in ("lists/partial", "archives/partial", "parts"):
        (state / folder).mkdir(parents=True)
    (state / "status").touch()
    (state / "sources.list").write_text(
        f"deb [signed-by={KEYRING}] {mirror()} {SUITE} main\n"
    )
    settings = {
        "Dir::Etc::SourceList": state / "sources.list",
        "Dir::Etc::SourceParts": state / "parts",
        "Dir::State::Lists": state / "lists",
        "Dir::State::status": state / "status",
        "Dir::Cache": state,
        "Acquire::Languages": "none",
    }
    options = [f"-o{name}={value}" for name, value in settings.items()]
    apt = ["apt-get", "-qq", *options]
    run(*apt, "update")
    package = newest_package(options)
    run(*apt, "install", "--download-only", "--no-install-recommends", package)
    return sorted((state / "archives").glob("*.deb"))


def write_wrapper(root: Path) -> None:
    """Runs the program with the loader and libraries that came with it."""
    loader = next(root.glob("usr/lib/*-linux-*/ld-linux*")).relative_to(root)
    program = next(root.glob("usr/bin/iga64*")).relative_to(root)
    wrapper = root / "iga64"
    wrapper.write_text(
        WRAPPER.format(loader=loader, libraries=loader.parent, program=program)
    )
    wrapper.chmod(0o755)


def check_platforms(iga: Path) -> None:
    """Fails unless the program runs, and knows the newest GPU that isakit asks it for."""
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder) / "nop.asm"
        text.write_text("nop\n")
        run(iga, "-a", "-p=3pxpc", text, "-o", text.with_suffix(".dat"))


def main() -> None:
    default = os.environ.get("ISAKIT_CORPUS") or Path.home() / ".cache/isakit-corpus"
    corpus = Path(sys.argv[1] if len(sys.argv) > 1 else default).resolve()
    target = corpus / "iga"
    if not (target / "iga64").exists():
        corpus.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as state:
            # apt downloads as a user of its own, who must be able to enter the folder.
            Path(state).chmod(0o755)
            for package in download(Path(state)):
                run("dpkg-deb", "--extract", package, target)
        write_wrapper(target)
    check_platforms(target / "iga64")
    print(target / "iga64")


if __name__ == "__main__":
    main()
