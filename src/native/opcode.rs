//! The opcodes of every generation. The facts are those of `IGALibrary/Models/bxml` in Intel's
//! graphics compiler.

use super::Generation;
use super::words::words;

/// The kind of operands that an opcode has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Bare,
    Unary,
    Binary,
    Math,
    Ternary,
    Systolic,
    Send,
    Jump,
    Wait,
    Sync,
}

struct Row {
    /// Its number up to Gen11, and from Gen12 on.
    numbers: [u8; 2],
    first: Generation,
    last: Generation,
    form: Form,
    /// Whether it takes a predicate, a condition modifier, saturation and source modifiers.
    takes: [u8; 4],
}

macro_rules! opcodes {
    ($($variant:ident $name:literal $gen:literal $xe:literal $first:ident $last:ident $form:ident $takes:literal,)*) => {
        words! {
            /// What an instruction does. Its number depends on the generation.
            #[non_exhaustive]
            Opcode { $($variant $name,)* }
        }

        const ROWS: &[Row] = &[$(Row {
            numbers: [$gen, $xe],
            first: Generation::$first,
            last: Generation::$last,
            form: Form::$form,
            takes: *$takes,
        },)*];
    };
}

opcodes! {
    Add     "add"     0x40 0x40 Gen7_5 Xe3P   Binary   b"pcsm",
    Add3    "add3"    0x52 0x52 XeHp   Xe3P   Ternary  b"pcsm",
    Addc    "addc"    0x4e 0x4e Gen7_5 Xe3P   Binary   b"pc--",
    And     "and"     0x05 0x65 Gen7_5 Xe3P   Binary   b"pc-m",
    Asr     "asr"     0x0c 0x6c Gen7_5 Xe3P   Binary   b"pcsm",
    Avg     "avg"     0x42 0x42 Gen7_5 Xe3P   Binary   b"pcsm",
    Bdpas   "bdpas"   0x5c 0x5c Xe3P   Xe3P   Systolic b"p---",
    Bfe     "bfe"     0x18 0x78 Gen7_5 Xe3P   Ternary  b"p---",
    Bfi1    "bfi1"    0x19 0x79 Gen7_5 Xe3P   Binary   b"p---",
    Bfi2    "bfi2"    0x1a 0x7a Gen7_5 Xe3P   Ternary  b"p---",
    Bfn     "bfn"     0x6b 0x6b XeHp   Xe3P   Ternary  b"pc--",
    Bfrev   "bfrev"   0x17 0x77 Gen7_5 Xe3P   Unary    b"p---",
    Brc     "brc"     0x23 0x23 Gen7_5 Xe2    Jump     b"p---",
    Brd     "brd"     0x21 0x21 Gen7_5 Xe2    Jump     b"p---",
    Break   "break"   0x28 0x28 Gen7_5 Xe3P   Jump     b"p---",
    Call    "call"    0x2c 0x2c Gen7_5 Xe3P   Jump     b"p---",
    Calla   "calla"   0x2b 0x2b Gen7_5 Xe3P   Jump     b"p---",
    Cbit    "cbit"    0x4d 0x4d Gen7_5 Xe3P   Unary    b"p---",
    Cmp     "cmp"     0x10 0x70 Gen7_5 Xe3P   Binary   b"pc-m",
    Cmpn    "cmpn"    0x11 0x71 Gen7_5 Xe3P   Binary   b"pc-m",
    Cont    "cont"    0x29 0x29 Gen7_5 Xe3P   Jump     b"p---",
    Csel    "csel"    0x12 0x72 Gen8   Xe3P   Ternary  b"-csm",
    Dim     "dim"     0x0a 0x0a Gen7_5 Gen7_5 Unary    b"pcs-",
    Dnscl   "dnscl"   0x55 0x55 Xe3P   Xe3P   Ternary  b"p-s-",
    Dp2     "dp2"     0x57 0x57 Gen7_5 Gen10  Binary   b"pcsm",
    Dp3     "dp3"     0x56 0x56 Gen7_5 Gen10  Binary   b"pcsm",
    Dp4     "dp4"     0x54 0x54 Gen7_5 Gen10  Binary   b"pcsm",
    Dp4a    "dp4a"    0x58 0x58 XeLp   Xe3P   Ternary  b"pcs-",
    Dpas    "dpas"    0x59 0x59 XeHp   Xe3P   Systolic b"p---",
    Dpasw   "dpasw"   0x5a 0x5a XeHp   XeHpg  Systolic b"----",
    Dph     "dph"     0x55 0x55 Gen7_5 Gen10  Binary   b"pcsm",
    Else    "else"    0x24 0x24 Gen7_5 Xe3P   Jump     b"----",
    Endif   "endif"   0x25 0x25 Gen7_5 Xe3P   Jump     b"----",
    F16to32 "f16to32" 0x14 0x14 Gen7_5 Gen7_5 Unary    b"pcsm",
    F32to16 "f32to16" 0x13 0x13 Gen7_5 Gen7_5 Unary    b"pcsm",
    Fbh     "fbh"     0x4b 0x4b Gen7_5 Xe3P   Unary    b"p---",
    Fbl     "fbl"     0x4c 0x4c Gen7_5 Xe3P   Unary    b"p---",
    Frc     "frc"     0x43 0x43 Gen7_5 Xe3P   Unary    b"pc-m",
    Goto    "goto"    0x2e 0x2e Gen8   Xe3P   Jump     b"p---",
    Halt    "halt"    0x2a 0x2a Gen7_5 Xe3P   Jump     b"p---",
    If      "if"      0x22 0x22 Gen7_5 Xe3P   Jump     b"p---",
    Illegal "illegal" 0x00 0x00 Gen7_5 Xe3P   Bare     b"----",
    Jmpi    "jmpi"    0x20 0x20 Gen7_5 Xe3P   Jump     b"p---",
    Join    "join"    0x2f 0x2f Gen8   Xe3P   Jump     b"p---",
    Lfsr    "lfsr"    0x39 0x39 Xe3P   Xe3P   Binary   b"p---",
    Line    "line"    0x59 0x59 Gen7_5 Gen10  Binary   b"pcsm",
    Lrp     "lrp"     0x5c 0x5c Gen7_5 Gen10  Ternary  b"pcsm",
    Lzd     "lzd"     0x4a 0x4a Gen7_5 Xe3P   Unary    b"pcsm",
    Mac     "mac"     0x48 0x48 Gen7_5 Xe3    Binary   b"pcsm",
    Mach    "mach"    0x49 0x49 Gen7_5 Xe3    Binary   b"p-sm",
    Macl    "macl"    0x53 0x53 XeHpc  Xe3    Binary   b"p--m",
    Mad     "mad"     0x5b 0x5b Gen7_5 Xe3P   Ternary  b"pcsm",
    Madm    "madm"    0x5d 0x5d Gen8   Xe3P   Ternary  b"pcsm",
    Math    "math"    0x38 0x38 Gen7_5 Xe3P   Math     b"p-sm",
    Mov     "mov"     0x01 0x61 Gen7_5 Xe3P   Unary    b"pcsm",
    Movi    "movi"    0x03 0x63 Gen7_5 Xe3P   Binary   b"p-sm",
    Mul     "mul"     0x41 0x41 Gen7_5 Xe3P   Binary   b"pcsm",
    Mullh   "mullh"   0x5f 0x5f Xe3P   Xe3P   Binary   b"p--m",
    Nop     "nop"     0x7e 0x60 Gen7_5 Xe3P   Bare     b"----",
    Not     "not"     0x04 0x64 Gen7_5 Xe3P   Unary    b"pc-m",
    Or      "or"      0x06 0x66 Gen7_5 Xe3P   Binary   b"pc-m",
    Pln     "pln"     0x5a 0x5a Gen7_5 Gen10  Binary   b"pcs-",
    Ret     "ret"     0x2d 0x2d Gen7_5 Xe3P   Jump     b"p---",
    Rndd    "rndd"    0x45 0x45 Gen7_5 Xe3P   Unary    b"pcsm",
    Rnde    "rnde"    0x46 0x46 Gen7_5 Xe3P   Unary    b"pcsm",
    Rndu    "rndu"    0x44 0x44 Gen7_5 Xe3P   Unary    b"pcsm",
    Rndz    "rndz"    0x47 0x47 Gen7_5 Xe3P   Unary    b"pcsm",
    Rol     "rol"     0x0f 0x6f Gen11  Xe3P   Binary   b"pc--",
    Ror     "ror"     0x0e 0x6e Gen11  Xe3P   Binary   b"pc--",
    Sad2    "sad2"    0x50 0x50 Gen7_5 Gen10  Binary   b"pcsm",
    Sada2   "sada2"   0x51 0x51 Gen7_5 Gen10  Binary   b"pcsm",
    Sel     "sel"     0x02 0x62 Gen7_5 Xe3P   Binary   b"pcsm",
    Send    "send"    0x31 0x31 Gen7_5 Xe3P   Send     b"p---",
    Sendc   "sendc"   0x32 0x32 Gen7_5 Xe3P   Send     b"p---",
    Sendg   "sendg"   0x33 0x33 Xe3P   Xe3P   Send     b"p---",
    Sendgc  "sendgc"  0x34 0x34 Xe3P   Xe3P   Send     b"p---",
    Sendgx  "sendgx"  0x35 0x35 Xe3P   Xe3P   Send     b"p---",
    Sendgxc "sendgxc" 0x36 0x36 Xe3P   Xe3P   Send     b"p---",
    Sends   "sends"   0x33 0x33 Gen9   Gen11  Send     b"p---",
    Sendsc  "sendsc"  0x34 0x34 Gen9   Gen11  Send     b"p---",
    Shfl    "shfl"    0x50 0x50 Xe3P   Xe3P   Binary   b"p---",
    Shl     "shl"     0x09 0x69 Gen7_5 Xe3P   Binary   b"pcsm",
    Shr     "shr"     0x08 0x68 Gen7_5 Xe3P   Binary   b"pcsm",
    Smov    "smov"    0x0a 0x0a Gen8   Gen11  Binary   b"p---",
    Srnd    "srnd"    0x54 0x54 XeHpc  Xe3P   Binary   b"--s-",
    Subb    "subb"    0x4f 0x4f Gen7_5 Xe3P   Binary   b"pcs-",
    Sync    "sync"    0x01 0x01 XeLp   Xe3P   Sync     b"----",
    Wait    "wait"    0x30 0x30 Gen7_5 Gen11  Wait     b"----",
    While   "while"   0x27 0x27 Gen7_5 Xe3P   Jump     b"p---",
    Xor     "xor"     0x07 0x67 Gen7_5 Xe3P   Binary   b"pc-m",
}

impl Opcode {
    const fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// Its number on `generation`, if that has it.
    pub const fn number(self, generation: Generation) -> Option<u8> {
        let row = self.row();
        let column = generation as u8;
        // Gen12 has no doubles, and so no macro to divide them.
        let is_left_out = matches!((self, generation), (Self::Madm, Generation::XeLp));
        if column < row.first as u8 || column > row.last as u8 || is_left_out {
            return None;
        }
        Some(row.numbers[(column >= Generation::XeLp as u8) as usize])
    }

    /// The opcode that has `number` on `generation`.
    pub fn from_number(number: u8, generation: Generation) -> Option<Self> {
        *BY_NUMBER[generation as usize].get(usize::from(number))?
    }

    pub(super) const fn form(self) -> Form {
        self.row().form
    }

    /// Whether it sends a message.
    pub const fn is_send(self) -> bool {
        matches!(self.form(), Form::Send)
    }

    /// Whether it is one of Xe3P's sends with a single, longer descriptor.
    pub const fn is_sendg(self) -> bool {
        matches!(self, Self::Sendg | Self::Sendgc | Self::Sendgx | Self::Sendgxc)
    }

    /// Whether it is a jump, a call, a return or a part of structured control flow.
    pub const fn is_jump(self) -> bool {
        matches!(self.form(), Form::Jump)
    }

    /// Whether it runs on the matrix unit.
    pub const fn is_systolic(self) -> bool {
        matches!(self.form(), Form::Systolic)
    }

    /// Whether assembly leaves out its execution size, if that is 1.
    pub(super) const fn has_implied_execution_size(self) -> bool {
        matches!(self, Self::Jmpi) || matches!(self.form(), Form::Bare | Form::Sync | Form::Wait)
    }

    /// Whether a source's `negate` is written `~`.
    pub const fn is_logic(self) -> bool {
        matches!(self, Self::And | Self::Or | Self::Xor | Self::Not | Self::Bfn)
    }

    /// Whether it can have a predicate.
    pub fn takes_predicate(self, generation: Generation) -> bool {
        self.row().takes[0] == b'p' && (self != Self::Dpas || generation >= Generation::Xe3P)
    }

    /// Whether it can have a condition modifier.
    pub fn takes_condition(self, generation: Generation) -> bool {
        self.row().takes[1] == b'c' && (self != Self::Madm || generation < Generation::XeLp)
    }

    /// Whether it can saturate.
    pub fn takes_saturation(self, generation: Generation) -> bool {
        match self {
            Self::Lzd => generation < Generation::Xe2,
            Self::Mach | Self::Madm => generation < Generation::XeLp,
            Self::Srnd => generation != Generation::Xe2,
            _ => self.row().takes[2] == b's',
        }
    }

    /// Whether its sources can have modifiers.
    pub fn takes_source_modifiers(self, generation: Generation) -> bool {
        match self {
            Self::Lzd => generation < Generation::Xe2,
            Self::Math => generation > Generation::Gen7_5,
            _ => self.row().takes[3] == b'm',
        }
    }
}

static BY_NUMBER: [[Option<Opcode>; 128]; Generation::ALL.len()] = {
    let mut table = [[None; 128]; Generation::ALL.len()];
    let mut cell = 0;
    while cell < table.len() * ROWS.len() {
        let generation = Generation::ALL[cell / ROWS.len()];
        let opcode = Opcode::ALL[cell % ROWS.len()];
        if let Some(number) = opcode.number(generation) {
            table[generation as usize][number as usize] = Some(opcode);
        }
        cell += 1;
    }
    table
};
