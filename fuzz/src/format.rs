//! The properties that every format has.
//!
//! A format's target reads 48 bytes of script and then a file, or the JSON of one. What parses must
//! come back byte for byte. The script then picks one job:
//!
//! - The file comes back through JSON.
//! - `check`, the outline and the format's queries neither panic nor print a control character.
//! - Against a copy with a few changed bytes, `diff` is empty exactly when the bytes are equal, and
//!   the outline shows the change.
//! - Up to three edits each do what they say, and the result reads back. A refused edit changes
//!   nothing.

use isakit::{Change, Finding, Result, amdhsa, callable, kpack, pack, raw, rocroller, visa, zebin};

use crate::{Script, assert_plain, assert_plain_changes};

/// The methods that every format's type has.
pub trait Format: Clone {
    fn parse(bytes: &[u8]) -> Result<Self>;
    fn to_bytes(&self) -> Result<Vec<u8>>;
    fn check(&self) -> Vec<Finding>;
    fn outline(&self) -> String;
    fn diff(&self, new: &Self) -> Vec<Change>;
    fn to_json(&self) -> String;
    fn from_json(json: &[u8]) -> Result<Self>;
}

macro_rules! formats {
    ($($format:ty = $parse:expr,)*) => {$(
        impl Format for $format {
            fn parse(bytes: &[u8]) -> Result<Self> { $parse(bytes) }
            fn to_bytes(&self) -> Result<Vec<u8>> { self.to_bytes() }
            fn check(&self) -> Vec<Finding> { self.check() }
            fn outline(&self) -> String { self.outline().to_string() }
            fn diff(&self, new: &Self) -> Vec<Change> { self.diff(new) }
            fn to_json(&self) -> String { self.to_json() }
            fn from_json(json: &[u8]) -> Result<Self> { Self::from_json(json) }
        }
    )*};
}

formats! {
    amdhsa::Object = Self::parse,
    callable::Callable = Self::parse,
    kpack::Archive = Self::parse,
    pack::Pack = Self::parse,
    pack::Table = Self::parse,
    raw::Raw = |bytes| Ok(Self::new(bytes)),
    rocroller::Table = Self::parse,
    visa::Object = Self::parse,
    zebin::Program = Self::parse,
}

/// What is particular to one format.
pub trait Target {
    type Format: Format;

    /// The kinds of change that the outline leaves out on purpose.
    const NOT_IN_OUTLINE: &[&str] = &[];

    /// Asks what can be asked of a document, and holds the answers against each other.
    fn inspect(document: &Self::Format, bytes: &[u8], script: &mut Script);

    /// Tries one edit. If it is accepted, this asserts that it did what it should.
    fn edit(document: &mut Self::Format, script: &mut Script) -> Result<()>;

    /// Parses the bytes that `document` wrote, and asserts that they have its content.
    fn read_back(document: &Self::Format, bytes: &[u8]) -> Self::Format;

    /// Whether a document may rightly take so long that it would hold up the search.
    fn is_costly(_document: &Self::Format) -> bool {
        false
    }

    /// Whether `diff` and the outline must tell these apart if their bytes differ.
    fn are_comparable(_old: &Self::Format, _new: &Self::Format) -> bool {
        true
    }
}

/// Reads the document of an input, from bytes or from JSON, and gives it the job that the script picks.
pub fn exercise<T: Target>(input: &[u8]) {
    let (mut script, given) = Script::split(input);
    let Some((document, bytes)) = load::<T>(given) else { return };
    match script.index(8) {
        _ if T::is_costly(&document) => {}
        0 => through_json(&document, &bytes),
        1 => {
            document.check().iter().for_each(assert_plain);
            assert_plain(document.outline());
        }
        2 => T::inspect(&document, &bytes, &mut script),
        3 | 4 => {
            let other_bytes = script.damaged(&bytes);
            if let Ok(other) = T::Format::parse(&other_bytes) {
                compare::<T>(&document, &other, bytes == other_bytes, &mut script);
            }
        }
        _ => edit::<T>(&document, &bytes, &mut script),
    }
}

fn load<T: Target>(given: &[u8]) -> Option<(T::Format, Vec<u8>)> {
    if given.starts_with(b"{") {
        let built = T::Format::from_json(given).map_err(assert_plain).ok()?;
        let bytes = built.to_bytes().map_err(assert_plain).ok()?;
        return Some((T::read_back(&built, &bytes), bytes));
    }
    let document = T::Format::parse(given).map_err(assert_plain).ok()?;
    let bytes = document.to_bytes().unwrap();
    assert!(bytes == given, "what parses must come back byte for byte");
    Some((document, bytes))
}

fn through_json<F: Format>(document: &F, bytes: &[u8]) {
    let json = document.to_json();
    let built = F::from_json(json.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{json}"));
    assert!(built.to_bytes().unwrap() == bytes, "other bytes were built from\n{json}");
    assert_eq!(document.diff(&built), []);
}

fn edit<T: Target>(original: &T::Format, original_bytes: &[u8], script: &mut Script) {
    let (mut document, mut bytes) = (original.clone(), original_bytes.to_vec());
    for _ in 0..script.pick(&[1, 1, 2, 3]) {
        if let Err(error) = T::edit(&mut document, script) {
            assert!(document.to_bytes().unwrap() == bytes, "a refused edit did something: {error}");
            assert_plain(error);
            continue;
        }
        match document.to_bytes() {
            Ok(written) => bytes = written,
            Err(error) => return assert_plain(error),
        }
    }
    let edited = T::read_back(&document, &bytes);
    assert!(edited.to_bytes().unwrap() == bytes, "what parses must come back byte for byte");
    match script.index(4) {
        0 => edited.check().iter().for_each(assert_plain),
        1 => through_json(&edited, &bytes),
        _ => compare::<T>(original, &edited, bytes == original_bytes, script),
    }
}

/// Review must show every change, and no other.
fn compare<T: Target>(a: &T::Format, b: &T::Format, are_equal: bool, script: &mut Script) {
    let (old, new) = if script.flag() { (a, b) } else { (b, a) };
    let changes = old.diff(new);
    assert_plain_changes(&changes);
    if T::are_comparable(old, new) {
        assert_eq!(changes.is_empty(), are_equal, "{changes:?}");
        if script.index(4) == 0 {
            let outline = old.outline();
            let may_hide = |change: &Change| T::NOT_IN_OUTLINE.contains(&change.kind);
            match outline == new.outline() {
                true => assert!(changes.iter().all(may_hide), "{changes:?}\n{outline}"),
                false => assert!(!are_equal),
            }
        }
    }
}
