//! Lets `explain` observe a parser. The trace is a type parameter, so it costs an ordinary parse
//! nothing.

/// One step of a field's path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Field(&'static str),
    Item(usize),
}

/// Receives a call for every field as it is read, in the order of the input.
pub(crate) trait Trace: Copy {
    /// Whether the trace records anything. If so, a parser must read each field separately, and not
    /// use its fast path.
    const IS_ACTIVE: bool = true;

    fn enter(self, step: Step);

    fn leave(self);

    /// The field that was entered last has `length` bytes at `offset`.
    fn read(self, offset: usize, length: usize);

    /// Whether the input is known to end early. A count that overruns it is then believed, and
    /// reading goes on to the last whole field.
    fn is_truncated(self) -> bool;
}

impl Trace for () {
    const IS_ACTIVE: bool = false;

    #[inline]
    fn enter(self, _: Step) {}

    #[inline]
    fn leave(self) {}

    #[inline]
    fn read(self, _: usize, _: usize) {}

    #[inline]
    fn is_truncated(self) -> bool {
        false
    }
}
