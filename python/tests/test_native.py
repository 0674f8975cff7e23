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


def test_a_zebin_is_patched_as_by_the_program() -> None:
    path = CORPORA / "zebin/lookup_dg2.zebin"
    file = isakit.open(path)
    text = "nop\n" * 9 + file.entries[0].disassemble_native(kernel="infinity")
    file.entries[0].assemble_native(text, kernel="infinity")
    flags = "--kernel", "infinity", "--with", "-", "-o", "-"
    assert file.to_bytes() == program("gen", "asm", path, *flags, stdin=text.encode())
    kernels = file.entries[0].info()["kernels"]
    entries = [it["settings"]["offset_to_skip_per_thread_data_load"] for it in kernels]
    assert entries[0] == 192 < entries[1]


def test_a_raw_kernel_takes_a_zebin_with_its_interface() -> None:
    zebin = isakit.open(CORPORA / "zebin/scale_nvl.zebin")
    text = zebin.entries[0].disassemble_native().replace("_entry:", "_entry:" + "\nnop" * 8)
    zebin.entries[0].assemble_native(text)
    raw = isakit.open(CORPORA / "zebin/igvpscale_xe3p.cpp").entries[0]
    with pytest.raises(isakit.Error, match="the zebin is for Xe2"):
        raw.replace((CORPORA / "zebin/scale_bmg.zebin").read_bytes())
    raw.replace(zebin.to_bytes())
    assert raw.size == 576 + 128
    assert raw.to_bytes() in zebin.to_bytes()
