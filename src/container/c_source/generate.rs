//! Writes a new source that holds one array.

use std::str::FromStr;

use crate::{Error, Result, printable};

/// The keywords of C and C++, and the names that their compilers or a program already use.
const RESERVED: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char \
    char8_t char16_t char32_t class co_await co_return co_yield compl concept const const_cast \
    consteval constexpr constinit continue contract_assert decltype default delete do double \
    dynamic_cast else enum explicit export extern false float for friend goto if inline int linux \
    long main mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected \
    public register reinterpret_cast requires restrict return short signed sizeof static \
    static_assert static_cast std struct switch template this thread_local throw true try typedef \
    typeid typename typeof typeof_unqual union unix unsigned using virtual void volatile wchar_t \
    while xor xor_eq";

/// The type of the values in a new source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Word {
    /// `unsigned char`.
    #[default]
    U8,
    /// `unsigned int`: little-endian words, the last padded with zeros.
    U32,
}

impl FromStr for Word {
    type Err = Error;

    /// Reads `u8` or `u32`, in either case and with or without the `u`.
    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "u8" | "8" => Ok(Self::U8),
            "u32" | "32" => Ok(Self::U32),
            _ => Err(Error::malformed(format!(
                "`{}` is no word type; use u8 or u32",
                printable(text)
            ))),
        }
    }
}

/// Writes a source that defines `bytes` as the array `symbol`, and their number as `symbol_SIZE`.
///
/// Compiled as C or as C++, it exports the same two symbols.
///
/// ```
/// use isakit::host::{Word, new_source};
///
/// let source = new_source("TABLE", Word::U32, &[1, 2, 3, 4, 5])?;
/// assert!(source.contains("TABLE_SIZE = 5;") && source.contains("0x04030201, 0x00000005,"));
/// # Ok::<(), isakit::Error>(())
/// ```
///
/// # Errors
///
/// If `symbol` is no identifier or is reserved in either language, or if `bytes` is empty.
pub fn new_source(symbol: &str, word: Word, bytes: &[u8]) -> Result<String> {
    check_symbol(symbol)?;
    if bytes.is_empty() {
        return Err(Error::refused("a C array cannot be empty"));
    }
    let (element, width, per_line) = match word {
        Word::U8 => ("unsigned char", 1, 16),
        Word::U32 => ("unsigned int", 4, 8),
    };
    let literal = |word: &[u8]| {
        let bits = word.iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte));
        format!(" 0x{bits:0digits$x},", digits = 2 * width)
    };
    let line =
        |line: &[u8]| format!("   {}\n", line.chunks(width).map(literal).collect::<String>());
    let lines: String = bytes.chunks(width * per_line).map(line).collect();
    let size = bytes.len();
    Ok(format!(
        r#"#ifdef __cplusplus
extern "C" {{
#endif
extern const unsigned int {symbol}_SIZE;
extern const {element} {symbol}[];
#ifdef __cplusplus
}}
#endif

const unsigned int {symbol}_SIZE = {size};
const {element} {symbol}[] = {{
{lines}}};
"#
    ))
}

fn check_symbol(symbol: &str) -> Result<()> {
    let is_word = symbol.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let problem = match symbol.as_bytes() {
        _ if !is_word => "is no C identifier; use letters, digits and `_`",
        [] | [b'0'..=b'9', ..] => "is no C identifier; start it with a letter",
        [b'_', b'_' | b'A'..=b'Z', ..] => "is reserved for the compiler; start it with a letter",
        _ if RESERVED.split(' ').any(|word| word == symbol) => {
            "is reserved in C or C++; choose another name"
        }
        _ => return Ok(()),
    };
    Err(Error::refused(format!("`{}` {problem}", printable(symbol))))
}
