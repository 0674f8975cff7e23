#!/usr/bin/env python3
"""Prints Rust that compiles only while the library keeps what today's public API adds.

It reads the JSON of rustdoc, whose format is that of the `rust-version` in Cargo.toml.
"""

import json
import os
import re
import subprocess
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
RELEASES = ROOT / "tests/released"
MANIFEST = tomllib.loads((ROOT / "Cargo.toml").read_text())
FEATURES = [name for name in MANIFEST["features"] if name not in ("default", "cli")]
# Of the traits that the compiler implements by itself, those that callers come to rely on.
AUTO_TRAITS = {"Send", "Sync"}
UNNAMEABLE_TRAITS = {"StructuralPartialEq", "TrivialClone"}
# Where rustdoc names the private module that defines an item.
PUBLIC_DEPTH = {"core": 1, "alloc": 1, "std": 1, "arbitrary": 0}
PREAMBLE = """\
//! What a release added to the API, as `scripts/freeze_api.py` wrote it. Never edit this file.
#![allow(unused, deprecated, irrefutable_let_patterns, clippy::all)]

fn is<T>(_: &T) {}
"""

Node = Any


def rustdoc() -> Node:
    target = ROOT / "target/api"
    command = ["cargo", "rustdoc", "--quiet", "--lib", "--no-default-features"]
    command += ["--features", ",".join(FEATURES), "--target-dir", str(target)]
    command += ["--", "-Zunstable-options", "--output-format", "json"]
    environment = {**os.environ, "RUSTC_BOOTSTRAP": "1"}
    subprocess.run(command, cwd=ROOT, env=environment, check=True)
    return json.loads((target / "doc/isakit.json").read_text())


def tagged(node: Node) -> tuple[str, Node]:
    """The variant and the content of one of rustdoc's enumerations."""
    return (node, None) if isinstance(node, str) else next(iter(node.items()))


def angled(parts: Iterable[str]) -> str:
    text = ", ".join(parts)
    return f"<{text}>" if text else ""


class Api:
    def __init__(self, crate: Node) -> None:
        self.crate = crate
        self.exports = list(self.walk(self.item(crate["root"]), "isakit"))
        self.names = {item["id"]: path for path, item in self.exports}
        # What `Self` stands for.
        self.owner = ""

    def item(self, item_id: int) -> Node:
        return self.crate["index"][str(item_id)]

    def walk(self, module: Node, prefix: str) -> Iterator[tuple[str, Node]]:
        for item in map(self.item, module["inner"]["module"]["items"]):
            name = item["name"]
            if export := item["inner"].get("use"):
                name, item = export["name"], self.item(export["id"])
            if "module" in item["inner"]:
                yield from self.walk(item, f"{prefix}::{name}")
            else:
                yield f"{prefix}::{name}", item

    def path(self, node: Node) -> str:
        name = self.names.get(node["id"])
        if name is None:
            crate, *modules, last = self.crate["paths"][str(node["id"])]["path"]
            if crate not in PUBLIC_DEPTH:
                raise SystemExit(
                    f"the API has {crate}::{last}, which users cannot name"
                )
            is_atomic = modules == ["sync", "atomic"]
            kept = modules if is_atomic else modules[: PUBLIC_DEPTH[crate]]
            name = "::".join([crate if crate == "arbitrary" else "std", *kept, last])
        return name + self.arguments(node["args"])

    def arguments(self, node: Node) -> str:
        if node is None:
            return ""
        kind, inner = tagged(node)
        if kind == "parenthesized":
            inputs = ", ".join(map(self.type, inner["inputs"]))
            return f"({inputs}){self.result(inner['output'])}"
        given = [
            each.get("lifetime") or self.type(each["type"]) for each in inner["args"]
        ]
        for constraint in inner["constraints"]:
            value = self.type(constraint["binding"]["equality"]["type"])
            given.append(f"{constraint['name']} = {value}")
        return angled(given)

    def result(self, node: Node) -> str:
        return f" -> {self.type(node)}" if node else ""

    def bounds(self, nodes: list[Node]) -> str:
        def bound(kind: str, inner: Node) -> str:
            if kind == "use":
                return f"use<{', '.join(tagged(each)[1] for each in inner)}>"
            if kind == "outlives":
                return str(inner)
            return ("?" if inner["modifier"] == "maybe" else "") + self.path(
                inner["trait"]
            )

        return " + ".join(bound(*tagged(node)) for node in nodes)

    def type(self, node: Node) -> str:
        kind, inner = tagged(node)
        match kind:
            case "resolved_path":
                return self.path(inner)
            case "primitive" | "generic":
                return self.owner if inner == "Self" else str(inner)
            case "tuple":
                return f"({', '.join(map(self.type, inner))})"
            case "slice":
                return f"[{self.type(inner)}]"
            case "array":
                return f"[{self.type(inner['type'])}; {inner['len']}]"
            case "borrowed_ref":
                lifetime = f"{inner['lifetime']} " if inner["lifetime"] else ""
                mutable = "mut " if inner["is_mutable"] else ""
                return f"&{lifetime}{mutable}{self.type(inner['type'])}"
            case "impl_trait":
                return f"impl {self.bounds(inner)}"
            case "dyn_trait":
                return "dyn " + " + ".join(
                    self.path(each["trait"]) for each in inner["traits"]
                )
        raise SystemExit(f"cannot write a type of the kind {kind}")

    def generics(self, *scopes: Node) -> tuple[str, str]:
        """The parameters and the `where` clause of some nested scopes together."""
        parameters, clauses = [], []
        for scope in scopes:
            for parameter in scope["params"]:
                kind, inner = tagged(parameter["kind"])
                if kind == "lifetime":
                    parameters.append(parameter["name"])
                elif not inner["is_synthetic"]:
                    bounds = self.bounds(inner["bounds"])
                    parameters.append(
                        f"{parameter['name']}: {bounds}".removesuffix(": ")
                    )
            for predicate in scope["where_predicates"]:
                inner = predicate["bound_predicate"]
                clauses.append(
                    f"{self.type(inner['type'])}: {self.bounds(inner['bounds'])}"
                )
        parameters.sort(key=lambda parameter: not parameter.startswith("'"))
        return angled(parameters), f" where {', '.join(clauses)}" if clauses else ""

    def function(self, path: str, node: Node, *outer: Node) -> str:
        """A function with the same signature, which calls the real one."""
        parameters, clauses = self.generics(*outer, node["generics"])
        inputs = node["sig"]["inputs"]
        names = [f"a{index}" for index in range(len(inputs))]
        types = [self.type(ty) for _, ty in inputs]
        result = self.result(node["sig"]["output"])
        # Only `self` lends its lifetime to a result by default, so here it needs a name.
        if (
            inputs
            and inputs[0][0] == "self"
            and types[0].startswith("&")
            and types[0][1] != "'"
        ):
            parameters = "<'s, " + parameters[1:] if parameters else "<'s>"
            types[0] = "&'s " + types[0][1:]
            result = re.sub(r"&(?!')", "&'s ", result).replace("'_", "'s")
        typed = ", ".join(f"{name}: {ty}" for name, ty in zip(names, types))
        constant = "const " if node["header"]["is_const"] else ""
        head = f"{constant}fn f{parameters}({typed}){result}{clauses}"
        return f"{{ {head} {{ {path}({', '.join(names)}) }} }}"

    def fields(self, path: str, item: Node, shape: Node, generics: Node) -> str:
        """A pattern with each public field. It has no `..` if callers may build the value."""
        kind, inner = tagged(shape)
        ids = (inner if kind == "tuple" else inner["fields"]) if inner else []
        fields = [self.item(field_id) for field_id in ids if field_id is not None]
        hides = len(fields) < len(ids) or (
            isinstance(inner, dict) and inner["has_stripped_fields"]
        )
        rest = [".."] if hides or "non_exhaustive" in item["attrs"] else []
        bindings = [f"{field['name']}: a{index}" for index, field in enumerate(fields)]
        checks = "".join(
            f" is::<{self.type(field['inner']['struct_field'])}>(a{index});"
            for index, field in enumerate(fields)
        )
        pattern = f"{path} {{ {', '.join(bindings + rest)} }}"
        parameters, clauses = self.generics(generics)
        head = f"fn f{parameters}(it: &{self.owner}){clauses}"
        return f"{{ {head} {{ if let {pattern} = it {{{checks} }} }} }}"

    def implementation(self, path: str, node: Node) -> Iterator[str]:
        self.owner = self.type(node["for"])
        members = [self.item(member_id) for member_id in node["items"]]
        if node["trait"] is None:
            for member in members:
                kind, inner = tagged(member["inner"])
                if kind == "function":
                    yield self.function(
                        f"{path}::{member['name']}", inner, node["generics"]
                    )
                else:
                    yield f"const _: {self.type(inner['type'])} = {path}::{member['name']};"
            return
        trait = self.path(node["trait"])
        associated = [
            f"{member['name']} = {self.type(member['inner']['assoc_type']['type'])}"
            for member in members
            if "assoc_type" in member["inner"]
        ]
        if associated:
            name, _, given = trait.removesuffix(">").partition("<")
            trait = name + angled(filter(None, [given, *associated]))
        parameters, clauses = self.generics(node["generics"])
        result = "impl " + re.sub(r"&(?!')", "&'static ", trait)
        yield f"{{ fn f{parameters}(it: {self.owner}) -> {result}{clauses} {{ it }} }}"

    def trait(self, path: str, node: Node) -> Iterator[str]:
        """An implementation with each method, and one with only those that have no default."""
        self.owner = "Own"
        methods = [self.item(method_id) for method_id in node["items"]]
        required = [each for each in methods if not each["inner"]["function"]["has_body"]]
        for chosen in methods, required:
            bodies = " ".join(map(self.method, chosen))
            yield f"{{ struct Own; impl {path} for Own {{ {bodies} }} }}"

    def method(self, item: Node) -> str:
        signature = item["inner"]["function"]["sig"]
        typed = ", ".join(f"{name}: {self.type(ty)}" for name, ty in signature["inputs"])
        return f"fn {item['name']}({typed}){self.result(signature['output'])} {{ todo!() }}"

    def is_promised(self, node: Node) -> bool:
        if node["blanket_impl"] or node["is_negative"]:
            return False
        name = node["trait"]["path"].split("::")[-1] if node["trait"] else ""
        return (
            name in AUTO_TRAITS
            if node["is_synthetic"]
            else name not in UNNAMEABLE_TRAITS
        )

    def statements(self, path: str, item: Node) -> Iterator[str]:
        kind, inner = tagged(item["inner"])
        if kind == "function":
            yield self.function(path, inner)
        elif kind == "constant":
            yield f"const _: {self.type(inner['type'])} = {path};"
        elif kind == "type_alias":
            yield f"{{ use {path}; }}"
        elif kind in ("struct", "enum"):
            generics = inner["generics"]
            self.owner = path + angled(each["name"] for each in generics["params"])
            if kind == "struct":
                yield self.fields(path, item, inner["kind"], generics)
            variants = [self.item(each) for each in inner.get("variants", [])]
            if variants and "non_exhaustive" not in item["attrs"]:
                arms = " | ".join(
                    f"{path}::{each['name']} {{ .. }}" for each in variants
                )
                yield f"{{ fn f(it: {self.owner}) {{ let ({arms}) = it; }} }}"
            for variant in variants:
                shape = variant["inner"]["variant"]["kind"]
                yield self.fields(
                    f"{path}::{variant['name']}", variant, shape, generics
                )
            for impl_id in inner["impls"]:
                if self.is_promised(impl := self.item(impl_id)["inner"]["impl"]):
                    yield from self.implementation(path, impl)
        elif kind == "trait":
            yield from self.trait(path, inner)
        else:
            raise SystemExit(f"cannot freeze {path}, which is of the kind {kind}")


def main() -> None:
    api = Api(rustdoc())
    earlier = [path.read_text() for path in RELEASES.glob("*/api.rs")]
    frozen = {line.strip() for text in earlier for line in text.splitlines()}
    print(PREAMBLE)
    for path, item in sorted(api.exports, key=lambda export: export[0]):
        if new := [each for each in api.statements(path, item) if each not in frozen]:
            print(f"// {path}\nconst _: () = {{", *new, sep="\n    ")
            print("};")


if __name__ == "__main__":
    main()
