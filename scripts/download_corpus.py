#!/usr/bin/env python3
"""Fills a folder with real vISA objects, cut out of Intel's packaged driver libraries.

Usage: download_corpus.py [DIR]     (default: $ISAKIT_CORPUS, or ~/.cache/isakit-corpus)

DIR/hosts/ gets the libraries and DIR/objects/ one .isa file per distinct object. The cuts come
from tests/data/hosts.tsv and each is checked against objects.tsv, so no vISA parser takes part.
DIR/amdhsa/ gets a library with kernels for AMD GPUs, DIR/gen11/ the media driver's assembly, and
DIR/xe2/ the C++ of its raw kernels.
Needs apt-get and dpkg-deb (Debian 12) and micromamba. Prints DIR.
"""

import csv
import fnmatch
import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import NamedTuple

TABLES = Path(__file__).resolve().parent.parent / "tests" / "data"
PACKAGES = {
    "libmfxhw64.so.1.35": ("debian", "libmfx1=22.5.4-1"),
    "libmfx-gen.so.1.2.8": ("debian", "libmfx-gen1.2=22.6.4-1"),
    "iHD_drv_video.so": ("conda-forge", "intel-media-driver=26.2.0"),
}
ROCRAND = "librocrand.so.1.1"
ROCRAND_SHA256 = "e7a80b47fbc76e22e1052c2c0d6c87f0a4f311e45c1e8649f36120bf5e10fe27"

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


class Sources(NamedTuple):
    """Files in the upstream archive of a source package, which a stable release never changes."""

    suite: str
    package: str
    sha256: str
    pattern: str


SOURCES = {
    "gen11": Sources(
        "bookworm main",
        "intel-media-driver",
        "64d0100119aedbae3f6cbc3bed41920daec1effbe3e9ed3d87b9e0f356a5edc1",
        "*/agnostic/gen11_icllp/vp/kernel_free/Source*.asm",
    ),
    "xe2": Sources(
        "trixie non-free",
        "intel-media-driver-non-free",
        "beb6655c11392bedbd2718e1ac5176c130904cb7a647dda3dd091f086e0495c8",
        "*/Xe2_HPG/vp/kernel/igvp*",
    ),
}


def run(*command: str, cwd: Path) -> None:
    subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.DEVNULL)


def unpack(registry: str, package: str, into: Path) -> None:
    if registry == "conda-forge":
        run(
            "micromamba",
            "create",
            "-qy",
            "--no-deps",
            "-p",
            str(into / "tree"),
            "-c",
            "conda-forge",
            package,
            cwd=into,
        )
        return
    try:
        run("apt-get", "download", "-qq", package, cwd=into)
    except subprocess.CalledProcessError:  # a fresh machine has no package lists yet
        run("apt-get", "update", "-qq", cwd=into)
        run("apt-get", "download", "-qq", package, cwd=into)
    run("dpkg-deb", "-x", str(next(into.glob("*.deb"))), "tree", cwd=into)


def library(path: Path, registry: str, package: str) -> bytes:
    """The content of a library, which is fetched if it is not there yet."""
    if not path.exists():
        with tempfile.TemporaryDirectory() as scratch:
            unpack(registry, package, Path(scratch))
            # An interrupted copy must not pass for the library on the next run.
            partial = path.with_name(f"{path.name}.partial")
            shutil.copyfile(next(Path(scratch).rglob(path.name)), partial)
            partial.replace(path)
    return path.read_bytes()


def source_archive(sources: Sources, into: Path) -> Path:
    """Gets a source package from apt's mirror. apt's own lists and sources stay as they are."""
    query = ("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
    mirror = subprocess.run(query, check=True, capture_output=True, text=True).stdout.split()[0]
    (into / "lists" / "partial").mkdir(parents=True)
    (into / "sources.list").write_text(f"deb-src [signed-by={KEYRING}] {mirror} {sources.suite}\n")
    settings = {
        "Dir::Etc::SourceList": into / "sources.list",
        "Dir::Etc::SourceParts": into / "none",
        "Dir::State::Lists": into / "lists",
        "Dir::Cache": into,
    }
    apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    run(*apt, "update", cwd=into)
    run(*apt, "source", "--download-only", sources.package, cwd=into)
    archive = next(into.glob("*.orig.tar.*"))
    if hashlib.sha256(archive.read_bytes()).hexdigest() != sources.sha256:
        sys.exit(f"{archive.name} is not the archive that the tests were written for")
    return archive


def extract(sources: Sources, folder: Path) -> None:
    if folder.exists():
        return
    partial = folder.with_name(f"{folder.name}.partial")
    partial.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        # apt downloads as a user of its own, who must be able to enter the folder.
        Path(scratch).chmod(0o755)
        with tarfile.open(source_archive(sources, Path(scratch))) as archive:
            for member in archive:
                is_wanted = fnmatch.fnmatchcase(member.name, sources.pattern)
                if is_wanted and (file := archive.extractfile(member)):
                    (partial / Path(member.name).name).write_bytes(file.read())
    partial.replace(folder)


def rows(name: str) -> list[dict[str, str]]:
    with open(TABLES / name, newline="") as table:
        return list(csv.DictReader(table, delimiter="\t"))


def main() -> None:
    default = os.environ.get("ISAKIT_CORPUS") or Path.home() / ".cache/isakit-corpus"
    root = Path(sys.argv[1] if len(sys.argv) > 1 else default)
    for folder in ("amdhsa", "hosts", "objects"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    digests = {row["object"]: row["sha256"] for row in rows("objects.tsv")}
    for name, (registry, package) in PACKAGES.items():
        host = root / "hosts" / name
        data = library(host, registry, package)
        for cut in (row for row in rows("hosts.tsv") if row["host"] == name):
            start = int(cut["offset"])
            piece = data[start : start + int(cut["size"])]
            if hashlib.sha256(piece).hexdigest() != digests[cut["object"]]:
                sys.exit(
                    f"{host}: the bytes at offset {start} are not object {cut['object']}; "
                    "delete the file and run again"
                )
            (root / "objects" / f"{cut['object']}.isa").write_bytes(piece)
    rocrand = root / "amdhsa" / ROCRAND
    data = library(rocrand, "debian", "librocrand1=5.3.3-4")
    if hashlib.sha256(data).hexdigest() != ROCRAND_SHA256:
        sys.exit(f"{rocrand}: not the expected library; delete the file and run again")
    for folder, sources in SOURCES.items():
        extract(sources, root / folder)
    print(root)


if __name__ == "__main__":
    main()
