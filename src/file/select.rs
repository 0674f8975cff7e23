//! Picking one entry of a file.

use super::{Entry, File, FileKind};
use crate::text::{counted, some_of, suggestion};
use crate::{Error, Name, Result, parse_integer, printable};

impl File {
    /// The entries that a job means if it names none: the [primary](Entry::is_primary) ones, or
    /// all if there is no such entry. It is an error if the file has no entry.
    pub fn default_entries(&self) -> Result<Vec<&Entry>> {
        if self.entries.is_empty() {
            return Err(self.nothing_found());
        }
        Ok(prefer_primary(self.entries.iter().collect()))
    }

    /// The one valid entry among the [default ones](Self::default_entries). A damaged entry is
    /// given only if it is alone.
    pub fn only(&self) -> Result<&Entry> {
        let entries = self.default_entries()?;
        let valid = Vec::from_iter(entries.iter().copied().filter(|entry| entry.error().is_none()));
        match (&entries[..], &valid[..]) {
            ([only], _) | (_, [only]) => Ok(only),
            ([.., last], []) => last.ensure_valid().map(|()| *last),
            _ => Err(ambiguity(
                &valid,
                &format!("there are {} objects", valid.len()),
                "with --object",
            )),
        }
    }

    /// The entry that `selector` means: a [name](Entry::name), an [index](Entry::index), or `@` and
    /// an [offset](Entry::offset). Where several fit, a [primary](Entry::is_primary) one wins.
    pub fn find(&self, selector: impl AsRef<[u8]>) -> Result<&Entry> {
        let selector = selector.as_ref();
        let text = str::from_utf8(selector).unwrap_or_default();
        let offset = text.strip_prefix('@').and_then(parse_integer::<usize>);
        let index = parse_integer::<usize>(text);
        let is_bare = self.kind == FileKind::Bare;
        let rules: [&dyn Fn(&Entry) -> bool; 3] = [
            &|entry| entry.name().is_some_and(|name| **name == *selector),
            &|entry| Some(entry.offset()) == offset,
            &|entry| index.is_some() && index == if is_bare { Some(0) } else { entry.index() },
        ];
        let matching = |rule: &dyn Fn(&Entry) -> bool| {
            let mut found = Vec::from_iter(self.entries.iter().filter(|entry| rule(entry)));
            if found.is_empty() {
                found.extend(self.doubtful.iter().filter(|entry| rule(entry)));
            }
            prefer_primary(found)
        };
        match rules.into_iter().map(matching).find(|found| !found.is_empty()).as_deref() {
            Some([only]) => Ok(only),
            Some(several) => {
                let problem = format!("`{}` fits {} objects", printable(selector), several.len());
                Err(ambiguity(several, &problem, "by index"))
            }
            None => self
                .find_unlisted(selector)
                .unwrap_or_else(|| Err(self.no_such_entry(selector, offset, index))),
        }
    }

    fn find_unlisted(&self, name: &[u8]) -> Option<Result<&Entry>> {
        self.origin.options.format.is_none().then_some(())?;
        let is_named = |entry: &&Entry| entry.name().is_some_and(|own| **own == *name);
        match Vec::from_iter(self.unlisted().iter().filter(is_named))[..] {
            [] => None,
            [only] => Some(Ok(only)),
            ref several => {
                let problem = format!("`{}` fits {} arrays", printable(name), several.len());
                Some(Err(ambiguity(several, &problem, "by index, with --format raw")))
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

fn prefer_primary(mut entries: Vec<&Entry>) -> Vec<&Entry> {
    if entries.iter().any(|entry| entry.is_primary()) {
        entries.retain(|entry| entry.is_primary());
    }
    entries
}

/// The error where one entry is needed and there are several.
fn ambiguity(entries: &[&Entry], problem: &str, how: &str) -> Error {
    let first = entries[0].format();
    if let Some(other) = entries.iter().map(|entry| entry.format()).find(|&other| other != first) {
        return Error::refused(format!(
            "it has {first} and {other} objects; pick one with --format"
        ));
    }
    let menu = some_of(entries.iter().map(|entry| {
        let index = entry.index().map_or(format!("@{:#x}", entry.offset()), |it| it.to_string());
        let hint = || first.handler().hint(entry).unwrap_or_default();
        format!("{index} ({})", entry.name().map_or_else(hint, ToString::to_string))
    }));
    Error::refused(format!("{problem}; pick one {how}: {menu}"))
}
