"""Patches a kernel in a C source, and holds the result against NumPy. It needs no GPU."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

import isakit

# Adds `amount` to each pixel, up to 255. A thread takes 8 by 2 pixels.
BRIGHTEN = (Path(__file__).parents[2] / "corpora/run/brighten.visaasm").read_text()
WIDTH, HEIGHT = 64, 32


def assemble(text: str) -> bytes:
    command = ["isakit", "asm", "-", "-o", "-"]
    return subprocess.check_output(command, input=text.encode())


@pytest.fixture
def source(tmp_path: Path) -> Path:
    """Stands in for a source file of a driver."""
    path = tmp_path / "kernels.c"
    command = ["isakit", "embed", "-", "--name", "BRIGHTEN", "-o", str(path)]
    subprocess.run(command, input=assemble(BRIGHTEN), check=True)
    return path


@pytest.mark.parametrize("amount", [1, 40, 255])
def test_the_patched_kernel_darkens(source: Path, amount: int) -> None:
    file = isakit.open(source)
    edit = file.find("BRIGHTEN").replace(assemble(BRIGHTEN.replace(" amount(", " (-)amount(")))
    assert not edit.findings
    assert [change.kind for change in isakit.open(source).diff(file)] == ["code-changed"]
    file.save()

    picture = np.random.default_rng(0).integers(0, 256, (HEIGHT, WIDTH), np.uint8)
    result = np.empty_like(picture)
    kernels = isakit.open(source).find("BRIGHTEN")
    kernels.run(
        {
            "source": isakit.Surface(picture, "gray"),
            "target": isakit.Surface(result, "gray"),
            "amount": amount,
        },
        threads=(WIDTH // 8, HEIGHT // 2),
    )

    np.testing.assert_array_equal(result, np.clip(picture.astype(int) - amount, 0, 255))
