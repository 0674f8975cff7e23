//! Picking one entry of a file.

use super::{Entry, File, FileKind};
use crate::text::{counted, some_of, suggestion};
use crate::{Choice, Error, Name, Result, parse_integer, printable};

impl File {
    /// Its [entries](Self::entries), or an error if there is none.
    pub fn require_entries(&self) -> Result<&[Entry]> {
        if self.entries.is_empty() {
            return Err(self.nothing_found());
        }
        Ok(&self.entries)
    }

    /// The one valid entry. A damaged entry is given only if it is alone. Among entries of several
    /// formats none is the one, even if all others are damaged.
    pub fn only(&self) -> Result<&Entry> {
        let entries = Vec::from_iter(self.require_entries()?);
        ensure_one_format(&entries)?;
        let valid = Vec::from_iter(self.entries.iter().filter(|entry| entry.error().is_none()));
        match (&entries[..], &valid[..]) {
            ([only], _) | (_, [only]) => Ok(only),
            ([.., last], []) => last.ensure_valid().map(|()| *last),
            _ => Err(ambiguity(&valid, &format!("there are {} objects", valid.len()))),
        }
    }

    /// The entry that `selector` means: a [name](Entry::name), an [index](Entry::index), or `@` and
    /// an [offset](Entry::offset). It is an error if several fit, as an index does in two formats.
    pub fn find(&self, selector: impl AsRef<[u8]>) -> Result<&Entry> {
        let selector = selector.as_ref();
        let text = str::from_utf8(selector).unwrap_or_default();
        let offset = text.strip_prefix('@').and_then(parse_integer::<usize>);
        let index = parse_integer::<usize>(text);

        let mut found = self.matching(|entry| is_called(entry, selector));
        if found.is_empty() {
            found = self.matching(|entry| Some(entry.offset()) == offset);
        }
        if found.is_empty() && index.is_some() {
            found = self.matching(|entry| self.index_of(entry) == index);
        }
        if found.is_empty() && self.origin.options.format.is_none() {
            return self
                .find_unlisted(selector)
                .unwrap_or_else(|| Err(self.no_such_entry(selector, offset, index)));
        }
        ensure_one_format(&found)?;
        match found[..] {
            [] => Err(self.no_such_entry(selector, offset, index)),
            [only] => Ok(only),
            _ => {
                let problem = format!("`{}` fits {} objects", printable(selector), found.len());
                Err(ambiguity(&found, &problem))
            }
        }
    }

    /// The entries that pass `test`, or else the unreadable arrays that do.
    fn matching(&self, test: impl Fn(&Entry) -> bool) -> Vec<&Entry> {
        let mut found = Vec::from_iter(self.entries.iter().filter(|entry| test(entry)));
        if found.is_empty() {
            found.extend(self.doubtful.iter().filter(|entry| test(entry)));
        }
        found
    }

    /// A bare object is number 0, even if it is damaged.
    fn index_of(&self, entry: &Entry) -> Option<usize> {
        if self.kind == FileKind::Bare { Some(0) } else { entry.index() }
    }

    fn find_unlisted(&self, name: &[u8]) -> Option<Result<&Entry>> {
        let found = Vec::from_iter(self.unlisted().iter().filter(|entry| is_called(entry, name)));
        match found[..] {
            [] => None,
            [only] => Some(Ok(only)),
            _ => {
                let problem =
                    format!("`{}` fits {} arrays of the format raw", printable(name), found.len());
                Some(Err(ambiguity(&found, &problem).needing(Choice::Format)))
            }
        }
    }

    fn no_such_entry(&self, name: &[u8], offset: Option<usize>, index: Option<usize>) -> Error {
        match (offset, index) {
            _ if self.entries.is_empty() => self.nothing_found(),
            (Some(offset), _) => {
                Error::not_found(format!("no object starts at offset {offset:#x}"))
            }
            (_, Some(index)) => {
                let valid = self.entries.iter().filter(|entry| entry.error().is_none()).count();
                let objects = counted(valid, "object");
                Error::not_found(format!("there is no object {index}: the file has {objects}"))
            }
            _ => {
                let names = self.entries.iter().filter_map(Entry::name).map(Name::as_bytes);
                let nearest = suggestion(name, names);
                Error::not_found(format!("no object is called `{}`{nearest}", printable(name)))
            }
        }
    }

    fn nothing_found(&self) -> Error {
        let mut message = match self.origin.options.format {
            Some(format) => format!("no {} object found", format.handler().title()),
            None => "no vISA object found, and none of another format".to_owned(),
        };
        if let Some((entry, error)) = self.doubtful.first().and_then(|it| Some((it, it.error()?))) {
            message += &format!("; the array {} cannot be read: {error}", entry.selector());
        }
        Error::not_found(message)
    }
}

fn is_called(entry: &Entry, name: &[u8]) -> bool {
    entry.name().is_some_and(|own| **own == *name)
}

fn ensure_one_format(entries: &[&Entry]) -> Result<()> {
    let mut formats = entries.iter().map(|entry| entry.format());
    let Some(first) = formats.next() else { return Ok(()) };
    let Some(other) = formats.find(|&other| other != first) else { return Ok(()) };
    let error = Error::refused(format_args!("it has {first} and {other} objects"));
    Err(error.needing(Choice::Format))
}

/// The error where one entry is needed and there are several.
fn ambiguity(entries: &[&Entry], problem: &str) -> Error {
    let menu = some_of(entries.iter().map(|entry| menu_item(entry)));
    Error::refused(format_args!("{problem}: {menu}")).needing(Choice::Object)
}

/// What picks an entry, and in brackets what it is.
fn menu_item(entry: &Entry) -> String {
    let description = match entry.name() {
        Some(name) => name.to_string(),
        None => entry.format().handler().hint(entry).unwrap_or_default(),
    };
    match entry.index() {
        Some(index) => format!("{index} ({description})"),
        None => format!("@{:#x} ({description})", entry.offset()),
    }
}
