//! Every instruction: its opcode, its fields, its text and what it does. Forms of one opcode stand together.
//!
//! The layouts are those of Intel's reader at igc-1.0.12504.6. A retired form has the layout of the
//! last reader that knew it.

use super::behaviour::{Arithmetic::*, Behaviour::*, Branch::*, Marker::*, Message::*};
use super::form::{Era, FieldSpec, Form, IdWidth, Kind};
use super::{Exec, Operand};
use crate::visa::{Table, Type};
use crate::wire::Width;

pub(crate) const FUNC: u8 = 0x30;
pub(crate) const LABEL: u8 = 0x31;
pub(crate) const LSC_UNTYPED: u8 = 0x89;
/// The opcode of `pbarrier`, and later of `sbarrier`.
pub(crate) const REUSED_BARRIER: u8 = 0x7c;

const fn dst(name: &'static str) -> FieldSpec {
    FieldSpec::new(name, Kind::Destination)
}
const fn src(name: &'static str) -> FieldSpec {
    FieldSpec::new(name, Kind::Source)
}
const fn raw(name: &'static str) -> FieldSpec {
    FieldSpec::new(name, Kind::Raw)
}
const fn byte(name: &'static str) -> FieldSpec {
    FieldSpec::new(name, Kind::Number(Width::U8))
}
const fn word(name: &'static str) -> FieldSpec {
    FieldSpec::new(name, Kind::Number(Width::U16))
}
const fn dword(name: &'static str) -> FieldSpec {
    FieldSpec::new(name, Kind::Number(Width::U32))
}
const fn symbol(name: &'static str, table: Table, width: Width) -> FieldSpec {
    FieldSpec::new(name, Kind::Symbol(table, IdWidth::Fixed(width)))
}
const fn subject(table: Table) -> FieldSpec {
    FieldSpec::new("subject", Kind::Symbol(table, IdWidth::Versioned))
}
const fn op(
    opcode: u8,
    mnemonic: &'static str,
    fields: &'static [FieldSpec],
    syntax: &'static str,
) -> Form {
    Form::new(opcode, mnemonic, fields, syntax)
}
const fn alu(opcode: u8, mnemonic: &'static str, fields: &'static [FieldSpec]) -> Form {
    op(opcode, mnemonic, fields, "{sat} {*}")
}
const fn plain(opcode: u8, mnemonic: &'static str, fields: &'static [FieldSpec]) -> Form {
    op(opcode, mnemonic, fields, " {*}")
}

/// A form that no compiler has written since version 3.6.
const fn retired(
    opcode: u8,
    mnemonic: &'static str,
    fields: &'static [FieldSpec],
    syntax: &'static str,
) -> Form {
    op(opcode, mnemonic, fields, syntax).until(Era::V3_6)
}

const EXEC: FieldSpec = FieldSpec::new("exec", Kind::Exec);
const PRED: FieldSpec = FieldSpec::new("pred", Kind::Predication);
const OP: FieldSpec = byte("op");
const COUNT: FieldSpec = FieldSpec::new("count", Kind::Count);
const TARGET: FieldSpec = symbol("label", Table::Labels, Width::U16);
const SURFACE: FieldSpec = symbol("surface", Table::Surfaces, Width::U8);
const SAMPLER: FieldSpec = symbol("sampler", Table::Samplers, Width::U8);
const CALLEE: FieldSpec = FieldSpec::new("callee", Kind::String(IdWidth::Fixed(Width::U16)));
const CHANNELS: FieldSpec = byte("channels");
const DST: FieldSpec = dst("dst");
const SRC0: FieldSpec = src("src0");
const SRC1: FieldSpec = src("src1");
const SRC2: FieldSpec = src("src2");
const ONE: Operand = Operand::Number(1);
const ONE_LANE_NO_MASK: Operand = Operand::Exec(Exec(0x80));

const UNARY: &[FieldSpec] = &[EXEC, PRED, DST, SRC0];
const BINARY: &[FieldSpec] = &[EXEC, PRED, DST, SRC0, SRC1];
const TERNARY: &[FieldSpec] = &[EXEC, PRED, DST, SRC0, SRC1, SRC2];
const WITH_CARRY: &[FieldSpec] = &[EXEC, PRED, DST, dst("carry"), SRC0, SRC1];
const UNPREDICATED: &[FieldSpec] = &[EXEC, DST, SRC0];
const COMPARISON: &[FieldSpec] = &[EXEC, OP, DST, SRC0, SRC1];
const BRANCH: &[FieldSpec] = &[EXEC, PRED, TARGET];
const DPAS: &[FieldSpec] = &[EXEC, raw("dst"), raw("src0"), raw("src1"), SRC2, dword("shape")];
const DPAS_TEXT: &str = ".{shape&0xff:@precision}.{shape&0xff00:@precision}.{shape&0xff0000}.{shape&0xff000000} {exec} {dst} {src0} {src1} {src2:regionless}";

const OWORD_LOAD: &[FieldSpec] =
    &[byte("size"), byte("modified"), SURFACE, src("offset"), raw("dst")];
const OWORD_LOAD_TEXT: &str = "{modified&1:|.mod} ({size&7:@owords}) {*}";
const MEDIA: &[FieldSpec] = &[
    byte("modifier"),
    SURFACE,
    byte("plane"),
    byte("width"),
    byte("height"),
    src("x"),
    src("y"),
    raw("data"),
];
const TYPED: &[FieldSpec] =
    &[EXEC, PRED, CHANNELS, SURFACE, raw("u"), raw("v"), raw("r"), raw("lod"), raw("data")];
const SCALED4: &[FieldSpec] =
    &[EXEC, PRED, CHANNELS, word("scale"), SURFACE, src("offset"), raw("offsets"), raw("data")];
const STRUCTURED: &[FieldSpec] = &[EXEC, PRED, CHANNELS, SURFACE, raw("u"), raw("v"), raw("data")];
const CHANNELS_TEXT: &str = ".{channels&15:@rgba} {*}";
const SCALED: &[FieldSpec] = &[
    EXEC,
    PRED,
    byte("block_size"),
    byte("blocks"),
    word("scale"),
    SURFACE,
    src("offset"),
    raw("offsets"),
    raw("data"),
];
const QWORD: &[FieldSpec] = &[EXEC, PRED, byte("blocks"), SURFACE, raw("offsets"), raw("data")];
const BLOCKS_TEXT: &str = ".{blocks:1|2|4|8} {*}";
const ATOMIC_TEXT: &str = ".{op&0x1f:@atomic}{op&0x60:|.16|.64} {*}";
const SVM_BLOCK: &[FieldSpec] = &[OP, byte("size"), src("address"), raw("data")];
const SVM_BLOCK_TEXT: &str = "{size&8:/.aligned|.unaligned} ({size&7:@owords}) {*}";
const SVM_SCATTERED: &[FieldSpec] =
    &[OP, EXEC, PRED, byte("block_size"), byte("blocks"), raw("addresses"), raw("data")];
const SVM_SCATTERED_TEXT: &str = ".{block_size&3:1|4|8}.{blocks&3:1|2|4|8} {*}";
const SVM_SCALED4: &[FieldSpec] =
    &[OP, EXEC, PRED, CHANNELS, word("scale"), src("address"), raw("offsets"), raw("data")];

const RAW_SEND: &[FieldSpec] = &[
    OP,
    EXEC,
    PRED,
    dword("extended"),
    byte("src_length"),
    byte("dst_length"),
    src("descriptor"),
    raw("src"),
    raw("dst"),
];
const RAW_SEND_TEXT: &str = " {exec} {extended:hex} {src_length} {dst_length} {*}";
const RAW_SENDS: &[FieldSpec] = &[
    OP,
    EXEC,
    PRED,
    byte("src0_length"),
    byte("src1_length"),
    byte("dst_length"),
    FieldSpec::new("function", Kind::FunctionId),
    src("extended"),
    src("descriptor"),
    raw("src0"),
    raw("src1"),
    raw("dst"),
];
const RAW_SENDS_TEXT: &str = ".{function}.{op&2:|eot.}{src0_length}.{src1_length}.{dst_length} {*}";
/// Intel's parser takes no function id here, though its printer writes one.
const RAW_SENDSC_TEXT: &str =
    "(!.{function}?).{op&2:|eot.}{src0_length}.{src1_length}.{dst_length} {*}";
const LIFETIME_TEXT: &str = ".{op&1:start|end} {*}";
const FENCE_TEXT: &str = "(?.{op&1:|E}{op&2:|I}{op&4:|S}{op&8:|C}{op&0x10:|R}{op&0x40:|L1}?)";
const NAMED_BARRIER: &[FieldSpec] =
    &[OP, src("barrier"), src("threads").or(Operand::immediate(Type::UB, 0))];

const SAMPLER_OP: FieldSpec = FieldSpec::new("op", Kind::SamplerOp);
const TEXEL_OFFSET: FieldSpec = FieldSpec::new("texel_offset", Kind::TexelOffset);
const SAMPLE_3D: &[FieldSpec] = &[
    SAMPLER_OP,
    EXEC,
    PRED,
    CHANNELS,
    TEXEL_OFFSET,
    SAMPLER,
    SURFACE,
    raw("dst"),
    COUNT,
    raw("parameter"),
];
const LOAD_3D: &[FieldSpec] =
    &[SAMPLER_OP, EXEC, PRED, CHANNELS, TEXEL_OFFSET, SURFACE, raw("dst"), COUNT, raw("parameter")];
const SAMPLE_3D_TEXT: &str =
    ".{op&0x100:|pixel_null_mask.}{op&0x200:|cps.}{op&0x400:|divS.}{channels&15:@rgba} {*}";

const fn sample_3d(value: u8, mnemonic: &'static str) -> Form {
    op(0x6d, mnemonic, SAMPLE_3D, SAMPLE_3D_TEXT).when(0, 0x1f, value)
}
const fn load_3d(value: u8, mnemonic: &'static str) -> Form {
    op(0x6e, mnemonic, LOAD_3D, SAMPLE_3D_TEXT).when(0, 0x1f, value)
}
const fn gather4_3d(value: u8, mnemonic: &'static str) -> Form {
    let text =
        ".{op&0x100:|pixel_null_mask.}{op&0x200:|cps.}{op&0x400:|divS.}{channels:R|G|B|A} {*}";
    op(0x6f, mnemonic, SAMPLE_3D, text).when(0, 0x1f, value)
}

const U: FieldSpec = src("u");
const V: FieldSpec = src("v");
const RESULT: FieldSpec = raw("dst");
const MODE: FieldSpec = byte("mode");
const OUTPUT: FieldSpec = symbol("output", Table::Surfaces, Width::U8);
const X: FieldSpec = src("x");
const Y: FieldSpec = src("y");
const VA_FILTER: &[FieldSpec] = &[OP, SAMPLER, SURFACE, U, V, MODE, RESULT];
const HDC_FILTER: &[FieldSpec] = &[OP, SAMPLER, SURFACE, U, V, byte("format"), OUTPUT, X, Y];
const HDC_MORPHOLOGY: &[FieldSpec] = &[OP, SAMPLER, SURFACE, U, V, OUTPUT, X, Y];

const fn va(value: u8, fields: &'static [FieldSpec], syntax: &'static str) -> Form {
    op(0x44, "va", fields, syntax).sub(value)
}
const fn va_plus(value: u8, fields: &'static [FieldSpec], syntax: &'static str) -> Form {
    op(0x4d, "va_skl_plus", fields, syntax).sub(value)
}

const UNIT: FieldSpec = byte("unit");
const L1: FieldSpec = byte("l1");
const L3: FieldSpec = byte("l3");
const BASE: FieldSpec = src("base").or(Operand::immediate(Type::UD, 0));
const ORDER: FieldSpec = byte("order").or(ONE);
const LSC: &[FieldSpec] = &[
    OP,
    EXEC,
    PRED,
    UNIT,
    L1,
    L3,
    byte("model"),
    word("scale").or(ONE),
    dword("offset"),
    byte("address_size"),
    byte("data_size"),
    ORDER,
    byte("elements"),
    CHANNELS,
    BASE,
    raw("dst"),
    raw("address"),
    raw("src1"),
    raw("src2"),
];
const LSC_STRIDED: &[FieldSpec] = &[
    OP,
    EXEC,
    PRED,
    UNIT,
    L1,
    L3,
    byte("model"),
    word("scale").or(ONE),
    dword("offset"),
    byte("address_size"),
    byte("data_size"),
    ORDER,
    byte("elements"),
    CHANNELS,
    BASE,
    raw("dst"),
    raw("address"),
    src("pitch"),
    raw("src1"),
];
const LSC_BLOCK_2D: &[FieldSpec] = &[
    OP,
    EXEC,
    PRED,
    UNIT,
    L1,
    L3,
    byte("data_size"),
    ORDER,
    byte("blocks").or(ONE),
    word("block_width"),
    word("block_height"),
    byte("vnni"),
    raw("dst"),
    src("base"),
    src("width"),
    src("height"),
    src("pitch"),
    X,
    Y,
    raw("src1"),
];
const LSC_TYPED: [FieldSpec; 19] = [
    OP,
    EXEC,
    PRED,
    L1,
    L3,
    byte("model"),
    byte("address_size"),
    byte("data_size"),
    ORDER,
    byte("elements"),
    CHANNELS,
    BASE,
    raw("dst"),
    raw("u"),
    raw("v"),
    raw("r"),
    raw("lod"),
    raw("src1"),
    raw("src2"),
];
/// The text has no lanes or sizes, and Intel's parser fills in one lane, `a32` and `d32`.
const LSC_STATE: [FieldSpec; 19] = {
    let mut fields = LSC_TYPED;
    let [_, exec, _, _, _, _, address_size, data_size, _, elements, channels, ..] = &mut fields;
    exec.default = ONE_LANE_NO_MASK;
    (address_size.default, data_size.default) = (Operand::Number(2), Operand::Number(3));
    (elements.default, channels.default) = (ONE, ONE);
    fields
};
const LSC_LOAD: &str = "{@untyped} {dst:bare}{@vector} {@address}";
const LSC_STORE: &str = "{@untyped} {@address} {src1:bare}{@vector}";

const fn lsc(
    value: u8,
    mnemonic: &'static str,
    fields: &'static [FieldSpec],
    syntax: &'static str,
) -> Form {
    op(LSC_UNTYPED, mnemonic, fields, syntax).sub(value)
}
const fn lsc_atomic(value: u8, mnemonic: &'static str) -> Form {
    lsc(value, mnemonic, LSC, "{@untyped} {dst:bare}{@vector} {@address} {src1:bare} {src2:bare}")
        .does(Atomic(Vectors))
}
const fn lsc_typed(value: u8, mnemonic: &'static str, syntax: &'static str) -> Form {
    op(0x8a, mnemonic, &LSC_TYPED, syntax).sub(value)
}
const fn lsc_typed_atomic(value: u8, mnemonic: &'static str) -> Form {
    lsc_typed(value, mnemonic, "{@typed} {dst:bare}{@vector} {@texel} {src1:bare} {src2:bare}")
}

/// Pieces of text that templates share: lists of choices, and runs of fields.
#[rustfmt::skip]
pub(crate) const SHARED_TEXT: &[(&str, &str)] = &[
    ("rgba", "|R|G|RG|B|RB|GB|RGB|A|RA|GA|RGA|BA|RBA|GBA|RGBA"),
    ("rgba_off", "RGBA|GBA|RBA|BA|RGA|GA|RA|A|RGB|GB|RB|B|RG|G|R|0000"),
    ("scattered", "({lanes&0xf0:@masks}, {lanes&3:8|16|1})"),
    ("masks", "M1|M2|M3|M4|M5|M6|M7|M8|M1_NM|M2_NM|M3_NM|M4_NM|M5_NM|M6_NM|M7_NM|M8_NM"),
    ("relation", "eq|ne|gt|ge|lt|le"),
    ("owords", "1|2|4|8|16"),
    ("atomic", "add|sub|inc|dec|min|max|xchg|cmpxchg|and|or|xor|minsint|maxsint|predec|?|?|fmax|fmin|fcmpwr|fadd|fsub"),
    ("precision", "?|u1|s1|u2|s2|u4|s4|u8|s8|bf|hf|bf8|tf32"),
    ("avs_output", "AVS_16_FULL|AVS_16_DOWN_SAMPLE|AVS_8_FULL|AVS_8_DOWN_SAMPLE"),
    ("morphology", "VA_ED_64x4|VA_ED_32x4|VA_ED_64x1|VA_ED_32x1"),
    ("block", "4x16|?|1x16|1x1"),
    ("pixel", "VA_Y16_FORMAT|VA_Y8_FORMAT"),
    ("lbp", "VA_5x5_mode|VA_3x3_mode|VA_BOTH_mode"),
    ("unit", "ugm|ugml|tgm|slm"),
    ("cache", "df|uc|ca|wb|wt|st|ri"),
    ("caching", "(?.{l1:@cache}.{l3:@cache}?)"),
    ("untyped", ".{unit:@unit}{@caching} {exec}"),
    ("typed", ".tgm{@caching} {exec}"),
    ("data", ":{data_size:?|d8/u8|d16/u16|d32/u32|d64/u64|d8c32/u8c32/d8u32|d16c32/u16c32/d16u32|d16c32h/u16c32h/d16u32h}"),
    ("shape", "{@data}{elements:?|/x1|x2|x3|x4|x8|x16|x32|x64}{order:?||t}"),
    // Intel's writer keeps elements and channels in one union, and stores it in both fields.
    ("vector", "{@shape}{channels=elements}"),
    ("quad", "{@data}.{channels&1:|x}{channels&2:|y}{channels&4:|z}{channels&8:|w}{elements=channels}"),
    ("tile", "{@data}.(?{blocks}x?){block_width}x{block_height}{order:?|n|t}{vnni:n|t}"),
    ("model", "{model:?|flat|bss|ss|bti|arg}(?model=2,3,4:({base:bare})?)"),
    ("address_size", ":{address_size:?|a16|a32|a64}"),
    ("lanes", "{@model}[(?{scale:hex}*?){address:bare}(?{offset:signed}?)"),
    ("address", "{@lanes}]{@address_size}"),
    ("strided", "{@lanes}(?, {pitch:bare}?)]{@address_size}"),
    ("surface_2d", "flat[{base:bare}, {width:bare}, {height:bare}, {pitch:bare}, {x:bare}, {y:bare}]"),
    ("texel", "{@model}[{u:bare}(!, {v:bare}?)(!, {r:bare}?)(!, {lod:bare}?)]{@address_size}"),
];

#[rustfmt::skip]
pub(crate) static FORMS: &[Form] = &[
    alu(0x01, "add", BINARY).computes(Add),
    alu(0x02, "avg", BINARY).computes(Average),
    alu(0x03, "div", BINARY).computes(Divide),
    alu(0x04, "dp2", BINARY).computes(Dot2),
    alu(0x05, "dp3", BINARY).computes(Dot3),
    alu(0x06, "dp4", BINARY).computes(Dot4),
    alu(0x07, "dph", BINARY).computes(DotHomogeneous),
    alu(0x08, "exp", UNARY).computes(Exp2),
    alu(0x09, "frc", UNARY).computes(Fraction),
    alu(0x0a, "line", BINARY).computes(LineEquation),
    alu(0x0b, "log", UNARY).computes(Log2),
    alu(0x0c, "mad", TERNARY).computes(MultiplyAdd),
    alu(0x0d, "mulh", BINARY).computes(MultiplyHigh),
    alu(0x0e, "lrp", TERNARY).computes(Interpolate),
    alu(0x0f, "mod", BINARY).computes(Modulo),
    alu(0x10, "mul", BINARY).computes(Multiply),
    alu(0x11, "pow", BINARY).computes(Power),
    alu(0x12, "rndd", UNARY).computes(RoundDown),
    alu(0x13, "rndu", UNARY).computes(RoundUp),
    alu(0x14, "rnde", UNARY).computes(RoundEven),
    alu(0x15, "rndz", UNARY).computes(RoundToZero),
    alu(0x16, "sad2", BINARY).computes(PairDifferences),
    alu(0x17, "sin", UNARY).computes(Sine),
    alu(0x18, "cos", UNARY).computes(Cosine),
    alu(0x19, "sqrt", UNARY).computes(Root),
    alu(0x1a, "rsqrt", UNARY).computes(ReciprocalRoot),
    alu(0x1b, "inv", UNARY).computes(Reciprocal),
    op(0x1c, "dpasw", DPAS, DPAS_TEXT),
    alu(0x1d, "fcvt", UNPREDICATED).computes(ConvertFormat),
    alu(0x1e, "srnd", &[EXEC, DST, SRC0, SRC1]),
    alu(0x1f, "lzd", UNARY).computes(LeadingZeros),
    alu(0x20, "and", BINARY).computes(And),
    alu(0x21, "or", BINARY).computes(Or),
    alu(0x22, "xor", BINARY).computes(Xor),
    alu(0x23, "not", UNARY).computes(Not),
    alu(0x24, "shl", BINARY).computes(ShiftLeft),
    alu(0x25, "shr", BINARY).computes(ShiftRight),
    alu(0x26, "asr", BINARY).computes(ShiftRightSigned),
    alu(0x27, "cbit", UNARY).computes(BitCount),
    op(0x28, "addr_add", &[EXEC, DST, SRC0, SRC1], "{sat} {exec} {dst} {src0:address} {src1}").does(AddAddress),
    alu(0x29, "mov", UNARY).computes(Move),
    alu(0x2a, "sel", BINARY).computes(Select),
    alu(0x2b, "setp", UNPREDICATED).does(SetPredicate),
    op(0x2c, "cmp", COMPARISON, ".{op&7:@relation}{sat} {*}").when(1, 0x80, 0).computes(Compare),
    op(0x2c, "cmpn", COMPARISON, ".{op&7:@relation}{sat} {*}").when(1, 0x80, 0x80).computes(Compare),
    alu(0x2d, "movs", UNPREDICATED).computes(Move),
    alu(0x2e, "fbl", UNARY).computes(FirstBitLow),
    alu(0x2f, "fbh", UNARY).computes(FirstBitHigh),
    plain(FUNC, "func", &[TARGET]).does(Marker(Label)),
    plain(LABEL, "label", &[TARGET]).does(Marker(Label)),
    plain(0x32, "jmp", BRANCH).does(Branch(Jump)),
    plain(0x33, "call", BRANCH).does(Branch(Call)),
    plain(0x34, "ret", &[EXEC, PRED]).does(Branch(Return)),
    op(0x35, "oword_ld", OWORD_LOAD, OWORD_LOAD_TEXT).does(Load(Owords)),
    op(0x36, "oword_st", &[byte("size"), SURFACE, src("offset"), raw("src")], " ({size&7:@owords}) {*}").does(Store(Owords)),
    op(0x37, "media_ld", MEDIA, "(!.{modifier:nomod|modified|top|bottom|top_mod|bottom_mod}?) ({width},{height}) {surface} {plane} {*}").does(Load(MediaBlock)),
    op(0x38, "media_st", MEDIA, "(!.{modifier:nomod|reserved|top|bottom}?) ({width},{height}) {surface} {plane} {*}").does(Store(MediaBlock)),
    op(0x39, "gather", &[byte("size"), byte("modified"), byte("lanes"), SURFACE, src("offset"), raw("offsets"), raw("dst")],
        "{modified&1:|.mod}.{size&3:1|2|4} {@scattered} {*}").does(Load(Elements)),
    op(0x3a, "scatter", &[byte("size"), byte("lanes"), SURFACE, src("offset"), raw("offsets"), raw("src")],
        ".{size&3:1|2|4} {@scattered} {*}").does(Store(Elements)),
    retired(0x3b, "scatter_atomic", &[OP, byte("lanes"), SURFACE, src("offset"), raw("offsets"), raw("src0"), raw("src1"), RESULT],
        ".{op&0x1f:@atomic} {@scattered} {surface} {offset} {offsets} {dst} {*}").does(Atomic(Elements)),
    op(0x3c, "oword_ld_unaligned", OWORD_LOAD, OWORD_LOAD_TEXT).does(Load(UnalignedOwords)),
    retired(0x3d, "gather4", &[CHANNELS, byte("modified"), byte("lanes"), SURFACE, src("offset"), raw("offsets"), RESULT],
        ".{channels&15:@rgba_off} {@scattered}{modified&1:|.mod} {*}").does(Load(ElementChannels)),
    retired(0x3e, "scatter4", &[CHANNELS, byte("lanes"), SURFACE, src("offset"), raw("offsets"), raw("src")],
        ".{channels&15:@rgba_off} {@scattered} {*}").does(Store(ElementChannels)),
    retired(0x3f, "transpose_ld", &[SURFACE, byte("width"), byte("height"), X, Y, RESULT], " ({width:1|2|4|8},{height:1|2|4|8}) {*}"),
    op(0x40, "sample", &[MODE, SAMPLER, SURFACE, raw("u"), raw("v"), raw("r"), RESULT], ".{mode&15:@rgba} ({mode&0x30:8|16}) {*}"),
    op(0x41, "sample_unorm", &[MODE, SAMPLER, SURFACE, U, V, src("delta_u"), src("delta_v"), RESULT],
        ".{mode&15:@rgba}.{mode&0x30:16-full|16-downsampled|8-full|8-downsampled} {*}"),
    op(0x42, "load", &[MODE, SURFACE, raw("u"), raw("v"), raw("r"), RESULT], ".{mode&15:@rgba} ({mode&0x30:8|16}) {*}"),
    op(0x43, "avs",
        &[CHANNELS, SAMPLER, SURFACE, U, V, src("delta_u"), src("delta_v"), src("u2d"), src("group"), src("block"), byte("format"), src("v2d"), MODE, src("bypass"), RESULT],
        ".{channels&15:@rgba} {surface} {sampler} {u} {v} {delta_u} {delta_v} {u2d} {group} {block} {format:@avs_output} {v2d} {mode:AVS_16x4|AVS_INVALID|AVS_16x8|AVS_4x4} {*}"),
    va(1, VA_FILTER, ".convolve {surface} {sampler} {u} {v} {mode&3:VA_CONV_16x4|VA_CONV_INVALID|VA_CONV_16x1|VA_CONV_1x1} {mode&0x10:15x15|31x31} {*}"),
    va(2, &[OP, SURFACE, U, V, src("mode"), RESULT], ".minmax {surface} {u} {v} {mode:extrema} {*}"),
    va(3, &[OP, SAMPLER, SURFACE, U, V, byte("format"), MODE, src("extrema"), RESULT],
        ".minmaxfilter {surface} {sampler} {u} {v} {format:@avs_output} {mode:VA_MMF_16x4|VA_MMF_INVALID|VA_MMF_16x1|VA_MMF_1x1} {*}"),
    va(4, VA_FILTER, ".erode {surface} {sampler} {u} {v} {mode&3:@morphology} {*}"),
    va(5, VA_FILTER, ".dilate {surface} {sampler} {u} {v} {mode&3:@morphology} {*}"),
    va(6, &[OP, SURFACE, U, V, src("height"), src("width"), RESULT], ".boolcentroid {*}"),
    va(7, &[OP, SURFACE, U, V, src("height"), RESULT], ".centroid {*}"),
    alu(0x45, "min", COMPARISON).when(1, 0xff, 0).computes(Min),
    alu(0x45, "max", COMPARISON).when(1, 0xff, 1).computes(Max),
    alu(0x46, "bfe", TERNARY).computes(BitExtract),
    alu(0x47, "bfi", &[EXEC, PRED, DST, SRC0, SRC1, SRC2, src("src3")]).computes(BitInsert),
    alu(0x48, "bfrev", UNARY).computes(BitReverse),
    alu(0x49, "addc", WITH_CARRY).computes(AddCarry),
    alu(0x4a, "subb", WITH_CARRY).computes(SubtractBorrow),
    op(0x4b, "gather4_typed", TYPED, CHANNELS_TEXT),
    op(0x4c, "scatter4_typed", TYPED, CHANNELS_TEXT),
    // Intel's text has the next two names crossed: 8 is the vertical one.
    va_plus(0x08, VA_FILTER, ".CONV_1D_HORIZONTAL {surface} {sampler} {u} {v} {mode&3:@block} {*}"),
    va_plus(0x09, VA_FILTER, ".CONV_1D_VERTICAL {surface} {sampler} {u} {v} {mode&3:@block} {*}"),
    va_plus(0x0a, &[OP, SAMPLER, SURFACE, U, V, MODE, raw("offsets"), RESULT], ".CONV_1PIXEL {surface} {sampler} {u} {v} {mode&3:@block} {*}"),
    va_plus(0x0b, &[OP, MODE, raw("mask"), src("left"), src("right"), src("loops"), RESULT], ".FLOOD_FILL {mode&1:4_connect|8_connect} {*}"),
    va_plus(0x0c, &[OP, SURFACE, U, V, MODE, RESULT], ".LBP_CREATION {surface} {u} {v} {mode:@lbp} {*}"),
    va_plus(0x0d, &[OP, SURFACE, U, V, src("disparity"), RESULT], ".LBP_CORRELATION {*}"),
    va_plus(0x0f, &[OP, SURFACE, U, V, src("origin_v"), src("origin_h"), src("size_x"), src("size_y"), src("search_x"), src("search_y"), RESULT],
        ".CORRELATION_SEARCH {*}"),
    va_plus(0x10, HDC_FILTER, ".HDC_CONVOLVE_2D {surface} {sampler} {u} {v} {format&15:@pixel} {format&0x10:15x15|31x31} {*}"),
    va_plus(0x11, &[OP, SAMPLER, SURFACE, U, V, byte("format"), MODE, OUTPUT, X, Y],
        ".HDC_MIN_MAX_FILTER {surface} {sampler} {u} {v} {format:@pixel} {mode:VA_MINMAX_ENABLE|VA_MAX_ENABLE|VA_MIN_ENABLE} {*}"),
    va_plus(0x12, HDC_MORPHOLOGY, ".HDC_ERODE {surface} {sampler} {*}"),
    va_plus(0x13, HDC_MORPHOLOGY, ".HDC_DILATE {surface} {sampler} {*}"),
    va_plus(0x14, &[OP, SURFACE, U, V, src("disparity"), OUTPUT, X, Y], ".HDC_LBP_CORRELATION {*}"),
    va_plus(0x15, &[OP, SURFACE, U, V, MODE, OUTPUT, X, Y], ".HDC_LBP_CREATION {surface} {u} {v} {mode:@lbp} {*}"),
    va_plus(0x16, HDC_FILTER, ".HDC_CONVOLVE_1D_H {surface} {sampler} {u} {v} {format:@pixel} {*}"),
    va_plus(0x17, HDC_FILTER, ".HDC_CONVOLVE_1D_V {surface} {sampler} {u} {v} {format:@pixel} {*}"),
    va_plus(0x18, &[OP, SAMPLER, SURFACE, U, V, byte("format"), raw("offsets"), OUTPUT, X, Y],
        ".HDC_CONVOLVE_1P {surface} {sampler} {u} {v} {format:@pixel} {*}"),
    op(0x4e, "svm_block_ld", SVM_BLOCK, SVM_BLOCK_TEXT).sub(1),
    op(0x4e, "svm_block_st", SVM_BLOCK, SVM_BLOCK_TEXT).sub(2),
    op(0x4e, "svm_gather", SVM_SCATTERED, SVM_SCATTERED_TEXT).sub(3),
    op(0x4e, "svm_scatter", SVM_SCATTERED, SVM_SCATTERED_TEXT).sub(4),
    op(0x4e, "svm_atomic", &[OP, EXEC, PRED, byte("atomic"), raw("addresses"), raw("src0"), raw("src1"), RESULT],
        ".{atomic&0x1f:@atomic}{atomic&0x60:|.16|.64} {exec} {addresses} {dst} {*}").sub(5),
    op(0x4e, "svm_gather4scaled", SVM_SCALED4, CHANNELS_TEXT).sub(6),
    op(0x4e, "svm_scatter4scaled", SVM_SCALED4, CHANNELS_TEXT).sub(7),
    op(0x4f, "ifcall", &[EXEC, PRED, src("address"), byte("input_size"), byte("return_size")], " {*} {input_size} {return_size}").does(Branch(CallAddress)),
    plain(0x50, "faddr", &[CALLEE, DST]).does(FunctionAddress),
    op(0x51, "file", &[FieldSpec::new("path", Kind::String(IdWidth::Versioned))], " {path:quoted}").spelled("FILE").does(Marker(File)),
    op(0x52, "loc", &[dword("line")], " {line}").spelled("LOC").does(Marker(Line)),
    op(0x54, "vme_ime", &[byte("stream"), byte("search"), raw("universal"), raw("input"), SURFACE, raw("ref0"), raw("ref1"), raw("cost_center"), RESULT],
        "({stream},{search}) {surface} {*}"),
    op(0x55, "vme_sic", &[raw("universal"), raw("input"), SURFACE, RESULT], " {surface} {*}"),
    op(0x56, "vme_fbr", &[raw("universal"), raw("input"), SURFACE, src("mode"), src("shape"), src("prediction"), RESULT],
        " ( {mode}, {shape}, {prediction}) {surface} {*}"),
    op(0x57, "vme_idm", &[raw("universal"), raw("input"), SURFACE, RESULT], " {surface} {*}"),
    op(0x59, "barrier", &[], "").does(Barrier),
    op(0x5a, "sampler_cache_flush", &[], "").does(Hint),
    plain(0x5b, "wait", &[src("mask").or(Operand::immediate(Type::UW, 0))]).does(Wait),
    op(0x5c, "fence_global", &[OP], FENCE_TEXT).when(0, 0xa0, 0).does(Hint),
    op(0x5c, "fence_local", &[OP], FENCE_TEXT).when(0, 0xa0, 0x20).does(Hint),
    op(0x5c, "fence_sw", &[OP], "").when(0, 0x80, 0x80).does(Hint),
    op(0x5d, "raw_send", RAW_SEND, RAW_SEND_TEXT).when(0, 1, 0),
    op(0x5d, "raw_sendc", RAW_SEND, RAW_SEND_TEXT).when(0, 1, 1),
    op(0x5f, "yield", &[], "").does(Hint),
    op(0x60, "nbarrier", NAMED_BARRIER, ".wait {barrier}").when(0, 1, 0).since(Era::V3_8).does(NamedBarrier),
    op(0x60, "nbarrier", NAMED_BARRIER, ".signal {*}").when(0, 1, 1).since(Era::V3_8).does(NamedBarrier),
    retired(0x60, "if", &[EXEC, PRED], " {*}"),
    retired(0x61, "else", &[EXEC], " {*}"),
    retired(0x62, "endif", &[EXEC], " {*}"),
    retired(0x63, "do", &[EXEC], " {*}"),
    retired(0x64, "while", &[EXEC, PRED], " {*}"),
    retired(0x65, "break", &[EXEC, PRED], " {*}"),
    retired(0x66, "cont", &[EXEC, PRED], " {*}"),
    op(0x67, "fcall", &[EXEC, PRED, CALLEE, byte("input_size"), byte("return_size")], " {*} {input_size} {return_size}").does(Branch(CallFunction)),
    plain(0x68, "fret", &[EXEC, PRED]).does(Branch(Return)),
    op(0x69, "switchjmp", &[EXEC, COUNT, src("index"), TARGET], " {exec} {index} ({label})").does(Branch(Switch)),
    alu(0x6a, "sad2add", TERNARY).computes(PairDifferences),
    alu(0x6b, "plane", BINARY).computes(PlaneEquation),
    plain(0x6c, "goto", BRANCH).does(Branch(Goto)),
    sample_3d(0, "sample_3d"),
    sample_3d(1, "sample_b"),
    sample_3d(2, "sample_l"),
    sample_3d(3, "sample_c"),
    sample_3d(4, "sample_d"),
    sample_3d(5, "sample_b_c"),
    sample_3d(6, "sample_l_c"),
    sample_3d(9, "lod"),
    sample_3d(12, "sample+killpix"),
    sample_3d(20, "sample_d_c"),
    sample_3d(24, "sample_lz"),
    sample_3d(25, "sample_c_lz"),
    load_3d(7, "load_3d"),
    load_3d(26, "load_lz"),
    load_3d(28, "load_2dms_w"),
    load_3d(29, "load_mcs"),
    gather4_3d(8, "sample4"),
    gather4_3d(16, "sample4_c"),
    gather4_3d(17, "sample4_po"),
    gather4_3d(18, "sample4_po_c"),
    op(0x70, "resinfo", &[OP, EXEC, CHANNELS, SURFACE, raw("lod"), RESULT], CHANNELS_TEXT).sub(10),
    op(0x70, "sampleinfo", &[OP, EXEC, CHANNELS, SURFACE, RESULT], CHANNELS_TEXT).sub(11),
    op(0x71, "rt_write_3d",
        &[
            EXEC, PRED, FieldSpec::new("mode", Kind::Mode), SURFACE, raw("header"), src("sample").if_mode_bit(11), src("cps_counter").if_mode_bit(8),
            src("target").if_mode_bit(2), raw("src0_alpha").if_mode_bit(3), raw("mask").if_mode_bit(4), raw("red"), raw("green"), raw("blue"),
            raw("alpha"), raw("depth").if_mode_bit(5), raw("stencil").if_mode_bit(6),
        ],
        "(?.{mode&4:|<RTI>}{mode&8:|<A>}{mode&0x10:|<O>}{mode&0x20:|<Z>}{mode&0x40:|<ST>}{mode&0x80:|<LRTW>}{mode&0x100:|<CPS>}\
         {mode&0x200:|<PS>}{mode&0x400:|<CM>}{mode&0x800:|<SI>}{mode&0x1000:|<NULLRT>}?) {*}"),
    op(0x72, "urb_write_3d", &[EXEC, PRED, byte("outputs"), raw("channels"), word("offset"), raw("handle"), raw("slot_offsets"), raw("data")],
        " {exec} {outputs} {offset} {*}"),
    op(0x73, "typed_atomic", &[OP, EXEC, PRED, SURFACE, raw("u"), raw("v"), raw("r"), raw("lod"), raw("src0"), raw("src1"), RESULT], ATOMIC_TEXT),
    op(0x74, "gather4_scaled", SCALED4, CHANNELS_TEXT).does(Load(Channels)),
    op(0x75, "scatter4_scaled", SCALED4, CHANNELS_TEXT).does(Store(Channels)),
    retired(0x76, "strbuf_load", STRUCTURED, CHANNELS_TEXT),
    retired(0x77, "strbuf_store", STRUCTURED, CHANNELS_TEXT),
    op(0x78, "gather_scaled", SCALED, BLOCKS_TEXT).does(Load(Bytes)),
    op(0x79, "scatter_scaled", SCALED, BLOCKS_TEXT).does(Store(Bytes)),
    op(0x7a, "raw_sends", RAW_SENDS, RAW_SENDS_TEXT).when(0, 1, 0),
    op(0x7a, "raw_sendsc", RAW_SENDS, RAW_SENDSC_TEXT).when(0, 1, 1),
    op(0x7b, "lifetime", &[OP, subject(Table::Variables)], LIFETIME_TEXT).when(0, 0xf0, 0).does(Marker(Lifetime)),
    op(0x7b, "lifetime", &[OP, subject(Table::Addresses)], LIFETIME_TEXT).when(0, 0xf0, 0x10).does(Marker(Lifetime)),
    op(0x7b, "lifetime", &[OP, subject(Table::Predicates)], LIFETIME_TEXT).when(0, 0xf0, 0x20).does(Marker(Lifetime)),
    // Version 3.6 has both. A first byte of 0 or 1 is taken for the later one.
    op(REUSED_BARRIER, "sbarrier", &[OP], ".{op&1:wait|signal}").when(0, 0xfe, 0).since(Era::V3_6).does(SplitBarrier),
    retired(REUSED_BARRIER, "pbarrier", &[src("mask"), RESULT], " {*}"),
    op(0x7d, "dword_atomic", &[OP, EXEC, PRED, SURFACE, raw("offsets"), raw("src0"), raw("src1"), RESULT], ATOMIC_TEXT).does(Atomic(Words)),
    alu(0x7e, "sqrtm", UNARY).computes(RootIeee),
    alu(0x7f, "divm", BINARY).computes(DivideIeee),
    alu(0x80, "rol", BINARY).computes(RotateLeft),
    alu(0x81, "ror", BINARY).computes(RotateRight),
    alu(0x82, "dp4a", TERNARY).computes(DotAccumulate),
    op(0x83, "dpas", DPAS, DPAS_TEXT),
    alu(0x84, "add3", TERNARY).computes(Add3),
    op(0x85, "bfn", &[EXEC, PRED, DST, SRC0, SRC1, SRC2, byte("function")], ".x{function:digits}{sat} {*}").computes(Boolean),
    op(0x86, "qw_gather", QWORD, BLOCKS_TEXT).does(Load(Qwords)),
    op(0x87, "qw_scatter", QWORD, BLOCKS_TEXT).does(Store(Qwords)),
    alu(0x88, "bf_cvt", UNPREDICATED).since(Era::V3_8).until(Era::V3_8),
    lsc(0x00, "lsc_load", LSC, LSC_LOAD).does(Load(Vectors)),
    lsc(0x01, "lsc_load_strided", LSC_STRIDED, "{@untyped} {dst:bare}{@shape} {@strided}"),
    lsc(0x02, "lsc_load_quad", LSC, "{@untyped} {dst:bare}{@quad} {@address}").does(Load(Quads)),
    lsc(0x03, "lsc_load_block2d", LSC_BLOCK_2D, "{@untyped} {dst:bare}{@tile} {@surface_2d}"),
    lsc(0x04, "lsc_store", LSC, LSC_STORE).does(Store(Vectors)),
    lsc(0x05, "lsc_store_strided", LSC_STRIDED, "{@untyped} {@strided} {src1:bare}{@shape}"),
    lsc(0x06, "lsc_store_quad", LSC, "{@untyped} {@address} {src1:bare}{@quad}").does(Store(Quads)),
    lsc(0x07, "lsc_store_block2d", LSC_BLOCK_2D, "{@untyped} {@surface_2d} {src1:bare}{@tile}"),
    lsc_atomic(0x08, "lsc_atomic_iinc"),
    lsc_atomic(0x09, "lsc_atomic_idec"),
    lsc_atomic(0x0a, "lsc_atomic_load"),
    lsc_atomic(0x0b, "lsc_atomic_store"),
    lsc_atomic(0x0c, "lsc_atomic_iadd"),
    lsc_atomic(0x0d, "lsc_atomic_isub"),
    lsc_atomic(0x0e, "lsc_atomic_smin"),
    lsc_atomic(0x0f, "lsc_atomic_smax"),
    lsc_atomic(0x10, "lsc_atomic_umin"),
    lsc_atomic(0x11, "lsc_atomic_umax"),
    lsc_atomic(0x12, "lsc_atomic_icas"),
    lsc_atomic(0x13, "lsc_atomic_fadd"),
    lsc_atomic(0x14, "lsc_atomic_fsub"),
    lsc_atomic(0x15, "lsc_atomic_fmin"),
    lsc_atomic(0x16, "lsc_atomic_fmax"),
    lsc_atomic(0x17, "lsc_atomic_fcas"),
    lsc_atomic(0x18, "lsc_atomic_and"),
    lsc_atomic(0x19, "lsc_atomic_or"),
    lsc_atomic(0x1a, "lsc_atomic_xor"),
    lsc(0x1b, "lsc_load_status", LSC, LSC_LOAD),
    lsc(0x1c, "lsc_store_uncompressed", LSC, LSC_STORE).does(Store(Vectors)),
    lsc(0x1d, "lsc_ccs_update", LSC, LSC_STORE),
    lsc_typed(0x00, "lsc_load", "{@typed} {dst:bare}{@vector} {@texel}"),
    lsc_typed(0x02, "lsc_load_quad", "{@typed} {dst:bare}{@quad} {@texel}"),
    lsc_typed(0x04, "lsc_store", "{@typed} {@texel} {src1:bare}{@vector}"),
    lsc_typed(0x06, "lsc_store_quad", "{@typed} {@texel} {src1:bare}{@quad}"),
    lsc_typed_atomic(0x08, "lsc_atomic_iinc"),
    lsc_typed_atomic(0x09, "lsc_atomic_idec"),
    lsc_typed_atomic(0x0a, "lsc_atomic_load"),
    lsc_typed_atomic(0x0b, "lsc_atomic_store"),
    lsc_typed_atomic(0x0c, "lsc_atomic_iadd"),
    lsc_typed_atomic(0x0d, "lsc_atomic_isub"),
    lsc_typed_atomic(0x0e, "lsc_atomic_smin"),
    lsc_typed_atomic(0x0f, "lsc_atomic_smax"),
    lsc_typed_atomic(0x10, "lsc_atomic_umin"),
    lsc_typed_atomic(0x11, "lsc_atomic_umax"),
    lsc_typed_atomic(0x12, "lsc_atomic_icas"),
    lsc_typed_atomic(0x13, "lsc_atomic_fadd"),
    lsc_typed_atomic(0x14, "lsc_atomic_fsub"),
    lsc_typed_atomic(0x15, "lsc_atomic_fmin"),
    lsc_typed_atomic(0x16, "lsc_atomic_fmax"),
    lsc_typed_atomic(0x17, "lsc_atomic_fcas"),
    lsc_typed_atomic(0x18, "lsc_atomic_and"),
    lsc_typed_atomic(0x19, "lsc_atomic_or"),
    lsc_typed_atomic(0x1a, "lsc_atomic_xor"),
    lsc_typed(0x1b, "lsc_load_status", "{@typed} {dst:bare}{@vector} {@texel}"),
    lsc_typed(0x1c, "lsc_store_uncompressed", "{@typed} {@texel} {src1:bare}{@vector}"),
    lsc_typed(0x1d, "lsc_ccs_update", "{@typed} {@texel} {src1:bare}{@vector}"),
    op(0x8a, "lsc_read_state_info", &LSC_STATE, ".tgm{@caching} {dst:bare} {@model}").sub(0x1e),
    op(0x8b, "lsc_fence", &[EXEC.or(ONE_LANE_NO_MASK), PRED, UNIT, OP, byte("scope")],
        ".{unit:@unit}.{op:none|evict|invalidate|discard|clean|flushl3|type6}.{scope:group|local|tile|gpu|gpus|sysrel|sysacq}").does(Hint),
    alu(0x91, "madw", TERNARY).computes(MultiplyAddWide),
    alu(0x92, "add3.o", TERNARY).computes(Add3Overflow),
];

/// The forms of each opcode.
pub(crate) type OpcodeIndex = [&'static [Form]; 256];

/// Each era has an index of its own, so that the decoder never has to test a form's era.
pub(crate) fn by_opcode(era: Era) -> &'static OpcodeIndex {
    static INDEXES: [OpcodeIndex; Era::ALL.len()] =
        [index(Era::V3_2), index(Era::V3_6), index(Era::V3_8), index(Era::V4_1)];
    &INDEXES[era as usize]
}

const fn index(era: Era) -> OpcodeIndex {
    let mut index: OpcodeIndex = [&[]; 256];
    let mut rest = FORMS;
    while let [first, after @ ..] = rest {
        if !first.exists_in(era) {
            rest = after;
            continue;
        }
        let mut count = 1;
        while count < rest.len() && rest[count].opcode == first.opcode && rest[count].exists_in(era)
        {
            count += 1;
        }
        assert!(
            index[first.opcode as usize].is_empty(),
            "the forms of an opcode must stand together"
        );
        (index[first.opcode as usize], rest) = rest.split_at(count);
    }
    index
}

#[cfg(test)]
mod tests {
    use super::FORMS;
    use crate::visa::text::assemble_for;

    #[test]
    fn the_list_for_intels_reader_has_every_form() {
        let text = include_str!("../../../tests/data/forms.visaasm");
        let object = assemble_for(text, crate::gpu::Platform::SKL).unwrap().object;
        let instructions = object.kernels[0].body.instructions(object.version);
        let listed: Vec<_> = instructions.map(|instruction| instruction.unwrap().form).collect();
        for form in FORMS.iter().filter(|form| !form.is_retired()) {
            assert!(listed.iter().any(|&seen| std::ptr::eq(seen, form)), "{form:?}");
        }
    }
}
