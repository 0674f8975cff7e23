#!/usr/bin/env python3
"""Unpacks an iga64 and an ocloc that know Xe2 and Xe3P, without installing anything.

Usage: download_tools.py [DIR]     (default: $ISAKIT_CORPUS, or ~/.cache/isakit-corpus)

It takes the newest ones in Debian 14 (forky), with the libraries that they need, from the Debian
mirror that apt already uses. Needs Debian, apt-get and dpkg-deb. Prints the programs' paths,
DIR/iga/iga64 and DIR/iga/ocloc. Remove DIR/iga to get newer ones.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# A code name keeps its packages after the release, while `unstable` goes on changing.
SUITE = "forky"
# Most packages are named after the compiler's major version, as in libigc2-tools.
PACKAGE_PATTERNS = ("^libigc[0-9]*-tools$", "^libigc[0-9]+$", "^libigdfcl[0-9]+$", "^intel-ocloc$")
PROGRAMS = ("iga64", "ocloc")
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


def newest_package(pattern: str, options: list[str]) -> str:
    found = run("apt-cache", *options, "search", "--names-only", pattern)
    names = [line.split()[0] for line in found.splitlines()]
    if not names:
        sys.exit(f"Debian {SUITE} has no package like {pattern}")
    return max(names, key=lambda name: int("0" + re.sub(r"\D", "", name)))


def download(state: Path) -> list[Path]:
    """Gets the packages and all that they need. apt's own lists and sources stay as they are."""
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
    packages = [newest_package(pattern, options) for pattern in PACKAGE_PATTERNS]
    run(*apt, "install", "--download-only", "--no-install-recommends", *packages)
    return sorted((state / "archives").glob("*.deb"))


def write_wrapper(root: Path, name: str) -> None:
    """Runs the program with the loader and libraries that came with it."""
    loader = next(root.glob("usr/lib/*-linux-*/ld-linux*")).relative_to(root)
    program = next(root.glob(f"usr/bin/{name}*")).relative_to(root)
    wrapper = root / name
    wrapper.write_text(
        WRAPPER.format(loader=loader, libraries=loader.parent, program=program)
    )
    wrapper.chmod(0o755)


def check_platforms(root: Path) -> None:
    """Fails unless the programs run, and know the newest GPU that the tests ask them for."""
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder) / "nop.asm"
        text.write_text("nop\n")
        run(root / "iga64", "-a", "-p=3pxpc", text, "-o", text.with_suffix(".dat"))
        source = Path(folder) / "empty.cl"
        source.write_text("kernel void empty() {}\n")
        run(root / "ocloc", "compile", "-file", source, "-device", "nvl-p", "-out_dir", folder)


def main() -> None:
    default = os.environ.get("ISAKIT_CORPUS") or Path.home() / ".cache/isakit-corpus"
    corpus = Path(sys.argv[1] if len(sys.argv) > 1 else default).resolve()
    target = corpus / "iga"
    if not all((target / name).exists() for name in PROGRAMS):
        corpus.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as state:
            # apt downloads as a user of its own, who must be able to enter the folder.
            Path(state).chmod(0o755)
            for package in download(Path(state)):
                run("dpkg-deb", "--extract", package, target)
        for name in PROGRAMS:
            write_wrapper(target, name)
    check_platforms(target)
    for name in PROGRAMS:
        print(target / name)


if __name__ == "__main__":
    main()
