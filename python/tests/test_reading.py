"""Opening, listing, describing, checking and comparing."""

import errno
import hashlib
import os
import pickle
from pathlib import Path

import numpy as np
import pytest
from common import (
    BRIGHTEN,
    CORPORA,
    PLAIN,
    REAL_CORPUS,
    as_array,
    assemble,
    keys,
    program_json,
    rows,
)

import isakit

SAMPLES = [
    "sources/bom_crlf.c",
    "sources/latin1.c",
    "sources/words.c",
    "valid/name_not_utf8.isa",
    "valid/linked_4_1.isa",
    "unsound/dangling_input.isa",
    "amdhsa/fill-v4.hipfb",
    "amdhsa/three-zstd.hipfb",
    "callable/three-children.bin",
    "kpack/zstd.kpack",
    "pack/igvpkrn_demo.c",
    "pack/table.bin",
    "rocroller/four-targets.msgpack",
    "zebin/lookup_dg2.zebin",
    "zebin/scale_fat.ar",
]


@pytest.mark.parametrize("sample", SAMPLES)
def test_every_format_reads_as_in_the_program(sample: str) -> None:
    path = CORPORA / sample
    file = isakit.open(path)
    assert [entry.info() for entry in file.entries] == program_json("info", path, "--all")
    findings = [line["findings"] for line in program_json("check", path)]
    assert [list(map(keys, entry.check())) for entry in file.entries] == findings
    assert list(map(keys, file.check())) == [it for each in findings for it in each]
    assert file.to_bytes() == path.read_bytes()


@pytest.mark.parametrize("host", sorted({row["host"] for row in rows("hosts.tsv")}))
def test_the_objects_of_real_libraries(host: str) -> None:
    entries = isakit.open(REAL_CORPUS / "hosts" / host, format="visa").entries
    found = [(it.offset, it.size, hashlib.sha256(it.to_bytes()).hexdigest()[:12]) for it in entries]
    table = [row for row in rows("hosts.tsv") if row["host"] == host]
    assert found == [(int(row["offset"]), int(row["size"]), row["object"]) for row in table]


def test_paths_and_bytes_of_any_type(source: Path) -> None:
    for path in source, "kernels.c", b"kernels.c":
        assert isakit.open(path).entries[0].info()["path"] == "kernels.c"
    source.rename(os.fsdecode(b"\xff.c"))
    assert isakit.open(b"\xff.c").entries[0].name == "blur"
    data = PLAIN.read_bytes()
    strided = np.frombuffer(data, np.uint8).repeat(2)[::2]
    for content in data, bytearray(data), memoryview(data), strided:
        assert isakit.parse(content).to_bytes() == data
    for wrong in 3, None:
        pytest.raises(TypeError, isakit.open, wrong)
        pytest.raises(TypeError, isakit.parse, wrong)
    pytest.raises(TypeError, isakit.File, "kernels.c")


def test_entries_by_name() -> None:
    file = isakit.parse(PLAIN.read_bytes() + as_array("table", b"\1\2\3").encode())
    assert [file.find("blur")] == [file.find("0")] == list(file.entries)
    assert file.find("blur") != isakit.open(PLAIN).find("blur")
    assert (file.find("table").format, file.find("table").to_bytes()) == ("raw", b"\1\2\3")
    with pytest.raises(isakit.Error, match="no object is called `blurr`"):
        file.find("blurr")
    with pytest.raises(isakit.Error, match="unknown format"):
        isakit.open(PLAIN, format="elf")


def test_a_damaged_entry_raises_its_offset_and_path() -> None:
    path = CORPORA / "malformed/huge_input_count.isa"
    offset, field = path.with_suffix(".error").read_text().split()
    (entry,) = isakit.open(path).entries
    errors = [pytest.raises(isakit.Error, use).value for use in (entry.info, entry.to_bytes)]
    for error in *errors, entry.error, pickle.loads(pickle.dumps(entry.error)):
        assert (error.offset, error.path, error.line) == (int(offset, 16), field, None)
        assert str(error).startswith(f"{path}: offset {offset}: {field}: ")
    assert [(it.code, it.offset) for it in entry.check()] == [("malformed", int(offset, 16))]
    assert "damaged" in repr(entry)


def test_failures_of_the_system_are_os_errors(tmp_path: Path) -> None:
    error = pytest.raises(FileNotFoundError, isakit.open, tmp_path / "absent").value
    assert (error.errno, error.filename) == (errno.ENOENT, str(tmp_path / "absent"))
    pytest.raises(IsADirectoryError, isakit.open, tmp_path)


def test_a_file_without_objects_passes_no_check_and_equals_nothing() -> None:
    empty = isakit.parse(b"int main() {}\n")
    assert empty.entries == ()
    assert [(it.code, it.entry) for it in empty.check()] == [("no-object", None)]
    pytest.raises(isakit.Error, empty.diff, empty)


def test_changes_are_those_of_the_program(tmp_path: Path) -> None:
    before = assemble(BRIGHTEN)
    after = assemble(BRIGHTEN.replace("add.sat", "add").replace("LOC 4", "LOC 9"))
    other = (CORPORA / "valid/version_3_6.isa").read_bytes()
    paths = tmp_path / "old.c", tmp_path / "new.c"
    paths[0].write_text(as_array("a", before) + as_array("t", b"\1\2\3"))
    paths[1].write_text(as_array("b", other) + as_array("a", after) + as_array("t", b"\1\2\4"))
    old, new = map(isakit.open, paths)

    def name(entry: isakit.Entry | None) -> str | None:
        return entry and entry.name

    expected = [
        (line["old"] and line["old"]["name"], line["new"] and line["new"]["name"], change)
        for line in program_json("diff", *paths)
        for change in line["changes"]
    ]
    assert {pair[:2] for pair in expected} == {(None, "b"), ("a", "a"), (None, None)}
    assert [(name(it.old), name(it.new), keys(it)) for it in old.diff(new)] == expected
    of_a = [change for before, _, change in expected if before == "a"]
    assert list(map(keys, old.find("a").diff(new.find("a")))) == of_a
    assert old.diff(isakit.open(paths[0])) == []
    pytest.raises(isakit.Error, old.find("a").diff, new.find("t"))
