"""Checking and comparing folders and commits.

A file that cannot be read is an exception. No file stays open, so no result has an entry.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, NamedTuple

from . import _native
from ._file import as_changes
from ._reports import Change, Finding

if TYPE_CHECKING:
    from ._file import PathLike
    from ._native import _Changes, _Verdicts


class Comparing(NamedTuple):
    """The flags of `isakit diff` that decide what is a change."""

    format: str | None
    platform: str | None
    exact: bool
    native: bool


def check_folder(path: PathLike, *, format: str | None = None) -> dict[str, list[Finding]]:
    """The findings of every object under a folder, by its label, as `isakit check` gives them."""
    return findings_by_label(_native.check_folder(os.fsdecode(path), format))


def check_since(
    revision: str, *paths: PathLike, repository: PathLike = ".", format: str | None = None
) -> dict[str, list[Finding]]:
    """The findings of a git work tree that `revision` did not have, as `isakit check --since`.

    `repository` is any folder of the work tree, and `paths` count from it.
    """
    chosen = [os.fsdecode(path) for path in paths]
    return findings_by_label(_native.check_since(os.fsdecode(repository), revision, chosen, format))


def diff_folders(
    old: PathLike,
    new: PathLike,
    *,
    format: str | None = None,
    platform: str | None = None,
    exact: bool = False,
    native: bool = False,
) -> dict[str, list[Change]]:
    """What changed from one folder to another, by label, as `isakit diff` gives it.

    The keywords are the flags of that command.
    """
    comparing = Comparing(format, platform, bool(exact), bool(native))
    return changes_by_label(_native.diff_folders(os.fsdecode(old), os.fsdecode(new), comparing))


def diff_commit(
    revision: str,
    *paths: PathLike,
    repository: PathLike = ".",
    format: str | None = None,
    platform: str | None = None,
    exact: bool = False,
    native: bool = False,
) -> dict[str, list[Change]]:
    """What a commit or a range `A..B` changes, by label, as `isakit diff --rev` gives it.

    `repository` is any folder of the work tree, and `paths` count from it.
    """
    folder = os.fsdecode(repository)
    chosen = [os.fsdecode(path) for path in paths]
    comparing = Comparing(format, platform, bool(exact), bool(native))
    return changes_by_label(_native.diff_commit(folder, revision, chosen, comparing))


def findings_by_label(verdicts: _Verdicts) -> dict[str, list[Finding]]:
    findings: dict[str, list[Finding]] = {}
    for label, found in verdicts:
        findings.setdefault(label, []).extend(Finding(*fields, None) for fields in found)
    return findings


def changes_by_label(labelled: _Changes) -> dict[str, list[Change]]:
    changes: dict[str, list[Change]] = {}
    for label, fields in labelled:
        changes.setdefault(label, []).extend(as_changes(fields, None, None))
    return changes
