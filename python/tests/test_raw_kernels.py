"""Running and comparing raw kernels, against NumPy."""

import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from common import REAL_CORPUS, program

import isakit
from isakit import Error, Surface, View

# It copies the first channel of SOURCE to TARGET, times GAIN, and stores that in OUT as a float.
CODE = """
    mov (16|M0) r10.0<1>:d r1.0<1;1,0>:uw
    mov (16|M0) r11.0<1>:d r2.0<1;1,0>:uw
    send.tgm (16|M0) r20 r10 null:0 0x0 0x64101502
    mul (16|M0) r20.0<1>:f r20.0<1;1,0>:f r4.2<0;1,0>:f
    add (16|M0) r20.0<1>:f r20.0<1;1,0>:f 0.0:f
    (W) cmp (1|M0) (ne)f0.0 null<1>:d r4.2<0;1,0>:d 0:w
    (W&f0.0) jmpi on
    mov (16|M0) r20.0<1>:f 0.5:f
on:
    send.tgm (16|M0) null r10 r20:1 0x01000000 0x64001506
    shl (16|M0) r12.0<1>:d r10.0<1;1,0>:d 2:w
    mov (16|M0) r14.0<2>:ud r12.0<1;1,0>:ud
    add (16|M0) r16.0<1>:q r4.0<0;1,0>:q r14.0<2;1,0>:ud
    send.ugm (16|M0) null r16 r20:1 0x0 0x04000584
    (W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT}
"""
TABLES = """
void Add(vp::VpPlatformInterface &platform) {
    vp::KRN_ARG CURBE[] = {
        {DEMO_OUT, 0, 0, 8, vp::ARG_KIND_INLINE, false, vp::AddressingModeStateless},
        {DEMO_GAIN, 8, 0, 4, vp::ARG_KIND_INLINE},
    };
    vp::KRN_EXECUTE_ENV PARAM = {0, false, 128, false, true, 32, 0, 16};
    vp::KRN_BTI BTI[] = {{DEMO_SOURCE, 0}, {DEMO_TARGET, 1}};
    platform.InitVpDelayedNativeAdvKernel(
        DEMO_XE2, sizeof(DEMO_XE2), CURBE, 2, 0, PARAM, BTI, 2, "demo");
}
"""
ROW = {"global_size": [16], "local_size": [16]}


def raw(code: str) -> isakit.Entry:
    data = program("gen", "asm", "--platform=xe2", "--with=-", "-o-", stdin=code.encode())
    words = ", ".join(map(hex, np.frombuffer(data, "<u4")))
    source = f"const unsigned int DEMO_XE2[] = {{{words}}};\n{TABLES}"
    return isakit.parse(source.encode(), format="raw").entries[0]


def bits(value: float) -> int:
    return int(np.float32(value).view(np.uint32))


def arguments(gain: float) -> dict[str, Any]:
    source = np.arange(16, dtype=np.uint16).reshape(1, 16) * 1000
    return {
        "source": Surface(source, "gray16"),
        "target": Surface(np.zeros_like(source), "gray16"),
        "out": np.zeros(16, np.float32),
        "gain": bits(gain),
    }


def test_a_raw_kernel_runs_on_pictures_of_16_bits() -> None:
    args = arguments(2)
    raw(CODE).run(args, **ROW, code="native")
    assert np.array_equal(args["target"].data, 2 * args["source"].data)
    assert np.allclose(args["out"], args["target"].data[0] / 65535)
    with pytest.raises(Error, match="has no vISA code"):
        raw(CODE).run(args, **ROW, code="visa")


def test_a_raw_kernel_takes_a_value_as_bytes() -> None:
    args = arguments(1) | {"gain": struct.pack("<f", 3)}
    raw(CODE).run(args, **ROW)
    assert np.array_equal(args["target"].data, 3 * args["source"].data)
    with pytest.raises(Error, match="1 number"):
        raw(CODE).run(args | {"gain": bytes(8)}, **ROW)


def test_an_error_names_its_file_once() -> None:
    with pytest.raises(Error, match=r"^<bytes>\[DEMO_XE2\]: cannot run"):
        raw(CODE).run(arguments(1), **ROW, code="visa")


def test_results_are_compared_in_their_units_and_drawn(tmp_path: Path) -> None:
    old, new = raw(CODE), raw(CODE.replace("0.0:f", "0.001:f"))
    options = {**ROW, "compare_as": {"out": "f"}}
    out, target = new.run_against(old, arguments(1), **options)
    assert (out.count, out.largest) == (16, pytest.approx(0.001, rel=1e-3))
    assert (target.count, target.largest) == (16, 66)
    assert len(new.run_against(old, arguments(1), **options, tolerance=0.002)) == 1
    assert new.run_against(old, arguments(1), **options, tolerance=66) == []

    path = tmp_path / "where.png"
    narrow = {"target": View("gray16", (12, 1))}
    (difference,) = old.run_against(
        old, arguments(1), **ROW, other_args=narrow, save_difference={"target": path}
    )
    assert difference.box == (12, 0, 15, 0)
    assert row_of(path.read_bytes()) == [0] * 12 + [255] * 4

    with pytest.raises(Error, match="only a picture's"):
        new.run_against(old, arguments(1), **ROW, save_difference={"out": path})
    with pytest.raises(ValueError, match="does not end in .png"):
        new.run_against(old, arguments(1), **ROW, save_difference={"target": "kernel.cpp"})


def row_of(png: bytes) -> list[int]:
    """The pixels of a gray PNG of one row."""
    data, at = b"", 8
    while at < len(png):
        size, kind = struct.unpack_from(">I4s", png, at)
        data += png[at + 8 : at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    method, *row = zlib.decompress(data)
    # In the first row, the filters Sub and Paeth store each pixel less the one to its left.
    assert method != 3
    return list(np.cumsum(row) % 256) if method in (1, 4) else row


def test_changed_code_that_does_not_run_passes_only_on_request() -> None:
    old, new = raw(CODE), raw(CODE.replace("0.5:f", "0.25:f").replace("2:w", "2:d"))
    with pytest.raises(Error, match="no thread ran 2 of the 4 .* allow_unreached=True"):
        new.run_against(old, arguments(1), **ROW)
    with pytest.warns(UserWarning, match=r"demo\[7\]: mov"):
        assert new.run_against(old, arguments(1), **ROW, allow_unreached=True) == []
    assert new.run_against(old, arguments(0), **ROW)
    assert old.run_against(old, arguments(1), **ROW, other_args={"gain": bits(2)})


def test_the_drivers_converter_splits_planes() -> None:
    kernel = isakit.open(REAL_CORPUS / "xe2/igvpfc_444PL3_output_xe2.cpp").entries[0]
    picture = np.random.default_rng(0).integers(0, 256, (4, 32, 4), np.uint8)
    planes = np.zeros((3, 4, 32), np.uint8)
    args: dict[str, Any] = {f"OUTPUTPLANE{n}": Surface(planes[n], "gray") for n in range(3)}
    args |= {"INPUTPLANE0": Surface(picture, "rgba")}
    args |= {"INPUTINDEX": range(4), "OUTPUTINDEX": range(4)}
    kernel.run(args, global_size=(32, 4), local_size=(16, 2))
    assert np.array_equal(planes, picture.transpose(2, 0, 1)[:3])
