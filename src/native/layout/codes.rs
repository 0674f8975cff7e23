//! What the numbers in fields mean. A value's code is its index.

use crate::native::{
    Condition, Lfsr, Math, Options, PredicateControl, RegisterFile, Sfid, SyncFunction, Type,
};

pub type Codes<T> = &'static [Option<T>];

/// A table of variants of `$kind`, with `-` for a code that means nothing.
macro_rules! codes {
    ($kind:ident: $($cell:tt)*) => { &[$(codes!(@ $kind $cell)),*] };
    (@ $kind:ident -) => { None };
    (@ $kind:ident $number:literal) => { Some($number) };
    (@ $kind:ident $variant:ident) => { Some($kind::$variant) };
}

/// Types in registers, and types of immediates.
pub const GEN7_TYPES: [Codes<Type>; 2] =
    [codes!(Type: Ud D Uw W Ub B Df F), codes!(Type: Ud D Uw W Uv Vf V F)];
pub const GEN8_TYPES: [Codes<Type>; 2] =
    [codes!(Type: Ud D Uw W Ub B Df F Uq Q Hf), codes!(Type: Ud D Uw W Uv Vf V F Uq Q Df Hf)];
pub const GEN11_TYPES: [Codes<Type>; 2] =
    [codes!(Type: Ud D Uw W Ub B Uq Q Hf F Df Nf), codes!(Type: Ud D Uw W Uv V Uq Q Hf F Df Vf)];
const XE_IMMEDIATES: Codes<Type> = codes!(Type: Uv Uw Ud Uq V W D Q Vf Hf F Df);
pub const XE_LP_TYPES: [Codes<Type>; 2] =
    [codes!(Type: Ub Uw Ud Uq B W D Q - Hf F Df), XE_IMMEDIATES];
pub const XE_HP_TYPES: [Codes<Type>; 2] =
    [codes!(Type: Ub Uw Ud Uq B W D Q - Hf F Df - Bf), XE_IMMEDIATES];
pub const XE_HPC_TYPES: [Codes<Type>; 2] =
    [codes!(Type: Ub Uw Ud Uq B W D Q Bf8 Hf F Df - Bf Tf32), XE_IMMEDIATES];
pub const XE3_TYPES: [Codes<Type>; 2] =
    [codes!(Type: Ub Uw Ud Uq B W D Q Bf8 Hf F Df Hf8 Bf Tf32), XE_IMMEDIATES];
pub const XE3P_TYPES: [Codes<Type>; 2] =
    [codes!(Type: Ub Uw Ud Uq B W D Q Bf8 Hf F Df Hf8 Bf Tf32 - Ue5m3), XE_IMMEDIATES];

pub const ALIGN16_TERNARY_TYPES: Codes<Type> = codes!(Type: F D Ud Df Hf);
pub const ALIGN16_FLOATS: Codes<Type> = codes!(Type: F Hf);
pub const GEN10_TERNARY_TYPES: Codes<Type> = codes!(Type: Ud D Uw W Ub B - - Hf F Df);
pub const GEN11_TERNARY_TYPES: Codes<Type> = codes!(Type: Ud D Uw W Ub B - - Hf F Df Nf);
pub const PRECISIONS: Codes<Type> = codes!(Type:
    Ub  U4 U2   U1 -  - - - - - - - -  - - - B   S4 S2 S1 -  - - - -    - - - - - - -
    Bf8 -  E2m1 -  Hf - - - - - - - Df - - - Hf8 -  -  -  Bf - - - Tf32);
pub const SCALE_TYPES: Codes<Type> = codes!(Type: - Ue4m3 Ue5m3 Ub);
pub const DOWNSCALE_SOURCES: Codes<Type> = codes!(Type: Hf Bf F);
pub const DOWNSCALE_DESTINATIONS: Codes<Type> = codes!(Type: - E2m1 S4);

pub const EXECUTION_SIZES: Codes<u8> = codes!(u8: 1 2 4 8 16 32);
pub const VERTICAL_STRIDES: Codes<u8> = codes!(u8: 0 1 2 4 8 16 32);
pub const WIDTHS: Codes<u8> = codes!(u8: 1 2 4 8 16);
pub const HORIZONTAL_STRIDES: Codes<u8> = codes!(u8: 0 1 2 4);
pub const TERNARY_DESTINATION_STRIDES: Codes<u8> = codes!(u8: 1 2);
pub const GEN_TERNARY_VERTICAL_STRIDES: Codes<u8> = codes!(u8: 0 2 4 8);
pub const XE_TERNARY_VERTICAL_STRIDES: Codes<u8> = codes!(u8: 0 1 4 8);
pub const SYSTOLIC_DEPTHS: Codes<u8> = codes!(u8: 1 2 4 8);
pub const XE_HPC_SYSTOLIC_DEPTHS: Codes<u8> = codes!(u8: 16 2 4 8);
pub const REPEAT_COUNTS: Codes<u8> = codes!(u8: 1 2 3 4 5 6 7 8);

// In these four, code 0 means that there is none.
pub const PREDICATES: Codes<PredicateControl> = codes!(PredicateControl:
    - Sequential AnyV AllV Any2h All2h Any4h All4h Any8h All8h Any16h All16h Any32h All32h);
pub const ALIGN16_PREDICATES: Codes<PredicateControl> =
    codes!(PredicateControl: - Sequential X Y Z W Any4h All4h);
pub const XE_HPC_PREDICATES: Codes<PredicateControl> =
    codes!(PredicateControl: - Sequential Any All);
pub const CONDITIONS: Codes<Condition> = codes!(Condition: - Equal NotEqual Greater GreaterOrEqual Less LessOrEqual - Overflow Unordered);
pub const BOOLEAN_CONDITIONS: Codes<Condition> = codes!(Condition: - Equal Greater Less);

pub const GEN7_THREAD_CONTROLS: Codes<Options> = codes!(Options: NONE ATOMIC SWITCH);
pub const THREAD_CONTROLS: Codes<Options> = codes!(Options: NONE ATOMIC SWITCH NO_PREEMPT);

pub const GEN7_MATH: Codes<Math> =
    codes!(Math: - Inv Log Exp Sqrt Rsqrt Sin Cos - Fdiv Pow Idiv Quotient Remainder);
pub const GEN8_MATH: Codes<Math> =
    codes!(Math: - Inv Log Exp Sqrt Rsqrt Sin Cos - Fdiv Pow Idiv Quotient Remainder Invm Rsqrtm);
pub const XE_LP_MATH: Codes<Math> =
    codes!(Math: - Inv Log Exp Sqrt Rsqrt Sin Cos - - - Idiv Quotient Remainder Invm Rsqrtm);
pub const XE_HPG_MATH: Codes<Math> =
    codes!(Math: - Inv Log Exp Sqrt Rsqrt Sin Cos - - - - - - Invm Rsqrtm);
pub const XE3P_MATH: Codes<Math> =
    codes!(Math: - Inv Log Exp Sqrt Rsqrt Sin Cos - Tanh Sigmoid - - - Invm Rsqrtm);

pub const XE_LP_SYNC: Codes<SyncFunction> =
    codes!(SyncFunction: Nop - AllRead AllWrite - - - - - - - - - - Barrier Host);
pub const XE_HPC_SYNC: Codes<SyncFunction> =
    codes!(SyncFunction: Nop - AllRead AllWrite - - - - - - - - - Fence Barrier Host);
pub const XE2_SYNC: Codes<SyncFunction> =
    codes!(SyncFunction: Nop - AllRead AllWrite - - - - - - - - Flush Fence Barrier Host);

pub const LFSR: Codes<Lfsr> = codes!(Lfsr: B32 B16v2 B8v4);
/// The one code of `shfl` that means something.
pub const SHUFFLE_INDEX4: u64 = 6;

pub const GEN_SFIDS: Codes<Sfid> = codes!(Sfid:
    Null - Sampler Gateway Dc2 RenderCache Urb ThreadSpawner Vme Dcro Dc0 PixelInterpolator Dc1 Cre - -);
pub const XE_HPG_SFIDS: Codes<Sfid> = codes!(Sfid:
    Null Ugml Sampler Gateway Dc2 RenderCache Urb Btd Rta Dcro Dc0 PixelInterpolator Dc1 Tgm Slm Ugm);
pub const XE3P_SFIDS: Codes<Sfid> =
    codes!(Sfid: Null - Sampler Gateway - RenderCache Urb Btd Rta - Dc0 - - Tgm Slm Ugm);

/// By the upper four bits of a register's number. The math macro registers follow the accumulators,
/// and the scalar register took the stack pointer's place.
pub const ARCHITECTURE_FILES: Codes<RegisterFile> = codes!(RegisterFile:
    Null Address Accumulator Flag ChannelEnable Message StackPointer State Control Notification
    InstructionPointer ThreadDependency Timestamp FlowControl - Debug);
