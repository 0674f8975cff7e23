#!/usr/bin/env python3
"""Writes corpora/zebin from the OpenCL sources there. It shares no code with the library.

Usage: make_zebins.py OLD_OCLOC NEW_OCLOC, where the first is Debian 12's, and the second comes from
download_tools.py. expected.json holds what readelf and PyYAML read in each sample.
"""

import json
import os
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped, unused-ignore]

FOLDER = Path(__file__).resolve().parent.parent / "corpora/zebin"
SECTION = re.compile(r"^ +\[ *(\d+)\] (\S+) +\S+ +\w{16} (\w+) (\w+)", re.MULTILINE)
SYMBOL = re.compile(r"^ +\d+: (\w{16}) +(\d+) \w+ +\w+ +\w+ +(\w+) (\S+)$", re.MULTILINE)
RELOCATION = re.compile(r"^(\w{16})  \w{8}(\w{8}) .* (\S+)$", re.MULTILINE)

# The tables that the media driver would have for scale.cl, compiled for Nova Lake.
RAW_KERNEL = """\
// The code of scale_nvl.zebin, as Intel's media driver would have it.

void AddScale(vp::VpPlatformInterface &vpPlatformInterface)
{
    vp::KRN_ARG SCALE_CURBE[] =
    {
        {DEMO_SCALE_SOURCE, 40, 0, 8, vp::ARG_KIND_INLINE, false, vp::AddressingModeStateless},
        {DEMO_SCALE_TARGET, 48, 0, 8, vp::ARG_KIND_INLINE, false, vp::AddressingModeStateless},
        {DEMO_SCALE_FACTOR, 56, 0, 4, vp::ARG_KIND_INLINE},
        {DEMO_SCALE_GLOBAL_ID_OFFSET, 16, 0, 12, vp::ARG_KIND_INLINE},
        {DEMO_SCALE_ENQUEUED_LOCAL_SIZE, 28, 0, 12, vp::ARG_KIND_INLINE},
        {DEMO_SCALE_INDIRECT_DATA_POINTER, 0, 0, 8, vp::ARG_KIND_INLINE, false, 0, vp::IndirectDataPtr},
        {DEMO_SCALE_SCRATCH_POINTER, 8, 0, 8, vp::ARG_KIND_INLINE, false, 0, vp::ScratchPtr},
    };

    vp::KRN_EXECUTE_ENV SCALE_PARAM =
    {
        0,      //barrier_count
        true,   //disable_mid_thread_preemption
        64,     //grf_count
        false,  //has_global_atomics
        true,   //has_no_stateless_write
        64,     //inline_data_payload_size
        128,    //offset_to_skip_per_thread_data_load
        32,     //simd_size
        true,   //subgroup_independent_forward_progress
        10,     //eu_thread_count
        false,  //has_fence_for_image_access
        false,  //has_sample
        true    //has_4gb_buffers
    };

    vp::KRN_PER_THREAD_ARG_INFO SCALE_PER_THREAD_PARAM = {0, 0, 0, 64};

    vp::KRN_BTI* SCALE_BTI = nullptr;

    vpPlatformInterface.InitVpDelayedNativeAdvKernel((uint32_t *)((uint8_t *)IGVPSCALE_XE3P + 0),
        $SIZE, SCALE_CURBE, 7, 0, SCALE_PARAM, SCALE_BTI, 0, "scale_demo", SCALE_PER_THREAD_PARAM);
}

DEFINE_SHARED_ARRAY_SIZE_UINT32(IGVPSCALE_XE3P_SIZE, $SIZE);
extern const unsigned int IGVPSCALE_XE3P[] =
{
$WORDS
};
"""


def compile_to(name: str, ocloc: str, device: str, *flags: str, **environment: str) -> None:
    source = FOLDER / f"{name.partition('_')[0]}.cl"
    with tempfile.TemporaryDirectory() as folder:
        command = [ocloc, "compile", "-q", "-file", str(source), "-device", device, *flags]
        subprocess.run(command, cwd=folder, env=os.environ | environment, check=True)
        outputs = [it for it in Path(folder).iterdir() if it.suffix not in (".spv", ".gen")]
        (FOLDER / name).write_bytes(outputs[0].read_bytes())


def readelf(path: Path, flag: str) -> str:
    return subprocess.check_output(["readelf", "-W", flag, path], text=True)


def sections(path: Path) -> dict[str, bytes]:
    data = path.read_bytes()
    rows = SECTION.findall(readelf(path, "-S"))
    return {name: data[int(at, 16) :][: int(size, 16)] for _, name, at, size in rows}


def expected(path: Path) -> dict[str, Any]:
    content = sections(path)
    return {
        "sections": {name: len(data) for name, data in content.items() if name.startswith(".")},
        "symbols": [
            [name, 0 if section == "UND" else int(section), int(value, 16), int(size)]
            for value, size, section, name in SYMBOL.findall(readelf(path, "-s"))
        ],
        "relocations": [
            [int(offset, 16), int(kind, 16), name]
            for offset, kind, name in RELOCATION.findall(readelf(path, "-r"))
        ],
        "ze_info": yaml.safe_load(content[".ze_info"]),
    }


def raw_kernel(code: bytes) -> str:
    words = [f"{word:#010x}," for (word,) in struct.iter_unpack("<I", code)]
    lines = ["    " + " ".join(words[at : at + 8]) for at in range(0, len(words), 8)]
    return RAW_KERNEL.replace("$SIZE", str(len(code))).replace("$WORDS", "\n".join(lines))


def main(old: str, new: str) -> None:
    compile_to("scale_bmg.zebin", new, "bmg")
    compile_to("scale_nvl.zebin", new, "nvl-p")
    compile_to("scale_fat.ar", new, "bmg,ptl")
    compile_to("scale_tokens.bin", old, "skl")
    compile_to("lookup_dg2.zebin", old, "dg2", "--format", "zebin")
    compile_to("lookup_skl.zebin", old, "skl", "--format", "zebin")
    compile_to("linked_bmg.zebin", new, "bmg", IGC_FunctionControl="4")
    compile_to("linked_skl.zebin", old, "skl", "--format", "zebin", IGC_FunctionControl="4")
    paths = sorted(FOLDER.glob("*.zebin"))
    lines = [f"{json.dumps(path.name)}: {json.dumps(expected(path))}" for path in paths]
    (FOLDER / "expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    code = sections(FOLDER / "scale_nvl.zebin")[".text.scale"]
    (FOLDER / "igvpscale_xe3p.cpp").write_text(raw_kernel(code))


if __name__ == "__main__":
    main(*sys.argv[1:])
