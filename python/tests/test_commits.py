"""Reviewing the commits of a git repository."""

import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest
from common import CORPORA, PLAIN, keys, program_json

import isakit


def git(folder: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=Ann", "-c", "user.email=ann@example.org"]
    subprocess.run(["git", "-C", folder, *identity, *arguments], check=True)


def commit(folder: Path) -> None:
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Change kernels")


def edit_native(path: Path, old: str, new: str) -> None:
    file = isakit.open(path)
    text = file.entries[0].disassemble_native()
    assert old in text
    file.entries[0].assemble_native(text.replace(old, new))
    file.save()


@pytest.fixture
def repository(tmp_path: Path) -> Path:
    git(tmp_path, "init", "-q")
    shutil.copy(PLAIN, tmp_path / "k.c")
    shutil.copy(CORPORA / "samples/sum_dg2.isa", tmp_path / "sum.isa")
    shutil.copy(CORPORA / "unsound/dangling_alias.isa", tmp_path / "old.isa")
    commit(tmp_path)
    return tmp_path


def test_a_commit_is_reviewed_as_the_program_does(
    repository: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    edit_native(repository / "sum.isa", " 128:w", " 30001:w")
    commit(repository)
    [(label, changes)] = isakit.diff_commit("HEAD", repository=repository).items()
    [change] = [change for change in changes if change.kind == "native-changed"]
    assert label == "sum.isa"
    assert [line[0] for line in change.details if "30001" in line] == ["+", "+"]

    monkeypatch.chdir(repository)
    assert list(map(keys, changes)) == program_json("diff", "--rev", "HEAD")[0]["changes"]
    assert isakit.diff_commit("HEAD~..HEAD", "k.c") == {}


def test_only_new_findings_are_reported(repository: Path) -> None:
    assert isakit.check_since("HEAD", repository=repository) == {}
    shutil.copy(CORPORA / "unsound/alias_of_itself.isa", repository / "new.isa")
    assert list(isakit.check_since("HEAD", repository=repository)) == ["new.isa"]
    assert isakit.check_since("HEAD", "k.c", repository=repository) == {}


@pytest.mark.parametrize("review", [isakit.diff_commit, isakit.check_since])
def test_a_mistyped_revision_or_path_is_an_exception(
    repository: Path, review: Callable[..., object]
) -> None:
    with pytest.raises(isakit.Error, match="mian"):
        review("mian", repository=repository)
    with pytest.raises(isakit.Error, match="no file at"):
        review("HEAD", "kk.c", repository=repository)
