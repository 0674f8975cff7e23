"""A test rig, as it was written against release 1.1.0. Never edit this file."""

from pathlib import Path

import isakit
import pytest

FILES = Path(__file__).parent / "files"


def test_read_and_check() -> None:
    file = isakit.open(FILES / "igvpkrn_demo.c", format="kernel-pack")
    entry = file.find("IGVPKRN_DEMO")
    assert isinstance(file, isakit.File) and isinstance(entry, isakit.Entry)
    assert list(file.entries) == [entry] and isinstance(isakit.__version__, str)
    assert (entry.format, entry.name, entry.size) == ("kernel-pack", "IGVPKRN_DEMO", 220)
    assert entry.offset > 0 and entry.error is None
    assert entry.info()["slot_count"] == 6
    assert entry.to_bytes() == (FILES / "vp.bin").read_bytes()
    assert file.to_bytes() == (FILES / "igvpkrn_demo.c").read_bytes()

    stale = isakit.open(FILES / "stale-size.isa")
    assert stale.check() == stale.entries[0].check()
    finding = next(each for each in stale.check() if each.code == "stale-size")
    assert isinstance(finding, isakit.Finding)
    assert (finding.severity, finding.offset, finding.entry) == ("warning", None, stale.entries[0])
    assert finding.path and finding.message and finding.help


def test_errors() -> None:
    with pytest.raises(isakit.Error) as caught:
        isakit.parse(b"CISA\x03\x06\x01", format="visa").entries[0].info()
    assert (caught.value.offset, caught.value.path, caught.value.line) == (6, "kernels", None)
    with pytest.raises(FileNotFoundError):
        isakit.open(FILES / "absent")


def test_patch_compare_and_save(tmp_path: Path) -> None:
    old, path = isakit.open(FILES / "brighten.isa"), tmp_path / "new.isa"
    old.save(path, overwrite=False)
    new = isakit.open(path)
    edit = new.entries[0].set_attribute("SLMSize", 4, kernel="brighten", capacity=None)
    assert isinstance(edit, isakit.Edit) and not edit.findings and not edit.notes
    new.save()

    [change] = old.diff(isakit.open(path))
    assert isinstance(change, isakit.Change)
    assert (change.kind, change.subject) == ("attribute-added", "kernel brighten")
    assert change.message and not change.details and change.old == old.entries[0] and change.new
    new.entries[0].replace(old.to_bytes(), capacity=None)
    assert old.entries[0].diff(new.entries[0]) == []


def test_run() -> None:
    entry, result = isakit.open(FILES / "brighten.isa").entries[0], bytearray(32)
    args = {
        "source": isakit.Surface(bytes([250] * 32), "gray", (16, 2)),
        1: isakit.Surface(data=result, format="gray", size=(16, 2)),
        "amount": 9,
    }
    entry.run(args, kernel="brighten", threads=(2, 1), check_unwritten=True, platform="skl")
    assert result == bytes([255] * 32)
    with pytest.raises(isakit.Fault) as caught:
        entry.run(args, groups=(1, 1), group_size=(1, 1), budget=2)
    assert (caught.value.kind, caught.value.thread) == ("budget", (0, 0))
