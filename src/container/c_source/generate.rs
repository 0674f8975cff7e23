//! Writes a new source that holds one array, and its header.

use std::str::FromStr;

use super::{GeneratedFile, plain};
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

/// The size that the media driver's own generator gives to a dummy.
const DUMMY_SIZE: usize = 216;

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

/// What the code that uses an array expects of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Convention {
    /// Bytes with C linkage. `NAME_SIZE` is the size of the object.
    #[default]
    Plain,
    /// As `KernelBinToSource`: words, and `NAME_SIZE` counts their padding. A guard gets a dummy
    /// under `#else`, since the driver refers to the kernels of platforms that it is built without.
    MediaDriver,
    /// As `embed_isa`: bytes, and no constant. The header has the length, for `sizeof`.
    MediaSdk,
}

impl FromStr for Convention {
    type Err = Error;

    /// Reads `plain`, `media-driver` or `media-sdk`, in either case and with or without the hyphen.
    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_ascii_lowercase().replace(['-', '_'], "").as_str() {
            "plain" => Ok(Self::Plain),
            "mediadriver" => Ok(Self::MediaDriver),
            "mediasdk" => Ok(Self::MediaSdk),
            _ => Err(Error::malformed(format!(
                "`{}` is no convention; use plain, media-driver or media-sdk",
                printable(text)
            ))),
        }
    }
}

/// Writes a source that defines one array, and a header that declares it.
///
/// ```
/// use isakit::file::{Convention, NewSource};
///
/// let new = NewSource::new("FILL").convention(Convention::MediaDriver).guard("WITH_FILL");
/// assert!(new.source(&[1, 2, 3, 4, 5])?.text().contains("FILL_SIZE = 8;"));
/// assert!(new.header(&[1, 2, 3, 4, 5])?.text().contains("extern const unsigned int FILL[];"));
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct NewSource {
    symbol: String,
    convention: Convention,
    word: Option<Word>,
    guard: Option<String>,
    include: Option<String>,
}

impl NewSource {
    /// For an array called `symbol`.
    pub fn new(symbol: &str) -> Self {
        let convention = Convention::default();
        Self { symbol: symbol.to_owned(), convention, word: None, guard: None, include: None }
    }

    /// Follows the conventions of a driver.
    pub fn convention(self, convention: Convention) -> Self {
        Self { convention, ..self }
    }

    /// Sets the type of the values, in the place of the convention's.
    pub fn word(self, word: Word) -> Self {
        Self { word: Some(word), ..self }
    }

    /// Defines the array only in builds that define the macro `name`.
    pub fn guard(self, name: &str) -> Self {
        Self { guard: Some(name.to_owned()), ..self }
    }

    /// Makes the source include its header, so that a compiler and later edits keep the two in step.
    pub fn include(self, file_name: &str) -> Self {
        Self { include: Some(file_name.to_owned()), ..self }
    }

    /// The source that defines `bytes` as the array. It compiles as C and as C++.
    ///
    /// # Errors
    ///
    /// If a name cannot stand in C as it is, or if `bytes` is empty.
    pub fn source(&self, bytes: &[u8]) -> Result<GeneratedFile> {
        self.check(bytes)?;
        let mut text = Vec::new();
        if let Some(header) = &self.include {
            text.extend(format!("#include \"{header}\"\n\n").bytes());
        }
        text.extend(format!("{}\n", self.declarations(bytes)).bytes());
        match &self.guard {
            None => self.define(bytes, &mut text),
            Some(guard) => {
                text.extend(format!("#ifdef {guard}\n").bytes());
                self.define(bytes, &mut text);
                if self.convention == Convention::MediaDriver {
                    text.extend(b"#else\n");
                    self.define(&[0; DUMMY_SIZE], &mut text);
                }
                text.extend(b"#endif\n");
            }
        }
        Ok(GeneratedFile::source(&self.symbol, String::from_utf8(text).map_err(Error::malformed)?))
    }

    /// The header that declares what [`source`](Self::source) defines.
    ///
    /// # Errors
    ///
    /// As [`source`](Self::source).
    pub fn header(&self, bytes: &[u8]) -> Result<GeneratedFile> {
        self.check(bytes)?;
        Ok(GeneratedFile::header(&self.symbol, &self.declarations(bytes)))
    }

    fn check(&self, bytes: &[u8]) -> Result<()> {
        check_symbol(&self.symbol)?;
        if let Some(guard) = &self.guard {
            check_identifier(guard)?;
            if [&self.symbol, &format!("{}_SIZE", self.symbol)].contains(&guard) {
                return Err(Error::refused(format!(
                    "the macro `{guard}` would hide the symbol of that name; choose another guard"
                )));
            }
        }
        let is_safe = |letter: char| letter.is_alphanumeric() || "_-+. ".contains(letter);
        if let Some(name) =
            self.include.as_ref().filter(|it| it.is_empty() || !it.chars().all(is_safe))
        {
            return Err(Error::refused(format!(
                "`{}` cannot stand in an #include; name the header with letters, digits and `_-+.`",
                printable(name)
            )));
        }
        if bytes.is_empty() {
            return Err(Error::refused("a C array cannot be empty"));
        }
        Ok(())
    }

    fn value_type(&self) -> Word {
        let is_words = self.convention == Convention::MediaDriver;
        self.word.unwrap_or(if is_words { Word::U32 } else { Word::U8 })
    }

    /// The array and its size constant, if it has one, as declarations without `extern`.
    fn variables(&self, bytes: &[u8]) -> (String, Option<(String, usize)>) {
        let symbol = &self.symbol;
        let (element, width) = match self.value_type() {
            Word::U8 => ("unsigned char", 1),
            Word::U32 => ("unsigned int", 4),
        };
        let count = bytes.len().div_ceil(width);
        let (length, size) = match self.convention {
            Convention::Plain => (String::new(), Some(bytes.len())),
            Convention::MediaDriver => (String::new(), Some(count * width)),
            Convention::MediaSdk => (count.to_string(), None),
        };
        let constant = size.map(|size| (format!("const unsigned int {symbol}_SIZE"), size));
        (format!("const {element} {symbol}[{length}]"), constant)
    }

    fn declarations(&self, bytes: &[u8]) -> String {
        let (array, constant) = self.variables(bytes);
        let constant = constant.map(|(constant, _)| format!("extern {constant};\n"));
        let lines = format!("{}extern {array};\n", constant.unwrap_or_default());
        match self.convention {
            Convention::Plain => format!(
                "#ifdef __cplusplus\nextern \"C\" {{\n#endif\n{lines}#ifdef __cplusplus\n}}\n#endif\n"
            ),
            // The drivers compile these as C++, and declare them elsewhere without `extern "C"`.
            Convention::MediaDriver | Convention::MediaSdk => lines,
        }
    }

    fn define(&self, bytes: &[u8], text: &mut Vec<u8>) {
        let (array, constant) = self.variables(bytes);
        if let Some((constant, size)) = constant {
            text.extend(format!("{constant} = {size};\n").bytes());
        }
        text.extend(format!("{array} = {{\n").bytes());
        match self.value_type() {
            Word::U8 => write_lines::<1>(bytes, 16, text),
            Word::U32 => write_lines::<4>(bytes, 8, text),
        }
        text.extend(b"};\n");
    }
}

/// Writes `bytes` as hex words of `WIDTH` bytes.
fn write_lines<const WIDTH: usize>(bytes: &[u8], per_line: usize, text: &mut Vec<u8>) {
    const INDENT: &str = "   ";
    let cell = format!(" 0x{},", "00".repeat(WIDTH));
    // Only the digits differ from line to line, so they are filled into one line again and again.
    let mut line = format!("{INDENT}{}", cell.repeat(per_line)).into_bytes();
    text.reserve((bytes.len() / (WIDTH * per_line) + 2) * (line.len() + 1));
    let mut write_line = |words: &[[u8; WIDTH]]| {
        for (cell, word) in line[INDENT.len()..].chunks_exact_mut(2 * WIDTH + 4).zip(words) {
            plain::spell(word, b"0123456789abcdef", &mut cell[1..]);
        }
        text.extend_from_slice(&line[..INDENT.len() + words.len() * cell.len()]);
        text.push(b'\n');
    };
    let (whole_lines, rest) = bytes.split_at(bytes.len() - bytes.len() % (WIDTH * per_line));
    whole_lines.as_chunks().0.chunks(per_line).for_each(&mut write_line);
    if !rest.is_empty() {
        let mut padded = rest.to_vec();
        padded.resize(rest.len().next_multiple_of(WIDTH), 0);
        write_line(padded.as_chunks().0);
    }
}

pub(crate) fn check_identifier(name: &str) -> Result<()> {
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let advice = match name.as_bytes() {
        _ if !is_word => "use letters, digits and `_`",
        [] | [b'0'..=b'9', ..] => "start it with a letter",
        _ => return Ok(()),
    };
    Err(Error::refused(format!("`{}` is no C identifier; {advice}", printable(name))))
}

fn check_symbol(symbol: &str) -> Result<()> {
    check_identifier(symbol)?;
    let problem = match symbol.as_bytes() {
        [b'_', b'_' | b'A'..=b'Z', ..] => "is reserved for the compiler; start it with a letter",
        _ if RESERVED.split(' ').any(|word| word == symbol) => {
            "is reserved in C or C++; choose another name"
        }
        _ => return Ok(()),
    };
    Err(Error::refused(format!("`{symbol}` {problem}")))
}
