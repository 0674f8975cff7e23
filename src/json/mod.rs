//! What the JSON of every format has in common: the envelope, text, bytes, and error locations.

mod locate;
mod origin;
mod pretty;
mod relax;
mod root_key;
mod scalar;
mod tokens;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) use origin::{read_origin, with_origin};
pub(crate) use scalar::{Hex, Named, Scalar, Text};

use crate::{Error, Result, printable, text};

/// The `format_version` that is written, and the newest that is read.
pub(crate) const FORMAT_VERSION: u32 = 1;

/// The keys that every document starts with. A format's own record repeats them.
#[derive(Deserialize)]
#[serde(expecting = "an object with `format` and `format_version`")]
struct Envelope {
    format: String,
    format_version: u32,
}

impl Envelope {
    fn check(&self, format: &str) -> Result<()> {
        if !self.format.trim().eq_ignore_ascii_case(format) {
            let found = printable(&self.format);
            let message = format!("this describes the format `{found}`, not `{format}`");
            return Err(Error::unsupported(message).within("format"));
        }
        if !(1..=FORMAT_VERSION).contains(&self.format_version) {
            let found = self.format_version;
            let message =
                format!("version {found} is not supported; this isakit reads {FORMAT_VERSION}");
            return Err(Error::unsupported(message).within("format_version"));
        }
        Ok(())
    }
}

/// The `format` that a `dump` document states, such as `visa`.
pub(crate) fn dump_format(json: impl AsRef<[u8]>) -> Result<String> {
    #[derive(Deserialize)]
    struct Dump {
        format: String,
    }
    root_key::read::<Dump>(json.as_ref(), "format").map(|dump| dump.format)
}

/// The text of `document`, ending in a newline.
pub(crate) fn write(document: &impl Serialize) -> String {
    pretty::lay_out(&serde_json::to_string(document).expect("records have only string keys"))
}

/// Reads a document of `format` and hands it to `build`, whose errors get the line of their path.
pub(crate) fn read<D: DeserializeOwned, T>(
    bytes: &[u8],
    format: &str,
    build: impl FnOnce(D) -> Result<T>,
) -> Result<T> {
    let mut json = relax::to_strict(&text::decode_exact(bytes)?)?;
    origin::blank(&mut json);
    let add_line = |error: Error| match locate::line_of(&json, error.path()) {
        Some(line) => error.on_line(line),
        None => error,
    };
    // Check the envelope first, so that a document of another format is reported as such, and not
    // for its unknown keys.
    let envelope = deserialize::<Envelope>(&json).map_err(|error| {
        // Parse again as the whole record, which gives the full path of a syntax error.
        let fuller = deserialize::<D>(&json).err();
        fuller.filter(|fuller| fuller.message() == error.message()).unwrap_or(error)
    })?;
    envelope.check(format).map_err(add_line)?;
    build(deserialize(&json)?).map_err(add_line)
}

/// Builds each record of the list under `key`, and gives an error its path.
pub(crate) fn build_each<R, T>(
    key: &str,
    records: Vec<R>,
    mut build: impl FnMut(R) -> Result<T>,
) -> Result<Vec<T>> {
    let build =
        |(index, record)| build(record).map_err(|error| error.within_item(index).within(key));
    records.into_iter().enumerate().map(build).collect()
}

/// For `skip_serializing_if`.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn deserialize<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    let mut reader = serde_json::Deserializer::from_slice(json);
    let value = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        // `?` stands for a key that could not be read, and `.` for the root.
        let path = error.path().to_string();
        to_error(error.inner()).within(printable(path.trim_end_matches(['?', '.'])))
    })?;
    reader.end().map_err(|error| to_error(&error))?;
    Ok(value)
}

fn to_error(error: &serde_json::Error) -> Error {
    // A message quotes the value at fault, which may be a whole GEN binary.
    const KEPT_AT_EACH_END: usize = 300;
    let line = error.line();
    let column = error.column();
    let full = error.to_string();
    let suffix = format!(" at line {line} column {column}");
    let mut message = full.strip_suffix(&suffix).unwrap_or(&full).to_owned();
    if message.len() > 3 * KEPT_AT_EACH_END {
        let start = message.floor_char_boundary(KEPT_AT_EACH_END);
        let end = message.floor_char_boundary(message.len() - KEPT_AT_EACH_END);
        message.replace_range(start..end, "...");
    }
    if !error.is_data() {
        message = format!("not valid JSON: {message}");
    }
    Error::malformed(printable(&message)).on_line(line.max(1))
}
