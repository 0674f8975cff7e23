//! What an instruction does: the column of the table that analyses and the interpreter follow.
#![cfg_attr(not(feature = "run"), allow(dead_code, reason = "the interpreter reads most of it"))]

pub(crate) use crate::arithmetic::Arithmetic;

/// The job of a form. Its fields say on what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Behaviour {
    /// Each lane of `dst` gets a function of the same lane of the sources.
    Compute(Arithmetic),
    /// Sets predicate bits from a value.
    SetPredicate,
    /// Computes an address for indirect operands.
    AddAddress,
    /// Gives the address of a function.
    FunctionAddress,
    Branch(Branch),
    Load(Message),
    Store(Message),
    Atomic(Message),
    /// Waits for the other threads of the group.
    Barrier,
    /// One half of a barrier: it signals, or waits for the signals of the others.
    SplitBarrier,
    /// The same, for some of the threads.
    NamedBarrier,
    /// Waits for the threads that the driver's dependency pattern names.
    Wait,
    /// Marks a place in the code or its source, and does nothing.
    Marker(Marker),
    /// Flushes a cache, orders memory accesses or yields. The interpreter has no caches, and runs
    /// one instruction at a time, so this leaves it nothing to do.
    Hint,
    /// Talks to hardware whose behaviour is not public or not modelled.
    Opaque,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Branch {
    /// All lanes go to a label together.
    Jump,
    /// Each lane decides for itself.
    Goto,
    /// All lanes go to one of several labels.
    Switch,
    /// To a subroutine of the same body.
    Call,
    /// To another body.
    CallFunction,
    /// To the body whose address an operand holds.
    CallAddress,
    Return,
}

/// How a message finds its bytes in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Message {
    /// A run of 16-byte units, at an offset in those units.
    Owords,
    /// The same, at an offset in bytes.
    UnalignedOwords,
    /// A rectangle of a picture.
    MediaBlock,
    /// An element for each lane, at offsets in elements.
    Elements,
    /// One to four bytes for each lane, at offsets in bytes.
    Bytes,
    /// Up to four words for each lane, at offsets in bytes.
    Channels,
    /// The same in the retired forms: offsets count words, and the mask has the channels that are off.
    ElementChannels,
    /// A word for each lane, at offsets in bytes.
    Words,
    /// Runs of eight bytes for each lane, at offsets in bytes.
    Qwords,
    /// A vector for each lane, through the LSC, the load/store cache.
    Vectors,
    /// The same, with a mask of four channels.
    Quads,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marker {
    /// A label, or the start of a subroutine.
    Label,
    File,
    Line,
    Lifetime,
}
