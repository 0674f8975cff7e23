#!/usr/bin/env python3
"""Compiles the kernels for one GPU, runs them with the `isakit` on PATH, and checks their results.

Prints the name of each kernel whose results are right, and fails at the first whose are not.
"""

import argparse
import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

from inputs import Kernel, load


def compile_together(kernels: list[Kernel], ocloc: list[str], options: str, folder: Path) -> Path:
    """One program for all is much quicker to compile than one for each."""
    source = "".join(kernel.source.read_text(encoding="utf-8") for kernel in kernels)
    (folder / "all.cl").write_text(source, encoding="utf-8")
    command = [*ocloc, "-q", "--format", "zebin", "-file", "all.cl", "-options", f"-w {options}"]
    subprocess.run(command, cwd=folder, stdout=sys.stderr, check=True)
    return next(folder.glob("*.bin"))


def check(kernel: Kernel, zebin: Path, folder: Path) -> None:
    command = ["isakit", "run", str(zebin), "--kernel", kernel.name, "--seed", "1"]
    command += ["--global", "x".join(map(str, kernel.global_size))]
    command += ["--local", "x".join(map(str, kernel.local_size))]
    for argument in kernel.args:
        name = argument.name
        (folder / name).write_bytes(argument.data())
        value = {
            "local": f"local:{argument.size}",
            "image": f"rgba:{argument.width}x{argument.height}:{name}",
            "value": str(argument.value),
        }.get(argument.kind, f"buffer:{argument.size}:{name}")
        command += ["--arg", f"{name}={value}"]
        if argument.sha256:
            command += ["--save", f"{name}={name}.result"]
    subprocess.run(command, cwd=folder, stdout=sys.stderr, check=True)
    for argument in kernel.args:
        if argument.sha256:
            result = (folder / f"{argument.name}.result").read_bytes()
            if hashlib.sha256(result).hexdigest() != argument.sha256:
                sys.exit(f"{kernel.name}: {argument.name} is wrong")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ocloc")
    parser.add_argument("device")
    parser.add_argument("--options", default="", help="more options for the compiler")
    parser.add_argument("--without", nargs="*", default=[], help="kernels, or what they need")
    given = parser.parse_args()
    programs: dict[str, list[Kernel]] = {}
    for kernel in load():
        if kernel.name not in given.without and kernel.needs not in given.without:
            programs.setdefault(f"{kernel.options} {given.options}", []).append(kernel)
    ocloc = [given.ocloc, "compile", "-device", given.device]
    for options, kernels in programs.items():
        with tempfile.TemporaryDirectory() as scratch:
            zebin = compile_together(kernels, ocloc, options, Path(scratch))
            for kernel in kernels:
                check(kernel, zebin, Path(scratch))
                print(kernel.name)


if __name__ == "__main__":
    main()
