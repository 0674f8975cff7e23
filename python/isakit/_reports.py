"""What checks, comparisons and edits return. Fields are named as the program's JSON keys are."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._file import Entry


@dataclass(frozen=True)
class Finding:
    """One fault or oddity that a check found.

    Attributes:
        severity: `error` or `warning`.
        code: A stable name for the rule, such as `dangling-string`.
        path: The field, such as `kernels[0].inputs[2].id`. May be empty.
        offset: The byte offset, for input that does not parse.
        message: What is wrong.
        help: What to do about it.
        entry: The entry, or None for a file that has none.
    """

    severity: str
    code: str
    path: str
    offset: int | None
    message: str
    help: str
    entry: Entry | None


@dataclass(frozen=True)
class Change:
    """One difference between two files or entries.

    Attributes:
        kind: A stable name for the sort of change, such as `code-changed`.
        subject: The part that changed, such as `kernel fill`. Empty for a whole object.
        message: What happened to it.
        details: Lines that say more, such as the changed instructions.
        old: The earlier entry, or None if it was added.
        new: The later entry, or None if it was removed. For the data outside the entries, both
            are None.
    """

    kind: str
    subject: str
    message: str
    details: tuple[str, ...]
    old: Entry | None
    new: Entry | None


@dataclass(frozen=True)
class Edit:
    """What an edit led to.

    Attributes:
        findings: The first finding of each rule that the entry now breaks more often.
        notes: What else a person should know, such as a size constant that changed too.
    """

    findings: tuple[Finding, ...]
    notes: tuple[str, ...]
