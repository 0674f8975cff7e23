//! Messages in a few words.

use std::fmt::{self, Display, Formatter, Write};

use super::{Access, AddressType, Atomic, Lookup, Memory, Message, Operation, Sample, Shape};

impl Display for Message {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.describe(f, SurfaceIs::Known)
    }
}

/// How much of a message's surface the code states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SurfaceIs {
    Known,
    /// A binding index from a register is added to it.
    Relative,
    Unknown,
}

impl Message {
    pub(super) fn describe(&self, f: &mut Formatter<'_>, surface: SurfaceIs) -> fmt::Result {
        match self {
            Self::Access(access) => access.describe(f, surface),
            Self::Sample(sample) => sample.describe(f, surface),
            Self::Fence => f.write_str("fence"),
            Self::Barrier => f.write_str("barrier"),
            Self::EndOfThread => f.write_str("end of thread"),
            Self::Other(name) => f.write_str(name),
            Self::Unknown => f.write_str("unknown message"),
        }
    }
}

impl Access {
    fn describe(&self, f: &mut Formatter<'_>, surface: SurfaceIs) -> fmt::Result {
        match self.operation {
            Operation::Load => f.write_str("load ")?,
            Operation::Store => f.write_str("store ")?,
            Operation::Atomic(atomic) => write!(f, "atomic {atomic} ")?,
        }
        self.describe_data(f)?;
        f.write_str(match self.operation {
            Operation::Load => " from ",
            Operation::Store => " to ",
            Operation::Atomic(_) => " in ",
        })?;
        self.memory.describe(f, surface)?;
        f.write_str(match self.address {
            AddressType::A16 => ", a16",
            AddressType::A32 => "",
            AddressType::A32Signed => ", a32s",
            AddressType::A64 => ", a64",
        })?;
        if self.scale > 1 && self.scale != u16::from(self.element_size) {
            write!(f, ", scale {}", self.scale)?;
        } else if self.scale > 1 {
            f.write_str(", by index")?;
        }
        if self.offset != 0 {
            write!(f, ", offset {}", self.offset)?;
        }
        Ok(())
    }

    fn describe_data(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let element = fmt::from_fn(|f| {
            write!(f, "d{}", 8 * u32::from(self.element_size))?;
            if self.slot_size != self.element_size {
                write!(f, "u{}", 8 * u32::from(self.slot_size))?;
            }
            Ok(())
        });
        match self.shape {
            Shape::Scattered(1) => element.fmt(f),
            Shape::Scattered(count) => write!(f, "{element}x{count}"),
            Shape::Channels(mask) => write!(f, "{element}.{}", channels(mask, "xyzw")),
            Shape::Block(count) => {
                write!(f, "block of {} bytes", u32::from(count) * u32::from(self.element_size))
            }
            Shape::UpperOword => f.write_str("block of 16 bytes in the upper half"),
            Shape::Typed { channels: mask, .. } => {
                write!(f, "typed {element}.{}", channels(mask, "rgba"))
            }
            Shape::MediaBlock { field: None } | Shape::TypedBlock => f.write_str("media block"),
            Shape::MediaBlock { field: Some(0) } => f.write_str("media block of the top field"),
            Shape::MediaBlock { .. } => f.write_str("media block of the bottom field"),
            Shape::Block2d { transposed: true, .. } => write!(f, "transposed {element} rectangle"),
            Shape::Block2d { vnni: true, .. } => write!(f, "packed {element} rectangle"),
            Shape::Block2d { .. } => write!(f, "{element} rectangle"),
        }
    }
}

impl Sample {
    fn describe(&self, f: &mut Formatter<'_>, surface: SurfaceIs) -> fmt::Result {
        f.write_str(self.lookup.name())?;
        if self.channels != 0xF {
            write!(f, ".{}", channels(self.channels, "rgba"))?;
        }
        f.write_str(" from ")?;
        self.surface.describe(f, surface)?;
        let is_filtered =
            !matches!(self.lookup, Lookup::Ld | Lookup::LdL | Lookup::LdLz | Lookup::ResInfo);
        // The register that adds a binding index usually adds a sampler's too.
        if is_filtered && surface != SurfaceIs::Relative {
            write!(f, ", sampler {}", self.sampler)?;
        }
        Ok(())
    }
}

impl Memory {
    fn describe(self, f: &mut Formatter<'_>, surface: SurfaceIs) -> fmt::Result {
        match (self, surface) {
            (Self::Flat, _) => f.write_str("memory"),
            (Self::Local, _) => f.write_str("local memory"),
            (Self::Scratch, _) => f.write_str("scratch space"),
            (Self::Binding(index), SurfaceIs::Known) => write!(f, "surface {index}"),
            (Self::Binding(index @ 1..), SurfaceIs::Relative) => write!(f, "surface ?+{index}"),
            (Self::Binding(_) | Self::SurfaceState(_) | Self::Handle(0), _) => {
                f.write_str("surface ?")
            }
            (Self::Handle(index), _) => write!(f, "surface ?+{index}"),
            (Self::Bindless(_), _) => f.write_str("bindless surface"),
        }
    }
}

impl Display for Atomic {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Increment => "iinc",
            Self::Decrement => "idec",
            Self::PreDecrement => "ipdec",
            Self::Load => "load",
            Self::Exchange => "store",
            Self::Add => "iadd",
            Self::Subtract => "isub",
            Self::ReverseSubtract => "irsub",
            Self::SignedMin => "smin",
            Self::SignedMax => "smax",
            Self::UnsignedMin => "umin",
            Self::UnsignedMax => "umax",
            Self::CompareExchange => "icas",
            Self::FloatAdd => "fadd",
            Self::FloatSubtract => "fsub",
            Self::FloatMin => "fmin",
            Self::FloatMax => "fmax",
            Self::FloatCompareExchange => "fcas",
            Self::And => "and",
            Self::Or => "or",
            Self::Xor => "xor",
        })
    }
}

fn channels(mask: u8, names: &str) -> impl Display {
    fmt::from_fn(move |f| {
        for (bit, name) in names.chars().enumerate() {
            if mask >> bit & 1 == 1 {
                f.write_char(name)?;
            }
        }
        Ok(())
    })
}
