"""Checking and comparing folders."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from . import _native
from ._file import as_changes
from ._reports import Change, Finding

if TYPE_CHECKING:
    from ._file import PathLike


def check_folder(path: PathLike, *, format: str | None = None) -> dict[str, list[Finding]]:
    """The findings of every object under a folder, by its label, as `isakit check` gives them.

    A file that cannot be read is an exception. No file stays open, so no finding has an `entry`.
    """
    findings: dict[str, list[Finding]] = {}
    for label, found in _native.check_folder(os.fsdecode(path), format):
        findings.setdefault(label, []).extend(Finding(*fields, None) for fields in found)
    return findings


def diff_folders(
    old: PathLike, new: PathLike, *, format: str | None = None
) -> dict[str, list[Change]]:
    """What changed from one folder to another, by label, as `isakit diff` gives it.

    A file that cannot be read is an exception. No file stays open, so no change has entries.
    """
    changes: dict[str, list[Change]] = {}
    for label, fields in _native.diff_folders(os.fsdecode(old), os.fsdecode(new), format):
        changes.setdefault(label, []).extend(as_changes(fields, None, None))
    return changes
