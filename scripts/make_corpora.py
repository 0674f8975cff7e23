#!/usr/bin/env python3
"""Writes corpora/valid, corpora/unsound and corpora/malformed.

Usage: make_corpora.py [DIR]     (default: corpora/)

This writer shares nothing with the library, so its files and expectations can judge it.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

TYPE_D, ALIGNED_DWORD = 0x01, 0x20
SKL, TGLLP = 5, 12
# The smallest kernels: one send that ends the thread.
SKL_END = bytes.fromhex("3100600704020020e00f000610000082")
TGLLP_END = bytes.fromhex("31000380040000000c7f207000000000")
VERSIONS = [(3, 2), (3, 3), (3, 4), (3, 5), (3, 6), (3, 7), (3, 8), (4, 0), (4, 1), (4, 8)]

T = TypeVar("T")
Attributes = Sequence[tuple[bytes, bytes]]
Relocations = Sequence[tuple[int, int]]


@dataclass(frozen=True)
class Variable:
    name: bytes
    properties: int = TYPE_D | ALIGNED_DWORD
    elements: int = 8
    alias: int = 0
    alias_scope: int = 0
    attributes: Attributes = ()


VARIABLES = (Variable(b"seven"), Variable(b"eight"), Variable(b"count", elements=1))


@dataclass(frozen=True)
class Body:
    """A kernel or a function. The defaults fill every table but the VMEs."""

    name: bytes = b"fill"
    first_strings: Sequence[bytes] = (b"",)
    variables: Sequence[Variable] = VARIABLES
    vmes: Sequence[bytes] = ()
    symbol_attributes: Attributes = ()
    # kind, id, offset, size
    inputs: Sequence[tuple[int, int, int, int]] = ((0, 34, 32, 4), (2, 6, 36, 4), (1, 0, 40, 4))
    attributes: Attributes = ((b"AsmName", b"fill.asm"), (b"Target", b"\0"))
    code: bytes | None = None  # None stands for `instructions()`
    stripped: bool = False
    slack: bytes = b""
    variable_relocations: Relocations = ()
    function_relocations: Relocations = ()
    gen_binaries: Sequence[tuple[int, bytes]] = ((SKL, SKL_END),)
    linkage: int = 2
    defined: bool = True


@dataclass
class Object:
    """Builds a file, and notes where each field went under the path that errors give it."""

    version: tuple[int, int] = (3, 6)
    kernels: Sequence[Body] = (Body(),)
    globals: Sequence[Variable] = ()
    functions: Sequence[Body] = ()
    order: Sequence[str] = ()  # section paths; by default, each body and then its GEN binaries
    gap: bytes = b""
    trailer: bytes = b""
    data: bytearray = field(init=False, default_factory=bytearray)
    fields: dict[str, slice] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        self.index_width = 4 if self.version >= (3, 4) else 2
        self.inputs_width = 4 if self.version >= (3, 5) else 1
        self.name_width = 2 if self.version >= (3, 7) else 1
        self.header()
        sections: dict[str, Body | bytes] = {}
        for path, kernel in items("kernels", self.kernels):
            sections[path] = kernel
            for gen, (_, binary) in items(f"{path}.gen_binaries", kernel.gen_binaries):
                sections[gen] = binary
        sections |= {path: f for path, f in items("functions", self.functions) if f.defined}
        for path in self.order or sections:
            self.data += self.gap
            start, section = len(self.data), sections[path]
            if isinstance(section, Body):
                self.body(path, section)
            else:
                self.data += section
            self.set(f"{path}.offset", start).set(f"{path}.size", len(self.data) - start)
        self.data += self.trailer

    def at(self, path: str) -> int:
        return int(self.fields[path].start)

    def get(self, path: str) -> int:
        return int.from_bytes(self.data[self.fields[path]], "little")

    def set(self, path: str, value: int) -> "Object":
        place = self.fields[path]
        self.data[place] = value.to_bytes(place.stop - place.start, "little")
        return self

    def add(self, path: str, amount: int) -> "Object":
        return self.set(path, self.get(path) + amount)

    def cut(self, size: int) -> "Object":
        del self.data[size:]
        return self

    def raw(self, path: str, value: bytes) -> None:
        self.fields[path] = slice(len(self.data), len(self.data) + len(value))
        self.data += value

    def uint(self, path: str, width: int, value: int = 0) -> None:
        self.raw(path, value.to_bytes(width, "little"))

    def counted(self, path: str, width: int, value: bytes) -> None:
        self.uint(f"{path}.length", width, len(value))
        self.raw(path, value)

    def table(self, path: str, width: int, entries: Sequence[T]) -> Iterator[tuple[str, T]]:
        self.uint(path, width, len(entries))
        return items(path, entries)

    def header(self) -> None:
        self.raw("magic", b"CISA")
        self.raw("version", bytes(self.version))
        for path, kernel in self.table("kernels", 2, self.kernels):
            self.counted(f"{path}.name", self.name_width, kernel.name)
            self.extent(path)
            self.uint(f"{path}.input_offset", 4)
            self.relocations(path, kernel)
            for gen, (platform, _) in self.table(f"{path}.gen_binaries", 1, kernel.gen_binaries):
                self.uint(f"{gen}.platform", 1, platform)
                self.extent(gen)
        for path, variable in self.table("globals", 2, self.globals):
            self.uint(f"{path}.linkage", 1, 2)
            self.counted(f"{path}.name", 2, variable.name)
            self.uint(f"{path}.properties", 1, variable.properties)
            self.uint(f"{path}.elements", 2, variable.elements)
            self.attributes(path, 1, variable.attributes, [])
        for path, function in self.table("functions", 2, self.functions):
            self.uint(f"{path}.linkage", 1, function.linkage)
            self.counted(f"{path}.name", self.name_width, function.name)
            self.extent(path)
            self.relocations(path, function)

    def extent(self, path: str) -> None:
        self.uint(f"{path}.offset", 4)
        self.uint(f"{path}.size", 4)

    def relocations(self, owner: str, body: Body) -> None:
        tables = {"variables": body.variable_relocations, "functions": body.function_relocations}
        for name, entries in tables.items():
            for path, (symbolic, resolved) in self.table(f"{owner}.relocations.{name}", 2, entries):
                self.uint(f"{path}.symbolic", 2, symbolic)
                self.uint(f"{path}.resolved", 2, resolved)

    def name(self, path: str, name: bytes, strings: list[bytes]) -> None:
        # A file-scope variable has no strings to index.
        self.uint(path, self.index_width, strings.index(name) if strings else 0)

    def attributes(self, owner: str, width: int, entries: Attributes, strings: list[bytes]) -> None:
        for path, (name, value) in self.table(f"{owner}.attributes", width, entries):
            self.name(f"{path}.name", name, strings)
            self.counted(f"{path}.value", 1, value)

    def body(self, owner: str, body: Body) -> None:
        start, is_kernel = len(self.data), owner.startswith("kernels")
        # table, width of its count, names
        symbols: list[tuple[str, int, Sequence[bytes]]] = [
            ("addresses", 2, [b"address"]),
            ("predicates", 2, [b"flag"]),
            ("labels", 2, [b"main", b"block"]),
            ("samplers", 1, [b"sampler"]),
            ("surfaces", 1, [b"image"]),
            ("vmes", 1, body.vmes),
        ]
        names = [body.name, *(variable.name for variable in body.variables)]
        names += [name for variable in body.variables for name, _ in variable.attributes]
        names += [name for _, _, entries in symbols for name in entries]
        names += [name for name, _ in (*body.symbol_attributes, *body.attributes)]
        strings = list(body.first_strings)
        strings += [name for name in dict.fromkeys(names) if name not in body.first_strings]

        for path, string in self.table(f"{owner}.strings", self.index_width, strings):
            self.raw(path, string + b"\0")
        self.name(f"{owner}.body_name", body.name, strings)
        for path, variable in self.table(f"{owner}.variables", self.index_width, body.variables):
            self.name(f"{path}.name", variable.name, strings)
            self.uint(f"{path}.properties", 1, variable.properties)
            self.uint(f"{path}.elements", 2, variable.elements)
            self.uint(f"{path}.alias", self.index_width, variable.alias)
            self.uint(f"{path}.alias_offset", 2)
            self.uint(f"{path}.alias_scope", 1, variable.alias_scope)
            self.attributes(path, 1, variable.attributes, strings)
        for table, width, entries in symbols:
            for path, name in self.table(f"{owner}.{table}", width, entries):
                self.name(f"{path}.name", name, strings)
                if table == "labels":
                    self.uint(f"{path}.kind", 1, int(name == b"main"))
                else:
                    self.uint(f"{path}.elements", 2, 1)
                self.attributes(path, 1, body.symbol_attributes, strings)
        if is_kernel:
            self.set(f"{owner}.input_offset", len(self.data))
            inputs = self.table(f"{owner}.inputs", self.inputs_width, body.inputs)
            for path, (kind, symbol, offset, size) in inputs:
                self.uint(f"{path}.kind", 1, kind)
                self.uint(f"{path}.id", self.index_width, symbol)
                self.uint(f"{path}.offset", 2, offset)
                self.uint(f"{path}.size", 2, size)
        code = self.instructions(is_kernel) if body.code is None else body.code
        self.uint(f"{owner}.code_size", 4, len(code))
        self.uint(f"{owner}.entry", 4)
        if not is_kernel:
            self.uint(f"{owner}.input_size", 1, 1)
            self.uint(f"{owner}.return_size", 1, 2)
        self.attributes(owner, 2, body.attributes, strings)
        self.set(f"{owner}.entry", len(self.data) - start)
        if not body.stripped:
            self.data += code + body.slack

    def instructions(self, is_kernel: bool) -> bytes:
        """main: block: seven = 7; eight = seven + 1; return"""
        seven, eight = (n.to_bytes(self.index_width, "little").hex() for n in (32, 33))
        return bytes.fromhex(
            "30 0000  31 0100"
            f"29 03 0000  00 {seven} 0000 0002  05 01 07000000"
            f"01 03 0000  00 {eight} 0000 0002  00 {seven} 0000 5502  05 01 01000000"
            f"{'34' if is_kernel else '68'} 00 0000"
        )


def items(path: str, entries: Sequence[T]) -> Iterator[tuple[str, T]]:
    return ((f"{path}[{index}]", entry) for index, entry in enumerate(entries))


K0, K1, F0 = "kernels[0]", "kernels[1]", "functions[0]"
G0, G1 = f"{K0}.gen_binaries[0]", f"{K1}.gen_binaries[0]"
COPY = Body(b"copy", attributes=[(b"AsmName", b"copy.asm")], gen_binaries=[(TGLLP, TGLLP_END)])
HELPER = Body(b"helper", attributes=[(b"ArgSize", b"\1"), (b"RetValSize", b"\2")])
TWO = (Body(), COPY)


def single(body: Body, version: tuple[int, int] = (3, 6)) -> Object:
    return Object(version, [body])


def linked(version: tuple[int, int] = (3, 6)) -> Object:
    """File-scope variables, with and without a relocation, and a function."""
    aliases = [Variable(b"mapped", alias_scope=1), Variable(b"direct", alias=1, alias_scope=1)]
    kernel = Body(
        variables=[*VARIABLES, *aliases],
        variable_relocations=[(0, 2)],
        function_relocations=[(0, 0)],
    )
    table = Variable(b"table", attributes=[(b"", b"\1\2")])
    variables = [Variable(b"unused"), Variable(b"shared"), table]
    return Object(version, [kernel], variables, [replace(HELPER, variable_relocations=[(0, 1)])])


def valid() -> Iterator[tuple[str, Object, list[str]]]:
    """Each with the warnings that it earns."""
    for version in VERSIONS:
        warnings = ["unknown-version version"] if version > (4, 1) else []
        yield "version_{}_{}".format(*version), Object(version, TWO), warnings
    for version in (3, 2), (3, 4), (3, 6), (4, 1):
        yield "linked_{}_{}".format(*version), linked(version), []

    order = [K0, K1, G0, G1]
    stripped = [replace(kernel, variables=[], stripped=True) for kernel in TWO]
    stale = Object((3, 2), stripped, order=order).add(f"{K0}.entry", 36).add(f"{K1}.entry", 36)
    yield "stripped", stale, [f"stripped {K0}.code", f"stripped {K1}.code"]
    yield "stale_size", linked().set(f"{K0}.size", 0xFFFFFFFF), [f"stale-size {K0}.size"]
    yield "short_size", linked().set(f"{K0}.size", 40), [f"stale-size {K0}.size"]
    last = single(Body(gen_binaries=[])).set(f"{K0}.size", 0)
    yield "zero_size", last, [f"stale-size {K0}.size"]
    short = Object((3, 2), stripped, order=order).add(f"{K1}.size", -1)
    warnings = [f"stale-size {K1}.size", f"stripped {K0}.code", f"stripped {K1}.code"]
    yield "stripped_short_size", short, warnings
    yield "no_kernels", Object(kernels=[]), ["no-kernels kernels"]
    with_path = single(Body(attributes=[(b"OutputAsmPath", b"C:\\build\\fill.asm")]))
    yield "build_path", with_path, [f"build-path {K0}.attributes[0]"]
    undecodable = single(Body(code=b"\xff" * 9))
    yield "undecodable_code", undecodable, [f"undecodable-code {K0}.code[0].opcode"]
    yield "slack_after_code", single(Body(slack=b"\xcc\xcc")), [f"slack {K0}.size"]

    note = [(b"Note", b"\7")]
    inputs = [(0x08, 32, 32, 12), (0x10, 33, 64, 12), (0x80, 34, 96, 4), (3, 0, 100, 4)]
    widths = [(b"NoBarrier", b""), (b"SLMSize", b"\4"), (b"Word", b"\1\2"), (b"Dword", b"\1\2\3\4")]
    types = [Variable(b"v%d" % n, n | n % 10 << 4) for n in range(16)]
    clean = {
        "bodies_first": Object((3, 2), TWO, order=order),
        "sections_reversed": Object(kernels=TWO, order=[G1, K1, G0, K0]),
        "gaps": Object(kernels=TWO, functions=[HELPER], gap=b"\xde\xad\xbe"),
        "bytes_after_function": Object(functions=[HELPER], trailer=b"left over"),
        "padded": Object(trailer=bytes(3)),
        "extern_with_body": Object((4, 1), functions=[replace(HELPER, linkage=0)]),
        "extern_without_body": Object(functions=[replace(HELPER, linkage=0, defined=False)]),
        "first_string_not_empty": single(Body(first_strings=[])),
        "shared_name_string": single(Body(variables=[*VARIABLES, Variable(b"fill")])),
        "odd_strings": single(Body(first_strings=[b"", b"", b"twice", b"twice", b"\xff\xfe\x1b"])),
        "name_not_utf8": single(Body(b"caf\xe9")),
        "long_name": single(Body(b"n" * 300), (3, 7)),
        "no_gen_binary": single(Body(gen_binaries=[])),
        "empty_gen_binary": single(Body(gen_binaries=[(SKL, b"")])),
        "several_gen_binaries": single(Body(gen_binaries=[(3, SKL_END), (SKL, SKL_END * 2), (TGLLP, TGLLP_END)])),
        "unknown_platform": single(Body(gen_binaries=[(200, b"future")])),
        "attribute_widths": single(Body(attributes=widths)),
        "symbol_attributes": single(
            Body(
                variables=[*VARIABLES, Variable(b"noted", attributes=note)], symbol_attributes=note
            )
        ),
        "implicit_and_vme_inputs": single(Body(vmes=[b"vme"], inputs=inputs)),
        "every_type": single(Body(variables=[*VARIABLES, *types])),
        "local_alias": single(Body(variables=[*VARIABLES, Variable(b"view", alias=32)])),
    }
    for name, sound in clean.items():
        yield name, sound, []


def unsound() -> Iterator[tuple[str, Object, list[str]]]:
    """Each with the errors that it earns."""
    for name, code, path, value in [
        ("dangling_variable_name", "dangling-string", f"{K0}.variables[1].name", 99),
        ("dangling_label_name", "dangling-string", f"{K0}.labels[0].name", 99),
        ("dangling_attribute_name", "dangling-string", f"{F0}.attributes[1].name", 99),
        ("dangling_alias", "dangling-alias", f"{K0}.variables[0].alias", 37),
        ("dangling_global_alias", "dangling-alias", f"{K0}.variables[4].alias", 3),
        ("alias_of_itself", "alias-cycle", f"{K0}.variables[1].alias", 33),
        ("dangling_input", "dangling-input", f"{K0}.inputs[0].id", 37),
        ("dangling_surface_input", "dangling-input", f"{K0}.inputs[1].id", 7),
        ("dangling_global", "dangling-relocation", f"{F0}.relocations.variables[0].resolved", 3),
        ("dangling_callee", "dangling-relocation", f"{K0}.relocations.functions[0].resolved", 1),
        ("wrong_input_offset", "wrong-offset", f"{K0}.input_offset", 1),
        ("wrong_entry", "wrong-offset", f"{K0}.entry", 0),
        ("wrong_function_entry", "wrong-offset", f"{F0}.entry", 0xFFFFFFFF),
    ]:
        yield name, linked().set(path, value), [f"{code} {path}"]
    yield "duplicate_kernel", Object(kernels=[Body(), Body()]), [f"duplicate-kernel {K1}.name"]
    yield "dangling_body_name", Object().set(f"{K0}.body_name", 99), [f"dangling-string {K0}.name"]


def malformed() -> Iterator[tuple[str, Object, str]]:
    """Each with the path of the field at fault."""
    for name, path, value in [
        ("wrong_magic", "magic", int.from_bytes(b"CISB", "little")),
        ("huge_kernel_count", "kernels", 0xFFFF),
        ("huge_global_count", "globals", 0xFFFF),
        ("huge_function_count", "functions", 0xFFFF),
        ("huge_relocation_count", f"{K0}.relocations.variables", 0xFFFF),
        ("huge_gen_binary_count", f"{K0}.gen_binaries", 0xFF),
        ("huge_string_count", f"{K0}.strings", 0xFFFFFFFF),
        ("huge_variable_count", f"{K0}.variables", 0xFFFFFFFF),
        ("huge_label_count", f"{F0}.labels", 0xFFFF),
        ("huge_input_count", f"{K0}.inputs", 0xFFFFFFFF),
        ("huge_attribute_count", f"{K0}.attributes", 0xFFFF),
        ("body_past_end", f"{K0}.offset", 0xFFFFFFFF),
        ("body_too_large", f"{F0}.size", 0xFFFFFFFF),
        ("body_inside_header", f"{K0}.offset", 4),
        ("gen_binary_past_end", f"{G0}.offset", 0x10000),
    ]:
        yield name, linked().set(path, value), path
    yield "empty", Object().cut(0), "magic"
    yield "version_3_1", Object((3, 1)), "version"
    yield "cut_in_kernel_count", Object().cut(7), "kernels"
    yield "cut_in_gen_binary", Object().cut(-1), f"{G0}.size"
    yield "cut_in_function", linked().cut(-1), f"{F0}.size"
    yield "code_past_body", Object().add(f"{K0}.code_size", 1), f"{K0}.code_size"
    shared = Object().set(f"{G0}.offset", Object().get(f"{K0}.offset"))
    yield "overlapping_sections", shared, f"{G0}.offset"
    yield "gen_binary_in_code", Object().add(f"{G0}.offset", -1), f"{K0}.code_size"
    yield "name_past_end", single(Body(), (4, 1)).set(f"{K0}.name.length", 0xFFFF), f"{K0}.name"
    path = f"{K0}.attributes[1].value"
    yield "attribute_past_body", Object().set(f"{path}.length", 0xFF), path
    for name, path in ("unterminated_string", "strings[7]"), ("body_ends_in_entry", "entry"):
        short, path = single(Body(gen_binaries=[])), f"{K0}.{path}"
        end = short.at(path) + 2
        yield name, short.set(f"{K0}.size", end - short.get(f"{K0}.offset")).cut(end), path


def main() -> None:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent / "corpora"

    def save(name: str, built: Object, suffix: str, lines: list[str]) -> None:
        path = root / f"{name}.isa"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(built.data)
        if lines:
            path.with_suffix(suffix).write_bytes("".join(f"{line}\n" for line in lines).encode())

    for name, built, warnings in valid():
        save(f"valid/{name}", built, ".findings", [f"warning {line}" for line in warnings])
    for name, built, errors in unsound():
        save(f"unsound/{name}", built, ".findings", [f"error {line}" for line in errors])
    for name, built, path in malformed():
        save(f"malformed/{name}", built, ".error", [f"{built.at(path):#x} {path}"])


if __name__ == "__main__":
    main()
