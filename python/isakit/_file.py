"""Files and their entries."""

from __future__ import annotations

import errno
import json
import operator
import os
import threading
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex, TypeAlias, final

from . import _native, _run, _signals
from ._errors import Error
from ._reports import Change, Edit, Finding
from ._values import encode, view_of

if TYPE_CHECKING:
    from ._native import _Change, _Key, _Outcome
    from ._run import Argument
    from ._values import BytesLike

    PathLike: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]

TIMEOUT = 60.0


class Options(NamedTuple):
    """How an edit passes the library's gate."""

    capacity: int | None
    force: bool
    compile: bool = False
    genx_ir: str | None = None
    timeout: float = TIMEOUT


class Choice(NamedTuple):
    """Which native code of an entry is meant."""

    kernel: bytes | None
    member: str | None
    platform: str | None


def choose(kernel: str | None, member: str | int | None, platform: str | None) -> Choice:
    name = None if kernel is None else encode(kernel)
    return Choice(name, None if member is None else str(member), platform)


def open(path: PathLike, *, format: str | None = None) -> File:
    """Reads an object of any format, or a C source or library that holds some.

    The whole file is read at once, so there is nothing to close. `format` keeps to one format, as
    the program's `--format` does.
    """
    path = os.fsdecode(path)
    return File(_native.File.open(path, format), path)


def parse(data: BytesLike, *, format: str | None = None) -> File:
    """As `open`, for the content of a file."""
    return File(_native.File.parse(view_of(data).tobytes(), format), None)


@final
class File:
    """A file in memory, from `open` or `parse`. Edits of its entries reach the disk on `save`."""

    __slots__ = ("_lock", "_path", "_state")

    def __init__(self, _state: _native.File, _path: str | None, /) -> None:
        if not isinstance(_state, _native.File):
            raise TypeError("use isakit.open() or isakit.parse() to get a File")
        self._state = _state
        self._path = _path
        # Held while the state is replaced, so that no thread's edit is lost.
        self._lock = threading.RLock()

    def __repr__(self) -> str:
        source = "from bytes" if self._path is None else repr(self._path)
        return f"<isakit.File {source}, entries: {len(self.entries)}>"

    @property
    def entries(self) -> tuple[Entry, ...]:
        """Every object in the file, damaged ones too."""
        return tuple(Entry(self, key) for key in self._state.entry_keys())

    def find(self, selector: str) -> Entry:
        """The entry that `--object` would pick, such as by the name of its array or symbol.

        An array or symbol that holds no known format is found too, as a `raw` entry.
        """
        return Entry(self, self._state.find(encode(selector)))

    def check(self) -> list[Finding]:
        """The findings of every entry. A file without entries has the finding `no-object`."""
        findings = [Finding(*fields, None) for fields in self._state.check_not_empty()]
        return findings + [finding for entry in self.entries for finding in entry.check()]

    def diff(self, new: File) -> list[Change]:
        """What changed from this file to `new`: in their entries, and in their other data."""
        if not isinstance(new, File):
            raise TypeError(f"expected a File, not {type(new).__name__}")
        changes = []
        for old_key, new_key, fields in self._state.diff(new._state):
            before = None if old_key is None else Entry(self, old_key)
            after = None if new_key is None else Entry(new, new_key)
            changes += as_changes(fields, before, after)
        return changes

    def to_bytes(self) -> bytes:
        """The whole file, with every edit so far."""
        return self._state.to_bytes()

    def save(
        self, path: PathLike | None = None, *, overwrite: bool = False, force: bool = False
    ) -> None:
        """Writes the file atomically, under the lock that the program takes.

        Without `path` it replaces the file that was opened, and the headers beside it that repeat
        an array's length. If that would lose a change made since they were read, it is an
        `Error` and nothing is written.

        With another `path` it writes a copy. A file that is there already is a `FileExistsError`,
        unless `overwrite` is true. Unless `force` is true, it is an `Error` if the copy would
        destroy hand-written code, or if an edit needs a header to change.
        """
        path = None if path is None else os.fsdecode(path)
        with self._lock:
            if path is None or self._state.is_at(path):
                with _signals.deferred():
                    self._state = self._state.save()
            elif os.path.isfile(path) and not overwrite:
                raise FileExistsError(errno.EEXIST, "File exists, and overwrite is false", path)
            else:
                warn(self._state.save_copy(path, bool(force)), stacklevel=3)


@final
class Entry:
    """An object in a `File`. It always shows the file as it is now, with every edit.

    If an edit changes which entries the file has, one from before it raises `Error` when used.
    """

    __slots__ = ("_file", "_key")

    def __init__(self, _file: File, _key: _Key, /) -> None:
        self._file = _file
        self._key = _key

    def __repr__(self) -> str:
        try:
            entry = self._current()
        except Error:
            return "<isakit.Entry, stale>"
        state = "damaged" if entry.error else f"{entry.size} bytes"
        return f"<isakit.Entry {entry.label}: {entry.format}, {state}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Entry):
            return NotImplemented
        return (self._file, self._key) == (other._file, other._key)

    def __hash__(self) -> int:
        return hash((self._file, self._key))

    def __deepcopy__(self, memo: object) -> Entry:
        # It only refers to its file. `dataclasses.asdict` copies the entry of a finding.
        return self

    @property
    def format(self) -> str:
        """Its format, such as `visa`, `kernel-pack` or `amdhsa`."""
        return self._current().format

    @property
    def name(self) -> str | None:
        """The name of its array, symbol, archive member or bundle target, if it has one."""
        name = self._current().name
        return None if name is None else name.decode(errors="surrogateescape")

    @property
    def offset(self) -> int:
        """Where it starts in the file."""
        return self._current().offset

    @property
    def size(self) -> int:
        """Its size in bytes."""
        return self._current().size

    @property
    def error(self) -> Error | None:
        """Why it cannot be read, if it is damaged."""
        return self._current().error

    def info(self) -> dict[str, Any]:
        """What `isakit info --json` prints for it."""
        entry = self._current()
        text, problems = entry.info()
        warn((f"{entry.label}: {problem}" for problem in problems), stacklevel=3)
        info: dict[str, Any] = json.loads(text)
        # The library has the absolute path, which outlasts a change of directory.
        return info | {"path": self._file._path or "-"}

    def check(self) -> list[Finding]:
        """Everything that is wrong or odd about it. A damaged entry has its error as a finding."""
        return [Finding(*fields, self) for fields in self._current().check()]

    def diff(self, new: Entry) -> list[Change]:
        """What changed from this entry to `new`, which may be of any file."""
        if not isinstance(new, Entry):
            raise TypeError(f"expected an Entry, not {type(new).__name__}")
        return as_changes(self._current().diff(new._current()), self, new)

    def to_bytes(self) -> bytes:
        """Its bytes, out of their container."""
        return self._current().to_bytes()

    def replace(
        self,
        data: BytesLike,
        *,
        capacity: int | None = None,
        force: bool = False,
        compile: bool = False,
        genx_ir: PathLike | None = None,
        timeout: float = TIMEOUT,
    ) -> Edit:
        """Puts an object of the same format in its place.

        A raw kernel also takes the code of a zebin, if that has the interface of its tables.

        In a binary, the object must fit the size of its symbol. Where there is none, it must fit
        `capacity`, or else the old object's size.

        An edit that would end in a broken file is an `Error`, unless `force` is true. `compile`
        makes new GEN binaries where the old ones would be stale, as the method of that name does.
        """
        content = view_of(data).tobytes()
        compiler = None if genx_ir is None else os.fsdecode(genx_ir)
        options = Options(capacity, bool(force), bool(compile), compiler, timeout)
        return self._edit(lambda state: state.replace(self._key, content, options))

    def copy_member(
        self, member: str | int, other: Entry, *, capacity: int | None = None, force: bool = False
    ) -> Edit:
        """Takes a member of this pack from `other`, as `isakit pack copy` does.

        `member` is its name or its slot here. Its link records come with it, and its patch
        information, whose file `save` writes too. `capacity` and `force` are as for `replace`.
        """
        if not isinstance(other, Entry):
            raise TypeError(f"expected an Entry, not {type(other).__name__}")
        source = other._current()
        options = Options(capacity, bool(force))
        return self._edit(lambda state: state.copy_member(self._key, str(member), source, options))

    def compile(
        self,
        platform: str,
        *,
        kernel: str | None = None,
        keep_others: bool = False,
        capacity: int | None = None,
        force: bool = False,
        genx_ir: PathLike | None = None,
        timeout: float = TIMEOUT,
    ) -> Edit:
        """Compiles every vISA kernel, or `kernel`, for a GPU, as `isakit gen compile` does.

        The compiler is `genx_ir`, or else Intel's `GenX_IR` on the path, and has `timeout` seconds
        for each kernel. `capacity` and `force` are as for `replace`.
        """
        chosen = None if kernel is None else encode(kernel)
        compiler = None if genx_ir is None else os.fsdecode(genx_ir)
        options = Options(capacity, bool(force), False, compiler, timeout)
        return self._edit(
            lambda state: state.compile(self._key, chosen, platform, bool(keep_others), options)
        )

    def disassemble_native(
        self,
        *,
        kernel: str | None = None,
        member: str | int | None = None,
        platform: str | None = None,
    ) -> str:
        """Its native code as text, as `isakit gen dis` prints it.

        `kernel` picks one of a vISA object or a zebin, and `member` one of a pack or a table.
        `platform` is needed where no tag, patch pack or name says which GPU the code is for.
        """
        return self._current().disassemble_native(choose(kernel, member, platform))

    def assemble_native(
        self,
        text: str,
        *,
        kernel: str | None = None,
        member: str | int | None = None,
        platform: str | None = None,
        capacity: int | None = None,
        force: bool = False,
    ) -> Edit:
        """Puts edited text in the place of that code, as `isakit gen asm` does.

        Jumps, dependency marks and recorded positions follow. `capacity` and `force` are as for
        `replace`.
        """
        choice = choose(kernel, member, platform)
        options = Options(capacity, bool(force))
        return self._edit(lambda state: state.assemble_native(self._key, text, choice, options))

    def set_attribute(
        self,
        name: str,
        value: SupportsIndex | str | bytes = True,
        *,
        kernel: str | None = None,
        capacity: int | None = None,
        force: bool = False,
    ) -> Edit:
        """Adds an attribute to a vISA kernel, or changes its value.

        `True` sets a flag. An `int` keeps the attribute's width, or for a new one takes its usual
        width or else 32 bits. A `str` or `bytes` is stored as it is. `kernel` may be left out
        where there is only one, and `capacity` and `force` are as for `replace`.
        """
        given = value if isinstance(value, bool | str | bytes) else operator.index(value)
        if isinstance(given, int) and not 0 <= given < 1 << 32:
            raise Error(f"{given} does not fit an attribute, which has up to 32 bits and no sign")
        chosen = None if kernel is None else encode(kernel)
        options = Options(capacity, bool(force))
        return self._edit(
            lambda state: state.set_attribute(self._key, chosen, name, given, options)
        )

    def kernels(self, *, code: str | None = None, platform: str | None = None) -> list[_run.Kernel]:
        """Says whether each kernel can run, and what it takes. The arguments are those of `run`."""
        return _run.kernels(self._current(), code, platform)

    def run(
        self,
        args: Mapping[Any, Argument],
        *,
        kernel: str | None = None,
        threads: tuple[int, int] | None = None,
        groups: tuple[int, int] | None = None,
        group_size: tuple[int, int] | None = None,
        global_size: Sequence[int] | None = None,
        local_size: Sequence[int] | None = None,
        budget: int | None = None,
        check_unwritten: bool = False,
        cores: int | None = None,
        platform: str | None = None,
        order: str | None = None,
        code: str | None = None,
    ) -> None:
        """Runs a kernel on the CPU, and changes its surfaces in place.

        What the run takes for granted is a `UserWarning`.

        Args:
            args: A value for each input, by its name or its index from 0. It is a number, a list
                of numbers, a `Surface`, a `Local`, a `Sampler`, or an array or other bytes-like
                object for a buffer or a structure.
            kernel: Its name, which may be left out where there is only one.
            threads: The threads of a media kernel, across and down.
            groups: In place of `threads`, the groups of threads, across and down.
            group_size: The threads of each group, across and down.
            global_size: The work items of a raw or OpenCL kernel, along one to three axes.
            local_size: The work items of each group.
            code: `visa`, which is the default, or `native` for a vISA kernel's GEN binary.
            budget: The most instructions that one thread may run.
            check_unwritten: Whether reading what was never written is a fault.
            cores: The most cores to use. The default is all, and the result is the same.
            platform: The GPU that the code is for, or whose GEN binary runs.
            order: `rows` or `columns`, for a kernel whose `wait` makes the order of threads matter.

        Raises:
            Fault: A thread could not go on.
            Error: The launch cannot start, or a surface that the kernel wrote is read-only, is
                not C-contiguous or shares memory with another. No surface changes on any error.
        """
        request = _run.request(
            kernel=kernel,
            threads=threads,
            groups=groups,
            group_size=group_size,
            global_size=global_size,
            local_size=local_size,
            code=code,
            budget=budget,
            check_unwritten=check_unwritten,
            cores=cores,
            platform=platform,
            order=order,
        )
        if request.code == "both":
            raise ValueError("to compare both codes, call run_against(None, ...)")
        _run.run(self._current(), request, args)

    def run_against(
        self,
        other: Entry | None,
        args: Mapping[Any, Argument],
        *,
        kernel: str | None = None,
        other_kernel: str | None = None,
        threads: tuple[int, int] | None = None,
        groups: tuple[int, int] | None = None,
        group_size: tuple[int, int] | None = None,
        global_size: Sequence[int] | None = None,
        local_size: Sequence[int] | None = None,
        budget: int | None = None,
        check_unwritten: bool = False,
        cores: int | None = None,
        platform: str | None = None,
        order: str | None = None,
        seed: int = 0,
        code: str | None = None,
        tolerance: float = 0,
        compare_as: Mapping[Any, str] | None = None,
        other_args: Mapping[Any, Argument | _run.View] | None = None,
        allow_unreached: bool = False,
        save_difference: Mapping[Any, str | os.PathLike[str]] | None = None,
    ) -> list[_run.Difference]:
        """Runs this kernel and another on copies of `args`, and says where their results differ.

        No surface changes. Arguments that are not listed here are those of `run`.

        Args:
            other: The entry with the other kernel. Inputs are paired in order for vISA kernels,
                and else by name.
                `None` holds this kernel's GEN binaries against its vISA code.
            other_kernel: The other kernel's name, where it is not `kernel`.
            seed: Decides the noise that variables start as, and the numbers that `args` lacks.
            code: `visa`, `native` or `both`. The default is whichever code differs.
            tolerance: Samples that differ by at most this count as equal.
            compare_as: For some buffers, the type of their elements, such as `uw` or `f`.
            other_args: Values that the other kernel gets in place of those in `args`.
            allow_unreached: Whether it is enough that a part of the code that differs has run.
                The rest is then a `UserWarning`.
            save_difference: For some pictures, the path of a PNG that is white where they differ.

        Raises:
            Fault: A thread of either kernel could not go on.
            Error: A launch cannot start, the results are equal and that proves nothing, or the
                other kernel has changed a surface that this one does not have.
        """
        if other is not None and not isinstance(other, Entry):
            raise TypeError("an entry is run against another entry")
        request = _run.request(
            kernel=kernel,
            threads=threads,
            groups=groups,
            group_size=group_size,
            global_size=global_size,
            local_size=local_size,
            code=code,
            budget=budget,
            check_unwritten=check_unwritten,
            cores=cores,
            platform=platform,
            order=order,
        )
        if other is None:
            if request.code not in (None, "both") or other_kernel is not None or other_args:
                raise ValueError("without another entry, both codes of one kernel are compared")
            request = request._replace(code="both")
        entry = None if other is None else other._current()
        against = _run.against(
            entry,
            other_kernel or kernel,
            seed=seed,
            tolerance=tolerance,
            units=compare_as,
            args=other_args,
            allow_unreached=allow_unreached,
            pictures=save_difference,
        )
        return _run.run(self._current(), request._replace(against=against), args)

    def _current(self) -> _native.Entry:
        return self._file._state.entry(self._key)

    def _edit(self, change: Callable[[_native.File], _Outcome]) -> Edit:
        with self._file._lock:
            state, findings, notes, problems = change(self._file._state)
            # Where warnings are errors, the edit is not made.
            warn(problems, stacklevel=4)
            self._file._state = state
        return Edit(tuple(Finding(*fields, self) for fields in findings), tuple(notes))


def as_changes(fields: Iterable[_Change], old: Entry | None, new: Entry | None) -> list[Change]:
    return [
        Change(kind, subject, message, tuple(details), old, new)
        for kind, subject, message, details in fields
    ]


def warn(messages: Iterable[str], stacklevel: int) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=stacklevel)
