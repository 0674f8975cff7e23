"""Builds with maturin, and adds the `isakit` program to the wheel as a script.

maturin builds either a module or a program, but it copies a data folder into the wheel.
"""

import argparse
import json
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import maturin  # type: ignore[import-untyped]

Settings = Mapping[str, Any] | None

# The folder that pyproject.toml gives to maturin.
DATA = Path("target/wheel-data")
# The oldest that Rust supports, so the program suits whichever manylinux tag the module gets.
GLIBC = "2.17"


def get_requires_for_build_wheel(config_settings: Settings = None) -> list[str]:
    return ["cargo-zigbuild", "ziglang"] if build_options(config_settings).zig else []


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    with scripts_folder() as scripts:
        shutil.copy(build_program(build_options(config_settings)), scripts)
        return str(maturin.build_wheel(wheel_directory, config_settings, metadata_directory))


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    with scripts_folder():
        return str(maturin.build_sdist(sdist_directory, config_settings))


@contextmanager
def scripts_folder() -> Iterator[Path]:
    shutil.rmtree(DATA, ignore_errors=True)
    scripts = DATA / "scripts"
    scripts.mkdir(parents=True)
    try:
        yield scripts
    finally:
        # Otherwise a plain `maturin build` would pack an old program.
        shutil.rmtree(DATA)


def build_options(config_settings: Settings) -> argparse.Namespace:
    """Those of maturin's options that the program must follow too."""
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--profile", default="release")
    parser.add_argument("--target")
    parser.add_argument("--zig", action="store_true")
    return parser.parse_known_args(maturin.get_maturin_pep517_args(config_settings))[0]


def build_program(options: argparse.Namespace) -> str:
    """Builds the program as the module is built, and returns its path."""
    if not shutil.which("cargo"):
        raise SystemExit("building isakit needs Rust's `cargo`, which is not on PATH")
    command = ["cargo", "zigbuild" if options.zig else "build"]
    command += ["--locked", "--package=isakit", "--bin=isakit", f"--profile={options.profile}"]
    # A source archive has the manifest one folder down.
    command += ["--manifest-path", maturin.get_config().get("manifest-path", "Cargo.toml")]
    if options.zig:
        command += ["--target", zig_target(options.target)]
    elif options.target:
        command += ["--target", options.target]
    command += ["--message-format=json-render-diagnostics"]
    messages = subprocess.check_output(command).splitlines()
    programs = (json.loads(message).get("executable") for message in messages)
    return str(next(filter(None, programs)))


def zig_target(target: str | None) -> str:
    if target is None:
        target = subprocess.check_output(["rustc", "--print=host-tuple"], text=True).strip()
    return f"{target}.{GLIBC}" if target.endswith("-linux-gnu") else target
