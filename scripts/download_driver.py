#!/usr/bin/env python3
"""Installs Intel's media driver, and what the probe in tests/driver is built against.

Usage: download_driver.py [DIR]     (default: $ISAKIT_CORPUS, or ~/.cache/isakit-corpus)

DIR/driver/ becomes a conda environment. Needs micromamba. Prints its path.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

# The kernel's headers describe the xe interface, which Debian 12's are too old for.
PACKAGES = ["intel-media-driver=26.2.0", "libva=2.24", "libdrm", "kernel-headers_linux-64=6.12"]


def main() -> None:
    default = os.environ.get("ISAKIT_CORPUS") or Path.home() / ".cache/isakit-corpus"
    prefix = Path(sys.argv[1] if len(sys.argv) > 1 else default).resolve() / "driver"
    # Written last, so that an interrupted installation does not pass for a whole one.
    receipt = prefix / "packages.txt"
    if not receipt.exists() or receipt.read_text().split() != PACKAGES:
        shutil.rmtree(prefix, ignore_errors=True)
        command = ["micromamba", "create", "-qy", "-p", str(prefix), "-c", "conda-forge"]
        subprocess.run([*command, *PACKAGES], check=True, stdout=subprocess.DEVNULL)
        receipt.write_text("\n".join(PACKAGES))
    print(prefix)


if __name__ == "__main__":
    main()
