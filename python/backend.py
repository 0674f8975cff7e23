"""Builds the wheel with maturin, and adds the `isakit` program to it as a script.

maturin builds either a module or a program, but it copies a data folder into the wheel.
"""

import argparse
import json
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import maturin  # type: ignore[import-untyped]

# The folder that pyproject.toml gives to maturin.
DATA = Path("target/wheel-data")


class UnsupportedOperation(Exception):
    """What PEP 517 has a backend raise where it makes no source distribution."""


def build_wheel(
    wheel_directory: str,
    config_settings: Mapping[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    shutil.rmtree(DATA, ignore_errors=True)
    (DATA / "scripts").mkdir(parents=True)
    try:
        shutil.copy(build_program(config_settings), DATA / "scripts")
        return str(maturin.build_wheel(wheel_directory, config_settings, metadata_directory))
    finally:
        # Otherwise a plain `maturin build` would pack an old program.
        shutil.rmtree(DATA)


def build_sdist(sdist_directory: str, config_settings: Mapping[str, Any] | None = None) -> str:
    raise UnsupportedOperation("the package needs its whole repository; build a wheel instead")


def build_program(config_settings: Mapping[str, Any] | None) -> str:
    """Builds the program with the profile and target of the module, and returns its path."""
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--profile", default="release")
    parser.add_argument("--target")
    options, _ = parser.parse_known_args(maturin.get_maturin_pep517_args(config_settings))
    command = ["cargo", "build", "--locked", "--package=isakit", "--bin=isakit"]
    command += [f"--{name}={value}" for name, value in vars(options).items() if value]
    command += ["--message-format=json-render-diagnostics"]
    if not shutil.which("cargo"):
        raise SystemExit("building isakit needs Rust's `cargo`, which is not on PATH")
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    programs = (json.loads(line).get("executable") for line in output.splitlines())
    return str(next(filter(None, programs)))
