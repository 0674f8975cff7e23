import shutil
from pathlib import Path

import pytest
from common import PLAIN


@pytest.fixture
def source(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """`kernels.c` in a new working directory. Its array `blur` has 334 bytes."""
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copy(PLAIN, "kernels.c"))
