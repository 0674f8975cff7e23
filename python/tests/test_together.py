"""A source and its header change together, whatever the system does between the two."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from common import PLAIN

import isakit

FAULTS = Path(__file__).parents[2] / "tests/data/faults.c"
EDIT = """
import isakit, threading
threading.Thread(target=threading.Event().wait, daemon=True).start()
file = isakit.open("k.c")
file.entries[0].set_attribute("SLMSize", 4)
file.save()
"""


@pytest.mark.parametrize(
    ("fault", "status", "size"),
    [("FAIL_SECOND_RENAME", 1, 334), ("SIGNAL_AT_RENAME", -signal.SIGTERM, 348)],
)
def test_both_are_old_or_both_are_new(tmp_path: Path, fault: str, status: int, size: int) -> None:
    values = ", ".join(map(str, isakit.open(PLAIN).entries[0].to_bytes()))
    (tmp_path / "k.c").write_text(f'#include "k.h"\nconst unsigned char K[] = {{{values}}};\n')
    (tmp_path / "k.h").write_text("#define K_SIZE 334\n")
    subprocess.run(["cc", "-shared", "-fPIC", FAULTS, "-o", tmp_path / "faults.so"], check=True)
    faulty = os.environ | {"LD_PRELOAD": "./faults.so", fault: str(int(signal.SIGTERM))}

    done = subprocess.run([sys.executable, "-c", EDIT], cwd=tmp_path, env=faulty, check=False)
    assert done.returncode == status
    assert len(isakit.open(tmp_path / "k.c").entries[0].to_bytes()) == size
    assert (tmp_path / "k.h").read_text() == f"#define K_SIZE {size}\n"
    assert sorted(os.listdir(tmp_path)) == ["faults.so", "k.c", "k.h"]
