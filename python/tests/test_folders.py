"""Checking and comparing folders."""

import shutil
from pathlib import Path

import pytest
from common import PLAIN, keys, program_json

import isakit


@pytest.fixture
def trees(tmp_path: Path) -> tuple[Path, Path]:
    for name in "old", "new":
        (tmp_path / name).mkdir()
        shutil.copy(PLAIN, tmp_path / name / "k.c")
    return tmp_path / "old", tmp_path / "new"


def test_a_folder_is_checked_as_the_program_does(trees: tuple[Path, Path]) -> None:
    folder = trees[0]
    (folder / "empty.isa").touch()
    found = isakit.check_folder(folder)
    assert list(found) == [f"{folder}/empty.isa", f"{folder}/k.c[blur]"]
    expected = [line["findings"] for line in program_json("check", folder)]
    assert [[keys(finding) for finding in findings] for findings in found.values()] == expected
    assert expected[0][0]["code"] == "no-object"


def test_folders_are_compared(trees: tuple[Path, Path]) -> None:
    old, new = trees
    assert isakit.diff_folders(old, new) == {}
    file = isakit.open(new / "k.c")
    file.entries[0].set_attribute("SLMSize", 4)
    file.save()
    [(label, [change])] = isakit.diff_folders(old, new).items()
    assert (label, change.kind) == ("k.c[blur]", "attribute-added")


def test_what_cannot_be_compared_is_an_exception(trees: tuple[Path, Path]) -> None:
    old, new = trees
    with pytest.raises(FileNotFoundError):
        isakit.diff_folders(old, new / "missing")
    (new / "k.isa").touch()
    with pytest.raises(isakit.Error, match="it is empty"):
        isakit.diff_folders(old, new)
