"""The exceptions. The native module raises them too."""


class Error(Exception):
    """A file is damaged, or a request is refused. A failure of the system is an `OSError`.

    Attributes:
        offset: The byte of the object at which the fault lies, or None.
        path: The field at fault, such as `kernels[0].inputs[2].size`, or None.
        line: In a text file, the line of the fault from 1, or None.
    """

    def __init__(
        self,
        message: str,
        offset: int | None = None,
        path: str | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(message)
        self.offset = offset
        self.path = path
        self.line = line


class Fault(Error):
    """A thread of a running kernel could not go on. The message shows its instruction.

    Attributes:
        kind: A stable name for the cause, such as `out-of-bounds`.
        thread: The thread's column and row.
    """

    def __init__(self, message: str, kind: str, thread: tuple[int, int]) -> None:
        super().__init__(message)
        self.kind = kind
        self.thread = thread

    def __reduce__(self) -> tuple[object, ...]:
        # A process pool sends exceptions back as pickles.
        return type(self), (str(self), self.kind, self.thread), vars(self)
