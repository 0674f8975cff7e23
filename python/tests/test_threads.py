"""The interpreter lock, the file's lock and Ctrl-C. No test here depends on how long work takes."""

import fcntl
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from common import BRIGHTEN, PLAIN, REAL_CORPUS, kernel

import isakit

LARGE = REAL_CORPUS / "objects/05fd05f6b7ac.isa"


def lets_others_run(work: Callable[[], object]) -> bool:
    """With a long switch interval, another thread runs only if this one gives up the lock."""
    start, ran = threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: start.wait() and ran.set())
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        start.set()
        # The system may be slow to wake the other thread, so it gets many chances.
        for _ in range(200):
            work()
            if ran.is_set():
                return True
        return False
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_long_work_releases_the_interpreter_lock() -> None:
    file, data = isakit.open(LARGE), LARGE.read_bytes()
    (entry,) = file.entries
    name = entry.info()["kernels"][0]["name"]
    jobs = {
        "open": lambda: isakit.open(LARGE),
        "parse": lambda: isakit.parse(data),
        "to_bytes": file.to_bytes,
        "info": entry.info,
        "check": entry.check,
        "diff of files": lambda: file.diff(file),
        "diff of entries": lambda: entry.diff(entry),
        "replace": lambda: entry.replace(data),
        "set_attribute": lambda: entry.set_attribute("Mark", 1, kernel=name),
        "work that holds the lock": lambda: sum(range(100_000)),
    }
    holders = [name for name, job in jobs.items() if not lets_others_run(job)]
    assert holders == ["work that holds the lock"]


def test_ctrl_c_ends_a_run_that_would_take_days() -> None:
    entry, target = kernel(BRIGHTEN), bytearray(64)
    args = {0: isakit.Surface(bytes(64), "gray", (16, 4)), 2: 1}
    args[1] = isakit.Surface(target, "gray", (16, 4))

    def interrupt() -> None:
        # The thread that runs the kernel shows that the run has started, and that we may run too.
        known = {*earlier, str(threading.get_native_id())}
        while known.issuperset(os.listdir("/proc/self/task")):
            pass
        signal.raise_signal(signal.SIGINT)

    # A job that a shell starts in the background ignores Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    earlier = os.listdir("/proc/self/task")
    thread = threading.Thread(target=interrupt, daemon=True)
    with pytest.raises(KeyboardInterrupt):
        thread.start()
        entry.run(args, threads=(65536, 65536))
    assert target == bytes(64)


def test_saving_waits_for_the_programs_lock_until_a_signal_raises(
    source: Path, caplog: pytest.LogCaptureFixture
) -> None:
    file, calls = isakit.open(source), []
    file.entries[0].set_attribute("SLMSize", 4)

    def handler(*_: object) -> None:
        calls.append(None)
        if len(calls) == 3:
            raise TimeoutError

    before = signal.signal(signal.SIGALRM, handler)
    with source.open() as holder, pytest.raises(TimeoutError):
        fcntl.flock(holder, fcntl.LOCK_EX)
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
            file.save()
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, before)
    assert source.read_bytes() == PLAIN.read_bytes()
    assert caplog.messages[0] == f"waiting for the lock on {source.absolute()}"


def test_no_edit_is_lost_between_threads() -> None:
    (entry,) = isakit.open(PLAIN).entries
    wanted = {f"Mark{number}": number for number in range(64)}
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(entry.set_attribute, wanted, wanted.values()))
    assert entry.info()["kernels"][0]["attributes"].items() >= wanted.items()
