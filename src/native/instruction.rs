//! One decoded instruction.

use super::coder::macro_region;
use super::layout::codes::GEN_SFIDS;
use super::opcode::Form;
use super::words::words;
use super::{
    Address, COMPACTED_SIZE, FULL_SIZE, Function, Generation, Math, Opcode, Operand, Region,
    RegisterOperand, Sfid, Sources,
};

/// An instruction, field by field.
///
/// `==` compares [`original`](Self::original) too. To compare what two instructions say, use
/// [`says_the_same`](Self::says_the_same).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Instruction {
    /// The instruction set that it belongs to.
    pub generation: Generation,
    /// What it does.
    pub opcode: Opcode,
    /// Its subfunction.
    pub function: Function,
    /// How many channels run it. `jmpi`, `nop` and `illegal` have 1.
    pub execution_size: u8,
    /// The first of those channels: 16 in `(8|M16)`.
    pub channel_offset: u8,
    /// `(W)`: it ignores the execution mask.
    pub no_mask: bool,
    /// How [`flag`](Self::flag) enables channels.
    pub predicate: Option<Predicate>,
    /// The test whose result goes to [`flag`](Self::flag). `sel` and `csel` only choose by it.
    pub condition: Option<Condition>,
    /// The flag of the predicate and the condition. It is `f0.0` if there is neither.
    pub flag: Flag,
    /// `(sat)`: the result is clamped.
    pub saturate: bool,
    /// What it writes. Of the jumps, only calls have one.
    pub destination: Option<RegisterOperand>,
    /// What it reads, and where it jumps.
    pub sources: Sources,
    /// What a send tells its shared function.
    pub descriptors: Option<Descriptors>,
    /// Its dependency marks, from Gen12 on.
    pub swsb: Swsb,
    /// What else stands between its braces, such as `Compacted`.
    pub options: Options,
    /// The bits that it was decoded from. They may hold what no field explains, or be one of several
    /// compact forms. Encoding gives them back as long as they say what the fields say.
    pub original: Option<u128>,
}

impl Instruction {
    /// An instruction for one channel, with no operands yet.
    pub const fn new(generation: Generation, opcode: Opcode) -> Self {
        Self {
            generation,
            opcode,
            function: Function::None,
            execution_size: 1,
            channel_offset: 0,
            no_mask: false,
            predicate: None,
            condition: None,
            flag: Flag { number: 0, subregister: 0 },
            saturate: false,
            destination: None,
            sources: Sources::NONE,
            descriptors: None,
            swsb: Swsb::NONE,
            options: Options::NONE,
            original: None,
        }
    }

    /// The bytes that it took when it was decoded. After a change it may no longer compact.
    pub const fn size(&self) -> usize {
        if self.options.contains(Options::COMPACTED) { COMPACTED_SIZE } else { FULL_SIZE }
    }

    /// How many sources its opcode and subfunction take. A `brc` through a register has one less.
    pub(super) fn usual_source_count(&self) -> usize {
        use Opcode::*;
        match (self.opcode, self.function) {
            (Math, Function::Math(math)) => return math.source_count(),
            (Movi, _) if self.generation < Generation::Gen10 => return 1,
            (Else, _) if self.generation < Generation::Gen8 => return 1,
            (Send | Sendc, _) if self.generation < Generation::XeLp => return 1,
            (Brc | Break | Cont | Else | Goto | Halt | If, _) => return 2,
            (Bdpas, _) => return 5,
            _ => {}
        }
        match self.opcode.form() {
            Form::Bare => 0,
            Form::Unary | Form::Math | Form::Jump | Form::Wait | Form::Sync => 1,
            Form::Binary | Form::Send => 2,
            Form::Ternary | Form::Systolic => 3,
        }
    }

    /// The region of all its sources, if it has no field for one.
    pub(super) fn implied_region(&self) -> Option<Region> {
        match self.opcode.form() {
            Form::Send | Form::Jump | Form::Sync => Some(Region::SCALAR),
            Form::Systolic => Some(Region::strided(1)),
            Form::Math if self.generation >= Generation::XeLp => None,
            _ if self.is_math_macro() => Some(macro_region(self.execution_size)),
            _ => None,
        }
    }

    /// Its operands that lie in registers, the destination first.
    pub(super) fn register_operands(&self) -> impl Iterator<Item = &RegisterOperand> {
        let sources = self.sources.iter().filter_map(Operand::as_register);
        self.destination.iter().chain(sources)
    }

    /// Where each of those starts.
    pub(super) fn addresses(&self) -> impl Iterator<Item = Address> {
        self.register_operands().map(|operand| operand.address)
    }

    /// Whether every field is equal, whatever bits the two came from.
    pub fn says_the_same(&self, other: &Self) -> bool {
        *self == Self { original: self.original, ..*other }
    }

    /// Whether it is a send that ends the thread.
    pub const fn ends_thread(&self) -> bool {
        self.options.contains(Options::END_OF_THREAD)
    }

    /// Whether it is a step of a math macro, whose operands each name an `mme` register.
    pub const fn is_math_macro(&self) -> bool {
        matches!(self.opcode, Opcode::Madm)
            || matches!(self.function, Function::Math(Math::Invm | Math::Rsqrtm))
    }

    /// Whether it finishes out of order, so that from Gen12 on a token tracks it.
    pub fn is_out_of_order(&self) -> bool {
        self.opcode.is_send()
            || self.opcode.is_systolic()
            || self.opcode == Opcode::Math && self.generation < Generation::XeHpc
    }

    /// The offsets that it jumps to, JIP first, if it lies at `offset`. They may be outside the code.
    pub fn targets(&self, offset: usize) -> impl Iterator<Item = i64> + '_ {
        let base = self.target_base(offset);
        self.sources.iter().filter_map(move |source| match source {
            Operand::Target(distance) => Some(base + i64::from(*distance)),
            _ => None,
        })
    }

    /// The offset that its [targets](Operand::Target) count from, if it lies at `offset`.
    pub fn target_base(&self, offset: usize) -> i64 {
        if self.opcode == Opcode::Calla { 0 } else { offset as i64 }
    }

    /// The shared function of a send, unless a register chooses it.
    pub fn sfid(&self) -> Option<Sfid> {
        if let Function::Send(sfid) = self.function {
            return Some(sfid);
        }
        let extended = self.descriptors?.extended.immediate()?;
        GEN_SFIDS[(extended & 0xf) as usize]
    }

    /// How many registers a send writes, if the instruction says so.
    pub fn destination_length(&self) -> Option<u8> {
        if self.opcode.is_sendg() {
            return None;
        }
        Some((self.descriptors?.descriptor.immediate()? >> 20 & 0x1f) as u8)
    }

    /// The byte of the accumulators at which one that the instruction does not name starts.
    ///
    /// It lies in its register as the destination does. The channels of floats, and from Xe3P on
    /// those of integers too, take turns between `acc0` and `acc1`.
    pub(crate) fn implied_accumulator_start(&self) -> usize {
        let Some(destination) = &self.destination else { return 0 };
        let offset = destination.register().map_or(0, |register| usize::from(register.offset));
        if !destination.data_type.is_float() && self.generation < Generation::Xe3P {
            return offset;
        }
        let register_size = self.generation.register_size();
        let earlier = usize::from(self.channel_offset) * destination.data_type.size();
        earlier / register_size % 2 * register_size + offset
    }

    /// How many registers a send reads from its first source, if the instruction says so.
    pub fn source0_length(&self) -> Option<u8> {
        let descriptors = self.descriptors?;
        if self.opcode.is_sendg() {
            return descriptors.source0_length;
        }
        Some((descriptors.descriptor.immediate()? >> 25 & 0xf) as u8)
    }

    /// How many registers a send reads from its second source, if the instruction says so.
    pub fn source1_length(&self) -> Option<u8> {
        let descriptors = self.descriptors?;
        if descriptors.source1_length.is_some() {
            return descriptors.source1_length;
        }
        let source = self.sources.get(1).and_then(Operand::as_register);
        if source.is_none_or(RegisterOperand::is_null) {
            return Some(0);
        }
        Some((descriptors.extended.immediate()? >> 6 & 0x1f) as u8)
    }
}

/// Half of a flag register, as in `f1.0`. An instruction for 32 channels uses both halves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flag {
    /// The register.
    pub number: u8,
    /// Which 16 bits of it.
    pub subregister: u8,
}

/// How a flag enables channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Predicate {
    /// Which bits decide for a channel.
    pub control: PredicateControl,
    /// `~`: the outcome is inverted.
    pub invert: bool,
}

words! {
    /// Which bits of a flag decide for a channel.
    #[non_exhaustive]
    PredicateControl {
        /// Its own bit. Assembly leaves this name out.
        Sequential "seq",
        AnyV "anyv", AllV "allv", Any2h "any2h", All2h "all2h", Any4h "any4h", All4h "all4h",
        Any8h "any8h", All8h "all8h", Any16h "any16h", All16h "all16h", Any32h "any32h",
        All32h "all32h", Any "any", All "all", X "x", Y "y", Z "z", W "w",
    }
}

words! {
    /// A condition modifier.
    #[non_exhaustive]
    Condition {
        Equal "eq", NotEqual "ne", Greater "gt", GreaterOrEqual "ge", Less "lt", LessOrEqual "le",
        Overflow "ov", Unordered "un",
        /// The early out that `math.invm` and `math.rsqtm` always set.
        EarlyOut "eo",
    }
}

/// One descriptor of a send.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Descriptor {
    /// It is in the instruction. Only that of `sendg` has more than 32 bits.
    Immediate(u64),
    /// It is in this **dword** of `a0`: `a0.2` is bytes 8 to 11.
    Register(u8),
}

impl Descriptor {
    /// Its value, if it is in the instruction.
    pub const fn immediate(self) -> Option<u64> {
        match self {
            Self::Immediate(value) => Some(value),
            Self::Register(_) => None,
        }
    }
}

impl Default for Descriptor {
    fn default() -> Self {
        Self::Immediate(0)
    }
}

/// What a send tells its shared function, beside the payload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Descriptors {
    /// The message descriptor.
    pub descriptor: Descriptor,
    /// The extended descriptor, without the bit that ends the thread. `sendg` has none, so 0.
    pub extended: Descriptor,
    /// From Xe2 on, immediate bits that go with an extended descriptor in a register: `0x80000:a0.2`.
    pub extended_offset: u32,
    /// The `:2` of `r4:2` on the first source, which only `sendg` has.
    pub source0_length: Option<u8>,
    /// The same on the second source, where it is not part of the extended descriptor.
    pub source1_length: Option<u8>,
    /// The indirect descriptors of `sendg`: the bytes of `s0` where their 64 bits start.
    pub indirect: [Option<u8>; 2],
}

/// The software scoreboard's marks: what an instruction waits for, and the token that it takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Swsb {
    /// A wait for an earlier instruction that finishes in order.
    pub distance: Option<Distance>,
    /// A token to take or to wait for.
    pub token: Option<Token>,
}

impl Swsb {
    /// No marks.
    pub const NONE: Self = Self { distance: None, token: None };
}

/// `I@2`: wait for the second instruction back in the integer pipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Distance {
    /// `None` is a bare `@2`: the only pipe, or the one that the instruction's types imply.
    pub pipe: Option<Pipe>,
    /// From 1 to 7.
    pub count: u8,
}

words! {
    /// A pipe that finishes its instructions in order.
    #[non_exhaustive]
    Pipe { All "A", Float "F", Integer "I", Long "L", Math "M", Scalar "S", }
}

/// A scoreboard id, and what is done with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    /// The 3 of `$3`.
    pub id: u8,
    /// What is done with it.
    pub mode: TokenMode,
}

words! {
    /// What an instruction does with a token.
    #[non_exhaustive]
    TokenMode {
        /// It takes it, once it is free. Assembly leaves this name out.
        Set "set",
        /// It waits until the token's holder has read its sources.
        Source "src",
        /// It waits until the holder has written its destination.
        Destination "dst",
        /// It joins those that hold the token, on Xe3P.
        Increment "inc",
    }
}

/// A set of instruction options.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Options(u16);

macro_rules! options {
    ($($(#[$doc:meta])* $name:ident $bit:literal $word:literal,)*) => {
        impl Options {
            $(#[doc = concat!("`", $word, "`.")] $(#[$doc])* pub const $name: Self = Self(1 << $bit);)*

            /// Each option with its name, in the order that assembly lists them.
            pub const NAMED: &[(Self, &'static str)] = &[$((Self::$name, $word),)*];
        }
    };
}

options! {
    /// The result also goes to the accumulator.
    ACCUMULATOR_WRITE 0 "AccWrEn",
    /// Operands have [selectors](super::Selector). An Align16 instruction that Align1 can express,
    /// such as a usual `mad` of Gen9, is decoded to that form and lacks this option.
    ALIGN16 1 "Align16",
    ATOMIC 2 "Atomic",
    BREAKPOINT 3 "Breakpoint",
    /// It takes 8 bytes, if it fits in them.
    COMPACTED 4 "Compacted",
    END_OF_THREAD 5 "EOT",
    NO_DEPENDENCY_CHECK 6 "NoDDChk",
    NO_DEPENDENCY_CLEAR 7 "NoDDClr",
    NO_PREEMPT 8 "NoPreempt",
    NO_SOURCE_DEPENDENCY 9 "NoSrcDepSet",
    SWITCH 10 "Switch",
    SERIALIZE 11 "Serialize",
    /// The extended descriptor's register holds only a bindless surface's offset.
    EXTENDED_BINDLESS 12 "ExBSO",
    COARSE_PIXEL_SHADING 13 "CPS",
    FORWARD 14 "Fwd",
    /// It takes the place of the dependency marks.
    NO_ACCUMULATOR_SCOREBOARD 15 "NoAccSBSet",
}

impl Options {
    /// No options.
    pub const NONE: Self = Self(0);

    /// Whether it has all of `options`.
    pub const fn contains(self, options: Self) -> bool {
        self.0 & options.0 == options.0
    }

    /// Adds or removes `options`.
    pub const fn set(&mut self, options: Self, is_on: bool) {
        self.0 = if is_on { self.0 | options.0 } else { self.0 & !options.0 };
    }

    /// The names of those that it has.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        Self::NAMED.iter().filter(move |(option, _)| self.contains(*option)).map(|&(_, name)| name)
    }
}

impl std::fmt::Debug for Options {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}
