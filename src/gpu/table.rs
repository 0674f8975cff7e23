//! What each GPU is and can do. Everything else asks this table.

use super::Generation::{self, *};
use super::Platform;

/// What is known of a GPU: one row of the table. Products that differ in none of this share a row.
#[derive(Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Specs {
    /// The id that a GEN binary gets when it is tagged for this GPU.
    pub platform: Platform,
    /// The instruction set.
    pub generation: Generation,
    /// The bytes in a general register.
    pub register_size: u32,
    /// The most general registers that a thread can have. All GPUs give it 128 unless asked.
    pub register_count: u32,
    /// Whether it computes with 64-bit integers.
    pub has_int64: bool,
    /// Whether it computes with 64-bit floats.
    pub has_float64: bool,
    /// Whether it has the matrix unit, which runs `dpas` and computes with bfloat16.
    pub has_matrix_unit: bool,
    /// The tags that the driver takes as meant for it, its own first.
    pub tags: &'static [Platform],
    /// The limits of its C-for-Media runtime, if public builds of the driver have one.
    pub cm_runtime: Option<CmRuntime>,
    /// Its name for `GenX_IR -platform`, if that compiler knows it.
    pub genx_ir_name: Option<&'static str>,
    /// Its name for `iga64 -p`.
    pub iga_name: &'static str,
}

/// The limits in which the C-for-Media runtimes differ. They apply when a kernel is launched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CmRuntime {
    /// The most inputs of a kernel.
    pub most_inputs: usize,
    /// The offset by which every input must end.
    pub inputs_end: u32,
    /// The most bytes in a GEN binary.
    pub largest_binary: usize,
}

/// A launch by groups adds six inputs to a table of 255.
const CM_8: Option<CmRuntime> =
    Some(CmRuntime { most_inputs: 249, inputs_end: 2016, largest_binary: 1_048_448 });
/// It does not test offsets, but a thread cannot be given inputs past its registers.
const CM_12: Option<CmRuntime> =
    Some(CmRuntime { most_inputs: 255, inputs_end: 128 * 32, largest_binary: usize::MAX });

const YES: bool = true;
const NO: bool = false;

macro_rules! table {
    ($($row:ident: $platform:ident, $generation:ident, $size:literal, $count:literal, $int64:ident, $float64:ident,
       $matrix:ident, [$($tag:ident),+], $cm:ident, $genx_ir:expr, $iga:literal;)*) => {
        $(const $row: Specs = Specs {
            platform: Platform::$platform,
            generation: $generation,
            register_size: $size,
            register_count: $count,
            has_int64: $int64,
            has_float64: $float64,
            has_matrix_unit: $matrix,
            tags: &[$(Platform::$tag),+],
            cm_runtime: $cm,
            genx_ir_name: $genx_ir,
            iga_name: $iga,
        };)*

        /// Every row. Of those that share a platform, the first is the one that it is named after.
        pub(super) const ROWS: &[Specs] = &[$($row),*];
    };
}

// Compilers have tagged code ICL and PVC, but the driver knows those GPUs by other ids.
table! {
    //                          registers
    // row platform  generation size count int64 f64  dpas tags              CM     GenX_IR           iga64
    HSW:   HSW,      Gen7_5,    32,  128,  NO,   YES, NO,  [HSW],             CM_8,  None,             "7p5";
    BDW:   BDW,      Gen8,      32,  128,  YES,  YES, NO,  [BDW],             CM_8,  Some("BDW"),      "8";
    CHV:   CHV,      Gen8,      32,  128,  YES,  YES, NO,  [CHV],             CM_8,  Some("CHV"),      "8";
    SKL:   SKL,      Gen9,      32,  128,  YES,  YES, NO,  [SKL],             CM_8,  Some("SKL"),      "9";
    BXT:   BXT,      Gen9,      32,  128,  YES,  YES, NO,  [BXT, SKL],        CM_8,  Some("BXT"),      "9";
    CNL:   CNL,      Gen10,     32,  128,  YES,  YES, NO,  [CNL],             CM_8,  None,             "10";
    ICL:   ICL,      Gen11,     32,  128,  NO,   NO,  NO,  [ICLLP],           CM_8,  Some("ICLLP"),    "11";
    ICLLP: ICLLP,    Gen11,     32,  128,  NO,   NO,  NO,  [ICLLP],           CM_8,  Some("ICLLP"),    "11";
    XEHP:  XEHP_SDV, XeHp,      32,  256,  YES,  YES, YES, [XEHP_SDV],        None,  Some("XeHP_SDV"), "12p5";
    TGLLP: TGLLP,    XeLp,      32,  128,  NO,   NO,  NO,  [TGLLP],           CM_12, Some("TGLLP"),    "12p1";
    DG2:   DG2,      XeHpg,     32,  256,  NO,   NO,  YES, [DG2, XEHP_SDV],   None,  Some("DG2"),      "12p71";
    MTL:   DG2,      XeHpg,     32,  256,  NO,   YES, NO,  [DG2, XEHP_SDV],   None,  Some("DG2"),      "12p71";
    ARL:   DG2,      XeHpg,     32,  256,  NO,   YES, YES, [DG2, XEHP_SDV],   None,  Some("DG2"),      "12p71";
    PVC:   PVC,      XeHpc,     64,  256,  YES,  YES, YES, [PVCXT, XEHP_SDV], None,  Some("PVC"),      "12p72";
    PVCXT: PVCXT,    XeHpc,     64,  256,  YES,  YES, YES, [PVCXT, XEHP_SDV], None,  Some("PVCXT"),    "12p72";
    XE2:   XE2,      Xe2,       64,  256,  YES,  YES, YES, [XE2],             None,  None,             "2";
    XE3:   XE3,      Xe3,       64,  256,  YES,  YES, YES, [XE3],             None,  None,             "3";
    CRI:   CRI,      Xe3P,      64,  512,  YES,  YES, YES, [CRI],             None,  None,             "3pxpc";
    NVL:   NVL,      Xe3P,      64,  512,  YES,  YES, YES, [NVL],             None,  None,             "3pxpc";
}

/// A GPU that Intel's media driver supports.
pub(super) struct Product {
    pub name: &'static str,
    pub full_name: &'static str,
    pub specs: &'static Specs,
}

const fn product(name: &'static str, full_name: &'static str, specs: &'static Specs) -> Product {
    Product { name, full_name, specs }
}

pub(super) const PRODUCTS: &[Product] = &[
    product("BDW", "Broadwell", &BDW),
    product("SKL", "Skylake", &SKL),
    product("KBL", "Kaby Lake", &SKL),
    product("CFL", "Coffee Lake", &SKL),
    product("WHL", "Whiskey Lake", &SKL),
    product("CML", "Comet Lake", &SKL),
    product("AML", "Amber Lake", &SKL),
    product("BXT", "Broxton", &BXT),
    product("APL", "Apollo Lake", &BXT),
    product("GLK", "Gemini Lake", &BXT),
    product("ICLLP", "Ice Lake", &ICLLP),
    product("JSL", "Jasper Lake", &ICLLP),
    product("EHL", "Elkhart Lake", &ICLLP),
    product("TGL", "Tiger Lake", &TGLLP),
    product("RKL", "Rocket Lake", &TGLLP),
    product("ADL", "Alder Lake", &TGLLP),
    product("ADLS", "Alder Lake-S", &TGLLP),
    product("ADLP", "Alder Lake-P", &TGLLP),
    product("ADLN", "Alder Lake-N", &TGLLP),
    product("RPL", "Raptor Lake", &TGLLP),
    product("RPLS", "Raptor Lake-S", &TGLLP),
    product("RPLP", "Raptor Lake-P", &TGLLP),
    product("DG1", "Iris Xe MAX", &TGLLP),
    product("SG1", "Server GPU", &TGLLP),
    product("XeHP", "Xe-HP SDV", &XEHP),
    product("DG2", "Alchemist", &DG2),
    product("ATSM", "Arctic Sound-M", &DG2),
    product("MTL", "Meteor Lake", &MTL),
    product("ARL", "Arrow Lake", &ARL),
    product("ARLS", "Arrow Lake-S", &MTL),
    product("ARLH", "Arrow Lake-H", &ARL),
    product("PVCXT", "Ponte Vecchio", &PVCXT),
    product("LNL", "Lunar Lake", &XE2),
    product("BMG", "Battlemage", &XE2),
    product("PTL", "Panther Lake", &XE3),
    product("CRI", "Crescent Island", &CRI),
    product("NVL", "Nova Lake", &NVL),
    // The driver names its arrays after the generation, whose two GPUs share an encoding.
    product("Xe3P", "Xe3P", &NVL),
];
