//! The instruction sets of Intel's GPUs.

/// An instruction set. Later ones compare greater, which platform ids do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Generation {
    /// Haswell.
    Gen7_5,
    /// Broadwell and Cherry View.
    Gen8,
    /// Skylake and its relatives.
    Gen9,
    /// Cannon Lake.
    Gen10,
    /// Ice Lake and its relatives.
    Gen11,
    /// Gen12: Tiger Lake and its relatives.
    XeLp,
    /// The Xe-HP development vehicle.
    XeHp,
    /// Alchemist, Meteor Lake and Arrow Lake.
    XeHpg,
    /// Ponte Vecchio.
    XeHpc,
    /// Lunar Lake and Battlemage.
    Xe2,
    /// Panther Lake.
    Xe3,
    /// Crescent Island and Nova Lake.
    Xe3P,
}
