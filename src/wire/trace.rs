//! Watching a parser at work. A trace is a type parameter, so plain parsing compiles it away.

/// One step of a field's path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Field(&'static str),
    Item(usize),
}

/// Hears of every field as it is read, in the order of the input.
pub(crate) trait Trace: Copy {
    /// Whether anyone listens, so that a reader must not take several fields in one stride.
    const LISTENS: bool = true;

    fn enter(self, step: Step);

    fn leave(self);

    /// The field that was entered last has `length` bytes at `offset`.
    fn read(self, offset: usize, length: usize);

    /// Whether the input is known to end early. A count that overruns it is then believed, and
    /// reading goes on to the last whole field.
    fn is_cut(self) -> bool;
}

impl Trace for () {
    const LISTENS: bool = false;

    #[inline]
    fn enter(self, _: Step) {}

    #[inline]
    fn leave(self) {}

    #[inline]
    fn read(self, _: usize, _: usize) {}

    #[inline]
    fn is_cut(self) -> bool {
        false
    }
}
