"""A kernel's arguments: from Python values to the native module, and back into arrays."""

from __future__ import annotations

import math
import numbers
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsFloat, TypeAlias

from . import _native
from ._errors import Error
from ._values import encode, pair, unsigned, view_of

if TYPE_CHECKING:
    from ._native import _Value
    from ._values import BytesLike

    Argument: TypeAlias = (
        "SupportsFloat | Sequence[SupportsFloat] | BytesLike | Surface | Local | Sampler"
    )

MOST_CORES = 1024


@dataclass(frozen=True, eq=False, repr=False)
class Surface:
    """An array or other buffer, and how a kernel is to see it.

    Attributes:
        data: The content, without row padding. A run changes it in place.
        format: `buffer`, `gray`, `rg`, `rgba`, `nv12`, `p010`, `gray16`, `rg16`, `rgba16`,
            `rgb10a2`, `gray16f`, `rgba16f`, `gray32f` or `rgba32f`.
        size: A picture's width and height. An array of rows needs none, since it has a column for
            each pixel. In `nv12` and `p010`, the rows of chroma follow those of luma.
    """

    data: BytesLike
    format: str
    size: tuple[int, int] | None = None

    def __repr__(self) -> str:
        return f"<isakit.Surface {self.format} of {view_of(self.data).nbytes} bytes>"


@dataclass(frozen=True)
class Local:
    """An argument of an OpenCL kernel that points to local memory.

    Attributes:
        size: The bytes that each group gets.
    """

    size: int


@dataclass(frozen=True)
class Sampler:
    """A `sampler_t` argument of an OpenCL kernel.

    Attributes:
        filter: `nearest` or `linear`.
        edge: `none`, `clamp_border`, `clamp_edge`, `repeat` or `mirror`.
        normalized: Whether a picture reaches from 0 to 1. If not, coordinates count pixels.
    """

    filter: str
    edge: str
    normalized: bool = False


@dataclass(frozen=True)
class View:
    """For the other kernel of a comparison, the first kernel's picture in another format.

    Attributes:
        format: That of a `Surface` with one plane.
        size: The width and height. Each row is the start of that row in the first kernel's picture.
    """

    format: str
    size: tuple[int, int]


@dataclass(frozen=True)
class Difference:
    """Where two kernels' results differ in one plane of one surface.

    Attributes:
        input: The index of the surface's input.
        plane: `pixels`, `luma`, `chroma`, `bytes` or `elements`.
        count: How many pixels, pairs of chroma samples, bytes or elements differ.
        total: How many the plane has.
        largest: The largest distance between two samples.
        box: The left, top, right and bottom of the box around them, all included.
        message: The same in words, with the first five.
    """

    input: int
    plane: str
    count: int
    total: int
    largest: float
    box: tuple[int, int, int, int]
    message: str


@dataclass(frozen=True)
class Input:
    """One input of a kernel.

    Attributes:
        name: Its name, which may be empty.
        kind: `value`, `surface`, `local`, `sampler` or `implicit`.
        takes: What to give for it, in words.
    """

    name: str
    kind: str
    takes: str


@dataclass(frozen=True)
class Kernel:
    """One code of a kernel, as a run sees it.

    Attributes:
        name: The kernel's name.
        code: `visa` or `native`, or `None` if no launch can start.
        obstacles: Why it cannot start, or the instructions that stop it. Empty if it can run.
        inputs: Its inputs, in their order.
        local_size: The work items that a group must have, if it was compiled for one size.
    """

    name: str
    code: str | None
    obstacles: tuple[str, ...]
    inputs: tuple[Input, ...]
    local_size: tuple[int, ...] | None


def kernels(entry: _native.Entry, code: str | None, platform: str | None) -> list[Kernel]:
    found = []
    for name, kind, obstacles, fields, group in entry.kernels(code, platform):
        inputs = tuple(Input(*input) for input in fields)
        local_size = None if group is None else tuple(group)
        found.append(Kernel(name, kind, tuple(obstacles), inputs, local_size))
    return found


class Against(NamedTuple):
    """The other kernel of a comparison, as the native module reads it."""

    entry: _native.Entry | None
    kernel: bytes | None
    seed: int
    tolerance: float
    units: list[tuple[int | bytes, str]]
    arguments: list[tuple[int | bytes, _Value]]
    allows_unreached: bool
    pictures: list[tuple[int | bytes, str]]


class Request(NamedTuple):
    """A launch, as the native module reads it."""

    kernel: bytes | None
    threads: tuple[int, int] | None
    groups: tuple[tuple[int, int], tuple[int, int]] | None
    work_items: tuple[list[int], list[int]] | None
    code: str | None
    budget: int | None
    check_unwritten: bool
    cores: int | None
    platform: str | None
    order: str | None
    against: Against | None = None


def request(
    *,
    kernel: str | None,
    threads: tuple[int, int] | None,
    groups: tuple[int, int] | None,
    group_size: tuple[int, int] | None,
    global_size: Sequence[int] | None,
    local_size: Sequence[int] | None,
    code: str | None,
    budget: int | None,
    check_unwritten: bool,
    cores: int | None,
    platform: str | None,
    order: str | None,
) -> Request:
    sizes = (threads, groups, group_size, global_size, local_size)
    given = sum(size is not None for size in sizes)
    in_groups = work_items = None
    if threads is not None and given == 1:
        threads = pair("threads", threads)
    elif groups is not None and group_size is not None and given == 2:
        in_groups = pair("groups", groups), pair("group_size", group_size)
    elif global_size is not None and local_size is not None and given == 2:
        work_items = sides("global_size", global_size), sides("local_size", local_size)
    else:
        raise TypeError(
            "give threads, or else groups and group_size, or global_size and local_size"
        )
    if code is not None:
        code = str.lower(code).strip()
        if code not in ("visa", "native", "both"):
            raise ValueError('the code is "visa", "native" or "both"')
    chosen = None if kernel is None else encode(kernel)
    budget = None if budget is None else unsigned("budget", budget, 64)
    if cores is not None and not 1 <= unsigned("cores", cores, 32) <= MOST_CORES:
        raise ValueError(f"a run has 1 to {MOST_CORES} cores")
    checks = bool(check_unwritten)
    return Request(
        chosen, threads, in_groups, work_items, code, budget, checks, cores, platform, order
    )


def sides(name: str, values: Sequence[int]) -> list[int]:
    return [unsigned(name, value, 32) for value in values]


def key_of(input: int | str) -> int | bytes:
    return encode(input) if isinstance(input, str) else unsigned("an input's index", input, 32)


def against(
    entry: _native.Entry | None,
    kernel: str | None,
    *,
    seed: int,
    tolerance: float,
    units: Mapping[Any, str] | None,
    args: Mapping[Any, Argument | View] | None,
    allow_unreached: bool,
    pictures: Mapping[Any, str | os.PathLike[str]] | None,
) -> Against:
    if not 0 <= tolerance < math.inf:
        raise ValueError("a tolerance is a number of at least 0")
    chosen = None if kernel is None else encode(kernel)
    types = [(key_of(input), unit) for input, unit in (units or {}).items()]
    values = [(key_of(input), own_value(input, given)) for input, given in (args or {}).items()]
    paths = [(key_of(input), png_path(path)) for input, path in (pictures or {}).items()]
    seed = unsigned("seed", seed, 64)
    return Against(
        entry, chosen, seed, float(tolerance), types, values, bool(allow_unreached), paths
    )


def own_value(input: int | str, given: Argument | View) -> _Value:
    if isinstance(given, View):
        return given.format, pair("size", given.size)
    return convert(input, given)[0]


def png_path(path: str | os.PathLike[str]) -> str:
    name = os.fsdecode(path)
    if not name.lower().endswith(".png"):
        raise ValueError(f"differences are saved as a PNG, and {name!r} does not end in .png")
    return name


class Memory(NamedTuple):
    """The caller's memory behind one surface."""

    input: int | str
    view: memoryview
    before: bytes

    def write(self, content: bytes) -> None:
        self.view.cast("B")[:] = content


def run(entry: _native.Entry, request: Request, args: Mapping[Any, Argument]) -> list[Difference]:
    if not isinstance(args, Mapping):
        raise TypeError("args is a dict from each input's name or index to its value")
    arguments, memories = [], []
    for input, given in args.items():
        key = key_of(input)
        try:
            value, memory = convert(input, given)
        except (TypeError, ValueError) as error:
            raise type(error)(f"input {input!r}: {error}") from None
        arguments.append((key, value))
        memories.append(memory)
    results, assumptions, differences = entry.run(request, arguments)
    # Where warnings are errors, no surface changes.
    for assumption in assumptions:
        warnings.warn(assumption, stacklevel=3)
    if request.against is None:
        pairs = zip(memories, results, strict=True)
        write_back([(memory, result) for memory, result in pairs if memory and result is not None])
    return [Difference(*fields) for fields in differences]


def convert(input: int | str, given: Argument) -> tuple[_Value, Memory | None]:
    if isinstance(given, numbers.Number | list | tuple | range):
        return as_text(given), None
    if isinstance(given, Local):
        return unsigned("size", given.size, 32), None
    if isinstance(given, Sampler):
        return f"{given.filter},{given.edge}{',normalized' if given.normalized else ''}", None
    view = view_of(given.data if isinstance(given, Surface) else given)
    memory = Memory(input, view, view.tobytes())
    if not isinstance(given, Surface):
        return memory.before, memory
    format = str.lower(given.format).strip()
    return (format, size_of(view, format, given.size), memory.before), memory


def as_text(value: object) -> str:
    """The numbers as `--arg` takes them, so that the library fits them to the input's type."""
    words = []
    for number in value if isinstance(value, Sequence) else [value]:
        if not isinstance(number, numbers.Real):
            raise TypeError(f"{number!r} is not a real number")
        words.append(repr(int(number) if isinstance(number, numbers.Integral) else float(number)))
    return ",".join(words)


def size_of(view: memoryview, format: str, size: tuple[int, int] | None) -> tuple[int, int]:
    """A surface's width and height. The library holds them against its number of bytes."""
    if format == "buffer":
        if size is not None:
            raise ValueError("only a picture has a size")
        return 0, 0
    if view.shape is None or view.ndim < 2:
        if size is None:
            raise ValueError("a picture needs an array of rows, or size=(width, height)")
        return pair("size", size)
    rows, width = view.shape[:2]
    shape = width, rows * 2 // 3 if format in ("nv12", "p010") else rows
    if size is not None and pair("size", size) != shape:
        raise ValueError(f"the array's width and height are {shape}, not {size}")
    return shape


def write_back(pairs: list[tuple[Memory, bytes]]) -> None:
    """Puts every result in its place, or none."""
    changed = [(memory, result) for memory, result in pairs if result != memory.before]
    for memory, _ in changed:
        if memory.view.readonly or not memory.view.c_contiguous:
            reason = "read-only" if memory.view.readonly else "not C-contiguous"
            raise Error(f"the kernel wrote to input {memory.input!r}, which is {reason}")

    # The kernel ran on copies, so it could not see its writes through a second view of the same
    # memory. Python does not give addresses, but such a view shows itself by changing here.
    written = []
    try:
        for memory, result in changed:
            expect(memory, memory.before)
            written.append(memory)
            memory.write(result)
        for memory, result in pairs:
            expect(memory, result)
    except BaseException:
        for memory in written:
            memory.write(memory.before)
        raise


def expect(memory: Memory, content: bytes) -> None:
    if memory.view.tobytes() != content:
        raise Error(
            f"input {memory.input!r} shares memory with one that the kernel wrote, or another "
            "thread has changed it; give it a copy"
        )
