//! What an instruction computes in each lane. Instruction tables name it, and `run` does it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Add3,
    /// The predicate is not read: it gets the lanes that overflow.
    Add3Overflow,
    AddCarry,
    And,
    Average,
    BitCount,
    BitExtract,
    BitInsert,
    /// Puts the second source into the third, where the first has its run of set bits.
    #[cfg_attr(not(feature = "run"), expect(dead_code, reason = "only native code has it"))]
    BitMerge,
    BitReverse,
    Boolean,
    Compare,
    /// To or from a float format that has no type of its own, and is held in an integer.
    ConvertFormat,
    Cosine,
    Divide,
    /// A quotient, or a guess at the divisor's reciprocal. The carry says which.
    #[cfg_attr(not(feature = "run"), expect(dead_code, reason = "only native code has it"))]
    DivideFirstStep,
    /// Keeps denormals in any mode.
    DivideIeee,
    /// Each four lanes get the dot product of their first two, three or four.
    Dot2,
    Dot3,
    Dot4,
    DotAccumulate,
    /// As `Dot4`, with 1 as the first source's fourth element.
    DotHomogeneous,
    Exp2,
    /// Adds to the third source what a product by the low word of the second lacks.
    #[cfg_attr(not(feature = "run"), expect(dead_code, reason = "only native code has it"))]
    FinishMultiply,
    FirstBitHigh,
    FirstBitLow,
    Fraction,
    #[cfg_attr(not(feature = "run"), expect(dead_code, reason = "only native code has it"))]
    HyperbolicTangent,
    Interpolate,
    LeadingZeros,
    LineEquation,
    Log2,
    Max,
    Min,
    Modulo,
    Move,
    Multiply,
    MultiplyAdd,
    /// The high halves of the results follow the low ones.
    MultiplyAddWide,
    MultiplyHigh,
    Not,
    Or,
    /// Each even lane gets the sum of two absolute differences, plus any third source.
    PairDifferences,
    PlaneEquation,
    Power,
    Reciprocal,
    ReciprocalRoot,
    Root,
    /// A root, or a guess at its reciprocal. The carry says which.
    #[cfg_attr(not(feature = "run"), expect(dead_code, reason = "only native code has it"))]
    RootFirstStep,
    /// Keeps denormals in any mode.
    RootIeee,
    RotateLeft,
    RotateRight,
    RoundDown,
    RoundEven,
    RoundToZero,
    RoundUp,
    Select,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    Sine,
    SubtractBorrow,
    /// Whether either source is a NaN.
    #[cfg_attr(not(feature = "run"), expect(dead_code, reason = "only native code has it"))]
    Unordered,
    Xor,
}
