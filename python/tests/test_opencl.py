"""Running the kernels of zebins, against NumPy."""

import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from common import CORPORA, REAL_CORPUS

import isakit
from isakit import Entry, Local, Sampler, Surface


def sample(name: str) -> Entry:
    return isakit.open(CORPORA / "zebin" / f"{name}.zebin").entries[0]


def test_arrays_and_numbers_go_by_the_names_in_the_source() -> None:
    source = np.linspace(-3, 9, 96, dtype=np.float32)
    target = np.zeros_like(source)
    args = {"source": source, "target": target}
    sample("scale_bmg").run({**args, "factor": 1.5}, global_size=[96], local_size=[48])
    assert target.tolist() == (source * np.float32(1.5)).tolist()


def test_the_launch_sizes_local_memory() -> None:
    entry, values = sample("lookup_dg2"), np.arange(8, dtype=np.uint32)
    entry.run({0: values, 1: Local(16)}, kernel="infinity", global_size=[8], local_size=[4])
    assert values.tolist() == [0] * 4 + [4] * 4
    with pytest.raises(isakit.Error, match="local memory"):
        entry.run({0: values, 1: 16}, kernel="infinity", global_size=[8], local_size=[4])


def test_a_list_says_what_each_kernel_takes() -> None:
    kernels = {kernel.name: kernel for kernel in sample("lookup_dg2").kernels()}
    assert kernels.keys() == {"lookup", "infinity"}
    assert (kernels["infinity"].code, kernels["infinity"].obstacles) == ("native", ())
    assert kernels["infinity"].inputs[1] == isakit.Input(
        "shared", "local", "a size of local memory"
    )
    [refused] = sample("scale_bmg").kernels(platform="SKL")
    assert refused.code is None
    assert "its code is for" in refused.obstacles[0]


@pytest.mark.parametrize("cores", [1, 3])
def test_any_number_of_cores_gives_one_result(cores: int) -> None:
    values = np.arange(4096, dtype=np.uint32)
    expected = values + (values & 7) ** 2
    entry, args = sample("lookup_skl"), {"values": values, "rounds": 1}
    entry.run(args, kernel="lookup", global_size=[4096], local_size=[32], cores=cores)
    assert values.tolist() == expected.tolist()
    with pytest.raises(ValueError, match="cores"):
        entry.run(args, kernel="lookup", global_size=[32], local_size=[32], cores=0)


def test_builds_for_two_gpus_agree() -> None:
    args = {"source": np.arange(32, dtype=np.float32), "target": np.zeros(32, np.float32)}
    differences = sample("scale_bmg").run_against(
        sample("scale_nvl"), args, global_size=[32], local_size=[32]
    )
    assert differences == []


def test_a_sampler_and_a_structure(tmp_path: Path) -> None:
    (tmp_path / "k.cl").write_text("""
        typedef struct { char step; int first; } Walk;
        kernel void k(read_only image2d_t picture, sampler_t how, Walk walk, global uint *out) {
            float2 place = (float2)(walk.first + walk.step * (int)get_global_id(0), 0) + 0.5f;
            out[get_global_id(0)] = read_imageui(picture, how, place).x;
        }""")
    command = [str(REAL_CORPUS / "iga/ocloc"), "compile", "-q", "-device", "bmg", "-file", "k.cl"]
    subprocess.run(command, cwd=tmp_path, check=True)
    entry, out = isakit.open(tmp_path / "k_bmg.bin").entries[0], np.zeros(4, np.uint32)
    picture = Surface(np.array([[10, 20, 30]], np.uint8), "gray")
    walk = struct.pack("<bxxxi", -2, 4)
    entry.run(
        {"picture": picture, "how": Sampler("nearest", "clamp_edge"), "walk": walk, "out": out},
        global_size=[4],
        local_size=[4],
    )
    assert out.tolist() == [30, 30, 10, 10]
