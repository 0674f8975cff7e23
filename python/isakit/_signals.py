"""Keeping a signal from ending the process between the files of one save."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

FATAL = [it for it in signal.Signals if it.name in {"SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"}]


def die(number: int, _: object) -> None:
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


@contextmanager
def deferred() -> Iterator[None]:
    """Lets signals that would end the process do so only when Python code runs again.

    The library holds signals for its own thread, but another, such as one of NumPy's, would take
    them. Only the main thread may set a handler.
    """
    is_main = threading.current_thread() is threading.main_thread()
    unhandled = [it for it in FATAL if is_main and signal.getsignal(it) == signal.SIG_DFL]
    for number in unhandled:
        signal.signal(number, die)
    try:
        yield
    finally:
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)
