//! What a release added to the API, as `scripts/freeze_api.py` wrote it. Never edit this file.
#![allow(unused, deprecated, irrefutable_let_patterns, clippy::all)]

fn is<T>(_: &T) {}

// isakit::Blob
const _: () = {
    { fn f(it: isakit::Blob) -> impl std::convert::From<isakit::file::EditedBytes> { it } }
};
// isakit::Change
const _: () = {
    { fn f(it: &isakit::Change) { if let isakit::Change { kind: a0, subject: a1, message: a2, details: a3, listing: a4, lists_markers: a5, .. } = it { is::<&'static str>(a0); is::<std::string::String>(a1); is::<std::string::String>(a2); is::<std::vec::Vec<std::string::String>>(a3); is::<std::vec::Vec<std::string::String>>(a4); is::<bool>(a5); } } }
};
// isakit::Error
const _: () = {
    { fn f<'s>(a0: &'s isakit::Error) -> std::option::Option<i32> { isakit::Error::raw_os_error(a0) } }
    { fn f(it: isakit::visa::run::Failure) -> impl std::convert::From<isakit::Error> { it } }
};
// isakit::amdhsa::Object
const _: () = {
    { fn f<'s>(a0: &'s isakit::amdhsa::Object, a1: usize) -> bool { isakit::amdhsa::Object::is_template(a0, a1) } }
    { fn f(it: isakit::file::Document) -> impl std::convert::From<isakit::amdhsa::Object> { it } }
    { fn f(it: isakit::amdhsa::Object) -> impl std::convert::TryFrom<isakit::file::Document, Error = isakit::Error> { it } }
};
// isakit::callable::Callable
const _: () = {
    { fn f(it: isakit::file::Document) -> impl std::convert::From<isakit::callable::Callable> { it } }
    { fn f(it: isakit::callable::Callable) -> impl std::convert::TryFrom<isakit::file::Document, Error = isakit::Error> { it } }
};
// isakit::file::ChangedCode
const _: () = {
    { fn f(it: &isakit::file::ChangedCode) { if let isakit::file::ChangedCode { subject: a0, old: a1, new: a2, .. } = it { is::<std::string::String>(a0); is::<isakit::Blob>(a1); is::<isakit::Blob>(a2); } } }
    { fn f(it: isakit::file::ChangedCode) -> impl std::marker::Send { it } }
    { fn f(it: isakit::file::ChangedCode) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::file::ChangedCode) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::file::ChangedCode) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::file::ChangedCode) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::file::ChangedCode) -> impl std::cmp::Eq { it } }
};
// isakit::file::Comparison
const _: () = {
    { fn f<'a>(it: &isakit::file::Comparison<'a>) { if let isakit::file::Comparison { old: a0, new: a1, changes: a2, .. } = it { is::<std::option::Option<&'a isakit::file::Entry>>(a0); is::<std::option::Option<&'a isakit::file::Entry>>(a1); is::<std::vec::Vec<isakit::Change>>(a2); } } }
    { fn f<'a>(it: isakit::file::Comparison<'a>) -> impl std::marker::Send { it } }
    { fn f<'a>(it: isakit::file::Comparison<'a>) -> impl std::marker::Sync { it } }
    { fn f<'a>(it: isakit::file::Comparison<'a>) -> impl std::clone::Clone { it } }
    { fn f<'a>(it: isakit::file::Comparison<'a>) -> impl std::fmt::Debug { it } }
};
// isakit::file::Convention
const _: () = {
    { fn f(it: &isakit::file::Convention) { if let isakit::file::Convention::Plain {  } = it { } } }
    { fn f(it: &isakit::file::Convention) { if let isakit::file::Convention::MediaDriver {  } = it { } } }
    { fn f(it: &isakit::file::Convention) { if let isakit::file::Convention::MediaSdk {  } = it { } } }
    { fn f(it: isakit::file::Convention) -> impl std::marker::Send { it } }
    { fn f(it: isakit::file::Convention) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::file::Convention) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::file::Convention) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::file::Convention) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::file::Convention) -> impl std::default::Default { it } }
    { fn f(it: isakit::file::Convention) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::file::Convention) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::file::Convention) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::file::Convention) -> impl std::str::FromStr<Err = isakit::Error> { it } }
};
// isakit::file::Description
const _: () = {
    { fn f(it: &isakit::file::Description) { if let isakit::file::Description { text: a0, warnings: a1, .. } = it { is::<std::string::String>(a0); is::<std::vec::Vec<std::string::String>>(a1); } } }
    { fn f(it: isakit::file::Description) -> impl std::marker::Send { it } }
    { fn f(it: isakit::file::Description) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::file::Description) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::file::Description) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::file::Description) -> impl std::default::Default { it } }
    { fn f(it: isakit::file::Description) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::file::Description) -> impl std::cmp::Eq { it } }
};
// isakit::file::Document
const _: () = {
    { fn f(it: &isakit::file::Document) { if let isakit::file::Document::Visa { 0: a0 } = it { is::<isakit::visa::Object>(a0); } } }
    { fn f(it: &isakit::file::Document) { if let isakit::file::Document::Kpack { 0: a0 } = it { is::<isakit::kpack::Archive>(a0); } } }
    { fn f(it: &isakit::file::Document) { if let isakit::file::Document::Amdhsa { 0: a0 } = it { is::<isakit::amdhsa::Object>(a0); } } }
    { fn f(it: &isakit::file::Document) { if let isakit::file::Document::Rocroller { 0: a0 } = it { is::<isakit::rocroller::Table>(a0); } } }
    { fn f(it: &isakit::file::Document) { if let isakit::file::Document::Callable { 0: a0 } = it { is::<isakit::callable::Callable>(a0); } } }
    { fn f(it: &isakit::file::Document) { if let isakit::file::Document::KernelPack { 0: a0 } = it { is::<isakit::pack::Pack>(a0); } } }
    { fn f(it: &isakit::file::Document) { if let isakit::file::Document::KernelTable { 0: a0 } = it { is::<isakit::pack::Table>(a0); } } }
    { fn f(it: &isakit::file::Document) { if let isakit::file::Document::Raw { 0: a0 } = it { is::<isakit::raw::Raw>(a0); } } }
    { fn f<'s>(a0: &'s isakit::file::Document) -> isakit::file::Format { isakit::file::Document::format(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Document) -> isakit::Result<std::vec::Vec<u8>> { isakit::file::Document::to_bytes(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Document) -> std::string::String { isakit::file::Document::to_json(a0) } }
    { fn f(a0: &[u8], a1: isakit::file::Format) -> isakit::Result<isakit::file::Document> { isakit::file::Document::from_json_as(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::file::Document) -> std::vec::Vec<isakit::Finding> { isakit::file::Document::check(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Document) -> std::string::String { isakit::file::Document::outline(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Document, a1: &isakit::file::Document) -> isakit::Result<std::vec::Vec<isakit::Change>> { isakit::file::Document::diff(a0, a1) } }
    { fn f(a0: &[u8]) -> isakit::Result<isakit::file::Document> { isakit::file::Document::from_json(a0) } }
    { fn f(it: isakit::file::Document) -> impl std::marker::Send { it } }
    { fn f(it: isakit::file::Document) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::file::Document) -> impl std::convert::From<isakit::file::Members> { it } }
    { fn f(it: isakit::file::Document) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::file::Document) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::file::Document) -> impl std::convert::From<isakit::visa::Object> { it } }
    { fn f(it: isakit::visa::Object) -> impl std::convert::TryFrom<isakit::file::Document, Error = isakit::Error> { it } }
    { fn f(it: isakit::file::Document) -> impl std::convert::From<isakit::kpack::Archive> { it } }
    { fn f(it: isakit::kpack::Archive) -> impl std::convert::TryFrom<isakit::file::Document, Error = isakit::Error> { it } }
    { fn f(it: isakit::file::Document) -> impl std::convert::From<isakit::amdhsa::Object> { it } }
    { fn f(it: isakit::amdhsa::Object) -> impl std::convert::TryFrom<isakit::file::Document, Error = isakit::Error> { it } }
    { fn f(it: isakit::file::Document) -> impl std::convert::From<isakit::rocroller::Table> { it } }
    { fn f(it: isakit::rocroller::Table) -> impl std::convert::TryFrom<isakit::file::Document, Error = isakit::Error> { it } }
    { fn f(it: isakit::file::Document) -> impl std::convert::From<isakit::callable::Callable> { it } }
    { fn f(it: isakit::callable::Callable) -> impl std::convert::TryFrom<isakit::file::Document, Error = isakit::Error> { it } }
    { fn f(it: isakit::file::Document) -> impl std::convert::From<isakit::pack::Pack> { it } }
    { fn f(it: isakit::pack::Pack) -> impl std::convert::TryFrom<isakit::file::Document, Error = isakit::Error> { it } }
    { fn f(it: isakit::file::Document) -> impl std::convert::From<isakit::pack::Table> { it } }
    { fn f(it: isakit::pack::Table) -> impl std::convert::TryFrom<isakit::file::Document, Error = isakit::Error> { it } }
    { fn f(it: isakit::file::Document) -> impl std::convert::From<isakit::raw::Raw> { it } }
    { fn f(it: isakit::raw::Raw) -> impl std::convert::TryFrom<isakit::file::Document, Error = isakit::Error> { it } }
};
// isakit::file::Draft
const _: () = {
    { fn f(it: &isakit::file::Draft) { if let isakit::file::Draft { .. } = it { } } }
    { fn f(a0: impl std::convert::AsRef<std::path::Path>, a1: &isakit::file::OpenOptions) -> isakit::Result<isakit::file::Draft> { isakit::file::Draft::open(a0, a1) } }
    { fn f(a0: impl std::convert::Into<isakit::Blob>, a1: &isakit::file::OpenOptions) -> isakit::Result<isakit::file::Draft> { isakit::file::Draft::parse(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::file::Draft) -> &'s isakit::file::File { isakit::file::Draft::file(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Draft) -> &'s [isakit::file::HeaderUpdate] { isakit::file::Draft::headers(a0) } }
    { fn f<'s>(a0: &'s mut isakit::file::Draft, a1: isakit::file::Edited) -> isakit::Result<()> { isakit::file::Draft::apply(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::file::Draft) -> isakit::Result<()> { isakit::file::Draft::save(a0) } }
    { fn f(it: isakit::file::Draft) -> impl std::marker::Send { it } }
    { fn f(it: isakit::file::Draft) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::file::Draft) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::file::Draft) -> impl std::fmt::Debug { it } }
};
// isakit::file::Edited
const _: () = {
    { fn f(it: &isakit::file::Edited) { if let isakit::file::Edited { bytes: a0, notes: a1, headers: a2, .. } = it { is::<isakit::file::EditedBytes>(a0); is::<std::vec::Vec<std::string::String>>(a1); is::<std::vec::Vec<isakit::file::HeaderUpdate>>(a2); } } }
    { fn f<'s>(a0: &'s isakit::file::Edited) -> &'s isakit::file::Entry { isakit::file::Edited::old(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Edited) -> &'s isakit::file::Document { isakit::file::Edited::document(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Edited) -> isakit::Result<std::vec::Vec<isakit::Change>> { isakit::file::Edited::changes(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Edited) -> std::vec::Vec<isakit::Finding> { isakit::file::Edited::new_findings(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Edited) -> isakit::Result<()> { isakit::file::Edited::save_in_place(a0) } }
    { fn f(it: isakit::file::Edited) -> impl std::marker::Send { it } }
    { fn f(it: isakit::file::Edited) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::file::Edited) -> impl std::fmt::Debug { it } }
};
// isakit::file::EditedBytes
const _: () = {
    { fn f(it: &isakit::file::EditedBytes) { if let isakit::file::EditedBytes { .. } = it { } } }
    { fn f<'s>(a0: &'s isakit::file::EditedBytes, a1: &mut dyn std::io::Write) -> std::io::Result<()> { isakit::file::EditedBytes::write_to(a0, a1) } }
    { fn f(it: isakit::file::EditedBytes) -> impl std::marker::Send { it } }
    { fn f(it: isakit::file::EditedBytes) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::file::EditedBytes) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::file::EditedBytes) -> impl std::default::Default { it } }
    { fn f(it: isakit::file::EditedBytes) -> impl std::ops::Deref<Target = [u8]> { it } }
    { fn f(it: isakit::file::EditedBytes) -> impl std::convert::AsRef<[u8]> { it } }
    { fn f(it: std::vec::Vec<u8>) -> impl std::convert::From<isakit::file::EditedBytes> { it } }
    { fn f(it: isakit::Blob) -> impl std::convert::From<isakit::file::EditedBytes> { it } }
    { fn f(it: isakit::file::EditedBytes) -> impl std::fmt::Debug { it } }
};
// isakit::file::Entry
const _: () = {
    { fn f(it: &isakit::file::Entry) { if let isakit::file::Entry { .. } = it { } } }
    { fn f<'s>(a0: &'s isakit::file::Entry) -> isakit::file::Format { isakit::file::Entry::format(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Entry) -> std::option::Option<&'s isakit::Name> { isakit::file::Entry::name(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Entry) -> std::option::Option<usize> { isakit::file::Entry::index(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Entry) -> std::string::String { isakit::file::Entry::selector(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Entry) -> usize { isakit::file::Entry::offset(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Entry) -> std::option::Option<usize> { isakit::file::Entry::line(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Entry) -> usize { isakit::file::Entry::size(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Entry) -> bool { isakit::file::Entry::is_primary(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Entry) -> std::option::Option<&'s isakit::Error> { isakit::file::Entry::error(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Entry) -> std::option::Option<&'s str> { isakit::file::Entry::summary(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Entry) -> std::option::Option<&'s str> { isakit::file::Entry::version(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Entry) -> isakit::Result<isakit::Blob> { isakit::file::Entry::bytes(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Entry) -> impl std::io::Read + std::io::Seek + use<> { isakit::file::Entry::reader(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Entry) -> isakit::Result<isakit::file::Document> { isakit::file::Entry::document(a0) } }
    { fn f<'s, T: std::convert::TryFrom<isakit::file::Document, Error = isakit::Error>>(a0: &'s isakit::file::Entry) -> isakit::Result<T> { isakit::file::Entry::parse(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Entry) -> std::vec::Vec<isakit::Finding> { isakit::file::Entry::check(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Entry) -> isakit::Result<isakit::file::Description> { isakit::file::Entry::describe(a0) } }
    { fn f<'s>(a0: &'s isakit::file::Entry) -> isakit::Result<isakit::file::Description> { isakit::file::Entry::describe_json(a0) } }
    { fn f<'s, E: std::convert::From<isakit::Error>>(a0: &'s isakit::file::Entry, a1: impl std::ops::FnMut(isakit::file::Part) -> isakit::Result<(), E>) -> isakit::Result<(), E> { isakit::file::Entry::for_each_part(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::file::Entry) -> isakit::Result<isakit::file::Members> { isakit::file::Entry::members(a0) } }
    { fn f(it: isakit::file::Entry) -> impl std::marker::Send { it } }
    { fn f(it: isakit::file::Entry) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::file::Entry) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::file::Entry) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::file::Entry) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::file::Entry) -> impl std::fmt::Debug { it } }
};
// isakit::file::File
const _: () = {
    { fn f(it: &isakit::file::File) { if let isakit::file::File { .. } = it { } } }
    { fn f<'a>(a0: &'a isakit::file::File, a1: &'a isakit::file::File) -> isakit::Result<std::vec::Vec<isakit::file::Comparison<'a>>> { isakit::file::File::diff(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::file::File, a1: &isakit::file::Entry, a2: impl std::convert::Into<isakit::file::Document>, a3: std::option::Option<usize>) -> isakit::Result<isakit::file::Edited> { isakit::file::File::update(a0, a1, a2, a3) } }
    { fn f<'s>(a0: &'s isakit::file::File, a1: &isakit::file::Entry, a2: impl std::convert::Into<isakit::Blob>, a3: std::option::Option<usize>) -> isakit::Result<isakit::file::Edited> { isakit::file::File::replace(a0, a1, a2, a3) } }
    { fn f<'s, 'a>(a0: &'s isakit::file::File, a1: impl std::iter::IntoIterator<Item = &'a isakit::file::Entry>, a2: &mut dyn std::io::Write) -> std::io::Result<()> { isakit::file::File::write_outline(a0, a1, a2) } }
    { fn f<'s>(a0: &'s isakit::file::File) -> isakit::Result<std::vec::Vec<&'s isakit::file::Entry>> { isakit::file::File::default_entries(a0) } }
    { fn f<'s>(a0: &'s isakit::file::File) -> isakit::Result<&'s isakit::file::Entry> { isakit::file::File::only(a0) } }
    { fn f<'s>(a0: &'s isakit::file::File, a1: impl std::convert::AsRef<[u8]>) -> isakit::Result<&'s isakit::file::Entry> { isakit::file::File::find(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::file::File) -> &'s [isakit::file::Entry] { isakit::file::File::unlisted(a0) } }
    { fn f(a0: impl std::convert::Into<isakit::Blob>) -> isakit::Result<isakit::file::File> { isakit::file::File::parse(a0) } }
    { fn f(a0: impl std::convert::AsRef<std::path::Path>) -> isakit::Result<isakit::file::File> { isakit::file::File::open(a0) } }
    { fn f<'s>(a0: &'s isakit::file::File) -> isakit::host::HostKind { isakit::file::File::kind(a0) } }
    { fn f<'s>(a0: &'s isakit::file::File) -> &'s [isakit::file::Entry] { isakit::file::File::entries(a0) } }
    { fn f<'s>(a0: &'s isakit::file::File) -> impl std::iter::Iterator<Item = &'s isakit::Name> { isakit::file::File::array_names(a0) } }
    { fn f<'s>(a0: &'s isakit::file::File) -> isakit::Result<std::vec::Vec<u8>> { isakit::file::File::to_bytes(a0) } }
    { fn f(it: isakit::file::File) -> impl std::marker::Send { it } }
    { fn f(it: isakit::file::File) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::file::File) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::file::File) -> impl std::fmt::Debug { it } }
};
// isakit::file::FileKind
const _: () = {
    { fn f(it: &isakit::file::FileKind) { if let isakit::file::FileKind::Bare {  } = it { } } }
    { fn f(it: &isakit::file::FileKind) { if let isakit::file::FileKind::Source {  } = it { } } }
    { fn f(it: &isakit::file::FileKind) { if let isakit::file::FileKind::Binary {  } = it { } } }
};
// isakit::file::Format
const _: () = {
    { fn f(it: &isakit::file::Format) { if let isakit::file::Format::Visa {  } = it { } } }
    { fn f(it: &isakit::file::Format) { if let isakit::file::Format::Kpack {  } = it { } } }
    { fn f(it: &isakit::file::Format) { if let isakit::file::Format::Amdhsa {  } = it { } } }
    { fn f(it: &isakit::file::Format) { if let isakit::file::Format::Rocroller {  } = it { } } }
    { fn f(it: &isakit::file::Format) { if let isakit::file::Format::Callable {  } = it { } } }
    { fn f(it: &isakit::file::Format) { if let isakit::file::Format::KernelPack {  } = it { } } }
    { fn f(it: &isakit::file::Format) { if let isakit::file::Format::KernelTable {  } = it { } } }
    { fn f(it: &isakit::file::Format) { if let isakit::file::Format::Raw {  } = it { } } }
    const _: &[isakit::file::Format] = isakit::file::Format::ALL;
    { fn f(a0: isakit::file::Format) -> &'static str { isakit::file::Format::name(a0) } }
    { fn f(it: isakit::file::Format) -> impl std::marker::Send { it } }
    { fn f(it: isakit::file::Format) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::file::Format) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::file::Format) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::file::Format) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::file::Format) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::file::Format) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::file::Format) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::file::Format) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::file::Format) -> impl std::str::FromStr<Err = isakit::Error> { it } }
};
// isakit::file::GeneratedFile
const _: () = {
    { fn f(it: &isakit::file::GeneratedFile) { if let isakit::file::GeneratedFile { .. } = it { } } }
    { fn f<'s>(a0: &'s isakit::file::GeneratedFile) -> &'s str { isakit::file::GeneratedFile::text(a0) } }
    { fn f<'s>(a0: &'s isakit::file::GeneratedFile, a1: &[u8]) -> bool { isakit::file::GeneratedFile::supersedes(a0, a1) } }
    { fn f(it: isakit::file::GeneratedFile) -> impl std::marker::Send { it } }
    { fn f(it: isakit::file::GeneratedFile) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::file::GeneratedFile) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::file::GeneratedFile) -> impl std::fmt::Debug { it } }
};
// isakit::file::HeaderUpdate
const _: () = {
    { fn f(it: &isakit::file::HeaderUpdate) { if let isakit::file::HeaderUpdate { path: a0, bytes: a1, notes: a2, .. } = it { is::<std::path::PathBuf>(a0); is::<std::vec::Vec<u8>>(a1); is::<std::vec::Vec<std::string::String>>(a2); } } }
    { fn f(it: isakit::file::HeaderUpdate) -> impl std::marker::Send { it } }
    { fn f(it: isakit::file::HeaderUpdate) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::file::HeaderUpdate) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::file::HeaderUpdate) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::file::HeaderUpdate) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::file::HeaderUpdate) -> impl std::cmp::Eq { it } }
};
// isakit::file::Members
const _: () = {
    { fn f(it: &isakit::file::Members) { if let isakit::file::Members { .. } = it { } } }
    { fn f<'s>(a0: &'s isakit::file::Members, a1: &str) -> isakit::Result<isakit::Blob> { isakit::file::Members::get(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::file::Members, a1: &str) -> isakit::Result<isakit::Blob> { isakit::file::Members::code(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::file::Members, a1: &str, a2: impl std::convert::Into<isakit::Blob>) -> isakit::Result<std::vec::Vec<std::string::String>> { isakit::file::Members::replace(a0, a1, a2) } }
    { fn f<'s>(a0: &'s isakit::file::Members, a1: &isakit::file::Members) -> std::vec::Vec<isakit::file::ChangedCode> { isakit::file::Members::changed_code(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::file::Members) -> std::vec::Vec<isakit::file::Part> { isakit::file::Members::parts(a0) } }
    { fn f(it: isakit::file::Members) -> impl std::marker::Send { it } }
    { fn f(it: isakit::file::Members) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::file::Members) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::file::Members) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::file::Document) -> impl std::convert::From<isakit::file::Members> { it } }
};
// isakit::file::NewSource
const _: () = {
    { fn f(it: &isakit::file::NewSource) { if let isakit::file::NewSource { .. } = it { } } }
    { fn f(a0: &str) -> isakit::file::NewSource { isakit::file::NewSource::new(a0) } }
    { fn f(a0: isakit::file::NewSource, a1: isakit::file::Convention) -> isakit::file::NewSource { isakit::file::NewSource::convention(a0, a1) } }
    { fn f(a0: isakit::file::NewSource, a1: isakit::host::Word) -> isakit::file::NewSource { isakit::file::NewSource::word(a0, a1) } }
    { fn f(a0: isakit::file::NewSource, a1: &str) -> isakit::file::NewSource { isakit::file::NewSource::guard(a0, a1) } }
    { fn f(a0: isakit::file::NewSource, a1: &str) -> isakit::file::NewSource { isakit::file::NewSource::include(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::file::NewSource, a1: &[u8]) -> isakit::Result<isakit::file::GeneratedFile> { isakit::file::NewSource::source(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::file::NewSource, a1: &[u8]) -> isakit::Result<isakit::file::GeneratedFile> { isakit::file::NewSource::header(a0, a1) } }
    { fn f(it: isakit::file::NewSource) -> impl std::marker::Send { it } }
    { fn f(it: isakit::file::NewSource) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::file::NewSource) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::file::NewSource) -> impl std::fmt::Debug { it } }
};
// isakit::file::OpenOptions
const _: () = {
    { fn f(it: &isakit::file::OpenOptions) { if let isakit::file::OpenOptions { .. } = it { } } }
    { fn f() -> isakit::file::OpenOptions { isakit::file::OpenOptions::new() } }
    { fn f(a0: isakit::file::OpenOptions, a1: isakit::file::Format) -> isakit::file::OpenOptions { isakit::file::OpenOptions::format(a0, a1) } }
    { fn f(a0: isakit::file::OpenOptions, a1: bool) -> isakit::file::OpenOptions { isakit::file::OpenOptions::only_recognised(a0, a1) } }
    { fn f(a0: isakit::file::OpenOptions, a1: bool) -> isakit::file::OpenOptions { isakit::file::OpenOptions::all(a0, a1) } }
    { fn f(a0: isakit::file::OpenOptions, a1: impl std::convert::Into<isakit::Blob>) -> isakit::file::OpenOptions { isakit::file::OpenOptions::names(a0, a1) } }
    { fn f(a0: isakit::file::OpenOptions, a1: usize) -> isakit::file::OpenOptions { isakit::file::OpenOptions::text_limit(a0, a1) } }
    { fn f(a0: isakit::file::OpenOptions, a1: isakit::callable::Layout) -> isakit::file::OpenOptions { isakit::file::OpenOptions::callable_layout(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::file::OpenOptions, a1: impl std::convert::Into<isakit::Blob>) -> isakit::Result<isakit::file::File> { isakit::file::OpenOptions::parse(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::file::OpenOptions, a1: impl std::convert::AsRef<std::path::Path>) -> isakit::Result<isakit::file::File> { isakit::file::OpenOptions::open(a0, a1) } }
    { fn f(it: isakit::file::OpenOptions) -> impl std::marker::Send { it } }
    { fn f(it: isakit::file::OpenOptions) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::file::OpenOptions) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::file::OpenOptions) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::file::OpenOptions) -> impl std::default::Default { it } }
};
// isakit::file::PackFolder
const _: () = {
    { fn f(it: &isakit::file::PackFolder) { if let isakit::file::PackFolder { .. } = it { } } }
    { fn f(a0: impl std::convert::AsRef<std::path::Path>) -> isakit::Result<isakit::file::PackFolder> { isakit::file::PackFolder::read(a0) } }
    { fn f<'s>(a0: &'s isakit::file::PackFolder) -> &'s [std::path::PathBuf] { isakit::file::PackFolder::files(a0) } }
    { fn f<'s>(a0: &'s isakit::file::PackFolder) -> isakit::Result<isakit::pack::Pack> { isakit::file::PackFolder::to_pack(a0) } }
    { fn f<'s>(a0: &'s isakit::file::PackFolder, a1: &str) -> isakit::Result<isakit::file::GeneratedFile> { isakit::file::PackFolder::names_header(a0, a1) } }
    { fn f(it: isakit::file::PackFolder) -> impl std::marker::Send { it } }
    { fn f(it: isakit::file::PackFolder) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::file::PackFolder) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::file::PackFolder) -> impl std::fmt::Debug { it } }
};
// isakit::file::Part
const _: () = {
    { fn f(it: &isakit::file::Part) { if let isakit::file::Part { name: a0, extension: a1, bytes: a2, .. } = it { is::<std::option::Option<isakit::Name>>(a0); is::<&'static str>(a1); is::<isakit::Blob>(a2); } } }
    { fn f(it: isakit::file::Part) -> impl std::marker::Send { it } }
    { fn f(it: isakit::file::Part) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::file::Part) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::file::Part) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::file::Part) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::file::Part) -> impl std::cmp::Eq { it } }
};
// isakit::file::Word
const _: () = {
    { fn f(it: &isakit::file::Word) { if let isakit::file::Word::U8 {  } = it { } } }
    { fn f(it: &isakit::file::Word) { if let isakit::file::Word::U32 {  } = it { } } }
};
// isakit::file::diff
const _: () = {
    { fn f<'a>(a0: impl std::iter::IntoIterator<Item = &'a isakit::file::Entry>, a1: impl std::iter::IntoIterator<Item = &'a isakit::file::Entry>) -> std::vec::Vec<isakit::file::Comparison<'a>> { isakit::file::diff(a0, a1) } }
};
// isakit::fs::Lock
const _: () = {
    { fn f(it: &isakit::fs::Lock) { if let isakit::fs::Lock { .. } = it { } } }
    { fn f(a0: impl std::convert::AsRef<std::path::Path>) -> isakit::Result<isakit::fs::Lock> { isakit::fs::Lock::acquire(a0) } }
    { fn f(it: isakit::fs::Lock) -> impl std::marker::Send { it } }
    { fn f(it: isakit::fs::Lock) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::fs::Lock) -> impl std::fmt::Debug { it } }
};
// isakit::fs::is_plain_file
const _: () = {
    { fn f(a0: impl std::convert::AsRef<std::path::Path>) -> bool { isakit::fs::is_plain_file(a0) } }
};
// isakit::fs::read
const _: () = {
    { fn f(a0: impl std::convert::AsRef<std::path::Path>) -> isakit::Result<isakit::Blob> { isakit::fs::read(a0) } }
};
// isakit::fs::read_stream
const _: () = {
    { fn f(a0: impl std::io::Read) -> isakit::Result<isakit::Blob> { isakit::fs::read_stream(a0) } }
};
// isakit::fs::write
const _: () = {
    { fn f(a0: impl std::convert::AsRef<std::path::Path>, a1: &[u8]) -> isakit::Result<()> { isakit::fs::write(a0, a1) } }
};
// isakit::fs::write_together
const _: () = {
    { fn f(a0: &[(&std::path::Path, &[u8])]) -> isakit::Result<()> { isakit::fs::write_together(a0) } }
};
// isakit::fs::write_with
const _: () = {
    { fn f(a0: impl std::convert::AsRef<std::path::Path>, a1: impl std::ops::FnOnce(&mut dyn std::io::Write) -> std::io::Result<()>) -> isakit::Result<()> { isakit::fs::write_with(a0, a1) } }
};
// isakit::fs::write_without_following
const _: () = {
    { fn f(a0: impl std::convert::AsRef<std::path::Path>, a1: &[u8]) -> isakit::Result<()> { isakit::fs::write_without_following(a0, a1) } }
};
// isakit::kpack::Archive
const _: () = {
    { fn f<'s>(a0: &'s isakit::kpack::Archive) -> isakit::Result<impl std::iter::Iterator<Item = isakit::Result<isakit::kpack::Archive>>> { isakit::kpack::Archive::split_by_arch(a0) } }
    { fn f(it: isakit::file::Document) -> impl std::convert::From<isakit::kpack::Archive> { it } }
    { fn f(it: isakit::kpack::Archive) -> impl std::convert::TryFrom<isakit::file::Document, Error = isakit::Error> { it } }
};
// isakit::kpack::Reader
const _: () = {
    { fn f<'s, R: std::io::Read + std::io::Seek, E: std::convert::From<isakit::Error>>(a0: &'s mut isakit::kpack::Reader<R>, a1: impl std::ops::FnMut(&isakit::kpack::Entry, isakit::Blob) -> std::result::Result<(), E>) -> std::result::Result<(), E> { isakit::kpack::Reader::for_each_payload(a0, a1) } }
};
// isakit::kpack::Toc
const _: () = {
    { fn f<'s>(a0: &'s isakit::kpack::Toc) -> std::string::String { isakit::kpack::Toc::describe_json(a0) } }
    { fn f<'s>(a0: &'s isakit::kpack::Toc) -> impl std::iter::Iterator<Item = (&'s [u8], std::string::String)> { isakit::kpack::Toc::unfindable_arches(a0) } }
};
// isakit::pack::Names
const _: () = {
    { fn f(it: &isakit::pack::Names) { if let isakit::pack::Names { .. } = it { } } }
    { fn f(a0: impl std::convert::AsRef<[u8]>) -> isakit::Result<isakit::pack::Names> { isakit::pack::Names::parse(a0) } }
    { fn f<'s>(a0: &'s isakit::pack::Names, a1: usize) -> std::option::Option<&'s isakit::Name> { isakit::pack::Names::get(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::pack::Names) -> usize { isakit::pack::Names::slot_count(a0) } }
    { fn f(it: isakit::pack::Names) -> impl std::marker::Send { it } }
    { fn f(it: isakit::pack::Names) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::pack::Names) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::pack::Names) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::pack::Names) -> impl std::default::Default { it } }
    { fn f(it: isakit::pack::Names) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::pack::Names) -> impl std::cmp::Eq { it } }
};
// isakit::pack::Pack
const _: () = {
    { fn f(it: &isakit::pack::Pack) { if let isakit::pack::Pack { .. } = it { } } }
    { fn f<'s>(a0: &'s isakit::pack::Pack) -> std::vec::Vec<isakit::Finding> { isakit::pack::Pack::check(a0) } }
    { fn f<'s>(a0: &'s isakit::pack::Pack, a1: std::option::Option<&isakit::pack::Names>, a2: std::option::Option<&isakit::pack::Pack>) -> std::vec::Vec<isakit::Finding> { isakit::pack::Pack::check_with(a0, a1, a2) } }
    { fn f<'s>(a0: &'s isakit::pack::Pack, a1: &isakit::pack::Pack) -> std::vec::Vec<isakit::Change> { isakit::pack::Pack::diff(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::pack::Pack, a1: &str) -> isakit::Result<isakit::Blob> { isakit::pack::Pack::member(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::pack::Pack, a1: &str, a2: impl std::convert::Into<isakit::Blob>, a3: std::option::Option<&isakit::pack::Pack>) -> isakit::Result<std::vec::Vec<std::string::String>> { isakit::pack::Pack::replace(a0, a1, a2, a3) } }
    { fn f<'s>(a0: &'s isakit::pack::Pack) -> std::string::String { isakit::pack::Pack::to_json(a0) } }
    { fn f(a0: impl std::convert::AsRef<[u8]>) -> isakit::Result<isakit::pack::Pack> { isakit::pack::Pack::from_json(a0) } }
    { fn f<'s>(a0: &'s isakit::pack::Pack) -> impl std::fmt::Display + 's { isakit::pack::Pack::outline(a0) } }
    { fn f(a0: std::vec::Vec<isakit::Blob>) -> isakit::Result<isakit::pack::Pack> { isakit::pack::Pack::new(a0) } }
    { fn f(a0: impl std::convert::Into<isakit::Blob>) -> isakit::Result<isakit::pack::Pack> { isakit::pack::Pack::parse(a0) } }
    { fn f<'s>(a0: &'s isakit::pack::Pack) -> isakit::Result<std::vec::Vec<u8>> { isakit::pack::Pack::to_bytes(a0) } }
    { fn f<'s>(a0: &'s isakit::pack::Pack) -> usize { isakit::pack::Pack::size(a0) } }
    { fn f<'s>(a0: &'s isakit::pack::Pack) -> &'s [isakit::Blob] { isakit::pack::Pack::members(a0) } }
    { fn f<'s>(a0: &'s mut isakit::pack::Pack, a1: isakit::pack::Names) -> isakit::Result<()> { isakit::pack::Pack::set_names(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::pack::Pack) -> std::borrow::Cow<'s, isakit::pack::Names> { isakit::pack::Pack::names(a0) } }
    { fn f(it: isakit::pack::Pack) -> impl std::marker::Send { it } }
    { fn f(it: isakit::pack::Pack) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::file::Document) -> impl std::convert::From<isakit::pack::Pack> { it } }
    { fn f(it: isakit::pack::Pack) -> impl std::convert::TryFrom<isakit::file::Document, Error = isakit::Error> { it } }
    { fn f(it: isakit::pack::Pack) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::pack::Pack) -> impl std::fmt::Debug { it } }
};
// isakit::pack::Table
const _: () = {
    { fn f(it: &isakit::pack::Table) { if let isakit::pack::Table { .. } = it { } } }
    { fn f<'s>(a0: &'s isakit::pack::Table) -> std::vec::Vec<isakit::Finding> { isakit::pack::Table::check(a0) } }
    { fn f<'s>(a0: &'s isakit::pack::Table, a1: &isakit::pack::Table) -> std::vec::Vec<isakit::Change> { isakit::pack::Table::diff(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::pack::Table) -> std::string::String { isakit::pack::Table::to_json(a0) } }
    { fn f(a0: impl std::convert::AsRef<[u8]>) -> isakit::Result<isakit::pack::Table> { isakit::pack::Table::from_json(a0) } }
    { fn f<'s>(a0: &'s isakit::pack::Table) -> impl std::fmt::Display + 's { isakit::pack::Table::outline(a0) } }
    { fn f(a0: std::vec::Vec<isakit::Blob>) -> isakit::Result<isakit::pack::Table> { isakit::pack::Table::new(a0) } }
    { fn f(a0: impl std::convert::Into<isakit::Blob>) -> isakit::Result<isakit::pack::Table> { isakit::pack::Table::parse(a0) } }
    { fn f<'s>(a0: &'s isakit::pack::Table) -> isakit::Result<std::vec::Vec<u8>> { isakit::pack::Table::to_bytes(a0) } }
    { fn f<'s>(a0: &'s isakit::pack::Table) -> usize { isakit::pack::Table::size(a0) } }
    { fn f<'s>(a0: &'s isakit::pack::Table) -> std::vec::Vec<isakit::Blob> { isakit::pack::Table::kernels(a0) } }
    { fn f<'s>(a0: &'s mut isakit::pack::Table, a1: usize, a2: &[u8]) -> isakit::Result<()> { isakit::pack::Table::replace(a0, a1, a2) } }
    { fn f(it: isakit::pack::Table) -> impl std::marker::Send { it } }
    { fn f(it: isakit::pack::Table) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::file::Document) -> impl std::convert::From<isakit::pack::Table> { it } }
    { fn f(it: isakit::pack::Table) -> impl std::convert::TryFrom<isakit::file::Document, Error = isakit::Error> { it } }
    { fn f(it: isakit::pack::Table) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::pack::Table) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::pack::Table) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::pack::Table) -> impl std::cmp::Eq { it } }
};
// isakit::parse_integer
const _: () = {
    { fn f<T: std::convert::TryFrom<u64>>(a0: &str) -> std::option::Option<T> { isakit::parse_integer(a0) } }
};
// isakit::raw::Content
const _: () = {
    { fn f(it: &isakit::raw::Content) { if let isakit::raw::Content::NativeKernel {  } = it { } } }
    { fn f(it: &isakit::raw::Content) { if let isakit::raw::Content::Firmware {  } = it { } } }
    { fn f(it: &isakit::raw::Content) { if let isakit::raw::Content::Data {  } = it { } } }
    { fn f(a0: isakit::raw::Content) -> &'static str { isakit::raw::Content::name(a0) } }
    { fn f(it: isakit::raw::Content) -> impl std::marker::Send { it } }
    { fn f(it: isakit::raw::Content) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::raw::Content) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::raw::Content) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::raw::Content) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::raw::Content) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::raw::Content) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::raw::Content) -> impl std::hash::Hash { it } }
};
// isakit::raw::Raw
const _: () = {
    { fn f(it: &isakit::raw::Raw) { if let isakit::raw::Raw { bytes: a0, .. } = it { is::<isakit::Blob>(a0); } } }
    { fn f(a0: impl std::convert::Into<isakit::Blob>) -> isakit::raw::Raw { isakit::raw::Raw::new(a0) } }
    { fn f<'s>(a0: &'s isakit::raw::Raw) -> isakit::Result<std::vec::Vec<u8>> { isakit::raw::Raw::to_bytes(a0) } }
    { fn f<'s>(a0: &'s isakit::raw::Raw) -> isakit::raw::Content { isakit::raw::Raw::content(a0) } }
    { fn f<'s>(a0: &'s isakit::raw::Raw) -> std::vec::Vec<isakit::Finding> { isakit::raw::Raw::check(a0) } }
    { fn f<'s>(a0: &'s isakit::raw::Raw) -> impl std::fmt::Display + 's { isakit::raw::Raw::outline(a0) } }
    { fn f<'s>(a0: &'s isakit::raw::Raw, a1: &isakit::raw::Raw) -> std::vec::Vec<isakit::Change> { isakit::raw::Raw::diff(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::raw::Raw) -> std::string::String { isakit::raw::Raw::to_json(a0) } }
    { fn f(a0: impl std::convert::AsRef<[u8]>) -> isakit::Result<isakit::raw::Raw> { isakit::raw::Raw::from_json(a0) } }
    { fn f(it: isakit::raw::Raw) -> impl std::marker::Send { it } }
    { fn f(it: isakit::raw::Raw) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::file::Document) -> impl std::convert::From<isakit::raw::Raw> { it } }
    { fn f(it: isakit::raw::Raw) -> impl std::convert::TryFrom<isakit::file::Document, Error = isakit::Error> { it } }
    { fn f(it: isakit::raw::Raw) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::raw::Raw) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::raw::Raw) -> impl std::default::Default { it } }
    { fn f(it: isakit::raw::Raw) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::raw::Raw) -> impl std::cmp::Eq { it } }
};
// isakit::rocroller::Numbering
const _: () = {
    { fn f(it: &isakit::rocroller::Numbering) { if let isakit::rocroller::Numbering { .. } = it { } } }
    { fn f<'s>(a0: &'s isakit::rocroller::Numbering, a1: &isakit::rocroller::Architecture, a2: &isakit::rocroller::Architecture) -> std::vec::Vec<isakit::Change> { isakit::rocroller::Numbering::diff(a0, a1, a2) } }
    { fn f<'s>(a0: &'s isakit::rocroller::Numbering, a1: &isakit::rocroller::Instruction, a2: isakit::rocroller::Field) -> std::string::String { isakit::rocroller::Numbering::field(a0, a1, a2) } }
    { fn f<'s>(a0: &'s isakit::rocroller::Numbering, a1: &mut isakit::rocroller::Instruction, a2: isakit::rocroller::Field, a3: &str) -> isakit::Result<()> { isakit::rocroller::Numbering::set_field(a0, a1, a2, a3) } }
    { fn f<'s>(a0: &'s isakit::rocroller::Numbering, a1: isakit::rocroller::CapabilityId, a2: std::option::Option<&str>) -> isakit::Result<i32> { isakit::rocroller::Numbering::parse_value(a0, a1, a2) } }
    { fn f<'s>(a0: &'s isakit::rocroller::Numbering, a1: &str) -> isakit::Result<isakit::rocroller::CapabilityId> { isakit::rocroller::Numbering::capability(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::rocroller::Numbering, a1: isakit::rocroller::CapabilityId) -> std::option::Option<&'s str> { isakit::rocroller::Numbering::capability_name(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::rocroller::Numbering) -> impl std::iter::Iterator<Item = &'s str> { isakit::rocroller::Numbering::capability_names(a0) } }
    { fn f<'s>(a0: &'s isakit::rocroller::Numbering, a1: isakit::rocroller::CapabilityId) -> std::string::String { isakit::rocroller::Numbering::name_or_id(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::rocroller::Numbering, a1: isakit::rocroller::CapabilityId) -> bool { isakit::rocroller::Numbering::is_flag(a0, a1) } }
    { fn f(a0: isakit::rocroller::Numbering, a1: &isakit::rocroller::Numbering) -> isakit::rocroller::Numbering { isakit::rocroller::Numbering::shared_with(a0, a1) } }
    { fn f(it: isakit::rocroller::Numbering) -> impl std::marker::Send { it } }
    { fn f(it: isakit::rocroller::Numbering) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::rocroller::Numbering) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::rocroller::Numbering) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::rocroller::Numbering) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::rocroller::Numbering) -> impl std::cmp::Eq { it } }
};
// isakit::rocroller::Table
const _: () = {
    { fn f<'s>(a0: &'s isakit::rocroller::Table) -> isakit::rocroller::Numbering { isakit::rocroller::Table::numbering(a0) } }
    { fn f<'s>(a0: &'s isakit::rocroller::Table, a1: impl std::convert::AsRef<[u8]>) -> isakit::Result<isakit::rocroller::Numbering> { isakit::rocroller::Table::numbering_from(a0, a1) } }
    { fn f(it: isakit::file::Document) -> impl std::convert::From<isakit::rocroller::Table> { it } }
    { fn f(it: isakit::rocroller::Table) -> impl std::convert::TryFrom<isakit::file::Document, Error = isakit::Error> { it } }
};
// isakit::visa::Body
const _: () = {
    { fn f<'a>(a0: &'a isakit::visa::Body, a1: &'a str) -> &'a [u8] { isakit::visa::Body::resolve_attribute_name(a0, a1) } }
};
// isakit::visa::Gpu
const _: () = {
    { fn f(it: &isakit::visa::Gpu) { if let isakit::visa::Gpu { .. } = it { } } }
    { const fn f(a0: isakit::visa::Gpu) -> isakit::visa::Platform { isakit::visa::Gpu::platform(a0) } }
    { fn f() -> impl std::iter::Iterator<Item = &'static str> { isakit::visa::Gpu::names() } }
    { fn f(it: isakit::visa::Gpu) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Gpu) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Gpu) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Gpu) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::Gpu) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Gpu) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Gpu) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::Gpu) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::visa::Gpu) -> impl std::convert::From<isakit::visa::Platform> { it } }
    { fn f(it: isakit::visa::Gpu) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::visa::Gpu) -> impl std::str::FromStr<Err = isakit::Error> { it } }
};
// isakit::visa::Object
const _: () = {
    { fn f<'s>(a0: &'s isakit::visa::Object, a1: isakit::visa::Loader, a2: isakit::visa::Gpu) -> std::vec::Vec<isakit::Finding> { isakit::visa::Object::check_loader_on(a0, a1, a2) } }
    { fn f<'s>(a0: &'s isakit::visa::Object, a1: isakit::visa::Platform) -> std::vec::Vec<isakit::Finding> { isakit::visa::Object::check_new_tag(a0, a1) } }
    { fn f<'a>(a0: &'a isakit::visa::Object, a1: &'a isakit::visa::Object) -> impl std::iter::Iterator<Item = &'a isakit::visa::Kernel> { isakit::visa::Object::stale_kernels(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::visa::Object) -> isakit::Result<std::vec::Vec<isakit::visa::footprint::Footprint>> { isakit::visa::Object::footprint(a0) } }
    { fn f(it: isakit::file::Document) -> impl std::convert::From<isakit::visa::Object> { it } }
    { fn f(it: isakit::visa::Object) -> impl std::convert::TryFrom<isakit::file::Document, Error = isakit::Error> { it } }
};
// isakit::visa::Platform
const _: () = {
    { fn f(it: isakit::visa::Gpu) -> impl std::convert::From<isakit::visa::Platform> { it } }
};
// isakit::visa::footprint::Content
const _: () = {
    { fn f(it: &isakit::visa::footprint::Content) { if let isakit::visa::footprint::Content::Header {  } = it { } } }
    { fn f(it: &isakit::visa::footprint::Content) { if let isakit::visa::footprint::Content::Strings {  } = it { } } }
    { fn f(it: &isakit::visa::footprint::Content) { if let isakit::visa::footprint::Content::Tables {  } = it { } } }
    { fn f(it: &isakit::visa::footprint::Content) { if let isakit::visa::footprint::Content::Code {  } = it { } } }
    { fn f(it: &isakit::visa::footprint::Content) { if let isakit::visa::footprint::Content::Gen {  } = it { } } }
    { fn f(it: &isakit::visa::footprint::Content) { if let isakit::visa::footprint::Content::Unreferenced {  } = it { } } }
    { fn f(it: isakit::visa::footprint::Content) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::footprint::Content) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::footprint::Content) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::footprint::Content) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::footprint::Content) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::footprint::Content) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::footprint::Content) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::footprint::Content) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::visa::footprint::Content) -> impl std::fmt::Display { it } }
};
// isakit::visa::footprint::Footprint
const _: () = {
    { fn f(it: &isakit::visa::footprint::Footprint) { if let isakit::visa::footprint::Footprint { owner: a0, content: a1, size: a2, .. } = it { is::<isakit::visa::footprint::Owner>(a0); is::<isakit::visa::footprint::Content>(a1); is::<usize>(a2); } } }
    { fn f(it: isakit::visa::footprint::Footprint) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::footprint::Footprint) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::footprint::Footprint) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::footprint::Footprint) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::footprint::Footprint) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::footprint::Footprint) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::footprint::Footprint) -> impl std::cmp::Eq { it } }
};
// isakit::visa::footprint::Owner
const _: () = {
    { fn f(it: &isakit::visa::footprint::Owner) { if let isakit::visa::footprint::Owner::Object {  } = it { } } }
    { fn f(it: &isakit::visa::footprint::Owner) { if let isakit::visa::footprint::Owner::Kernel { 0: a0 } = it { is::<usize>(a0); } } }
    { fn f(it: &isakit::visa::footprint::Owner) { if let isakit::visa::footprint::Owner::Function { 0: a0 } = it { is::<usize>(a0); } } }
    { fn f(it: isakit::visa::footprint::Owner) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::footprint::Owner) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::footprint::Owner) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::footprint::Owner) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::footprint::Owner) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::footprint::Owner) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::footprint::Owner) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::footprint::Owner) -> impl std::hash::Hash { it } }
};
// isakit::visa::native::CleanCopy
const _: () = {
    { fn f(it: &isakit::visa::native::CleanCopy) { if let isakit::visa::native::CleanCopy { bytes: a0, unknown_attributes: a1, .. } = it { is::<std::vec::Vec<u8>>(a0); is::<std::collections::BTreeSet<isakit::Name>>(a1); } } }
    const _: &str = isakit::visa::native::CleanCopy::OUTPUT;
    { fn f(a0: &isakit::visa::Object, a1: &isakit::visa::Kernel, a2: isakit::visa::Gpu) -> isakit::Result<isakit::visa::native::CleanCopy> { isakit::visa::native::CleanCopy::new(a0, a1, a2) } }
    { fn f(it: isakit::visa::native::CleanCopy) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::native::CleanCopy) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::native::CleanCopy) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::native::CleanCopy) -> impl std::fmt::Debug { it } }
};
// isakit::visa::native::check_gen_size
const _: () = {
    { fn f(a0: &[u8]) -> isakit::Result<()> { isakit::visa::native::check_gen_size(a0) } }
};
// isakit::visa::native::genx_ir_platform
const _: () = {
    { fn f(a0: isakit::visa::Platform) -> isakit::Result<&'static str> { isakit::visa::native::genx_ir_platform(a0) } }
};
// isakit::visa::native::iga_platform
const _: () = {
    { fn f(a0: isakit::visa::Platform) -> isakit::Result<&'static str> { isakit::visa::native::iga_platform(a0) } }
};
// isakit::visa::native::instructions
const _: () = {
    { fn f(a0: &[u8]) -> impl std::iter::Iterator<Item = &[u8]> { isakit::visa::native::instructions(a0) } }
};
// isakit::visa::native::truncated_at
const _: () = {
    { fn f(a0: &[u8]) -> std::option::Option<usize> { isakit::visa::native::truncated_at(a0) } }
};
// isakit::visa::run::Argument
const _: () = {
    { fn f(it: &isakit::visa::run::Argument) { if let isakit::visa::run::Argument::Bytes { 0: a0 } = it { is::<std::vec::Vec<u8>>(a0); } } }
    { fn f(it: &isakit::visa::run::Argument) { if let isakit::visa::run::Argument::Surface { 0: a0 } = it { is::<isakit::visa::run::Surface>(a0); } } }
    { fn f(it: isakit::visa::run::Argument) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::run::Argument) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::run::Argument) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::run::Argument) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::run::Argument) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::run::Argument) -> impl std::cmp::Eq { it } }
};
// isakit::visa::run::CodeLocation
const _: () = {
    { fn f(it: &isakit::visa::run::CodeLocation) { if let isakit::visa::run::CodeLocation { body: a0, index: a1, text: a2, file: a3, line: a4, .. } = it { is::<isakit::Name>(a0); is::<usize>(a1); is::<std::string::String>(a2); is::<std::option::Option<isakit::Name>>(a3); is::<std::option::Option<u32>>(a4); } } }
    { fn f(it: isakit::visa::run::CodeLocation) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::run::CodeLocation) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::run::CodeLocation) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::run::CodeLocation) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::run::CodeLocation) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::run::CodeLocation) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::run::CodeLocation) -> impl std::fmt::Display { it } }
};
// isakit::visa::run::Failure
const _: () = {
    { fn f(it: &isakit::visa::run::Failure) { if let isakit::visa::run::Failure::Launch { 0: a0 } = it { is::<isakit::Error>(a0); } } }
    { fn f(it: &isakit::visa::run::Failure) { if let isakit::visa::run::Failure::Fault { 0: a0 } = it { is::<std::boxed::Box<isakit::visa::run::Fault>>(a0); } } }
    { fn f(it: &isakit::visa::run::Failure) { if let isakit::visa::run::Failure::Stopped {  } = it { } } }
    { fn f(it: isakit::visa::run::Failure) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::run::Failure) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::run::Failure) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::run::Failure) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::run::Failure) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::run::Failure) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::run::Failure) -> impl std::error::Error { it } }
    { fn f(it: isakit::visa::run::Failure) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::visa::run::Failure) -> impl std::convert::From<isakit::Error> { it } }
};
// isakit::visa::run::Fault
const _: () = {
    { fn f(it: &isakit::visa::run::Fault) { if let isakit::visa::run::Fault { kind: a0, message: a1, thread: a2, location: a3, .. } = it { is::<isakit::visa::run::FaultKind>(a0); is::<std::string::String>(a1); is::<isakit::visa::run::ThreadId>(a2); is::<isakit::visa::run::CodeLocation>(a3); } } }
    { fn f(it: isakit::visa::run::Fault) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::run::Fault) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::run::Fault) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::run::Fault) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::run::Fault) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::run::Fault) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::run::Fault) -> impl std::error::Error { it } }
    { fn f(it: isakit::visa::run::Fault) -> impl std::fmt::Display { it } }
};
// isakit::visa::run::FaultKind
const _: () = {
    { fn f(it: &isakit::visa::run::FaultKind) { if let isakit::visa::run::FaultKind::OutOfBounds {  } = it { } } }
    { fn f(it: &isakit::visa::run::FaultKind) { if let isakit::visa::run::FaultKind::Unwritten {  } = it { } } }
    { fn f(it: &isakit::visa::run::FaultKind) { if let isakit::visa::run::FaultKind::Barrier {  } = it { } } }
    { fn f(it: &isakit::visa::run::FaultKind) { if let isakit::visa::run::FaultKind::Budget {  } = it { } } }
    { fn f(it: &isakit::visa::run::FaultKind) { if let isakit::visa::run::FaultKind::CallDepth {  } = it { } } }
    { fn f(it: &isakit::visa::run::FaultKind) { if let isakit::visa::run::FaultKind::Unsupported {  } = it { } } }
    { fn f(it: &isakit::visa::run::FaultKind) { if let isakit::visa::run::FaultKind::Invalid {  } = it { } } }
    { fn f(a0: isakit::visa::run::FaultKind) -> &'static str { isakit::visa::run::FaultKind::name(a0) } }
    { fn f(it: isakit::visa::run::FaultKind) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::run::FaultKind) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::run::FaultKind) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::run::FaultKind) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::run::FaultKind) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::run::FaultKind) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::run::FaultKind) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::run::FaultKind) -> impl std::hash::Hash { it } }
};
// isakit::visa::run::Grid
const _: () = {
    { fn f(it: &isakit::visa::run::Grid) { if let isakit::visa::run::Grid { .. } = it { } } }
    { fn f(a0: u32, a1: u32) -> isakit::visa::run::Grid { isakit::visa::run::Grid::threads(a0, a1) } }
    { fn f(a0: [u32; 2], a1: [u32; 2]) -> isakit::visa::run::Grid { isakit::visa::run::Grid::groups(a0, a1) } }
    { fn f(a0: isakit::visa::run::Grid) -> u64 { isakit::visa::run::Grid::thread_count(a0) } }
    { fn f(it: isakit::visa::run::Grid) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::run::Grid) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::run::Grid) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::run::Grid) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::run::Grid) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::run::Grid) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::run::Grid) -> impl std::cmp::Eq { it } }
};
// isakit::visa::run::Launch
const _: () = {
    { fn f(it: &isakit::visa::run::Launch) { if let isakit::visa::run::Launch { grid: a0, budget: a1, check_unwritten: a2, trace: a3, cores: a4, stop: a5, .. } = it { is::<isakit::visa::run::Grid>(a0); is::<u64>(a1); is::<bool>(a2); is::<std::option::Option<isakit::visa::run::ThreadId>>(a3); is::<usize>(a4); is::<std::option::Option<std::sync::Arc<std::sync::atomic::AtomicBool>>>(a5); } } }
    { fn f(a0: isakit::visa::run::Grid) -> isakit::visa::run::Launch { isakit::visa::run::Launch::new(a0) } }
    { fn f<'s>(a0: &'s mut isakit::visa::run::Launch, a1: usize, a2: isakit::visa::run::Argument) { isakit::visa::run::Launch::set(a0, a1, a2) } }
    { fn f<'s>(a0: &'s isakit::visa::run::Launch) -> bool { isakit::visa::run::Launch::has_written(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::run::Launch, a1: usize) -> std::option::Option<&'s isakit::visa::run::Surface> { isakit::visa::run::Launch::surface(a0, a1) } }
    { fn f(it: isakit::visa::run::Launch) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::run::Launch) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::run::Launch) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::run::Launch) -> impl std::fmt::Debug { it } }
};
// isakit::visa::run::Observer
const _: () = {
    { struct Own; impl isakit::visa::run::Observer for Own { fn progress(self: &mut Own, _threads: u64) { todo!() } fn step(self: &mut Own, _step: isakit::visa::run::Step) { todo!() } } }
    { struct Own; impl isakit::visa::run::Observer for Own {  } }
};
// isakit::visa::run::Obstacle
const _: () = {
    { fn f(it: &isakit::visa::run::Obstacle) { if let isakit::visa::run::Obstacle { kind: a0, message: a1, location: a2, .. } = it { is::<isakit::visa::run::FaultKind>(a0); is::<std::string::String>(a1); is::<isakit::visa::run::CodeLocation>(a2); } } }
    { fn f(it: isakit::visa::run::Obstacle) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::run::Obstacle) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::run::Obstacle) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::run::Obstacle) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::run::Obstacle) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::run::Obstacle) -> impl std::cmp::Eq { it } }
};
// isakit::visa::run::Parameter
const _: () = {
    { fn f(it: &isakit::visa::run::Parameter) { if let isakit::visa::run::Parameter { name: a0, kind: a1, size: a2, element: a3, input_kind: a4, .. } = it { is::<isakit::Name>(a0); is::<isakit::visa::run::ParameterKind>(a1); is::<usize>(a2); is::<isakit::visa::Type>(a3); is::<isakit::visa::InputKind>(a4); } } }
    { fn f<'s>(a0: &'s isakit::visa::run::Parameter) -> usize { isakit::visa::run::Parameter::elements(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::run::Parameter) -> bool { isakit::visa::run::Parameter::is_float(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::run::Parameter, a1: &str) -> isakit::Result<std::vec::Vec<u8>> { isakit::visa::run::Parameter::parse(a0, a1) } }
    { fn f(it: isakit::visa::run::Parameter) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::run::Parameter) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::run::Parameter) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::run::Parameter) -> impl std::fmt::Debug { it } }
};
// isakit::visa::run::ParameterKind
const _: () = {
    { fn f(it: &isakit::visa::run::ParameterKind) { if let isakit::visa::run::ParameterKind::Value {  } = it { } } }
    { fn f(it: &isakit::visa::run::ParameterKind) { if let isakit::visa::run::ParameterKind::Surface {  } = it { } } }
    { fn f(it: &isakit::visa::run::ParameterKind) { if let isakit::visa::run::ParameterKind::Implicit {  } = it { } } }
    { fn f(it: isakit::visa::run::ParameterKind) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::run::ParameterKind) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::run::ParameterKind) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::run::ParameterKind) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::run::ParameterKind) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::run::ParameterKind) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::run::ParameterKind) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::run::ParameterKind) -> impl std::hash::Hash { it } }
};
// isakit::visa::run::PixelFormat
const _: () = {
    { fn f(it: &isakit::visa::run::PixelFormat) { if let isakit::visa::run::PixelFormat::Gray {  } = it { } } }
    { fn f(it: &isakit::visa::run::PixelFormat) { if let isakit::visa::run::PixelFormat::Nv12 {  } = it { } } }
    { fn f(it: &isakit::visa::run::PixelFormat) { if let isakit::visa::run::PixelFormat::P010 {  } = it { } } }
    { fn f(it: &isakit::visa::run::PixelFormat) { if let isakit::visa::run::PixelFormat::Rgba {  } = it { } } }
    { fn f(a0: isakit::visa::run::PixelFormat) -> &'static str { isakit::visa::run::PixelFormat::name(a0) } }
    { fn f(a0: isakit::visa::run::PixelFormat) -> usize { isakit::visa::run::PixelFormat::pixel_size(a0) } }
    { fn f(a0: isakit::visa::run::PixelFormat) -> bool { isakit::visa::run::PixelFormat::has_chroma(a0) } }
    { fn f(a0: isakit::visa::run::PixelFormat, a1: u32, a2: u32) -> isakit::Result<usize> { isakit::visa::run::PixelFormat::size(a0, a1, a2) } }
    { fn f(it: isakit::visa::run::PixelFormat) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::run::PixelFormat) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::run::PixelFormat) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::run::PixelFormat) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::run::PixelFormat) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::run::PixelFormat) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::run::PixelFormat) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::run::PixelFormat) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::visa::run::PixelFormat) -> impl std::str::FromStr<Err = isakit::Error> { it } }
};
// isakit::visa::run::Program
const _: () = {
    { fn f(it: &isakit::visa::run::Program) { if let isakit::visa::run::Program { .. } = it { } } }
    { fn f(a0: &isakit::visa::Object, a1: usize) -> isakit::Result<isakit::visa::run::Program> { isakit::visa::run::Program::new(a0, a1) } }
    { fn f(a0: &isakit::visa::Object, a1: usize, a2: isakit::visa::Platform) -> isakit::Result<isakit::visa::run::Program> { isakit::visa::run::Program::for_platform(a0, a1, a2) } }
    { fn f<'s>(a0: &'s isakit::visa::run::Program) -> &'s [std::string::String] { isakit::visa::run::Program::assumptions(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::run::Program) -> &'s [isakit::visa::run::Parameter] { isakit::visa::run::Program::parameters(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::run::Program) -> std::vec::Vec<isakit::visa::run::Obstacle> { isakit::visa::run::Program::obstacles(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::run::Program, a1: &mut isakit::visa::run::Launch) -> isakit::Result<(), isakit::visa::run::Failure> { isakit::visa::run::Program::run(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::visa::run::Program, a1: &mut isakit::visa::run::Launch, a2: &mut dyn isakit::visa::run::Observer) -> isakit::Result<(), isakit::visa::run::Failure> { isakit::visa::run::Program::run_observed(a0, a1, a2) } }
    { fn f(it: isakit::visa::run::Program) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::run::Program) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::run::Program) -> impl std::fmt::Debug { it } }
};
// isakit::visa::run::Step
const _: () = {
    { fn f(it: &isakit::visa::run::Step) { if let isakit::visa::run::Step { location: a0, written: a1, .. } = it { is::<isakit::visa::run::CodeLocation>(a0); is::<std::vec::Vec<std::string::String>>(a1); } } }
    { fn f(it: isakit::visa::run::Step) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::run::Step) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::run::Step) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::run::Step) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::run::Step) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::run::Step) -> impl std::cmp::Eq { it } }
};
// isakit::visa::run::Surface
const _: () = {
    { fn f(it: &isakit::visa::run::Surface) { if let isakit::visa::run::Surface { .. } = it { } } }
    { fn f(a0: std::vec::Vec<u8>) -> isakit::visa::run::Surface { isakit::visa::run::Surface::buffer(a0) } }
    { fn f(a0: isakit::visa::run::PixelFormat, a1: u32, a2: u32, a3: std::vec::Vec<u8>) -> isakit::Result<isakit::visa::run::Surface> { isakit::visa::run::Surface::picture(a0, a1, a2, a3) } }
    { fn f<'s>(a0: &'s isakit::visa::run::Surface) -> std::option::Option<(isakit::visa::run::PixelFormat, u32, u32)> { isakit::visa::run::Surface::shape(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::run::Surface) -> &'s [u8] { isakit::visa::run::Surface::bytes(a0) } }
    { fn f(it: isakit::visa::run::Surface) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::run::Surface) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::run::Surface) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::run::Surface) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::run::Surface) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::run::Surface) -> impl std::fmt::Debug { it } }
};
// isakit::visa::run::ThreadId
const _: () = {
    { fn f(it: &isakit::visa::run::ThreadId) { if let isakit::visa::run::ThreadId { x: a0, y: a1 } = it { is::<u32>(a0); is::<u32>(a1); } } }
    { fn f(it: isakit::visa::run::ThreadId) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::run::ThreadId) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::run::ThreadId) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::run::ThreadId) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::run::ThreadId) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::run::ThreadId) -> impl std::default::Default { it } }
    { fn f(it: isakit::visa::run::ThreadId) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::run::ThreadId) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::run::ThreadId) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::visa::run::ThreadId) -> impl std::fmt::Display { it } }
};
// isakit::visa::text::assemble_for
const _: () = {
    { fn f(a0: impl std::convert::AsRef<[u8]>, a1: isakit::visa::Platform) -> std::result::Result<isakit::visa::text::Assembly, isakit::visa::text::Diagnostics> { isakit::visa::text::assemble_for(a0, a1) } }
};
