"""Copying members between revisions of a pack."""

import json
import shutil
from pathlib import Path

import pytest
from common import CORPORA, program

import isakit

CODE = "igvpkrn_demo.c"
PATCHES = "cmfcpatch/igvpkrn_demo_cmfcpatch.c"


def test_members_are_copied_with_their_patch_information(tmp_path: Path) -> None:
    old = shutil.copytree(CORPORA / "pack", tmp_path / "old")
    new = shutil.copytree(CORPORA / "pack", tmp_path / "new")
    dump = json.loads(program("dump", new / PATCHES))
    for member in dump["members"][:2]:
        member["patch"]["tokens"] = [5]
    (tmp_path / "p.json").write_text(json.dumps(dump))
    program("build", tmp_path / "p.json", "-o", tmp_path / "p.bin")
    program("embed", tmp_path / "p.bin", "--into", new / PATCHES, "--in-place")

    file = isakit.open(old / CODE)
    other = isakit.open(new / CODE).entries[0]
    edit = file.entries[0].copy_member("Blend", other)
    assert "copied the patch information of Blend" in edit.notes
    file.entries[0].copy_member(1, other)
    with pytest.raises(isakit.Error, match="no member is called"):
        file.entries[0].copy_member("Sharpen", other)
    assert (old / PATCHES).read_bytes() != (new / PATCHES).read_bytes()
    file.save()
    assert (old / PATCHES).read_bytes() == (new / PATCHES).read_bytes()
