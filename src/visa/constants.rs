//! The format's one-byte enumerations.

use crate::open_enum::open_enum;

open_enum! {
    /// The element type of a variable or an immediate.
    Type, "type" {
        UD = 0 "ud",
        D = 1 "d",
        UW = 2 "uw",
        W = 3 "w",
        UB = 4 "ub",
        B = 5 "b",
        DF = 6 "df",
        F = 7 "f",
        V = 8 "v",
        VF = 9 "vf",
        BOOL = 10 "bool",
        UQ = 11 "uq",
        UV = 12 "uv",
        Q = 13 "q",
        HF = 14 "hf",
        BF = 15 "bf",
    }
}

impl Type {
    /// The size of one element in bytes, if the type is known.
    pub const fn size(self) -> Option<u8> {
        match self {
            Self::UB | Self::B | Self::BOOL => Some(1),
            Self::UW | Self::W | Self::HF | Self::BF => Some(2),
            Self::UD | Self::D | Self::F | Self::V | Self::VF | Self::UV => Some(4),
            Self::DF | Self::UQ | Self::Q => Some(8),
            _ => None,
        }
    }
}

open_enum! {
    /// The alignment of a variable, named as in Intel's assembly text.
    Alignment, "alignment" {
        BYTE = 0 "byte",
        WORD = 1 "word",
        DWORD = 2 "dword",
        QWORD = 3 "qword",
        OWORD = 4 "oword",
        GRF = 5 "GRF",
        TWO_GRFS = 6 "GRFx2",
        BYTES_32 = 7 "hword",
        BYTES_64 = 8 "wordx32",
        BYTES_128 = 9 "wordx64",
    }
}

open_enum! {
    /// What a label marks.
    LabelKind, "label kind" {
        BLOCK = 0 "block",
        SUBROUTINE = 1 "subroutine",
        FAST_COMPOSITE = 2 "fast_composite",
        FUNCTION = 3 "function",
    }
}

open_enum! {
    /// The visibility of a function or a file-scope variable. Today's compilers always write `extern`.
    Linkage, "linkage" {
        EXTERN = 0 "extern",
        STATIC = 1 "static",
        GLOBAL = 2 "global",
    }
}

open_enum! {
    /// What a kernel input is. Bits 0-2 are its class; higher bits mark an implicit argument.
    InputKind, "input kind" {
        GENERAL = 0x00 "general",
        SAMPLER = 0x01 "sampler",
        SURFACE = 0x02 "surface",
        VME = 0x03 "vme",
        LOCAL_SIZE = 0x08 "local_size",
        GROUP_COUNT = 0x10 "group_count",
        LOCAL_ID = 0x18 "local_id",
        SCOREBOARD_DELTAS = 0x20 "scoreboard_deltas",
        SCOREBOARD_SURFACE = 0x2a "scoreboard_surface",
        SCOREBOARD_COUNT = 0x30 "scoreboard_count",
        PSEUDO = 0x80 "pseudo",
    }
}

impl InputKind {
    /// The kind without its implicit-argument bits.
    pub const fn class(self) -> Self {
        Self(self.0 & 7)
    }
}
