//! Where each generation keeps each field, and what its numbers mean. Decoding and encoding both read
//! these tables.
//!
//! The field positions, the codes and the compaction tables are facts about the hardware. They are
//! those of GED, the encoding library in Intel's graphics compiler (`visa/iga/GEDLibrary`, release
//! 2.40). The codes of dependency marks are those of `iga_types_swsb.cpp` beside it.

pub mod codes;
pub mod compact;
mod compaction_tables;
mod field;
pub mod marks;
pub mod positions;

use self::codes::*;
pub use self::field::{Field, Words, join, words};
use self::marks::Marks;
use self::positions::*;
use super::{Generation, Math, Options, PredicateControl, Sfid, SyncFunction, Type};

/// The destination and the sources of one form of instruction.
pub type Places<const N: usize> = &'static [Place; N];

/// One generation's choice from each table.
pub struct Layout {
    pub control: &'static Control,
    pub ternary_control: &'static Control,
    /// Of instructions with one source, with two, of `math`, of `shfl` and of `mov`.
    pub basic: [Places<3>; 5],
    pub basic_align16: Places<3>,
    pub ternary: Places<4>,
    pub ternary_align16: Places<4>,
    pub send: Places<3>,
    pub message: &'static Message,
    /// From Gen12 on.
    pub jump: Places<2>,
    pub types: [Codes<Type>; 2],
    pub ternary_types: Codes<Type>,
    pub ternary_vertical_strides: Codes<u8>,
    pub predicates: Codes<PredicateControl>,
    pub thread_controls: Codes<Options>,
    pub math: Codes<Math>,
    pub sync: Codes<SyncFunction>,
    pub sfids: Codes<Sfid>,
    pub systolic_depths: Codes<u8>,
    pub marks: &'static [Marks],
}

impl Layout {
    pub fn of(generation: Generation) -> &'static Self {
        const LAYOUTS: &[Layout; 12] =
            &[GEN7, GEN8, GEN9, GEN10, GEN11, XE_LP, XE_HP, XE_HPG, XE_HPC, XE2, XE3, XE3P];
        &LAYOUTS[generation as usize]
    }
}

static BASIC: [[Place; 3]; 6] = [basic(0), basic(1), basic(2), basic(3), basic(4), basic(5)];
static XE3P_BASIC: [[Place; 3]; 5] =
    [xe3p_basic(0), xe3p_basic(1), xe3p_basic(2), xe3p_basic(3), xe3p_basic(4)];
static TERNARY: [[Place; 4]; 7] = [
    ternary(0, 0),
    ternary(1, 1),
    ternary(2, 2),
    ternary(3, 3),
    ternary(4, 3),
    ternary(5, 4),
    xe3p_ternary(),
];
static SEND: [[Place; 3]; 4] = [send(0, 0, 0), send(1, 1, 0), send(1, 2, 0), send(3, 4, 2)];
pub static SENDS: [Place; 3] = send(2, 3, 1);
pub static SENDG: [Place; 3] = send(4, 4, 2);
pub static SENDGX: [Place; 3] = send(5, 5, 3);
static JUMP: [[Place; 2]; 3] = [jump(0), jump(1), jump(2)];

const fn basic(column: usize) -> [Place; 3] {
    [DESTINATION[column], SOURCE0[column], SOURCE1[column]]
}

const fn xe3p_basic(column: usize) -> [Place; 3] {
    [XE3P_DESTINATION[column], XE3P_SOURCE0[column], XE3P_SOURCE1[column]]
}

const fn ternary(destination: usize, sources: usize) -> [Place; 4] {
    let destination = TERNARY_DESTINATION[destination];
    [destination, TERNARY_SOURCE0[sources], TERNARY_SOURCE1[sources], TERNARY_SOURCE2[sources]]
}

const fn xe3p_ternary() -> [Place; 4] {
    let mut places = ternary(5, 4);
    let mut index = 0;
    while index < places.len() {
        places[index].ninth_bit = Field::new("register_number", XE3P_TERNARY_NINTH_BITS[index]);
        index += 1;
    }
    places[2].scalar_region = XE3P_TERNARY_SCALAR_REGION;
    places
}

const fn send(destination: usize, source0: usize, source1: usize) -> [Place; 3] {
    [SEND_DESTINATION[destination], SEND_SOURCE0[source0], SEND_SOURCE1[source1]]
}

const fn jump(column: usize) -> [Place; 2] {
    [JUMP_DESTINATION[column], JUMP_SOURCE[column]]
}

// Each generation states only what it changed.

const GEN7: Layout = Layout {
    control: &CONTROL[0],
    ternary_control: &CONTROL[1],
    basic: [&BASIC[0]; 5],
    basic_align16: &BASIC[1],
    ternary: &TERNARY[0],
    ternary_align16: &TERNARY[0],
    send: &SEND[0],
    message: &GEN_MESSAGE[0],
    jump: &JUMP[0],
    types: GEN7_TYPES,
    ternary_types: &[],
    ternary_vertical_strides: GEN_TERNARY_VERTICAL_STRIDES,
    predicates: PREDICATES,
    thread_controls: GEN7_THREAD_CONTROLS,
    math: GEN7_MATH,
    sync: &[],
    sfids: GEN_SFIDS,
    systolic_depths: SYSTOLIC_DEPTHS,
    marks: &[],
};

const GEN8: Layout = Layout {
    control: &CONTROL[2],
    ternary_control: &CONTROL[2],
    basic: [&BASIC[2]; 5],
    basic_align16: &BASIC[3],
    ternary_align16: &TERNARY[1],
    send: &SEND[1],
    message: &GEN_MESSAGE[1],
    types: GEN8_TYPES,
    math: GEN8_MATH,
    ..GEN7
};

const GEN9: Layout = Layout { send: &SEND[2], message: &GEN_MESSAGE[2], ..GEN8 };

const GEN10: Layout = Layout {
    ternary: &TERNARY[2],
    ternary_types: GEN10_TERNARY_TYPES,
    thread_controls: THREAD_CONTROLS,
    ..GEN9
};

const GEN11: Layout = Layout {
    control: &CONTROL[3],
    ternary_control: &CONTROL[3],
    types: GEN11_TYPES,
    ternary_types: GEN11_TERNARY_TYPES,
    ..GEN10
};

const XE_LP: Layout = Layout {
    control: &CONTROL[4],
    ternary_control: &CONTROL[4],
    basic: [&BASIC[4]; 5],
    ternary: &TERNARY[3],
    send: &SEND[3],
    message: &XE_MESSAGE[0],
    types: XE_LP_TYPES,
    ternary_types: XE_LP_TYPES[0],
    ternary_vertical_strides: XE_TERNARY_VERTICAL_STRIDES,
    math: XE_LP_MATH,
    sync: XE_LP_SYNC,
    marks: marks::XE_LP,
    ..GEN11
};

const XE_HP: Layout = Layout {
    ternary: &TERNARY[4],
    message: &XE_MESSAGE[1],
    types: XE_HP_TYPES,
    ternary_types: XE_HP_TYPES[0],
    marks: marks::XE_HP,
    ..XE_LP
};

const XE_HPG: Layout =
    Layout { message: &XE_MESSAGE[2], math: XE_HPG_MATH, sfids: XE_HPG_SFIDS, ..XE_HP };

const XE_HPC: Layout = Layout {
    control: &CONTROL[5],
    ternary_control: &CONTROL[5],
    basic: [&BASIC[5]; 5],
    ternary: &TERNARY[5],
    message: &XE_MESSAGE[3],
    jump: &JUMP[1],
    types: XE_HPC_TYPES,
    predicates: XE_HPC_PREDICATES,
    sync: XE_HPC_SYNC,
    systolic_depths: XE_HPC_SYSTOLIC_DEPTHS,
    marks: marks::XE_HPC,
    ..XE_HPG
};

const XE2: Layout =
    Layout { message: &XE_MESSAGE[4], sync: XE2_SYNC, systolic_depths: SYSTOLIC_DEPTHS, ..XE_HPC };

const XE3: Layout = Layout { types: XE3_TYPES, marks: marks::XE3, ..XE2 };

const XE3P: Layout = Layout {
    basic: XE3P_BASIC.each_ref(),
    ternary: &TERNARY[6],
    message: &XE_MESSAGE[5],
    jump: &JUMP[2],
    types: XE3P_TYPES,
    math: XE3P_MATH,
    sfids: XE3P_SFIDS,
    marks: marks::XE3P,
    ..XE3
};
