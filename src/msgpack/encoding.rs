//! Chooses the marker for a value. The marker is the first byte, which gives the type and the width.

use rmp::Marker::{self, *};

use super::{Data, Value};

/// How many bytes of number or length follow `marker`.
pub(super) fn width(marker: Marker) -> usize {
    match marker {
        U8 | I8 | Str8 | Bin8 | Ext8 => 1,
        U16 | I16 | Str16 | Bin16 | Ext16 | Array16 | Map16 => 2,
        U32 | I32 | F32 | Str32 | Bin32 | Ext32 | Array32 | Map32 => 4,
        U64 | I64 | F64 => 8,
        _ => 0,
    }
}

impl Data {
    /// What the marker and the bytes after it state: the number itself, or a length.
    pub(super) fn argument(&self) -> i128 {
        match self {
            Self::Nil | Self::Bool(_) => 0,
            Self::Int(number) => *number,
            Self::F32(bits) => (*bits).into(),
            Self::F64(bits) => (*bits).into(),
            Self::Str(text) => text.len() as i128,
            Self::Bin(bytes) | Self::Ext(_, bytes) => bytes.len() as i128,
            Self::Array(items) => items.len() as i128,
            Self::Map(entries) => entries.len() as i128,
        }
    }

    /// The markers that can encode this data, shortest first.
    pub(super) fn markers(&self) -> impl Iterator<Item = Marker> + use<> {
        let argument = self.argument();
        let small = argument as u8;
        let (fixed, sized): (_, &[Marker]) = match self {
            Self::Nil => (Some(Null), &[]),
            Self::Bool(value) => (Some(if *value { True } else { False }), &[]),
            Self::Int(_) => {
                let fixed = (-32..128).contains(&argument).then(|| Marker::from_u8(small));
                (fixed, &[U8, U16, U32, U64, I8, I16, I32, I64])
            }
            Self::F32(_) => (None, &[F32]),
            Self::F64(_) => (None, &[F64]),
            Self::Str(_) => ((argument < 32).then_some(FixStr(small)), &[Str8, Str16, Str32]),
            Self::Bin(_) => (None, &[Bin8, Bin16, Bin32]),
            Self::Array(_) => ((argument < 16).then_some(FixArray(small)), &[Array16, Array32]),
            Self::Map(_) => ((argument < 16).then_some(FixMap(small)), &[Map16, Map32]),
            Self::Ext(..) => {
                let fixed = match argument {
                    1 => Some(FixExt1),
                    2 => Some(FixExt2),
                    4 => Some(FixExt4),
                    8 => Some(FixExt8),
                    16 => Some(FixExt16),
                    _ => None,
                };
                (fixed, &[Ext8, Ext16, Ext32])
            }
        };
        let fits = move |marker: &Marker| {
            let range = 1_i128 << (8 * width(*marker));
            match marker {
                I8 | I16 | I32 | I64 => (-range / 2..range / 2).contains(&argument),
                _ => (0..range).contains(&argument),
            }
        };
        fixed.into_iter().chain(sized.iter().copied().filter(fits))
    }
}

impl Value {
    /// The marker to write, unless the data is too large for any.
    pub(super) fn marker(&self) -> Option<Marker> {
        let kept = self.marker.filter(|&kept| self.data.markers().any(|marker| marker == kept));
        kept.or_else(|| self.data.markers().next())
    }

    /// The marker that will be written, or `None` if it is the shortest possible one.
    pub(crate) fn unusual_marker(&self) -> Option<Marker> {
        self.marker().filter(|&marker| Some(marker) != self.data.markers().next())
    }
}

/// These let a format that keeps typed records, and not `Value`s, restore the original encoding.
impl Value {
    /// Asks for `marker`, which is used if the data fits it.
    pub(crate) fn prefer(&mut self, marker: Marker) {
        self.marker = Some(marker);
    }

    /// The bytes that the marker and its number or length take.
    pub(crate) fn head_size(&self) -> usize {
        1 + self.marker().map_or(0, width)
    }

    /// The bytes that the whole value takes.
    pub(crate) fn size(&self) -> usize {
        let body = match &self.data {
            Data::Str(text) => text.len(),
            Data::Bin(bytes) => bytes.len(),
            Data::Ext(_, bytes) => 1 + bytes.len(),
            Data::Array(items) => items.iter().map(Self::size).sum(),
            Data::Map(entries) => {
                entries.iter().map(|(key, value)| key.size() + value.size()).sum()
            }
            Data::Nil | Data::Bool(_) | Data::Int(_) | Data::F32(_) | Data::F64(_) => 0,
        };
        self.head_size() + body
    }
}
