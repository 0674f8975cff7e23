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
    let element = match word {
        Word::U8 => "unsigned char",
        Word::U32 => "unsigned int",
    };
    let size = bytes.len();
    let mut text = format!(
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
"#
    )
    .into_bytes();
    match word {
        Word::U8 => write_lines::<1>(bytes, 16, &mut text),
        Word::U32 => write_lines::<4>(bytes, 8, &mut text),
    }
    text.extend(b"};\n");
    String::from_utf8(text).map_err(Error::malformed)
}

/// Writes `bytes` as hex words of `WIDTH` bytes.
fn write_lines<const WIDTH: usize>(bytes: &[u8], per_line: usize, text: &mut Vec<u8>) {
    let digit = |nibble: u8| b"0123456789abcdef"[usize::from(nibble)];
    let lines = bytes.chunks(WIDTH * per_line);
    text.reserve((lines.len() + 1) * (per_line * (2 * WIDTH + 4) + 4));
    for line in lines {
        text.extend_from_slice(b"   ");
        for word in line.chunks(WIDTH) {
            text.extend_from_slice(b" 0x");
            for index in (0..WIDTH).rev() {
                let byte = word.get(index).copied().unwrap_or(0);
                text.extend_from_slice(&[digit(byte >> 4), digit(byte & 15)]);
            }
            text.push(b',');
        }
        text.push(b'\n');
    }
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
