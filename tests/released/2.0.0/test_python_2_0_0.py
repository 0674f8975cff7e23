"""A test rig, as it was written against release 2.0.0. Never edit this file."""

import shutil
import struct
import subprocess
from pathlib import Path

import isakit
import pytest

FILES = Path(__file__).parent / "files"
EARLIER = Path(__file__).parents[1] / "1.1.0/files"


def first(path: Path) -> isakit.Entry:
    return isakit.open(path).entries[0]


def without_saturation() -> isakit.File:
    file = isakit.open(FILES / "brighten.c")
    choice = {"kernel": "brighten", "member": None, "platform": None}
    text = file.entries[0].disassemble_native(**choice)
    file.entries[0].assemble_native(text.replace("(sat)", ""), **choice, capacity=None, force=False)
    return file


def pictures(result: bytearray) -> dict[str, object]:
    source = isakit.Surface(bytes([250] * 32), "gray", (16, 2))
    return {"source": source, "target": isakit.Surface(result, "gray", (16, 2)), "amount": 9}


def test_patch_and_run_native_code() -> None:
    entry, result = without_saturation().entries[0], bytearray(32)
    entry.run(pictures(result), threads=(2, 1), code="native", cores=1, order="rows")
    assert result == bytes([3] * 32)


def test_compare_two_kernels(tmp_path: Path) -> None:
    old, new = first(FILES / "brighten.c"), without_saturation().entries[0]
    args, path = pictures(bytearray(32)), tmp_path / "where.png"
    [found] = new.run_against(old, args, threads=(2, 1), seed=1, save_difference={"target": path})
    assert isinstance(found, isakit.Difference) and found.message
    assert (found.input, found.plane, found.count, found.total) == (1, "pixels", 32, 32)
    assert (found.largest, found.box) == (252, (0, 0, 15, 1))
    assert path.read_bytes().startswith(b"\x89PNG")
    options = {"other_kernel": "brighten", "allow_unreached": False, "compare_as": {}}
    assert new.run_against(old, args, threads=(2, 1), tolerance=252, **options) == []
    assert old.run_against(None, args, threads=(2, 1)) == []

    narrow = {"target": isakit.View(format="gray", size=(12, 2))}
    [found] = old.run_against(old, args, threads=(2, 1), other_args=narrow)
    assert found.box == (12, 0, 15, 1)


def test_run_zebins() -> None:
    target = bytearray(16)
    args = {"source": struct.pack("4f", 1, 2, 3, 4), "target": target, "factor": 1.5}
    first(FILES / "scale_bmg.zebin").run(args, global_size=[4], local_size=[4])
    assert struct.unpack("4f", target) == (1.5, 3, 4.5, 6)

    entry, values = first(FILES / "lookup_dg2.zebin"), bytearray(struct.pack("4I", 5, 6, 7, 8))
    args = {0: values, "shared": isakit.Local(size=16)}
    entry.run(args, kernel="infinity", global_size=[4], local_size=[4])
    assert struct.unpack("4I", values) == (5, 5, 5, 5)
    assert isakit.Sampler(filter="linear", edge="repeat", normalized=True).normalized

    [kernel] = [it for it in entry.kernels(code=None, platform=None) if it.name == "infinity"]
    assert isinstance(kernel, isakit.Kernel) and not kernel.obstacles
    assert (kernel.code, kernel.local_size) == ("native", None)
    shared = kernel.inputs[1]
    assert isinstance(shared, isakit.Input) and shared.takes
    assert (shared.name, shared.kind) == ("shared", "local")


def test_compile() -> None:
    entry = first(EARLIER / "brighten.isa")
    entry.compile("skl", kernel="brighten", keep_others=False, genx_ir=None, timeout=60)
    glare = (EARLIER / "glare.isa").read_bytes()
    assert entry.run_against(None, pictures(bytearray(32)), threads=(2, 1)) == []
    entry.replace(glare, compile=True, force=False)
    assert entry.to_bytes() == glare


def test_copy_a_member() -> None:
    entry = first(EARLIER / "vp.bin")
    edit = entry.copy_member(1, first(EARLIER / "vp.bin"), capacity=None, force=False)
    assert isinstance(edit, isakit.Edit)
    assert entry.to_bytes() == (EARLIER / "vp.bin").read_bytes()


def test_review_folders_and_commits(tmp_path: Path) -> None:
    def commit() -> None:
        git = ["git", "-C", new, "-c", "user.name=Ann", "-c", "user.email=ann@example.org"]
        for command in ["init", "-q"], ["add", "."], ["commit", "-qm", "Change kernels"]:
            subprocess.run(git + command, check=True)

    old, new = tmp_path / "old", tmp_path / "new"
    for folder in old, new:
        folder.mkdir()
        shutil.copy(FILES / "brighten.c", folder)
    commit()
    without_saturation().save(new / "brighten.c", overwrite=True, force=False)
    commit()

    options = {"format": None, "platform": None, "exact": False, "native": False}
    [changes] = isakit.diff_folders(old, new, **options).values()
    assert "native-changed" in [change.kind for change in changes]
    assert list(isakit.diff_commit("HEAD", ".", repository=new, **options).values()) == [changes]

    shutil.copy(EARLIER / "dangling_alias.isa", new)
    [findings] = isakit.check_since("HEAD", ".", repository=new, format=None).values()
    assert "dangling-alias" in [finding.code for finding in findings]
    assert findings in isakit.check_folder(new, format=None).values()
    with pytest.raises(isakit.Error):
        isakit.diff_commit("absent", repository=new)
