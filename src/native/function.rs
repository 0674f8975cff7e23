//! Subfunctions: what follows the dot in `math.inv`.

use super::Type;
use super::words::words;

/// The subfunction of an opcode that has several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Function {
    /// The opcode has none.
    None,
    /// Of `math`.
    Math(Math),
    /// Of `sync`.
    Sync(SyncFunction),
    /// Of a send from Gen12 on. [`Instruction::sfid`](super::Instruction::sfid) serves every GPU.
    Send(Sfid),
    /// `.b`, the branch control of `if`, `else` and `goto`.
    BranchControl,
    /// The truth table of `bfn`: bit `s0 + 2 * s1 + 4 * s2` is the result.
    Boolean(u8),
    /// Of `dpas` and its kin, as in `dpas.8x1`.
    Systolic {
        /// The first number.
        depth: u8,
        /// The second.
        repeat_count: u8,
    },
    /// `shfl.idx4`, the only shuffle that a GPU has.
    ShuffleIndex4,
    /// Of `lfsr`.
    Lfsr(Lfsr),
    /// Of `dnscl`.
    Downscale {
        /// `hf`, `bf` or `f`.
        from: Type,
        /// `e2m1` or `s4`.
        to: Type,
        /// Where the results are packed, from 0 to 3.
        mode: u8,
        /// Whether it rounds to the nearest even value, and not at random.
        to_nearest: bool,
    },
}

words! {
    /// A function of the math unit.
    #[non_exhaustive]
    Math {
        Inv "inv", Log "log", Exp "exp", Sqrt "sqt", Rsqrt "rsqt", Sin "sin", Cos "cos",
        Fdiv "fdiv", Pow "pow",
        /// Both the quotient and the remainder.
        Idiv "idiv",
        Quotient "iqot", Remainder "irem", Invm "invm", Rsqrtm "rsqtm", Tanh "tanh", Sigmoid "sigm",
    }
}

impl Math {
    /// How many sources it takes.
    pub const fn source_count(self) -> usize {
        use Math::*;
        if matches!(self, Fdiv | Pow | Idiv | Quotient | Remainder | Invm) { 2 } else { 1 }
    }
}

words! {
    /// What `sync` waits for.
    #[non_exhaustive]
    SyncFunction {
        /// Only its own marks.
        Nop "nop",
        /// The tokens of its mask, or all of them, to have read their sources.
        AllRead "allrd",
        /// The same, to have written their destinations.
        AllWrite "allwr",
        Flush "flush", Fence "fence", Barrier "bar", Host "host",
    }
}

words! {
    /// The lanes of a linear-feedback shift register.
    #[non_exhaustive]
    Lfsr { B32 "b32", B16v2 "b16v2", B8v4 "b8v4", }
}

words! {
    /// The shared function that gets a message.
    #[non_exhaustive]
    Sfid {
        Null "null",
        Sampler "smpl",
        Gateway "gtwy",
        /// Data cache 2. Up to Gen8 this id is the sampler cache.
        Dc2 "dc2",
        RenderCache "rc",
        Urb "urb",
        ThreadSpawner "ts",
        Vme "vme",
        /// The constant cache.
        Dcro "dcro",
        Dc0 "dc0",
        PixelInterpolator "pixi",
        Dc1 "dc1",
        Cre "cre",
        Btd "btd",
        Rta "rta",
        Ugml "ugml",
        Tgm "tgm",
        Slm "slm",
        Ugm "ugm",
    }
}
