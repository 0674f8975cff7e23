"""Edits, and saving them."""

import os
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
    program,
    program_json,
)

import isakit

WIDTHS = CORPORA / "valid/attribute_widths.isa"


@pytest.mark.parametrize(
    ("path", "name", "value", "typed"),
    [
        (PLAIN, "SLMSize", 4, ["SLMSize=4"]),
        (PLAIN, "slmsize", np.uint8(4), ["SLMSize=4"]),
        (PLAIN, "NoBarrier", True, ["NoBarrier"]),
        (PLAIN, "AsmName", "x.asm", ["AsmName=x.asm"]),
        (PLAIN, "Revision", 7, ["Revision=7", "--type", "u32"]),
        (PLAIN, "Revision", "700", ["Revision=700", "--type", "string"]),
        (PLAIN, "Revision", b"\7\0", ["Revision=7", "--type", "u16"]),
        (WIDTHS, "Word", 7, ["Word=7", "--type", "u16"]),
        (CORPORA / "unsound/wrong_entry.isa", "SLMSize", 4, ["SLMSize=4"]),
    ],
)
def test_an_attribute_is_set_as_by_the_program(
    path: Path, name: str, value: int | str | bytes, typed: list[str]
) -> None:
    file = isakit.open(path)
    file.entries[0].set_attribute(name, value)
    assert file.to_bytes() == program("attr", "set", path, *typed, "-o", "-")


@pytest.mark.parametrize(
    ("name", "value", "exception"),
    [
        ("SLMSize", 256, isakit.Error),
        ("SLMSize", "4", isakit.Error),
        ("SLMSize", True, isakit.Error),
        ("SLMSize", 4.0, TypeError),
        ("SLMSize", None, TypeError),
        ("Word", 1 << 16, isakit.Error),
        ("New", -1, isakit.Error),
        ("New", 1 << 32, isakit.Error),
        ("New", "x" * 256, isakit.Error),
        ("AsmName", 4, isakit.Error),
        ("NoBarrier", False, isakit.Error),
        ("NoBarrier", 0, isakit.Error),
        ("", 1, isakit.Error),
    ],
)
def test_a_value_that_does_not_fit_changes_nothing(
    name: str, value: int, exception: type[Exception]
) -> None:
    file = isakit.open(WIDTHS)
    pytest.raises(exception, file.entries[0].set_attribute, name, value)
    assert file.to_bytes() == WIDTHS.read_bytes()


def test_one_of_several_kernels_must_be_named() -> None:
    (entry,) = isakit.open(REAL_CORPUS / "objects/02ef64db2982.isa").entries
    with pytest.raises(isakit.Error, match="there are 2 kernels"):
        entry.set_attribute("Mark", 1)
    entry.set_attribute("Mark", 1, kernel="surfaceCopy_set_NV12")
    assert [kernel["attributes"].get("Mark") for kernel in entry.info()["kernels"]] == [None, 1]


def test_entries_from_before_an_edit_show_the_file_as_it_is() -> None:
    small, large = assemble(BRIGHTEN), WIDTHS.read_bytes()

    def text(a: bytes, b: bytes, raw: bytes) -> bytes:
        return (as_array("a", a) + as_array("b", b) + as_array("raw", raw)).encode()

    file = isakit.parse(text(small, small, b"\1\2"))
    (first, second), raw = file.entries, file.find("raw")
    first.replace(bytearray(large))
    raw.replace(b"\3\4\5")
    second.set_attribute("SLMSize", 2)
    patched = program("attr", "set", "-", "SLMSize=2", "-o", "-", stdin=small)
    assert [it.to_bytes() for it in (first, second, raw)] == [large, patched, b"\3\4\5"]
    assert file.diff(isakit.parse(text(large, patched, b"\3\4\5"))) == []


def test_an_entry_is_stale_once_the_list_of_entries_changes() -> None:
    file = isakit.parse(as_array("raw", b"\1\2").encode() + PLAIN.read_bytes())
    (blur,) = file.entries
    file.find("raw").replace(assemble(BRIGHTEN))
    assert [entry.name for entry in file.entries] == ["raw", "blur"]
    for use in blur.info, blur.to_bytes, lambda: blur.set_attribute("SLMSize", 1):
        with pytest.raises(isakit.Error, match="get this one again"):
            use()
    assert "stale" in repr(blur)


def test_a_new_error_is_refused_or_else_returned_and_warned_of(source: Path) -> None:
    unsound = CORPORA / "unsound/dangling_input.isa"
    (expected,) = program_json("embed", unsound, "--into", source, "--force", "-o", "expected.c")
    file = isakit.open(source)
    with pytest.raises(isakit.Error, match=r"(?s)dangling-input.*force=True"):
        file.entries[0].replace(unsound.read_bytes())
    # The tests turn warnings into errors.
    pytest.raises(UserWarning, file.entries[0].replace, unsound.read_bytes(), force=True)
    assert file.to_bytes() == source.read_bytes()
    with pytest.warns(UserWarning, match=r"c\[blur\]: .* error\[dangling-input\]") as caught:
        edit = file.entries[0].replace(unsound.read_bytes(), force=True)
    assert caught[0].filename == __file__
    assert list(map(keys, edit.findings)) == expected["findings"]
    assert list(edit.notes) == expected["notes"][1:] != []
    assert file.to_bytes() == Path("expected.c").read_bytes()


def test_new_code_beside_an_old_gen_binary_is_refused_or_compiled(tmp_path: Path) -> None:
    (tmp_path / "gen").write_bytes(bytes(16))
    add = "gen", "add", "-", "--with", tmp_path / "gen", "--platform", "skl", "-o", "-"
    texts = BRIGHTEN, BRIGHTEN.replace("add.sat", "add")
    old, new = (program(*add, stdin=assemble(text)) for text in texts)
    entry = isakit.parse(old).entries[0]
    with pytest.raises(isakit.Error, match=r"(?s)stale GEN binary.*compile=True"):
        entry.replace(new)
    assert entry.to_bytes() == old

    entry.replace(new, compile=True)
    compile_for = "gen", "compile", "-", "-o", "-", "--platform"
    assert entry.to_bytes() == program(*compile_for, "skl", stdin=new)
    assert "compiled for TGLLP" in entry.compile("tgllp").notes[0]
    assert entry.to_bytes() == program(*compile_for, "tgllp", stdin=new)
    pytest.raises(isakit.Error, entry.compile, "pvcxt")
    with pytest.raises(isakit.Error, match="genx_ir="):
        entry.compile("skl", genx_ir=tmp_path / "absent")


def test_an_object_must_fit_its_room_in_a_binary() -> None:
    old, new = WIDTHS.read_bytes(), assemble(BRIGHTEN)
    assert len(old) < len(new) < 1000
    file = isakit.parse(bytes(64) + old.ljust(1000, b"\0"))
    pytest.raises(isakit.Error, file.entries[0].replace, new)
    pytest.raises(isakit.Error, file.entries[0].replace, b"not an object")
    file.entries[0].replace(new, capacity=1000)
    assert file.to_bytes() == bytes(64) + new.ljust(1000, b"\0")


def test_a_source_and_its_header_are_saved_together(source: Path) -> None:
    source.write_text('#include "kernels.h"\n' + source.read_text())
    header = Path("kernels.h").absolute()
    header.write_text("extern const unsigned char blur[334];\n")
    file, source = isakit.open(source), source.absolute()
    os.chdir("/")
    # A flag takes 6 bytes and those of its name.
    file.entries[0].set_attribute("A")
    assert "kernels.h" in file.entries[0].set_attribute("B").notes[-1]
    assert file.check() == []
    pytest.raises(isakit.Error, file.save, source.with_name("copy.c"))
    with pytest.warns(UserWarning, match="only an edit in place does that"):
        file.save(source.with_name("copy.c"), force=True)
    assert "[334]" in header.read_text()
    file.save()
    assert header.read_text() == "extern const unsigned char blur[348];\n"
    assert source.read_bytes() == source.with_name("copy.c").read_bytes()
    file.entries[0].set_attribute("C")
    file.save(source)
    assert program_json("info", source)[0]["size"] == 355 and "[355]" in header.read_text()


def test_another_edit_is_not_lost(source: Path) -> None:
    file = isakit.open(source)
    file.entries[0].set_attribute("SLMSize", 4)
    program("attr", "set", source, "NoBarrier", "--in-place")
    theirs = source.read_bytes()
    Path("link.c").symlink_to(source)
    for path in None, source, "link.c":
        with pytest.raises(isakit.Error, match="has changed since it was read"):
            file.save(path, overwrite=True)
    assert source.read_bytes() == theirs


def test_a_copy_spares_hand_written_code(source: Path) -> None:
    main = Path("main.c")
    main.write_text("int main(void) { return 0; }\n")
    file = isakit.open(source)
    with pytest.raises(isakit.Error, match="would replace a C source"):
        file.save(main, overwrite=True)
    assert "main" in main.read_text()
    with pytest.warns(UserWarning, match="would replace a C source"):
        file.save(main, overwrite=True, force=True)
    assert main.read_bytes() == source.read_bytes()


def test_a_copy_replaces_a_file_only_when_told_to(source: Path) -> None:
    file = isakit.parse(WIDTHS.read_bytes())
    with pytest.raises(isakit.Error, match="give a path"):
        file.save()
    pytest.raises(FileExistsError, file.save, source)
    pytest.raises(FileNotFoundError, file.save, "absent/kernels.isa")
    with source.open("rb") as reader:
        file.save(source, overwrite=True)
        assert reader.read() == PLAIN.read_bytes()  # The old file was replaced, not rewritten.
    assert source.read_bytes() == WIDTHS.read_bytes()
    assert os.listdir() == ["kernels.c"]
