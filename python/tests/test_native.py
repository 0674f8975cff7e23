"""Native code as text."""

import pytest
from common import CORPORA, program

import isakit

SUM = CORPORA / "samples/sum_dg2.isa"


def test_the_text_is_the_programs() -> None:
    text = isakit.open(SUM).entries[0].disassemble_native(kernel="sum")
    assert text.encode() == program("gen", "dis", SUM)


def test_an_edit_gives_the_programs_bytes() -> None:
    file = isakit.open(SUM)
    text = file.entries[0].disassemble_native().replace(" 128:w", " 30001:w")
    assert "assembled for DG2" in file.entries[0].assemble_native(text).notes[0]
    expected = program("gen", "asm", SUM, "--with", "-", "-o", "-", stdin=text.encode())
    assert file.to_bytes() == expected != SUM.read_bytes()


def test_a_mistake_and_a_missing_choice_are_named() -> None:
    with pytest.raises(isakit.Error, match="line 2"):
        isakit.open(SUM).entries[0].assemble_native("nop\nmove")
    pack = isakit.open(CORPORA / "pack/vp.bin").entries[0]
    with pytest.raises(isakit.Error, match="member="):
        pack.disassemble_native()
    with pytest.raises(isakit.Error, match="platform="):
        pack.disassemble_native(member=0)
