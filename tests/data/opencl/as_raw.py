#!/usr/bin/env python3
"""Runs the kernels as the media driver would ship them, and holds them to their known results.

Usage: as_raw.py OCLOC DEVICE PLATFORM

Each is compiled, and becomes a C++ source with an array and its tables, for the `isakit` on PATH.
Prints the name of each kernel whose results are right, and fails at the first whose are not.
"""

import hashlib
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from inputs import Kernel, load

Row = dict[str, str]


def sections(elf: bytes) -> dict[str, bytes]:
    (start,) = struct.unpack_from("<Q", elf, 40)
    count, names = struct.unpack_from("<HH", elf, 60)
    headers = [struct.unpack_from("<I20xQQ", elf, start + 64 * index) for index in range(count)]
    strings = elf[headers[names][1] :]
    return {
        strings[name : strings.index(0, name)].decode(): elf[offset : offset + size]
        for name, offset, size in headers
    }


def rows(info: str, key: str) -> list[Row]:
    """The mappings under the first such key of `.ze_info`."""
    block = re.search(rf"^    {key}: *\n((?:      .*\n)*)", info, re.MULTILINE)
    items = block[1].split("      - ") if block else []
    return [dict(re.findall(r"(\w+): +(\S+)", item)) for item in items if item]


def argument_row(row: Row, inline: int) -> str:
    name = f"ARG{row['arg_index']}" if "arg_index" in row else row["arg_type"].upper()
    is_pointer = row["arg_type"] in ("arg_bypointer", "buffer_address", "const_base")
    mode = row.get("addrmode", "stateless") if is_pointer else "stateful"
    mode = {"stateless": "Stateless", "bindless": "Bindless"}.get(mode, "Stateful")
    pointers = {"indirect_data_pointer": "IndirectDataPtr", "scratch_pointer": "ScratchPtr"}
    pointer = pointers.get(row["arg_type"], "ValueType")
    offset = int(row["offset"])
    place = f"{offset}, 0, {row['size']}, vp::ARG_KIND_INLINE"
    if offset >= inline:
        place = f"{offset - inline}, 0, {row['size']}, vp::ARG_KIND_GENERAL"
    if row["arg_type"] == "buffer_offset":
        name, mode = f"{name}_GLOBAL_ID_OFFSET", "Stateful"
    return f"{{K_{name}, {place}, false, vp::AddressingMode{mode}, vp::{pointer}}}"


def source(code: bytes, info: str, local_size: int) -> str:
    (settings,) = rows(info, "execution_env")
    inline = int(settings.get("inline_data_payload_size", 0))
    simd = int(settings["simd_size"])
    payload = [row for row in rows(info, "payload_arguments") if row["size"] != "0"]
    arguments = [argument_row(row, inline) for row in payload]
    table = rows(info, "binding_table_indices")
    bindings = [f"{{K_ARG{row['arg_index']}, {row['bti_value']}}}" for row in table]
    constants = [row for row in rows(info, "payload_arguments") if "bti_value" in row]
    bindings += [f"{{K_CONST_BASE, {row['bti_value']}}}" for row in constants]
    private = sum(
        int(row["size"]) * (simd if "is_simt_thread" in row else 1)
        for row in rows(info, "per_thread_memory_buffers")
    )
    (ids,) = rows(info, "per_thread_payload_arguments")
    entry = settings.get("offset_to_skip_per_thread_data_load", 0)
    return f"""
extern const unsigned char K[] = {{{", ".join(map(hex, code))}}};
void Add(vp::VpPlatformInterface &platform) {{
    vp::KRN_ARG K_CURBE[] = {{{", ".join(arguments)}}};
    vp::KRN_EXECUTE_ENV K_PARAM = {{1, false, {settings["grf_count"]}, false, true, {inline},
        {entry}, {simd}, true, 8, false, false, true, {{0, 0, 0}}, {private}, {local_size}}};
    vp::KRN_PER_THREAD_ARG_INFO K_IDS = {{0, 0, 0, {ids["size"]}}};
    vp::KRN_BTI K_BTI[] = {{{", ".join(bindings or ["{K_UNUSED, 0}"])}}};
    platform.InitVpDelayedNativeAdvKernel((uint32_t *)((uint8_t *)K + 0), {len(code)}, K_CURBE,
        {len(arguments)}, 0, K_PARAM, K_BTI, {len(bindings)}, "k", K_IDS);
}}
"""


def check(kernel: Kernel, elf: dict[str, bytes], platform: str, folder: Path) -> None:
    info = elf[".ze_info"].decode()
    local_size = int(rows(info, "execution_env")[0].get("slm_size", 0))
    command = ["isakit", "run", "k.cpp", "--object", "K", "--platform", platform, "--seed", "1"]
    command += ["--global", "x".join(map(str, kernel.global_size))]
    command += ["--local", "x".join(map(str, kernel.local_size))]
    inputs = {"CONST_BASE": elf[".data.const"]} if "const_base" in info else {}
    for index, argument in enumerate(kernel.args):
        if argument.kind == "local":
            command += ["--arg", f"ARG{index}={local_size}"]
            local_size += argument.size
            continue
        inputs[f"ARG{index}"] = argument.data()
        if argument.sha256:
            command += ["--save", f"ARG{index}=out{index}"]
    for name, data in inputs.items():
        (folder / name).write_bytes(data)
        command += ["--arg", f"{name}=buffer:{len(data)}:{name}"]
    (folder / "k.cpp").write_text(source(elf[f".text.{kernel.name}"], info, local_size))
    subprocess.run(command, cwd=folder, check=True)
    for index, argument in enumerate(kernel.args):
        if argument.sha256:
            found = hashlib.sha256((folder / f"out{index}").read_bytes()).hexdigest()
            if found != argument.sha256:
                sys.exit(f"{kernel.name}: {argument.name} is wrong")


def main() -> None:
    ocloc, device, platform = sys.argv[1:]
    for kernel in load():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            command = [ocloc, "compile", "-q", "--format", "zebin", "-device", device]
            command += ["-file", str(kernel.source), "-options", kernel.options or "-w"]
            # Tables cannot say that an image has integers, and some GPUs have no doubles.
            compiled = subprocess.run(command, cwd=folder, capture_output=True, check=False)
            if kernel.needs == "images" or (kernel.needs == "fp64" and compiled.returncode):
                continue
            compiled.check_returncode()
            elf = sections(next(folder.glob("*.bin")).read_bytes())
            # Nor can they have the relocations by which the older compiler finds constants.
            if ".data.const" in elf and b"const_base" not in elf[".ze_info"]:
                continue
            check(kernel, elf, platform, folder)
            print(kernel.name)


if __name__ == "__main__":
    main()
