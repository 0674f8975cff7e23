"""Running kernels on arrays, against NumPy."""

import array
import pickle
from typing import Any

import numpy as np
import pytest
from common import BRIGHTEN, REAL_CORPUS, kernel

import isakit
from isakit import Error, Surface

SCALE = """
.version 3.6
.kernel "scale"
.decl factors v_type=G type=f num_elts=4 align=GRF
.decl values v_type=G type=f num_elts=4 align=GRF
.decl a v_type=T num_elts=1
.decl b v_type=T num_elts=1
.input factors offset=32 size=16
.input a offset=48 size=4
.input b offset=52 size=4
.function "main"
    oword_ld (1) a %thread_x(0,0)<0;1,0> values.0
    mul (M1, 4) values(0,0)<1> values(0,0)<1;1,0> factors(0,0)<1;1,0>
    oword_st (1) a %thread_x(0,0)<0;1,0> values.0
    oword_ld (1) b %thread_x(0,0)<0;1,0> values.0
    mul (M1, 4) values(0,0)<1> values(0,0)<1;1,0> factors(0,0)<1;1,0>
    oword_st (1) b %thread_x(0,0)<0;1,0> values.0
    ret (M1, 1)
"""
brighten, scale = kernel(BRIGHTEN), kernel(SCALE)


def random(*shape: int) -> np.ndarray:
    return np.random.default_rng(0).integers(0, 256, shape, np.uint8)


def gray(data: Any) -> Surface:
    return Surface(data, "gray")


def run_brighten(source: Any, target: Any, amount: Any = 40) -> None:
    brighten.run({"source": source, "target": target, "amount": amount}, threads=(2, 2))


@pytest.mark.parametrize("factors", [0.1, np.float32(0.1), 3, [1, -2.5, np.int8(3), 1e-3]])
def test_buffers_change_in_place(factors: Any) -> None:
    a, b = np.arange(8, dtype=np.float32).reshape(2, 4), array.array("f", range(8))
    expected = a * np.array(factors, np.float32)
    scale.run({0: factors, "a": a, 2: Surface(b, "buffer")}, threads=(2, 1))
    np.testing.assert_array_equal(a, expected)
    np.testing.assert_array_equal(b, expected.flatten())


@pytest.mark.parametrize(
    "picture", [random(4, 16), random(16, 4).T, random(8, 32)[::2, ::-2]], ids=["C", "F", "steps"]
)
def test_an_input_may_be_read_only_and_of_any_layout(picture: np.ndarray) -> None:
    picture.flags.writeable = False
    result = bytearray(64)
    run_brighten(gray(picture), Surface(result, "GRAY", size=(16, 4)))
    assert list(result) == np.minimum(picture.astype(int) + 40, 255).flatten().tolist()


def test_a_real_kernel_on_pictures_with_chroma() -> None:
    (entry,) = isakit.open(REAL_CORPUS / "objects/84d63cf597fc.isa").entries
    nv12, p010 = random(48, 64), np.zeros((48, 64), np.uint16)
    args = {0: Surface(nv12, "nv12"), 1: Surface(p010, "p010")}
    entry.run(args, kernel="NV12ToP010", threads=(8, 2))
    np.testing.assert_array_equal(p010, nv12.astype(np.uint16) << 8)


def test_a_real_kernel_in_groups() -> None:
    (entry,) = isakit.open(REAL_CORPUS / "objects/12f38c2ed921.isa").entries
    picture, counts = random(64, 128), np.zeros(256, np.uint32)
    args = dict(enumerate([gray(picture), counts, 128 // 32, 64 // 8, 0, 0]))
    entry.run(args, kernel="HistogramSLMFrame", groups=(3, 1), group_size=(4, 1))
    np.testing.assert_array_equal(counts, np.bincount(picture.flatten(), minlength=256))
    assert not entry.run_against(
        None, args, kernel="HistogramSLMFrame", groups=(3, 1), group_size=(4, 1)
    )


@pytest.mark.parametrize(
    ("target", "exception", "message"),
    [
        (Surface(bytes(64), "gray", (16, 4)), Error, "'target', which is read-only"),
        (gray(np.zeros((16, 4), np.uint8).T), Error, "not C-contiguous"),
        (gray(np.zeros((4, 32), np.uint8)[:, :16]), Error, "not C-contiguous"),
        (gray(np.zeros((4, 16))), Error, "has 64 bytes, not 512"),
        (gray(np.zeros((4, 16, 3), np.uint8)), Error, "has 64 bytes, not 192"),
        (Surface(np.zeros((7, 16), np.uint8), "nv12"), Error, "has 96 bytes, not 112"),
        (Surface(bytearray(63), "gray", (16, 4)), Error, "has 64 bytes, not 63"),
        (Surface(np.zeros((16, 4), np.uint8), "gray", (16, 4)), ValueError, r"are \(4, 16\)"),
        (gray(bytearray(64)), ValueError, "needs an array of rows, or size"),
        (Surface(np.zeros((6, 16), ">u2"), "p010"), ValueError, "big-endian"),
        (np.zeros(4, [("x", "u1"), ("y", ">f4")]), ValueError, "big-endian"),
        (np.zeros(8, object), TypeError, "Python objects"),
        (Surface(np.zeros((4, 16), np.uint8), "grey"), Error, "a surface is gray"),
        (np.zeros((4, 16), np.uint8), isakit.Fault, "needs a picture"),
        ([0] * 64, Error, r"input 1 \(target\)"),
        (7, Error, "it takes a surface"),
        ("gray:16x4", TypeError, "input 'target'"),
    ],
)
def test_a_wrong_surface_is_refused(target: Any, exception: type[Exception], message: str) -> None:
    with pytest.raises(exception, match=message):
        run_brighten(gray(random(4, 16)), target)


@pytest.mark.parametrize("amount", [-1, 1 << 16, 1.5, [1, 2], [], np.array([1], np.uint16), b"12"])
def test_a_number_must_fit_its_input(amount: Any) -> None:
    with pytest.raises(Error, match=r"input 2 \(amount\)"):
        run_brighten(gray(random(4, 16)), gray(random(4, 16)), amount)


def test_the_size_of_a_register_comes_from_the_platform() -> None:
    text = BRIGHTEN.replace("3.6", "4.1").replace("num_elts=1 align=word", "num_elts=33 align=GRF")
    text = text.replace("=40 size=2", "=64 size=66").replace("amount(0,0)", "amount(1,0)")
    result = np.zeros((2, 8), np.uint8)
    args = {"source": gray(result.copy()), "target": gray(result), "amount": range(33)}
    second_register = kernel(text)
    with pytest.raises(Error, match="name the GPU with platform="):
        second_register.run(args, threads=(1, 1))
    second_register.run(args, threads=(1, 1), platform="dg2")
    assert result[0, 0] == 16
    second_register.run(args, threads=(1, 1), platform="pvc")
    assert result[0, 0] == 32


def test_two_kernels_are_compared_on_copies() -> None:
    picture, result = np.zeros((4, 16), np.uint8), random(4, 16)
    picture[1, 9], picture[3, 5] = 250, 255
    args = {"source": gray(picture), "target": gray(result), "amount": 10}
    assert brighten.run_against(brighten, args, threads=(2, 2)) == []

    wrapping = kernel(BRIGHTEN.replace("add.sat", "add"))
    (found,) = wrapping.run_against(brighten, args, threads=(2, 2))
    assert (found.input, found.plane, found.count, found.total) == (1, "pixels", 2, 64)
    assert (found.largest, found.box) == (251, (5, 1, 9, 3))
    np.testing.assert_array_equal(result, random(4, 16))

    idle = kernel(BRIGHTEN.replace("media_st", "// media_st"))
    with pytest.raises(Error, match="neither kernel wrote a byte"):
        idle.run_against(idle, args, threads=(2, 2))
    unread = kernel(BRIGHTEN.replace("media_ld", "// media_ld"))
    with pytest.raises(isakit.Fault, match="never written"):
        brighten.run_against(unread, args, threads=(2, 2), check_unwritten=True)


def test_a_tolerance_lets_small_differences_pass() -> None:
    values = np.ones(4, np.float32)
    args = {"factors": 2, "a": values, "b": values.copy()}
    adding = kernel(SCALE.replace("mul", "add"))
    as_floats = {"a": "f", "b": "f"}
    first, _ = adding.run_against(scale, args, threads=(1, 1), compare_as=as_floats)
    assert (first.plane, first.count, first.largest) == ("elements", 4, 1.0)
    assert not adding.run_against(scale, args, threads=(1, 1), compare_as=as_floats, tolerance=1)


def test_native_code_needs_a_gen_binary() -> None:
    args = {"source": gray(random(4, 16)), "target": gray(random(4, 16)), "amount": 10}
    with pytest.raises(Error, match="has no GEN binary"):
        brighten.run(args, threads=(2, 2), code="native")
    with pytest.raises(Error, match="has no GEN binary"):
        brighten.run_against(None, args, threads=(2, 2))
    with pytest.raises(Error, match="launched with threads"):
        brighten.run(args, global_size=[8], local_size=[8])


def test_an_array_for_a_vector_is_not_taken_for_a_surface() -> None:
    a, b, factors = np.ones((3, 4), np.float32)
    with pytest.raises(Error, match="it takes numbers"):
        scale.run({"factors": factors, "a": a, "b": b}, threads=(1, 1))


@pytest.mark.parametrize(("start", "stop"), [(0, 8), (4, 12), (7, 15)])
def test_surfaces_that_are_written_may_not_share_memory(start: int, stop: int) -> None:
    values = np.ones(16, np.float32)
    with pytest.raises(Error, match="shares memory"):
        scale.run({"factors": 2, "a": values[:8], "b": values[start:stop]}, threads=(2, 1))
    assert values.tolist() == [1] * 16
    scale.run({"factors": 2, "a": values[:8], "b": values[8:]}, threads=(2, 1))
    assert values.tolist() == [2] * 16


def test_one_array_as_source_and_target_is_refused() -> None:
    picture = random(4, 16)
    with pytest.raises(Error, match="shares memory"):
        run_brighten(gray(picture), gray(picture))
    np.testing.assert_array_equal(picture, random(4, 16))


@pytest.mark.parametrize(
    ("more", "launch", "exception", "message"),
    [
        ({}, {}, TypeError, "give threads"),
        ({}, {"groups": (1, 1)}, TypeError, "give threads"),
        ({}, {"threads": (1, 1), "group_size": (1, 1)}, TypeError, "give threads"),
        ({}, {"threads": 4}, TypeError, "threads takes two numbers"),
        ({}, {"groups": (1, 1), "group_size": (-1, 1)}, ValueError, "group_size takes numbers"),
        ({}, {"threads": (1, 1), "budget": 1e6}, TypeError, "budget takes whole numbers"),
        ({-1: 1}, {"threads": (1, 1)}, ValueError, "index takes numbers from 0"),
        ({}, {"threads": (0, 1)}, Error, "1 to 65536 threads"),
        ({}, {"threads": (1, 1), "kernel": "other"}, Error, "no kernel is called `other`"),
        ({}, {"threads": (1, 1)}, Error, r"input 0 \(factors\): it needs a value"),
        ({0: 1, "factors": 2}, {"threads": (1, 1)}, Error, "given twice"),
        ({0: 1, 3: 1}, {"threads": (1, 1)}, Error, "no input 3"),
        ({0: 1, "c": 1}, {"threads": (1, 1)}, Error, "`c`"),
    ],
)
def test_a_launch_that_cannot_start(
    more: dict[Any, int], launch: dict[str, Any], exception: type[Exception], message: str
) -> None:
    with pytest.raises(exception, match=message):
        scale.run({"a": bytearray(16), "b": bytearray(16), **more}, **launch)


def test_a_fault_leaves_the_surfaces_as_they_were() -> None:
    a, b = np.ones((2, 4), np.float32)
    with pytest.raises(isakit.Fault, match="oword_ld") as caught:
        scale.run({"factors": 2, "a": a, "b": b}, threads=(1, 1), budget=3)
    for fault in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert (fault.kind, fault.thread, fault.offset) == ("budget", (0, 0), None)
    assert a.tolist() == [1] * 4


def test_unwritten_reads_are_faults_on_request() -> None:
    forgetful = kernel(SCALE.replace("oword_ld", "// "))
    args = {"factors": 2, "a": bytearray(16), "b": bytearray(16)}
    forgetful.run(args, threads=(1, 1))
    with pytest.raises(isakit.Fault) as caught:
        forgetful.run(args, threads=(1, 1), check_unwritten=True)
    assert caught.value.kind == "unwritten"
