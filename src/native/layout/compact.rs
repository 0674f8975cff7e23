//! Which bits of a full instruction each part of a compact one stands for.

use super::Field;
use super::compaction_tables::*;
use crate::native::opcode::Form;
use crate::native::{Generation, Opcode};

/// A field of a compact instruction that picks some bits of the full one from a table.
pub struct Index {
    pub compact: Field,
    /// The bits of the full instruction that it decides.
    pub mask: u128,
    entries: [u128; 32],
    count: usize,
}

impl Index {
    const fn new(compact: &str, full: &str, table: &[u64]) -> Self {
        let full = Field::new("", full);
        let mut entries = [0; 32];
        let mut count = 0;
        while count < table.len() {
            entries[count] = full.spread(table[count]);
            count += 1;
        }
        Self { compact: Field::new("", compact), mask: full.mask(), entries, count }
    }

    /// What each index puts in the full instruction.
    pub fn entries(&self) -> &[u128] {
        &self.entries[..self.count]
    }
}

/// One form of compact instruction.
pub struct Compact {
    /// Bits that are copied as they are: where they lie in the compact form, and in the full one.
    pub copied: &'static [[Field; 2]],
    pub indices: &'static [&'static Index],
    /// An immediate, which takes the place of the last source.
    pub immediate: Field,
}

impl Compact {
    /// The form that `opcode` has on `generation`, if it has any.
    pub fn of(opcode: Opcode, generation: Generation) -> Option<&'static Self> {
        use Generation::*;
        let [unary, binary, ternary, systolic] = FORMS[generation as usize];
        match (opcode, opcode.form()) {
            (Opcode::Dim | Opcode::Bdpas, _) => None,
            (Opcode::Madm, _) if matches!(generation, XeHp | XeHpg) => None,
            (_, Form::Unary | Form::Sync | Form::Wait) => unary,
            (_, Form::Binary) => binary,
            (_, Form::Ternary) => ternary,
            (_, Form::Systolic) => systolic,
            (Opcode::Math | Opcode::Jmpi | Opcode::Ret, _) if generation < XeLp => binary,
            (_, Form::Send) if generation < Gen9 => binary,
            _ => None,
        }
    }
}

#[rustfmt::skip]
static FORMS: [[Option<&Compact>; 4]; 12] = [
    // one source       two            three                  dpas
    [Some(&GEN7),       Some(&GEN7),   None,                  None],
    [Some(&GEN8),       Some(&GEN8),   Some(&GEN8_TERNARY),   None],
    [Some(&GEN8),       Some(&GEN8),   Some(&GEN8_TERNARY),   None],
    [Some(&GEN8),       Some(&GEN8),   Some(&GEN8_TERNARY),   None],
    [Some(&GEN11),      Some(&GEN11),  None,                  None],
    [Some(&XE_LP),      Some(&XE_LP),  Some(&XE_LP_TERNARY),  None],
    [Some(&XE_HP),      Some(&XE_HP),  Some(&XE_HP_TERNARY),  Some(&XE_HP_TERNARY)],
    [Some(&XE_HP),      Some(&XE_HP),  Some(&XE_HP_TERNARY),  Some(&XE_HP_TERNARY)],
    [Some(&XE_HPC),     Some(&XE_HPC), Some(&XE_HPC_TERNARY), Some(&XE_HPC_SYSTOLIC)],
    [Some(&XE2),        Some(&XE2),    Some(&XE2_TERNARY),    Some(&XE2_SYSTOLIC)],
    [Some(&XE2),        Some(&XE2),    Some(&XE2_TERNARY),    Some(&XE2_SYSTOLIC)],
    [Some(&XE3P_UNARY), Some(&XE3P),   Some(&XE3P_TERNARY),   Some(&XE3P_SYSTOLIC)],
];

const fn copy(compact: &str, full: &str) -> [Field; 2] {
    [Field::new("", compact), Field::new("", full)]
}

/// Declares forms. A row of indices is the compact bits, the full bits and the table.
macro_rules! forms {
    ($($name:ident: $copied:ident, $immediate:literal { $($compact:literal $full:literal $table:ident,)* })*) => {
        $(static $name: Compact = Compact {
            copied: $copied,
            indices: &[$(&Index::new($compact, $full, $table),)*],
            immediate: Field::new("", $immediate),
        };)*
    };
}

// Each list starts with the opcode and the breakpoint, and ends with the register numbers.
const GEN_COPIES: &[[Field; 2]] = &[copy("0-7,23-27,40-63", "0-6,30,28,24-27,53-60,69-76,101-108")];
const GEN_TERNARY_COPIES: &[[Field; 2]] = &[
    copy("0-6,28,30-42", "0-6,64,30-31,85,106,73-75,94-96,115-117"),
    copy("12-18,43-63", "56-62,76-82,97-103,118-124"),
];
const XE_LP_COPIES: &[[Field; 2]] = &[copy("0-23,40-47,56-63", "0-6,30,8-15,56-63,72-79,104-111")];
const XE_LP_TERNARY_COPIES: &[[Field; 2]] = &[XE_LP_COPIES[0], copy("48-55", "120-127")];
const XE_HPC_COPIES: &[[Field; 2]] = &[copy("0-17,32-47,56-63", "0-6,30,8-17,56-63,72-79,104-111")];
const XE_HPC_TERNARY_COPIES: &[[Field; 2]] = &[XE_HPC_COPIES[0], copy("48-55", "120-127")];

forms! {
    GEN7: GEN_COPIES, "56-63,35-39" {
        "8-12"  "8-23,31,89-90"      GEN_CONTROL,
        "13-17" "32-46,61-63"        GEN7_TYPES,
        "18-22" "48-52,64-68,96-100" GEN_SUBREGISTERS,
        "30-34" "77-88"              GEN_SOURCE,
        "35-39" "109-120"            GEN_SOURCE,
    }
    GEN8: GEN_COPIES, "56-63,35-39" {
        "8-12"  "8,34,9-10,12-23,31-33" GEN_CONTROL,
        "13-17" "35-46,89-94,61-63"     GEN8_TYPES,
        "18-22" "48-52,64-68,96-100"    GEN_SUBREGISTERS,
        "30-34" "77-88"                 GEN_SOURCE,
        "35-39" "109-120"               GEN_SOURCE,
    }
    GEN8_TERNARY: GEN_TERNARY_COPIES, "" {
        "8-9"   "8-28,32-36"                                    GEN8_TERNARY_CONTROL,
        "10-11" "37-55,65-72,86-93,107-114,83-84,104-105,125-126" GEN8_TERNARY_SOURCES,
    }
    GEN11: GEN_COPIES, "56-63,35-39" {
        "8-12"  "8,34,9-10,12-23,31-33" GEN_CONTROL,
        "13-17" "35-46,89-94,61-63"     GEN11_TYPES,
        "18-22" "48-52,64-68,96-100"    GEN_SUBREGISTERS,
        "30-34" "77-88"                 GEN_SOURCE,
        "35-39" "109-120"               GEN_SOURCE,
    }
    XE_LP: XE_LP_COPIES, "52-63" {
        "24-28" "16-28,31-34,92-95"       XE_LP_CONTROL,
        "30-34" "35-43,46-50,66,88-91,98" XE_LP_TYPES,
        "35-39" "51-55,67-71,99-103"      XE_LP_SUBREGISTERS,
        "48-51" "44-45,64-65,80-87"       XE_LP_SOURCE0,
        "52-55" "96-97,112-121"           XE_LP_SOURCE1,
    }
    XE_LP_TERNARY: XE_LP_TERNARY_COPIES, "" {
        "24-28" "16-28,31-34,36-42,48,50,80-82,88-90,92-95" XE_LP_TERNARY_CONTROL,
        "30-34" "35,43-47,64-66,83-87,91,96-98,112-114"     XE_LP_TERNARY_SOURCES,
        "35-39" "51-55,67-71,99-103,115-119"                XE_LP_TERNARY_SUBREGISTERS,
    }
    XE_HP: XE_LP_COPIES, "52-63" {
        "24-28" "16-28,31-34,92-95"       XE_LP_CONTROL,
        "30-34" "35-43,46-50,66,88-91,98" XE_LP_TYPES,
        "35-39" "51-55,67-71,99-103"      XE_LP_SUBREGISTERS,
        "48-51" "44-45,64-65,80-87"       XE_HP_SOURCE0,
        "52-55" "96-97,112-121"           XE_HP_SOURCE1,
    }
    XE_HP_TERNARY: XE_LP_TERNARY_COPIES, "" {
        "24-28" "16-28,31-34,36-42,48-50,80-82,88-90,92-95" XE_HP_TERNARY_CONTROL,
        "30-34" "35,43-47,64-66,83-87,91,96-98,112-114"     XE_HP_TERNARY_SOURCES,
        "35-39" "51-55,67-71,99-103,115-119"                XE_LP_TERNARY_SUBREGISTERS,
    }
    XE_HPC: XE_HPC_COPIES, "52-63" {
        "18-22"       "18-28,31-32,34,92-95"         XE_HPC_CONTROL,
        "26-28,30-31" "35-43,46-50,66,88-91,98"      XE_HPC_TYPES,
        "48-51"       "33,51-55,67-71,87"            XE_HPC_SUBREGISTERS,
        "23-25"       "44-45,64-65,80-86"            XE_HPC_SOURCE0,
        "52-55"       "96-97,99-103,112-118,120-121" XE_HPC_SOURCE1,
    }
    XE_HPC_TERNARY: XE_HPC_TERNARY_COPIES, "" {
        "18-21"       "18-28,31-32,34,36-42,48-50,80-82,88-90,92-95" XE_HPC_TERNARY_CONTROL,
        "22-25"       "35,43-47,64-66,83-87,91,96-98,112-114"        XE_HPC_TERNARY_SOURCES,
        "26-28,30-31" "51-55,67-71,99-103,115-119"                   XE_HPC_TERNARY_SUBREGISTERS,
    }
    XE_HPC_SYSTOLIC: XE_HPC_TERNARY_COPIES, "" {
        "18-21"       "18-28,31-32,34,36-42,48-50,80-82,88-90,92-95" XE_HPC_SYSTOLIC_CONTROL,
        "22-25"       "35,43-47,64-66,83-87,91,96-98,112-114"        XE_HPC_SYSTOLIC_SOURCES,
        "26-28,30-31" "51-55,67-71,99-103,115-119"                   XE_HPC_TERNARY_SUBREGISTERS,
    }
    XE2: XE_HPC_COPIES, "52-63" {
        "18-22"       "18-28,31-32,34,92-95"         XE2_CONTROL,
        "26-28,30-31" "35-43,46-50,66,88-91,98"      XE2_TYPES,
        "48-51"       "33,51-55,67-71,87"            XE2_SUBREGISTERS,
        "23-25"       "44-45,64-65,80-86"            XE2_SOURCE0,
        "52-55"       "96-97,99-103,112-118,120-121" XE2_SOURCE1,
    }
    XE2_TERNARY: XE_HPC_TERNARY_COPIES, "" {
        "18-21"       "18-28,31-32,34,36-42,48-50,80-82,88-90,92-95" XE2_TERNARY_CONTROL,
        "22-25"       "35,43-47,64-66,83-87,91,96-98,112-114"        XE2_TERNARY_SOURCES,
        "26-28,30-31" "51-55,67-71,99-103,115-119"                   XE2_TERNARY_SUBREGISTERS,
    }
    XE2_SYSTOLIC: XE_HPC_TERNARY_COPIES, "" {
        "18-21"       "18-28,31-32,34,36-42,48-50,80-82,88-90,92-95" XE_HPC_SYSTOLIC_CONTROL,
        "22-25"       "35,43-47,64-66,83-87,91,96-98,112-114"        XE_HPC_SYSTOLIC_SOURCES,
        "26-28,30-31" "51-55,67-71,99-103,115-119"                   XE2_TERNARY_SUBREGISTERS,
    }
    XE3P_UNARY: XE_HPC_COPIES, "52-63" {
        "18-22"       "18-28,31-32,34,92-95" XE2_CONTROL,
        "26-28,30-31" "35-43,46,48-50,66"    XE3P_UNARY_TYPES,
        "48-51"       "33,51-55,67-71,87"    XE2_SUBREGISTERS,
        "23-25"       "44-45,64-65,80-86"    XE2_SOURCE0,
    }
    XE3P: XE_HPC_COPIES, "52-63" {
        "18-22"       "18-28,31-32,34,92-95"         XE2_CONTROL,
        "26-28,30-31" "35-42,39,46-50,66,88-91,98"   XE2_TYPES,
        "48-51"       "33,51-55,67-71,87"            XE2_SUBREGISTERS,
        "23-25"       "44-45,64-65,80-86"            XE2_SOURCE0,
        "52-55"       "96-97,99-103,112-118,120-121" XE3P_SOURCE1,
    }
    XE3P_TERNARY: XE_HPC_TERNARY_COPIES, "" {
        "18-21"       "18-28,31-32,34,36-42,48,50,80-82,88-90,92-95" XE3P_TERNARY_CONTROL,
        "22-25"       "35,43-47,49,64-66,84-87,91,96-98,112-114"     XE3P_TERNARY_SOURCES,
        "26-28,30-31" "51-55,67-71,99-103,115-119"                   XE2_TERNARY_SUBREGISTERS,
    }
    XE3P_SYSTOLIC: XE_HPC_TERNARY_COPIES, "" {
        "18-21"       "18-28,31-34,36-42,48-50,80-82,88-90,92-95" XE3P_SYSTOLIC_CONTROL,
        "22-25"       "35,43-47,64-66,83-87,91,96-98,112-114"     XE_HPC_SYSTOLIC_SOURCES,
        "26-28,30-31" "51-55,67-71,99-103,115-119"                XE2_TERNARY_SUBREGISTERS,
    }
}
