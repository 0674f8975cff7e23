"""Python's values, as the native module takes them. A wrong one gets a message that names it."""

from __future__ import annotations

import operator
import re
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

if TYPE_CHECKING:
    from typing_extensions import Buffer

    class Array(Protocol):
        """A NumPy array, whose stubs call it a buffer only from Python 3.12 on."""

        @property
        def __array_interface__(self) -> Any: ...

    BytesLike: TypeAlias = Buffer | Array


def view_of(data: Any) -> memoryview:
    """Refuses elements whose bytes would mean something else to a GPU."""
    view = memoryview(data)
    element = re.sub(r":[^:]*:", "", view.format)  # A record's fields have names.
    if "O" in element:
        raise TypeError("the array holds Python objects, not numbers")
    if view.itemsize > 1 and re.search(r"[>!]", element):
        raise ValueError("the array is big-endian, and a GPU is little-endian")
    return view


def encode(name: str) -> bytes:
    """Names in files are bytes, which need not be UTF-8."""
    if not isinstance(name, str):
        raise TypeError(f"a name is a str, not {type(name).__name__}")
    return name.encode(errors="surrogateescape")


def unsigned(what: str, value: Any, bits: int) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(f"{what} takes whole numbers, not {type(value).__name__}")
    number = operator.index(value)
    if not 0 <= number < 1 << bits:
        raise ValueError(f"{what} takes numbers from 0 to {(1 << bits) - 1}, not {number}")
    return number


def pair(what: str, value: Any) -> tuple[int, int]:
    try:
        across, down = value
    except (TypeError, ValueError):
        raise TypeError(f"{what} takes two numbers, across and down") from None
    return unsigned(what, across, 32), unsigned(what, down, 32)
