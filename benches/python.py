"""Each job through the installed Python package and through its program, in CPU time.

`python benches/python.py TREE` needs the real corpus, and a clone of intel/media-driver as TREE.
"""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from pathlib import Path

import isakit

ROUNDS = 7
CORPORA = Path(__file__).resolve().parents[1] / "corpora"
REAL_CORPUS = Path(os.environ.get("ISAKIT_CORPUS") or Path.home() / ".cache/isakit-corpus")
PROGRAM = Path(sysconfig.get_path("scripts")) / "isakit"


def cpu_time() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def milliseconds(job: Callable[[], object]) -> float:
    times = []
    for _ in range(ROUNDS):
        start = cpu_time()
        job()
        times.append(cpu_time() - start)
    return 1000 * statistics.median(times)


def program(line: str) -> None:
    done = subprocess.run([PROGRAM, *line.split()], capture_output=True, check=False)
    if done.returncode > 1:
        sys.exit(done.stderr.decode())


def compare(line: str, call: Callable[[], object]) -> None:
    in_python = milliseconds(call)
    in_program = milliseconds(lambda: program(line))
    print(f"{in_python:9.2f} {in_program:9.2f} {in_python / in_program:6.2f}  {line}")


def first(path: str) -> isakit.Entry:
    return isakit.open(path).entries[0]


def read(path: str) -> None:
    compare(f"info --json {path}", lambda: [entry.info() for entry in isakit.open(path).entries])
    compare(f"check {path}", lambda: isakit.open(path).check())
    compare(f"diff {path} {path}", lambda: isakit.open(path).diff(isakit.open(path)))


def set_attribute(path: str) -> None:
    kernel = first(path).info()["kernels"][0]["name"]

    def call() -> None:
        file = isakit.open(path)
        file.entries[0].set_attribute("SLMSize", 4, kernel=kernel)
        file.save("out.c", overwrite=True)

    Path("out.c").unlink(missing_ok=True)
    compare(f"attr set {path} --kernel {kernel} SLMSize=4 -o out.c", call)


def patch(path: str) -> None:
    compare(f"gen dis {path}", lambda: first(path).disassemble_native())
    lines = first(path).disassemble_native().splitlines()
    lines.insert(len(lines) // 2, "nop")
    text = "\n".join(lines)
    Path("patch.asm").write_text(text)

    def call() -> None:
        file = isakit.open(path)
        file.entries[0].assemble_native(text)
        file.save(f"new-{path}", overwrite=True)

    compare(f"gen asm {path} --with patch.asm -o new-{path}", call)
    compare(f"diff {path} new-{path}", lambda: isakit.open(path).diff(isakit.open(f"new-{path}")))


def run(items: int) -> None:
    def call() -> None:
        args = {"source": bytes(4 * items), "target": bytearray(4 * items), "factor": 1.5}
        first("scale.zebin").run(args, global_size=[items], local_size=[64])

    buffers = f"--arg source=buffer:{4 * items} --arg target=buffer:{4 * items}"
    compare(f"run scale.zebin --global {items} --local 64 {buffers} --arg factor=1.5", call)


def main(tree: Path) -> None:
    largest = max((REAL_CORPUS / "objects").glob("*.isa"), key=lambda path: path.stat().st_size)
    shutil.copy(CORPORA / "run/brighten.c", "small.c")
    shutil.copy(CORPORA / "zebin/scale_bmg.zebin", "scale.zebin")
    shutil.copy(REAL_CORPUS / "hosts/iHD_drv_video.so", "driver.so")
    shutil.copy(REAL_CORPUS / "xe2/igvpfc_common_xe2.cpp", "raw_xe2.cpp")
    program(f"embed {largest} --name LARGE -o large.c")

    print("Python ms  Program ms  Ratio")
    for path in "small.c", "large.c", "driver.so":
        read(path)
    for path in "small.c", "large.c":
        set_attribute(path)
    for path in "small.c", "raw_xe2.cpp":
        patch(path)
    for items in 64, 1 << 22:
        run(items)
    os.chdir(tree)
    compare("check .", lambda: isakit.check_folder("."))
    compare("diff --rev 5cbbc534f", lambda: isakit.diff_commit("5cbbc534f"))


if __name__ == "__main__":
    clone = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(clone)
