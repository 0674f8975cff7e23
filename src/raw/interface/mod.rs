//! What the media driver is told about a raw kernel: its arguments, surfaces, entry and registers.

mod check;
mod diff;
mod show;

use std::fmt::{self, Display};
use std::ops::Range;

pub(crate) use self::check::check;
pub(super) use self::check::entries;
use crate::Name;

/// How a raw kernel is launched, as the C++ beside its array states it.
///
/// [`Entry::interfaces`](crate::file::Entry::interfaces) reads it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Interface {
    /// What the driver calls the kernel.
    pub name: Name,
    /// Where the kernel starts in its array, in bytes.
    pub start: Stated,
    /// The kernel's size, unless the compiler works it out.
    pub size: Option<Stated>,
    /// The rows of its `KRN_ARG` table.
    pub arguments: Vec<Argument>,
    /// How many of them the driver is told to read, unless the compiler counts them.
    pub argument_count: Option<Stated>,
    /// The size of the cross-thread data (CURBE).
    pub cross_thread_size: Stated,
    /// The rows of its `KRN_BTI` table.
    pub bindings: Vec<Binding>,
    /// How many of them the driver is told to read, unless the compiler counts them.
    pub binding_count: Option<Stated>,
    /// Every member of `KRN_EXECUTE_ENV`, and then of `KRN_PER_THREAD_ARG_INFO`.
    pub settings: Vec<Setting>,
}

/// A number in a source. One that is left out is 0.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stated {
    /// The number.
    pub value: u64,
    /// Its line, or 0 if it is left out.
    pub line: usize,
    /// The bytes of the source that another number would replace, if there are any.
    pub span: Option<Range<usize>>,
}

/// A row of a `KRN_ARG` table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Argument {
    /// The constant that the driver's code knows it by.
    pub name: Name,
    /// Where its bytes lie in the inline or the cross-thread data. For a stateful sampler, its index.
    pub offset: Stated,
    /// In bytes.
    pub size: Stated,
    /// What it is.
    pub kind: ArgumentKind,
    /// Whether the kernel writes through it.
    pub is_output: bool,
    /// How a surface or a sampler is reached.
    pub addressing: Addressing,
    /// Which pointer the driver puts there unasked, if any.
    pub implicit: Option<ImplicitPointer>,
}

/// What an [`Argument`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ArgumentKind {
    /// A value in the cross-thread data.
    General,
    /// A value in the inline data.
    Inline,
    /// A sampler.
    Sampler,
    /// A surface or a buffer.
    Surface,
}

/// How a kernel reaches a surface or a sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Addressing {
    /// By an index into a table.
    Stateful,
    /// By its address.
    Stateless,
    /// By a handle.
    Bindless,
}

/// A pointer that the driver supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImplicitPointer {
    /// To the cross-thread data.
    IndirectData,
    /// To scratch memory.
    Scratch,
}

/// A row of a `KRN_BTI` table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Binding {
    /// The constant that the driver's code knows the surface by.
    pub name: Name,
    /// Its place in the binding table.
    pub index: Stated,
}

/// An execution setting. Displays as its value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setting {
    /// As the compiler calls it, such as `grf_count`.
    pub name: &'static str,
    /// One number, or one for each dimension.
    pub values: Vec<Stated>,
    /// Whether the number stands for true or false.
    pub is_flag: bool,
}

impl Interface {
    /// The setting that says how far into the kernel the driver starts it.
    pub const ENTRY_OFFSET: &str = "offset_to_skip_per_thread_data_load";

    /// The value of the setting called `name`, or its first.
    pub fn setting(&self, name: &str) -> Option<&Stated> {
        self.settings.iter().find(|setting| setting.name == name)?.values.first()
    }

    fn value(&self, setting: &str) -> u64 {
        self.setting(setting).map_or(0, |stated| stated.value)
    }

    /// How many general registers a thread has.
    pub fn register_count(&self) -> u64 {
        self.value("grf_count")
    }

    /// How many rows of arguments the driver reads.
    pub(crate) fn arguments_passed(&self) -> usize {
        self.argument_count.as_ref().map_or(self.arguments.len(), Stated::as_offset)
    }

    /// How many rows of bindings the driver reads.
    pub(crate) fn bindings_passed(&self) -> usize {
        self.binding_count.as_ref().map_or(self.bindings.len(), Stated::as_offset)
    }

    /// The size of the inline data.
    pub(crate) fn inline_size(&self) -> u64 {
        self.value("inline_data_payload_size")
    }

    /// Where the driver starts a thread, in bytes from the kernel's start. It skips the prologue
    /// that loads the local ids, unless the hardware does not make them for this kernel.
    pub fn entry(&self) -> u64 {
        let is_scalar = self.value("simd_size") == 1;
        let loads_ids = is_scalar && (self.value("slm_size") > 0 || self.inline_size() == 64);
        if loads_ids { 0 } else { self.value(Self::ENTRY_OFFSET) }
    }

    /// The kernel's bytes in `array`, as far as that reaches.
    pub fn code<'a>(&self, array: &'a [u8]) -> &'a [u8] {
        let rest = array.get(self.start.as_offset()..).unwrap_or_default();
        let size = self.size.as_ref().map_or(rest.len(), Stated::as_offset);
        &rest[..size.min(rest.len())]
    }
}

impl Stated {
    /// The value as a number of bytes in memory.
    pub(crate) fn as_offset(&self) -> usize {
        self.value.try_into().unwrap_or(usize::MAX)
    }
}

impl Argument {
    /// Its bytes in the inline or the cross-thread data, unless it takes none there.
    pub fn bytes(&self) -> Option<Range<u64>> {
        let is_value = matches!(self.kind, ArgumentKind::General | ArgumentKind::Inline);
        if !is_value && self.addressing == Addressing::Stateful {
            return None;
        }
        Some(self.offset.value..self.offset.value.saturating_add(self.size.value))
    }
}

impl ArgumentKind {
    /// A stable name for scripts.
    pub fn name(self) -> &'static str {
        match self {
            Self::General => "general",
            Self::Inline => "inline",
            Self::Sampler => "sampler",
            Self::Surface => "surface",
        }
    }
}

impl Addressing {
    /// A stable name for scripts.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stateful => "stateful",
            Self::Stateless => "stateless",
            Self::Bindless => "bindless",
        }
    }
}

impl ImplicitPointer {
    /// A stable name for scripts.
    pub fn name(self) -> &'static str {
        match self {
            Self::IndirectData => "indirect-data",
            Self::Scratch => "scratch",
        }
    }
}

impl Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.values[..] {
            [flag] if self.is_flag => (flag.value != 0).fmt(f),
            [number] => number.value.fmt(f),
            values => f.debug_list().entries(values.iter().map(|it| it.value)).finish(),
        }
    }
}
