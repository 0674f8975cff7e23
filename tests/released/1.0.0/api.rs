//! Every public item of a release, as `scripts/freeze_api.py` wrote it. Never edit this file.
#![allow(unused, deprecated, irrefutable_let_patterns, clippy::all)]

fn is<T>(_: &T) {}

// isakit::Blob
const _: () = {
    { fn f(it: &isakit::Blob) { if let isakit::Blob { .. } = it { } } }
    { fn f<'s>(a0: &'s isakit::Blob, a1: std::ops::Range<usize>) -> std::option::Option<isakit::Blob> { isakit::Blob::slice(a0, a1) } }
    { fn f(it: isakit::Blob) -> impl std::marker::Send { it } }
    { fn f(it: isakit::Blob) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::Blob) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::Blob) -> impl std::default::Default { it } }
    { fn f(it: isakit::Blob) -> impl std::ops::Deref<Target = [u8]> { it } }
    { fn f(it: isakit::Blob) -> impl std::convert::AsRef<[u8]> { it } }
    { fn f(it: isakit::Blob) -> impl std::convert::From<std::vec::Vec<u8>> { it } }
    { fn f<T: std::convert::AsRef<[u8]> + ?std::marker::Sized>(it: isakit::Blob) -> impl std::convert::From<&'static T> { it } }
    { fn f(it: isakit::Blob) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::Blob) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::Blob) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::Blob) -> impl std::fmt::Debug { it } }
};
// isakit::Change
const _: () = {
    { fn f(it: &isakit::Change) { if let isakit::Change { kind: a0, subject: a1, message: a2, details: a3, .. } = it { is::<&'static str>(a0); is::<std::string::String>(a1); is::<std::string::String>(a2); is::<std::vec::Vec<std::string::String>>(a3); } } }
    { fn f(it: isakit::Change) -> impl std::marker::Send { it } }
    { fn f(it: isakit::Change) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::Change) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::Change) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::Change) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::Change) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::Change) -> impl std::fmt::Display { it } }
};
// isakit::Error
const _: () = {
    { fn f(it: &isakit::Error) { if let isakit::Error { .. } = it { } } }
    { fn f<'s>(a0: &'s isakit::Error) -> isakit::ErrorKind { isakit::Error::kind(a0) } }
    { fn f<'s>(a0: &'s isakit::Error) -> std::option::Option<usize> { isakit::Error::offset(a0) } }
    { fn f<'s>(a0: &'s isakit::Error) -> std::option::Option<usize> { isakit::Error::line(a0) } }
    { fn f<'s>(a0: &'s isakit::Error) -> &'s str { isakit::Error::path(a0) } }
    { fn f<'s>(a0: &'s isakit::Error) -> &'s str { isakit::Error::message(a0) } }
    { fn f(it: isakit::Error) -> impl std::marker::Send { it } }
    { fn f(it: isakit::Error) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::Error) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::Error) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::Error) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::Error) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::Error) -> impl std::error::Error { it } }
    { fn f(it: isakit::Error) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::Finding) -> impl std::convert::From<isakit::Error> { it } }
};
// isakit::ErrorKind
const _: () = {
    { fn f(it: &isakit::ErrorKind) { if let isakit::ErrorKind::Malformed {  } = it { } } }
    { fn f(it: &isakit::ErrorKind) { if let isakit::ErrorKind::Unsupported {  } = it { } } }
    { fn f(it: &isakit::ErrorKind) { if let isakit::ErrorKind::DoesNotFit {  } = it { } } }
    { fn f(it: &isakit::ErrorKind) { if let isakit::ErrorKind::NotFound {  } = it { } } }
    { fn f(it: &isakit::ErrorKind) { if let isakit::ErrorKind::Refused {  } = it { } } }
    { fn f(it: &isakit::ErrorKind) { if let isakit::ErrorKind::Io {  } = it { } } }
    { fn f(it: isakit::ErrorKind) -> impl std::marker::Send { it } }
    { fn f(it: isakit::ErrorKind) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::ErrorKind) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::ErrorKind) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::ErrorKind) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::ErrorKind) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::ErrorKind) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::ErrorKind) -> impl std::hash::Hash { it } }
};
// isakit::Finding
const _: () = {
    { fn f(it: &isakit::Finding) { if let isakit::Finding { severity: a0, code: a1, path: a2, offset: a3, message: a4, help: a5, .. } = it { is::<isakit::Severity>(a0); is::<&'static str>(a1); is::<std::string::String>(a2); is::<std::option::Option<usize>>(a3); is::<std::string::String>(a4); is::<&'static str>(a5); } } }
    { fn f<'s>(a0: &'s isakit::Finding) -> bool { isakit::Finding::is_error(a0) } }
    { fn f(it: isakit::Finding) -> impl std::marker::Send { it } }
    { fn f(it: isakit::Finding) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::Finding) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::Finding) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::Finding) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::Finding) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::Finding) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::Finding) -> impl std::convert::From<isakit::Error> { it } }
};
// isakit::Name
const _: () = {
    { fn f(it: &isakit::Name) { if let isakit::Name { .. } = it { } } }
    { fn f<'s>(a0: &'s isakit::Name) -> &'s [u8] { isakit::Name::as_bytes(a0) } }
    { fn f(it: isakit::Name) -> impl std::marker::Send { it } }
    { fn f(it: isakit::Name) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::Name) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::Name) -> impl std::default::Default { it } }
    { fn f(it: isakit::Name) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::Name) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::Name) -> impl std::cmp::PartialOrd { it } }
    { fn f(it: isakit::Name) -> impl std::cmp::Ord { it } }
    { fn f(it: isakit::Name) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::Name) -> impl std::ops::Deref<Target = [u8]> { it } }
    { fn f(it: isakit::Name) -> impl std::convert::AsRef<[u8]> { it } }
    { fn f(it: isakit::Name) -> impl std::convert::From<&'static [u8]> { it } }
    { fn f(it: isakit::Name) -> impl std::convert::From<std::vec::Vec<u8>> { it } }
    { fn f(it: isakit::Name) -> impl std::convert::From<&'static str> { it } }
    { fn f(it: isakit::Name) -> impl std::convert::From<std::string::String> { it } }
    { fn f(it: isakit::Name) -> impl std::cmp::PartialEq<&'static str> { it } }
    { fn f(it: isakit::Name) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::Name) -> impl std::fmt::Debug { it } }
};
// isakit::Result
const _: () = {
    { use isakit::Result; }
};
// isakit::Severity
const _: () = {
    { fn f(it: &isakit::Severity) { if let isakit::Severity::Warning {  } = it { } } }
    { fn f(it: &isakit::Severity) { if let isakit::Severity::Error {  } = it { } } }
    { fn f(it: isakit::Severity) -> impl std::marker::Send { it } }
    { fn f(it: isakit::Severity) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::Severity) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::Severity) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::Severity) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::Severity) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::Severity) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::Severity) -> impl std::cmp::PartialOrd { it } }
    { fn f(it: isakit::Severity) -> impl std::cmp::Ord { it } }
    { fn f(it: isakit::Severity) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::Severity) -> impl std::fmt::Display { it } }
};
// isakit::amdhsa::Argument
const _: () = {
    { fn f<'a>(it: &isakit::amdhsa::Argument<'a>) { if let isakit::amdhsa::Argument { .. } = it { } } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Argument<'a>) -> &'a isakit::msgpack::Value { isakit::amdhsa::Argument::value(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Argument<'a>) -> bool { isakit::amdhsa::Argument::is_hidden(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Argument<'a>) -> std::option::Option<&'a str> { isakit::amdhsa::Argument::data_type(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Argument<'a>) -> std::option::Option<&'a str> { isakit::amdhsa::Argument::pointer_type(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Argument<'a>) -> std::option::Option<&'a [u8]> { isakit::amdhsa::Argument::name(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Argument<'a>) -> std::option::Option<&'a [u8]> { isakit::amdhsa::Argument::type_name(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Argument<'a>) -> std::option::Option<u64> { isakit::amdhsa::Argument::offset(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Argument<'a>) -> std::option::Option<u64> { isakit::amdhsa::Argument::size(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Argument<'a>) -> std::option::Option<&'a str> { isakit::amdhsa::Argument::value_kind(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Argument<'a>) -> std::option::Option<&'a str> { isakit::amdhsa::Argument::address_space(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Argument<'a>) -> std::option::Option<&'a str> { isakit::amdhsa::Argument::actual_access(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Argument<'a>) -> std::option::Option<&'a isakit::msgpack::Value> { isakit::amdhsa::Argument::expression(a0) } }
    { fn f<'a>(it: isakit::amdhsa::Argument<'a>) -> impl std::marker::Send { it } }
    { fn f<'a>(it: isakit::amdhsa::Argument<'a>) -> impl std::marker::Sync { it } }
    { fn f<'a>(it: isakit::amdhsa::Argument<'a>) -> impl std::clone::Clone { it } }
    { fn f<'a>(it: isakit::amdhsa::Argument<'a>) -> impl std::marker::Copy { it } }
    { fn f<'a>(it: isakit::amdhsa::Argument<'a>) -> impl std::fmt::Debug { it } }
    { fn f<'a>(it: isakit::amdhsa::Argument<'a>) -> impl std::cmp::PartialEq { it } }
    { fn f<'a>(it: isakit::amdhsa::Argument<'a>) -> impl std::cmp::Eq { it } }
};
// isakit::amdhsa::Bundle
const _: () = {
    { fn f(it: &isakit::amdhsa::Bundle) { if let isakit::amdhsa::Bundle { .. } = it { } } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Bundle) -> std::ops::Range<usize> { isakit::amdhsa::Bundle::range(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Bundle) -> std::option::Option<&'static str> { isakit::amdhsa::Bundle::compression(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Bundle) -> &'s [isakit::amdhsa::BundleEntry] { isakit::amdhsa::Bundle::entries(a0) } }
    { fn f(it: isakit::amdhsa::Bundle) -> impl std::marker::Send { it } }
    { fn f(it: isakit::amdhsa::Bundle) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::amdhsa::Bundle) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::amdhsa::Bundle) -> impl std::fmt::Debug { it } }
};
// isakit::amdhsa::BundleEntry
const _: () = {
    { fn f(it: &isakit::amdhsa::BundleEntry) { if let isakit::amdhsa::BundleEntry { id: a0, offset: a1, bytes: a2, .. } = it { is::<isakit::Name>(a0); is::<usize>(a1); is::<isakit::Blob>(a2); } } }
    { fn f<'s>(a0: &'s isakit::amdhsa::BundleEntry) -> usize { isakit::amdhsa::BundleEntry::file_offset(a0) } }
    { fn f(it: isakit::amdhsa::BundleEntry) -> impl std::marker::Send { it } }
    { fn f(it: isakit::amdhsa::BundleEntry) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::amdhsa::BundleEntry) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::amdhsa::BundleEntry) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::amdhsa::BundleEntry) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::amdhsa::BundleEntry) -> impl std::cmp::Eq { it } }
};
// isakit::amdhsa::Carrier
const _: () = {
    { fn f(it: &isakit::amdhsa::Carrier) { if let isakit::amdhsa::Carrier::CodeObject {  } = it { } } }
    { fn f(it: &isakit::amdhsa::Carrier) { if let isakit::amdhsa::Carrier::Assembly {  } = it { } } }
    { fn f(it: &isakit::amdhsa::Carrier) { if let isakit::amdhsa::Carrier::Yaml {  } = it { } } }
    { fn f(it: &isakit::amdhsa::Carrier) { if let isakit::amdhsa::Carrier::MessagePack {  } = it { } } }
    { fn f(a0: isakit::amdhsa::Carrier) -> &'static str { isakit::amdhsa::Carrier::name(a0) } }
    { fn f(a0: isakit::amdhsa::Carrier) -> bool { isakit::amdhsa::Carrier::is_text(a0) } }
    { fn f(it: isakit::amdhsa::Carrier) -> impl std::marker::Send { it } }
    { fn f(it: isakit::amdhsa::Carrier) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::amdhsa::Carrier) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::amdhsa::Carrier) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::amdhsa::Carrier) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::amdhsa::Carrier) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::amdhsa::Carrier) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::amdhsa::Carrier) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::amdhsa::Carrier) -> impl std::fmt::Display { it } }
};
// isakit::amdhsa::CodeObject
const _: () = {
    { fn f(it: &isakit::amdhsa::CodeObject) { if let isakit::amdhsa::CodeObject { .. } = it { } } }
    { fn f(a0: &[u8]) -> bool { isakit::amdhsa::CodeObject::recognises(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::CodeObject) -> u32 { isakit::amdhsa::CodeObject::version(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::CodeObject) -> u32 { isakit::amdhsa::CodeObject::flags(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::CodeObject) -> impl std::iter::Iterator<Item = std::ops::Range<usize>> { isakit::amdhsa::CodeObject::note_ranges(a0) } }
    { fn f(it: isakit::amdhsa::CodeObject) -> impl std::marker::Send { it } }
    { fn f(it: isakit::amdhsa::CodeObject) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::amdhsa::CodeObject) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::amdhsa::CodeObject) -> impl std::fmt::Debug { it } }
};
// isakit::amdhsa::Descriptor
const _: () = {
    { fn f(it: &isakit::amdhsa::Descriptor) { if let isakit::amdhsa::Descriptor { .. } = it { } } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Descriptor) -> usize { isakit::amdhsa::Descriptor::offset(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Descriptor) -> std::option::Option<u32> { isakit::amdhsa::Descriptor::group_segment_fixed_size(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Descriptor) -> std::option::Option<u32> { isakit::amdhsa::Descriptor::private_segment_fixed_size(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Descriptor) -> std::option::Option<u32> { isakit::amdhsa::Descriptor::kernarg_size(a0) } }
    { fn f(it: isakit::amdhsa::Descriptor) -> impl std::marker::Send { it } }
    { fn f(it: isakit::amdhsa::Descriptor) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::amdhsa::Descriptor) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::amdhsa::Descriptor) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::amdhsa::Descriptor) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::amdhsa::Descriptor) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::amdhsa::Descriptor) -> impl std::cmp::Eq { it } }
};
// isakit::amdhsa::Fatbin
const _: () = {
    { fn f(it: &isakit::amdhsa::Fatbin) { if let isakit::amdhsa::Fatbin { .. } = it { } } }
    { fn f(a0: &[u8], a1: impl std::io::Read + std::io::Seek) -> bool { isakit::amdhsa::Fatbin::recognises(a0, a1) } }
    { fn f(a0: impl std::convert::Into<isakit::Blob>) -> isakit::Result<isakit::amdhsa::Fatbin> { isakit::amdhsa::Fatbin::parse(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Fatbin) -> &'s [isakit::amdhsa::Bundle] { isakit::amdhsa::Fatbin::bundles(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Fatbin) -> impl std::iter::Iterator<Item = &'s isakit::amdhsa::BundleEntry> { isakit::amdhsa::Fatbin::code_objects(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Fatbin, a1: &isakit::amdhsa::BundleEntry, a2: &[u8]) -> isakit::Result<std::vec::Vec<u8>> { isakit::amdhsa::Fatbin::replace(a0, a1, a2) } }
    { fn f(it: isakit::amdhsa::Fatbin) -> impl std::marker::Send { it } }
    { fn f(it: isakit::amdhsa::Fatbin) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::amdhsa::Fatbin) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::amdhsa::Fatbin) -> impl std::fmt::Debug { it } }
};
// isakit::amdhsa::Kernel
const _: () = {
    { fn f<'a>(it: &isakit::amdhsa::Kernel<'a>) { if let isakit::amdhsa::Kernel { .. } = it { } } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> &'a isakit::msgpack::Value { isakit::amdhsa::Kernel::value(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> &'a [u8] { isakit::amdhsa::Kernel::name(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> impl std::iter::ExactSizeIterator<Item = isakit::amdhsa::Argument<'a>> + use<'a> { isakit::amdhsa::Kernel::arguments(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>, a1: impl std::convert::AsRef<[u8]>) -> isakit::Result<usize> { isakit::amdhsa::Kernel::argument_index(a0, a1) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> std::option::Option<&'a [u8]> { isakit::amdhsa::Kernel::symbol(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> std::option::Option<&'a str> { isakit::amdhsa::Kernel::language(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> std::option::Option<u64> { isakit::amdhsa::Kernel::kernarg_segment_size(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> std::option::Option<u64> { isakit::amdhsa::Kernel::kernarg_segment_align(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> std::option::Option<u64> { isakit::amdhsa::Kernel::group_segment_fixed_size(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> std::option::Option<u64> { isakit::amdhsa::Kernel::private_segment_fixed_size(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> std::option::Option<bool> { isakit::amdhsa::Kernel::uses_dynamic_stack(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> std::option::Option<u64> { isakit::amdhsa::Kernel::wavefront_size(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> std::option::Option<u64> { isakit::amdhsa::Kernel::sgpr_count(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> std::option::Option<u64> { isakit::amdhsa::Kernel::vgpr_count(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> std::option::Option<u64> { isakit::amdhsa::Kernel::agpr_count(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> std::option::Option<u64> { isakit::amdhsa::Kernel::max_flat_workgroup_size(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> std::option::Option<[u64; 3]> { isakit::amdhsa::Kernel::reqd_workgroup_size(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> std::option::Option<[u64; 3]> { isakit::amdhsa::Kernel::workgroup_size(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> std::option::Option<u64> { isakit::amdhsa::Kernel::kernel_dimensions(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> std::option::Option<&'a isakit::msgpack::Value> { isakit::amdhsa::Kernel::workitem_count(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> std::option::Option<&'a isakit::msgpack::Value> { isakit::amdhsa::Kernel::dynamic_sharedmemory_bytes(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> std::option::Option<&'a isakit::msgpack::Value> { isakit::amdhsa::Kernel::command(a0) } }
    { fn f<'s, 'a>(a0: &'s isakit::amdhsa::Kernel<'a>) -> std::option::Option<&'a isakit::msgpack::Value> { isakit::amdhsa::Kernel::kernel_graph(a0) } }
    { fn f<'a>(it: isakit::amdhsa::Kernel<'a>) -> impl std::marker::Send { it } }
    { fn f<'a>(it: isakit::amdhsa::Kernel<'a>) -> impl std::marker::Sync { it } }
    { fn f<'a>(it: isakit::amdhsa::Kernel<'a>) -> impl std::clone::Clone { it } }
    { fn f<'a>(it: isakit::amdhsa::Kernel<'a>) -> impl std::marker::Copy { it } }
    { fn f<'a>(it: isakit::amdhsa::Kernel<'a>) -> impl std::fmt::Debug { it } }
    { fn f<'a>(it: isakit::amdhsa::Kernel<'a>) -> impl std::cmp::PartialEq { it } }
    { fn f<'a>(it: isakit::amdhsa::Kernel<'a>) -> impl std::cmp::Eq { it } }
};
// isakit::amdhsa::Metadata
const _: () = {
    { fn f(it: &isakit::amdhsa::Metadata) { if let isakit::amdhsa::Metadata { root: a0, .. } = it { is::<isakit::msgpack::Value>(a0); } } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Metadata) -> std::option::Option<[u64; 2]> { isakit::amdhsa::Metadata::version(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Metadata) -> std::option::Option<&'s str> { isakit::amdhsa::Metadata::target(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Metadata) -> impl std::iter::ExactSizeIterator<Item = isakit::amdhsa::Kernel<'s>> { isakit::amdhsa::Metadata::kernels(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Metadata) -> isakit::Result<std::string::String> { isakit::amdhsa::Metadata::to_yaml(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Metadata) -> isakit::Result<std::vec::Vec<u8>> { isakit::amdhsa::Metadata::to_msgpack(a0) } }
    { fn f<'s>(a0: &'s mut isakit::amdhsa::Metadata) { isakit::amdhsa::Metadata::sort_keys(a0) } }
    { fn f(it: isakit::amdhsa::Metadata) -> impl std::marker::Send { it } }
    { fn f(it: isakit::amdhsa::Metadata) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::amdhsa::Metadata) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::amdhsa::Metadata) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::amdhsa::Metadata) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::amdhsa::Metadata) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::amdhsa::Metadata) -> impl std::convert::From<isakit::msgpack::Value> { it } }
};
// isakit::amdhsa::Object
const _: () = {
    { fn f(it: &isakit::amdhsa::Object) { if let isakit::amdhsa::Object { .. } = it { } } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Object) -> std::vec::Vec<isakit::Finding> { isakit::amdhsa::Object::check(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Object, a1: &isakit::amdhsa::Object) -> std::vec::Vec<isakit::Change> { isakit::amdhsa::Object::diff(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Object, a1: isakit::amdhsa::Place) -> std::option::Option<&'s isakit::msgpack::Value> { isakit::amdhsa::Object::map(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::amdhsa::Object, a1: isakit::amdhsa::Place, a2: &str, a3: isakit::msgpack::Value) -> isakit::Result<bool> { isakit::amdhsa::Object::set(a0, a1, a2, a3) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Object) -> std::string::String { isakit::amdhsa::Object::to_json(a0) } }
    { fn f(a0: impl std::convert::AsRef<[u8]>) -> isakit::Result<isakit::amdhsa::Object> { isakit::amdhsa::Object::from_json(a0) } }
    { fn f(a0: &[u8]) -> bool { isakit::amdhsa::Object::recognises(a0) } }
    { fn f(a0: impl std::convert::Into<isakit::Blob>) -> isakit::Result<isakit::amdhsa::Object> { isakit::amdhsa::Object::parse(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Object) -> isakit::Result<std::vec::Vec<u8>> { isakit::amdhsa::Object::to_bytes(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Object) -> isakit::amdhsa::Carrier { isakit::amdhsa::Object::carrier(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Object) -> std::option::Option<&'s isakit::amdhsa::CodeObject> { isakit::amdhsa::Object::code_object(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Object) -> &'s [isakit::amdhsa::Metadata] { isakit::amdhsa::Object::metadata(a0) } }
    { fn f<'s>(a0: &'s mut isakit::amdhsa::Object) -> &'s mut [isakit::amdhsa::Metadata] { isakit::amdhsa::Object::metadata_mut(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Object) -> impl std::iter::Iterator<Item = isakit::amdhsa::Kernel<'s>> { isakit::amdhsa::Object::kernels(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Object, a1: impl std::convert::AsRef<[u8]>) -> isakit::Result<usize> { isakit::amdhsa::Object::kernel_index(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Object, a1: impl std::convert::AsRef<[u8]>) -> isakit::Result<isakit::amdhsa::Kernel<'s>> { isakit::amdhsa::Object::kernel(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Object) -> isakit::Result<std::vec::Vec<std::option::Option<isakit::amdhsa::Descriptor>>> { isakit::amdhsa::Object::descriptors(a0) } }
    { fn f<'s>(a0: &'s isakit::amdhsa::Object) -> impl std::fmt::Display + 's { isakit::amdhsa::Object::outline(a0) } }
    { fn f(it: isakit::amdhsa::Object) -> impl std::marker::Send { it } }
    { fn f(it: isakit::amdhsa::Object) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::amdhsa::Object) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::amdhsa::Object) -> impl std::fmt::Debug { it } }
};
// isakit::amdhsa::Place
const _: () = {
    { fn f(it: &isakit::amdhsa::Place) { if let isakit::amdhsa::Place::Root {  } = it { } } }
    { fn f(it: &isakit::amdhsa::Place) { if let isakit::amdhsa::Place::Kernel { 0: a0 } = it { is::<usize>(a0); } } }
    { fn f(it: &isakit::amdhsa::Place) { if let isakit::amdhsa::Place::Argument { 0: a0, 1: a1 } = it { is::<usize>(a0); is::<usize>(a1); } } }
    { fn f(a0: isakit::amdhsa::Place) -> impl std::iter::Iterator<Item = &'static str> { isakit::amdhsa::Place::known_keys(a0) } }
    { fn f(a0: isakit::amdhsa::Place, a1: &str, a2: &str) -> isakit::Result<isakit::msgpack::Value> { isakit::amdhsa::Place::parse_value(a0, a1, a2) } }
    { fn f(it: isakit::amdhsa::Place) -> impl std::marker::Send { it } }
    { fn f(it: isakit::amdhsa::Place) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::amdhsa::Place) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::amdhsa::Place) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::amdhsa::Place) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::amdhsa::Place) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::amdhsa::Place) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::amdhsa::Place) -> impl std::hash::Hash { it } }
};
// isakit::callable::Callable
const _: () = {
    { fn f(it: &isakit::callable::Callable) { if let isakit::callable::Callable { func_name: a0, config_name: a1, signature: a2, binary: a3, children: a4, trailer: a5, .. } = it { is::<isakit::Name>(a0); is::<isakit::Name>(a1); is::<std::vec::Vec<isakit::callable::Direction>>(a2); is::<isakit::Blob>(a3); is::<std::vec::Vec<isakit::callable::Child>>(a4); is::<isakit::Blob>(a5); } } }
    { fn f<'s>(a0: &'s isakit::callable::Callable) -> std::vec::Vec<isakit::Finding> { isakit::callable::Callable::check(a0) } }
    { fn f(a0: &[u8], a1: usize) -> bool { isakit::callable::Callable::recognises(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::callable::Callable) -> impl std::fmt::Display + 's { isakit::callable::Callable::outline(a0) } }
    { fn f<'s>(a0: &'s isakit::callable::Callable, a1: &isakit::callable::Callable) -> std::vec::Vec<isakit::Change> { isakit::callable::Callable::diff(a0, a1) } }
    { fn f(a0: isakit::callable::Layout, a1: impl std::convert::Into<isakit::Name>, a2: impl std::convert::Into<isakit::Blob>) -> isakit::callable::Callable { isakit::callable::Callable::new(a0, a1, a2) } }
    { fn f<'s>(a0: &'s isakit::callable::Callable) -> isakit::callable::Layout { isakit::callable::Callable::layout(a0) } }
    { fn f<'s>(a0: &'s isakit::callable::Callable, a1: i32) -> isakit::Result<&'s isakit::callable::Child> { isakit::callable::Callable::child(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::callable::Callable, a1: i32) -> isakit::Result<&'s mut isakit::callable::Child> { isakit::callable::Callable::child_mut(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::callable::Callable, a1: isakit::callable::Child) -> isakit::Result<()> { isakit::callable::Callable::add_child(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::callable::Callable, a1: i32) -> isakit::Result<isakit::callable::Child> { isakit::callable::Callable::remove_child(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::callable::Callable, a1: u64) -> isakit::Result<()> { isakit::callable::Callable::patch(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::callable::Callable) -> std::option::Option<u64> { isakit::callable::Callable::base(a0) } }
    { fn f<'s>(a0: &'s isakit::callable::Callable) -> isakit::Result<u64> { isakit::callable::Callable::content_hash(a0) } }
    { fn f<'s>(a0: &'s isakit::callable::Callable) -> u64 { isakit::callable::Callable::aicore_image_hash(a0) } }
    { fn f<'s>(a0: &'s isakit::callable::Callable) -> std::string::String { isakit::callable::Callable::to_json(a0) } }
    { fn f(a0: impl std::convert::AsRef<[u8]>) -> isakit::Result<isakit::callable::Callable> { isakit::callable::Callable::from_json(a0) } }
    { fn f(a0: impl std::convert::Into<isakit::Blob>) -> isakit::Result<isakit::callable::Callable> { isakit::callable::Callable::parse(a0) } }
    { fn f(a0: impl std::convert::Into<isakit::Blob>, a1: isakit::callable::Layout) -> isakit::Result<isakit::callable::Callable> { isakit::callable::Callable::parse_as(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::callable::Callable) -> usize { isakit::callable::Callable::header_size(a0) } }
    { fn f<'s>(a0: &'s isakit::callable::Callable) -> usize { isakit::callable::Callable::total_size(a0) } }
    { fn f<'s>(a0: &'s isakit::callable::Callable) -> std::vec::Vec<usize> { isakit::callable::Callable::child_offsets(a0) } }
    { fn f<'s>(a0: &'s isakit::callable::Callable) -> isakit::Result<std::vec::Vec<u8>> { isakit::callable::Callable::to_bytes(a0) } }
    { fn f(it: isakit::callable::Callable) -> impl std::marker::Send { it } }
    { fn f(it: isakit::callable::Callable) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::callable::Callable) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::callable::Callable) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::callable::Callable) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::callable::Callable) -> impl std::cmp::Eq { it } }
};
// isakit::callable::Child
const _: () = {
    { fn f(it: &isakit::callable::Child) { if let isakit::callable::Child { func_id: a0, signature: a1, resolved_addr: a2, binary: a3, .. } = it { is::<i32>(a0); is::<std::vec::Vec<isakit::callable::Direction>>(a1); is::<u64>(a2); is::<isakit::Blob>(a3); } } }
    { fn f(a0: i32, a1: impl std::convert::Into<isakit::Blob>) -> isakit::callable::Child { isakit::callable::Child::new(a0, a1) } }
    { fn f(it: isakit::callable::Child) -> impl std::marker::Send { it } }
    { fn f(it: isakit::callable::Child) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::callable::Child) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::callable::Child) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::callable::Child) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::callable::Child) -> impl std::cmp::Eq { it } }
};
// isakit::callable::Direction
const _: () = {
    { fn f(it: &isakit::callable::Direction) { if let isakit::callable::Direction { 0: a0 } = it { is::<i32>(a0); } } }
    const _: isakit::callable::Direction = isakit::callable::Direction::SCALAR;
    const _: isakit::callable::Direction = isakit::callable::Direction::IN;
    const _: isakit::callable::Direction = isakit::callable::Direction::OUT;
    const _: isakit::callable::Direction = isakit::callable::Direction::INOUT;
    { fn f(a0: isakit::callable::Direction) -> std::option::Option<&'static str> { isakit::callable::Direction::name(a0) } }
    { fn f(it: isakit::callable::Direction) -> impl std::marker::Send { it } }
    { fn f(it: isakit::callable::Direction) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::callable::Direction) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::callable::Direction) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::callable::Direction) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::callable::Direction) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::callable::Direction) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::callable::Direction) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::callable::Direction) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::callable::Direction) -> impl std::str::FromStr<Err = isakit::Error> { it } }
};
// isakit::callable::Layout
const _: () = {
    { fn f(it: &isakit::callable::Layout) { if let isakit::callable::Layout::Slots128 {  } = it { } } }
    { fn f(it: &isakit::callable::Layout) { if let isakit::callable::Layout::Slots256 {  } = it { } } }
    { fn f(a0: isakit::callable::Layout) -> usize { isakit::callable::Layout::signature_slots(a0) } }
    { fn f(a0: isakit::callable::Layout) -> usize { isakit::callable::Layout::header_size(a0) } }
    { fn f(it: isakit::callable::Layout) -> impl std::marker::Send { it } }
    { fn f(it: isakit::callable::Layout) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::callable::Layout) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::callable::Layout) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::callable::Layout) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::callable::Layout) -> impl std::default::Default { it } }
    { fn f(it: isakit::callable::Layout) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::callable::Layout) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::callable::Layout) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::callable::Layout) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::callable::Layout) -> impl std::str::FromStr<Err = isakit::Error> { it } }
};
// isakit::dump_format
const _: () = {
    { fn f(a0: impl std::convert::AsRef<[u8]>) -> isakit::Result<std::string::String> { isakit::dump_format(a0) } }
};
// isakit::host::Compared
const _: () = {
    { fn f<'a>(it: &isakit::host::Compared<'a>) { if let isakit::host::Compared { old: a0, new: a1, changes: a2, .. } = it { is::<std::option::Option<&'a isakit::host::Embedded>>(a0); is::<std::option::Option<&'a isakit::host::Embedded>>(a1); is::<std::vec::Vec<isakit::Change>>(a2); } } }
    { fn f<'a>(it: isakit::host::Compared<'a>) -> impl std::marker::Send { it } }
    { fn f<'a>(it: isakit::host::Compared<'a>) -> impl std::marker::Sync { it } }
    { fn f<'a>(it: isakit::host::Compared<'a>) -> impl std::clone::Clone { it } }
    { fn f<'a>(it: isakit::host::Compared<'a>) -> impl std::fmt::Debug { it } }
};
// isakit::host::Embedded
const _: () = {
    { fn f(it: &isakit::host::Embedded) { if let isakit::host::Embedded { .. } = it { } } }
    { fn f<'s>(a0: &'s isakit::host::Embedded) -> std::option::Option<&'s isakit::Name> { isakit::host::Embedded::name(a0) } }
    { fn f<'s>(a0: &'s isakit::host::Embedded) -> std::ops::Range<usize> { isakit::host::Embedded::span(a0) } }
    { fn f<'s>(a0: &'s isakit::host::Embedded) -> std::option::Option<usize> { isakit::host::Embedded::line(a0) } }
    { fn f<'s>(a0: &'s isakit::host::Embedded) -> &'s isakit::Blob { isakit::host::Embedded::bytes(a0) } }
    { fn f<'s>(a0: &'s isakit::host::Embedded) -> std::option::Option<&'s isakit::Error> { isakit::host::Embedded::fault(a0) } }
    { fn f<'s>(a0: &'s isakit::host::Embedded) -> isakit::Result<isakit::visa::Object> { isakit::host::Embedded::parse(a0) } }
    { fn f(it: isakit::host::Embedded) -> impl std::marker::Send { it } }
    { fn f(it: isakit::host::Embedded) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::host::Embedded) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::host::Embedded) -> impl std::fmt::Debug { it } }
};
// isakit::host::Host
const _: () = {
    { fn f(it: &isakit::host::Host) { if let isakit::host::Host { .. } = it { } } }
    { fn f<'s, 'a>(a0: &'s isakit::host::Host, a1: impl std::iter::IntoIterator<Item = &'a isakit::host::Embedded>) -> isakit::Blob { isakit::host::Host::outline(a0, a1) } }
    { fn f(a0: impl std::convert::Into<isakit::Blob>) -> isakit::host::Host { isakit::host::Host::new(a0) } }
    { fn f<'s>(a0: &'s isakit::host::Host) -> isakit::host::HostKind { isakit::host::Host::kind(a0) } }
    { fn f<'s>(a0: &'s isakit::host::Host) -> &'s isakit::Blob { isakit::host::Host::bytes(a0) } }
    { fn f<'s>(a0: &'s isakit::host::Host) -> &'s [isakit::host::Embedded] { isakit::host::Host::objects(a0) } }
    { fn f<'s>(a0: &'s isakit::host::Host) -> &'s [isakit::host::Embedded] { isakit::host::Host::faults(a0) } }
    { fn f<'s>(a0: &'s isakit::host::Host, a1: &isakit::host::Embedded) -> std::vec::Vec<isakit::Finding> { isakit::host::Host::check(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::host::Host, a1: &isakit::host::Embedded, a2: &[u8], a3: std::option::Option<usize>) -> isakit::Result<isakit::host::Replaced> { isakit::host::Host::replace(a0, a1, a2, a3) } }
    { fn f(it: isakit::host::Host) -> impl std::marker::Send { it } }
    { fn f(it: isakit::host::Host) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::host::Host) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::host::Host) -> impl std::fmt::Debug { it } }
};
// isakit::host::HostKind
const _: () = {
    { fn f(it: &isakit::host::HostKind) { if let isakit::host::HostKind::Bare {  } = it { } } }
    { fn f(it: &isakit::host::HostKind) { if let isakit::host::HostKind::Source {  } = it { } } }
    { fn f(it: &isakit::host::HostKind) { if let isakit::host::HostKind::Binary {  } = it { } } }
    { fn f(it: isakit::host::HostKind) -> impl std::marker::Send { it } }
    { fn f(it: isakit::host::HostKind) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::host::HostKind) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::host::HostKind) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::host::HostKind) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::host::HostKind) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::host::HostKind) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::host::HostKind) -> impl std::hash::Hash { it } }
};
// isakit::host::Replaced
const _: () = {
    { fn f(it: &isakit::host::Replaced) { if let isakit::host::Replaced { bytes: a0, notes: a1, .. } = it { is::<std::vec::Vec<u8>>(a0); is::<std::vec::Vec<std::string::String>>(a1); } } }
    { fn f(it: isakit::host::Replaced) -> impl std::marker::Send { it } }
    { fn f(it: isakit::host::Replaced) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::host::Replaced) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::host::Replaced) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::host::Replaced) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::host::Replaced) -> impl std::cmp::Eq { it } }
};
// isakit::host::Sighting
const _: () = {
    { fn f(it: &isakit::host::Sighting) { if let isakit::host::Sighting { name: a0, offset: a1, line: a2, size: a3, header: a4, .. } = it { is::<std::option::Option<isakit::Name>>(a0); is::<usize>(a1); is::<std::option::Option<usize>>(a2); is::<usize>(a3); is::<std::result::Result<isakit::visa::Header, isakit::Error>>(a4); } } }
    { fn f(it: isakit::host::Sighting) -> impl std::marker::Send { it } }
    { fn f(it: isakit::host::Sighting) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::host::Sighting) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::host::Sighting) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::host::Sighting) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::host::Sighting) -> impl std::cmp::Eq { it } }
};
// isakit::host::Word
const _: () = {
    { fn f(it: &isakit::host::Word) { if let isakit::host::Word::U8 {  } = it { } } }
    { fn f(it: &isakit::host::Word) { if let isakit::host::Word::U32 {  } = it { } } }
    { fn f(it: isakit::host::Word) -> impl std::marker::Send { it } }
    { fn f(it: isakit::host::Word) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::host::Word) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::host::Word) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::host::Word) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::host::Word) -> impl std::default::Default { it } }
    { fn f(it: isakit::host::Word) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::host::Word) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::host::Word) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::host::Word) -> impl std::str::FromStr<Err = isakit::Error> { it } }
};
// isakit::host::diff
const _: () = {
    { fn f<'a>(a0: impl std::iter::IntoIterator<Item = &'a isakit::host::Embedded>, a1: impl std::iter::IntoIterator<Item = &'a isakit::host::Embedded>) -> std::vec::Vec<isakit::host::Compared<'a>> { isakit::host::diff(a0, a1) } }
};
// isakit::host::new_source
const _: () = {
    { fn f(a0: &str, a1: isakit::host::Word, a2: &[u8]) -> isakit::Result<std::string::String> { isakit::host::new_source(a0, a1, a2) } }
};
// isakit::host::scan
const _: () = {
    { fn f(a0: impl std::io::Read + std::io::Seek) -> std::io::Result<std::vec::Vec<isakit::host::Sighting>> { isakit::host::scan(a0) } }
};
// isakit::kpack::Archive
const _: () = {
    { fn f(it: &isakit::kpack::Archive) { if let isakit::kpack::Archive { .. } = it { } } }
    { fn f(a0: &str, a1: &str, a2: isakit::kpack::Scheme) -> isakit::kpack::Archive { isakit::kpack::Archive::new(a0, a1, a2) } }
    { fn f(a0: &[u8]) -> bool { isakit::kpack::Archive::recognises(a0) } }
    { fn f(a0: impl std::convert::Into<isakit::Blob>) -> isakit::Result<isakit::kpack::Archive> { isakit::kpack::Archive::parse(a0) } }
    { fn f<'s>(a0: &'s isakit::kpack::Archive) -> isakit::Result<std::vec::Vec<u8>> { isakit::kpack::Archive::to_bytes(a0) } }
    { fn f<'s>(a0: &'s isakit::kpack::Archive) -> &'s isakit::kpack::Toc { isakit::kpack::Archive::toc(a0) } }
    { fn f<'s>(a0: &'s isakit::kpack::Archive, a1: &isakit::kpack::Entry) -> isakit::Result<&'s isakit::Blob> { isakit::kpack::Archive::stored(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::kpack::Archive, a1: &isakit::kpack::Entry) -> isakit::Result<isakit::Blob> { isakit::kpack::Archive::payload(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::kpack::Archive) -> std::vec::Vec<isakit::Finding> { isakit::kpack::Archive::check(a0) } }
    { fn f<'s>(a0: &'s isakit::kpack::Archive) -> impl std::fmt::Display + 's { isakit::kpack::Archive::outline(a0) } }
    { fn f<'s>(a0: &'s isakit::kpack::Archive, a1: &isakit::kpack::Archive) -> std::vec::Vec<isakit::Change> { isakit::kpack::Archive::diff(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::kpack::Archive, a1: &str, a2: &str, a3: impl std::convert::Into<isakit::Blob>) -> isakit::Result<()> { isakit::kpack::Archive::add(a0, a1, a2, a3) } }
    { fn f<'s, 'a>(a0: &'s mut isakit::kpack::Archive, a1: impl std::iter::IntoIterator<Item = (&'a str, &'a str, isakit::Blob)>) -> isakit::Result<()> { isakit::kpack::Archive::add_all(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::kpack::Archive, a1: impl std::convert::AsRef<[u8]>, a2: impl std::convert::AsRef<[u8]>, a3: impl std::convert::Into<isakit::Blob>) -> isakit::Result<()> { isakit::kpack::Archive::replace(a0, a1, a2, a3) } }
    { fn f<'s>(a0: &'s mut isakit::kpack::Archive, a1: impl std::convert::AsRef<[u8]>, a2: impl std::convert::AsRef<[u8]>) -> isakit::Result<()> { isakit::kpack::Archive::remove(a0, a1, a2) } }
    { fn f<'s>(a0: &'s mut isakit::kpack::Archive, a1: impl std::ops::FnMut(&isakit::kpack::Entry) -> bool) -> isakit::Result<()> { isakit::kpack::Archive::retain(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::kpack::Archive, a1: &[impl std::convert::AsRef<[u8]>]) -> isakit::Result<()> { isakit::kpack::Archive::keep(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::kpack::Archive) -> isakit::Result<impl std::iter::Iterator<Item = isakit::Result<isakit::kpack::Archive>>> { isakit::kpack::Archive::split(a0) } }
    { fn f<'s>(a0: &'s mut isakit::kpack::Archive, a1: impl std::iter::IntoIterator<Item = isakit::kpack::Archive>) -> isakit::Result<()> { isakit::kpack::Archive::merge(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::kpack::Archive, a1: isakit::kpack::Scheme, a2: std::option::Option<i32>, a3: impl std::ops::FnMut(&isakit::kpack::Entry)) -> isakit::Result<()> { isakit::kpack::Archive::recompress(a0, a1, a2, a3) } }
    { fn f<'s>(a0: &'s mut isakit::kpack::Archive, a1: &str) -> isakit::Result<()> { isakit::kpack::Archive::set_group(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::kpack::Archive, a1: &str) -> isakit::Result<()> { isakit::kpack::Archive::set_family(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::kpack::Archive) -> std::string::String { isakit::kpack::Archive::to_json(a0) } }
    { fn f(a0: impl std::convert::AsRef<[u8]>) -> isakit::Result<isakit::kpack::Archive> { isakit::kpack::Archive::from_json(a0) } }
    { fn f(it: isakit::kpack::Archive) -> impl std::marker::Send { it } }
    { fn f(it: isakit::kpack::Archive) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::kpack::Archive) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::kpack::Archive) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::kpack::Archive) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::kpack::Archive) -> impl std::cmp::Eq { it } }
};
// isakit::kpack::Entry
const _: () = {
    { fn f(it: &isakit::kpack::Entry) { if let isakit::kpack::Entry { .. } = it { } } }
    { fn f<'s>(a0: &'s isakit::kpack::Entry) -> &'s isakit::Name { isakit::kpack::Entry::binary(a0) } }
    { fn f<'s>(a0: &'s isakit::kpack::Entry) -> &'s isakit::Name { isakit::kpack::Entry::arch(a0) } }
    { fn f<'s>(a0: &'s isakit::kpack::Entry) -> usize { isakit::kpack::Entry::ordinal(a0) } }
    { fn f<'s>(a0: &'s isakit::kpack::Entry) -> u64 { isakit::kpack::Entry::size(a0) } }
    { fn f(it: isakit::kpack::Entry) -> impl std::marker::Send { it } }
    { fn f(it: isakit::kpack::Entry) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::kpack::Entry) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::kpack::Entry) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::kpack::Entry) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::kpack::Entry) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::kpack::Entry) -> impl std::fmt::Display { it } }
};
// isakit::kpack::Reader
const _: () = {
    { fn f<R>(it: &isakit::kpack::Reader<R>) { if let isakit::kpack::Reader { .. } = it { } } }
    { fn f<R: std::io::Read + std::io::Seek>(a0: R) -> isakit::Result<isakit::kpack::Reader<R>> { isakit::kpack::Reader::new(a0) } }
    { fn f<'s, R: std::io::Read + std::io::Seek>(a0: &'s isakit::kpack::Reader<R>) -> &'s isakit::kpack::Toc { isakit::kpack::Reader::toc(a0) } }
    { fn f<'s, R: std::io::Read + std::io::Seek>(a0: &'s mut isakit::kpack::Reader<R>, a1: &isakit::kpack::Entry) -> isakit::Result<std::ops::Range<u64>> { isakit::kpack::Reader::stored_range(a0, a1) } }
    { fn f<'s, R: std::io::Read + std::io::Seek>(a0: &'s mut isakit::kpack::Reader<R>, a1: &isakit::kpack::Entry) -> isakit::Result<isakit::Blob> { isakit::kpack::Reader::payload(a0, a1) } }
    { fn f<'a, R: std::io::Read + std::io::Seek>(a0: &'a mut isakit::kpack::Reader<R>, a1: &isakit::kpack::Entry) -> isakit::Result<impl std::io::Read + use<'a, R>> { isakit::kpack::Reader::stream(a0, a1) } }
    { fn f<'s, R: std::io::Read + std::io::Seek>(a0: &'s mut isakit::kpack::Reader<R>) -> isakit::Result<isakit::kpack::Archive> { isakit::kpack::Reader::load(a0) } }
    { fn f<R>(it: isakit::kpack::Reader<R>) -> impl std::marker::Send where R: std::marker::Send { it } }
    { fn f<R>(it: isakit::kpack::Reader<R>) -> impl std::marker::Sync where R: std::marker::Sync { it } }
    { fn f<R: std::fmt::Debug>(it: isakit::kpack::Reader<R>) -> impl std::fmt::Debug { it } }
};
// isakit::kpack::Scheme
const _: () = {
    { fn f(it: &isakit::kpack::Scheme) { if let isakit::kpack::Scheme::None {  } = it { } } }
    { fn f(it: &isakit::kpack::Scheme) { if let isakit::kpack::Scheme::Zstd {  } = it { } } }
    { fn f(a0: isakit::kpack::Scheme) -> &'static str { isakit::kpack::Scheme::name(a0) } }
    { fn f(it: isakit::kpack::Scheme) -> impl std::marker::Send { it } }
    { fn f(it: isakit::kpack::Scheme) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::kpack::Scheme) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::kpack::Scheme) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::kpack::Scheme) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::kpack::Scheme) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::kpack::Scheme) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::kpack::Scheme) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::kpack::Scheme) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::kpack::Scheme) -> impl std::str::FromStr<Err = isakit::Error> { it } }
};
// isakit::kpack::Toc
const _: () = {
    { fn f(it: &isakit::kpack::Toc) { if let isakit::kpack::Toc { .. } = it { } } }
    { fn f<'s>(a0: &'s isakit::kpack::Toc, a1: impl std::convert::AsRef<[u8]>, a2: &str) -> isakit::Result<&'s isakit::kpack::Entry> { isakit::kpack::Toc::entry_for_device(a0, a1, a2) } }
    { fn f<'s>(a0: &'s isakit::kpack::Toc) -> std::option::Option<&'s [u8]> { isakit::kpack::Toc::group(a0) } }
    { fn f<'s>(a0: &'s isakit::kpack::Toc) -> std::option::Option<&'s [u8]> { isakit::kpack::Toc::family(a0) } }
    { fn f<'s>(a0: &'s isakit::kpack::Toc) -> impl std::iter::Iterator<Item = &'s [u8]> { isakit::kpack::Toc::arches(a0) } }
    { fn f<'s>(a0: &'s isakit::kpack::Toc) -> isakit::kpack::Scheme { isakit::kpack::Toc::scheme(a0) } }
    { fn f<'s>(a0: &'s isakit::kpack::Toc) -> &'s [isakit::kpack::Entry] { isakit::kpack::Toc::entries(a0) } }
    { fn f<'s>(a0: &'s isakit::kpack::Toc, a1: impl std::convert::AsRef<[u8]>, a2: impl std::convert::AsRef<[u8]>) -> isakit::Result<&'s isakit::kpack::Entry> { isakit::kpack::Toc::entry(a0, a1, a2) } }
    { fn f<'s>(a0: &'s isakit::kpack::Toc) -> &'s isakit::msgpack::Value { isakit::kpack::Toc::value(a0) } }
    { fn f<'s>(a0: &'s isakit::kpack::Toc, a1: &isakit::kpack::Entry) -> std::option::Option<&'s isakit::msgpack::Value> { isakit::kpack::Toc::record(a0, a1) } }
    { fn f(it: isakit::kpack::Toc) -> impl std::marker::Send { it } }
    { fn f(it: isakit::kpack::Toc) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::kpack::Toc) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::kpack::Toc) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::kpack::Toc) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::kpack::Toc) -> impl std::cmp::Eq { it } }
};
// isakit::msgpack::Data
const _: () = {
    { fn f(it: &isakit::msgpack::Data) { if let isakit::msgpack::Data::Nil {  } = it { } } }
    { fn f(it: &isakit::msgpack::Data) { if let isakit::msgpack::Data::Bool { 0: a0 } = it { is::<bool>(a0); } } }
    { fn f(it: &isakit::msgpack::Data) { if let isakit::msgpack::Data::Int { 0: a0 } = it { is::<i128>(a0); } } }
    { fn f(it: &isakit::msgpack::Data) { if let isakit::msgpack::Data::F32 { 0: a0 } = it { is::<u32>(a0); } } }
    { fn f(it: &isakit::msgpack::Data) { if let isakit::msgpack::Data::F64 { 0: a0 } = it { is::<u64>(a0); } } }
    { fn f(it: &isakit::msgpack::Data) { if let isakit::msgpack::Data::Str { 0: a0 } = it { is::<isakit::Name>(a0); } } }
    { fn f(it: &isakit::msgpack::Data) { if let isakit::msgpack::Data::Bin { 0: a0 } = it { is::<std::vec::Vec<u8>>(a0); } } }
    { fn f(it: &isakit::msgpack::Data) { if let isakit::msgpack::Data::Array { 0: a0 } = it { is::<std::vec::Vec<isakit::msgpack::Value>>(a0); } } }
    { fn f(it: &isakit::msgpack::Data) { if let isakit::msgpack::Data::Map { 0: a0 } = it { is::<std::vec::Vec<(isakit::msgpack::Value, isakit::msgpack::Value)>>(a0); } } }
    { fn f(it: &isakit::msgpack::Data) { if let isakit::msgpack::Data::Ext { 0: a0, 1: a1 } = it { is::<i8>(a0); is::<std::vec::Vec<u8>>(a1); } } }
    { fn f(it: isakit::msgpack::Data) -> impl std::marker::Send { it } }
    { fn f(it: isakit::msgpack::Data) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::msgpack::Data) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::msgpack::Data) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::msgpack::Data) -> impl std::default::Default { it } }
    { fn f(it: isakit::msgpack::Data) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::msgpack::Data) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::msgpack::Data) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::msgpack::Value) -> impl std::convert::From<isakit::msgpack::Data> { it } }
};
// isakit::msgpack::Value
const _: () = {
    { fn f(it: &isakit::msgpack::Value) { if let isakit::msgpack::Value { data: a0, .. } = it { is::<isakit::msgpack::Data>(a0); } } }
    { fn f(a0: impl std::convert::AsRef<[u8]>) -> isakit::Result<isakit::msgpack::Value> { isakit::msgpack::Value::parse(a0) } }
    { fn f<'s>(a0: &'s isakit::msgpack::Value) -> isakit::Result<std::vec::Vec<u8>> { isakit::msgpack::Value::to_bytes(a0) } }
    { fn f<'s>(a0: &'s isakit::msgpack::Value) -> std::option::Option<u64> { isakit::msgpack::Value::as_u64(a0) } }
    { fn f<'s>(a0: &'s isakit::msgpack::Value) -> std::option::Option<i64> { isakit::msgpack::Value::as_i64(a0) } }
    { fn f<'s>(a0: &'s isakit::msgpack::Value) -> std::option::Option<bool> { isakit::msgpack::Value::as_bool(a0) } }
    { fn f<'s>(a0: &'s isakit::msgpack::Value) -> std::option::Option<&'s [u8]> { isakit::msgpack::Value::as_bytes(a0) } }
    { fn f<'s>(a0: &'s isakit::msgpack::Value) -> std::option::Option<&'s str> { isakit::msgpack::Value::as_str(a0) } }
    { fn f<'s>(a0: &'s isakit::msgpack::Value) -> std::option::Option<&'s [isakit::msgpack::Value]> { isakit::msgpack::Value::as_array(a0) } }
    { fn f<'s>(a0: &'s mut isakit::msgpack::Value) -> std::option::Option<&'s mut std::vec::Vec<isakit::msgpack::Value>> { isakit::msgpack::Value::as_array_mut(a0) } }
    { fn f<'s>(a0: &'s isakit::msgpack::Value) -> std::option::Option<&'s [(isakit::msgpack::Value, isakit::msgpack::Value)]> { isakit::msgpack::Value::as_map(a0) } }
    { fn f<'s>(a0: &'s mut isakit::msgpack::Value) -> std::option::Option<&'s mut std::vec::Vec<(isakit::msgpack::Value, isakit::msgpack::Value)>> { isakit::msgpack::Value::as_map_mut(a0) } }
    { fn f<'s>(a0: &'s isakit::msgpack::Value, a1: &str) -> std::option::Option<&'s isakit::msgpack::Value> { isakit::msgpack::Value::get(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::msgpack::Value, a1: &str) -> std::option::Option<&'s mut isakit::msgpack::Value> { isakit::msgpack::Value::get_mut(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::msgpack::Value, a1: &str, a2: isakit::msgpack::Value) { isakit::msgpack::Value::insert(a0, a1, a2) } }
    { fn f<'s>(a0: &'s mut isakit::msgpack::Value, a1: &str) -> std::option::Option<isakit::msgpack::Value> { isakit::msgpack::Value::remove(a0, a1) } }
    { fn f(it: isakit::msgpack::Value) -> impl std::marker::Send { it } }
    { fn f(it: isakit::msgpack::Value) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::amdhsa::Metadata) -> impl std::convert::From<isakit::msgpack::Value> { it } }
    { fn f(it: isakit::msgpack::Value) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::msgpack::Value) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::msgpack::Value) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::msgpack::Value) -> impl std::default::Default { it } }
    { fn f(it: isakit::msgpack::Value) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::msgpack::Value) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::msgpack::Value) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::msgpack::Value) -> impl std::convert::From<isakit::msgpack::Data> { it } }
    { fn f(it: isakit::msgpack::Value) -> impl std::convert::From<bool> { it } }
    { fn f(it: isakit::msgpack::Value) -> impl std::convert::From<u64> { it } }
    { fn f(it: isakit::msgpack::Value) -> impl std::convert::From<i64> { it } }
    { fn f(it: isakit::msgpack::Value) -> impl std::convert::From<&'static str> { it } }
    { fn f(it: isakit::msgpack::Value) -> impl std::convert::From<std::vec::Vec<isakit::msgpack::Value>> { it } }
};
// isakit::printable
const _: () = {
    { fn f<T: std::convert::AsRef<[u8]> + ?std::marker::Sized>(a0: &T) -> impl std::fmt::Display + '_ { isakit::printable(a0) } }
};
// isakit::rocroller::Architecture
const _: () = {
    { fn f(it: &isakit::rocroller::Architecture) { if let isakit::rocroller::Architecture { target: a0, inner_target: a1, capabilities: a2, instructions: a3, .. } = it { is::<isakit::Name>(a0); is::<std::option::Option<isakit::Name>>(a1); is::<std::vec::Vec<isakit::rocroller::Capability>>(a2); is::<std::vec::Vec<isakit::rocroller::Instruction>>(a3); } } }
    { fn f<'s>(a0: &'s isakit::rocroller::Architecture, a1: &isakit::rocroller::Architecture) -> std::vec::Vec<isakit::Change> { isakit::rocroller::Architecture::diff(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::rocroller::Architecture, a1: isakit::rocroller::CapabilityId) -> std::option::Option<i32> { isakit::rocroller::Architecture::capability(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::rocroller::Architecture, a1: isakit::rocroller::CapabilityId, a2: i32) -> isakit::Result<std::option::Option<i32>> { isakit::rocroller::Architecture::set_capability(a0, a1, a2) } }
    { fn f<'s>(a0: &'s mut isakit::rocroller::Architecture, a1: isakit::rocroller::CapabilityId) -> isakit::Result<i32> { isakit::rocroller::Architecture::remove_capability(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::rocroller::Architecture, a1: impl std::convert::AsRef<[u8]>) -> isakit::Result<&'s isakit::rocroller::Instruction> { isakit::rocroller::Architecture::instruction(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::rocroller::Architecture, a1: impl std::convert::AsRef<[u8]>) -> isakit::Result<&'s mut isakit::rocroller::Instruction> { isakit::rocroller::Architecture::instruction_mut(a0, a1) } }
    { fn f(a0: impl std::convert::Into<isakit::Name>) -> isakit::rocroller::Architecture { isakit::rocroller::Architecture::new(a0) } }
    { fn f(it: isakit::rocroller::Architecture) -> impl std::marker::Send { it } }
    { fn f(it: isakit::rocroller::Architecture) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::rocroller::Architecture) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::rocroller::Architecture) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::rocroller::Architecture) -> impl std::default::Default { it } }
    { fn f(it: isakit::rocroller::Architecture) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::rocroller::Architecture) -> impl std::cmp::Eq { it } }
};
// isakit::rocroller::Capability
const _: () = {
    { fn f(it: &isakit::rocroller::Capability) { if let isakit::rocroller::Capability { id: a0, value: a1, .. } = it { is::<isakit::rocroller::CapabilityId>(a0); is::<i32>(a1); } } }
    { fn f(a0: isakit::rocroller::CapabilityId, a1: i32) -> isakit::rocroller::Capability { isakit::rocroller::Capability::new(a0, a1) } }
    { fn f(it: isakit::rocroller::Capability) -> impl std::marker::Send { it } }
    { fn f(it: isakit::rocroller::Capability) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::rocroller::Capability) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::rocroller::Capability) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::rocroller::Capability) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::rocroller::Capability) -> impl std::cmp::Eq { it } }
};
// isakit::rocroller::CapabilityId
const _: () = {
    { fn f(it: &isakit::rocroller::CapabilityId) { if let isakit::rocroller::CapabilityId { 0: a0 } = it { is::<u8>(a0); } } }
    { fn f(a0: isakit::rocroller::CapabilityId, a1: std::option::Option<&str>) -> isakit::Result<i32> { isakit::rocroller::CapabilityId::parse_value(a0, a1) } }
    { fn f(a0: isakit::rocroller::CapabilityId) -> std::option::Option<&'static str> { isakit::rocroller::CapabilityId::name(a0) } }
    { fn f() -> impl std::iter::Iterator<Item = &'static str> { isakit::rocroller::CapabilityId::names() } }
    { fn f(a0: isakit::rocroller::CapabilityId) -> bool { isakit::rocroller::CapabilityId::is_flag(a0) } }
    { fn f(a0: isakit::rocroller::CapabilityId) -> bool { isakit::rocroller::CapabilityId::is_quantity(a0) } }
    { fn f(it: isakit::rocroller::CapabilityId) -> impl std::marker::Send { it } }
    { fn f(it: isakit::rocroller::CapabilityId) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::rocroller::CapabilityId) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::rocroller::CapabilityId) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::rocroller::CapabilityId) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::rocroller::CapabilityId) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::rocroller::CapabilityId) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::rocroller::CapabilityId) -> impl std::cmp::PartialOrd { it } }
    { fn f(it: isakit::rocroller::CapabilityId) -> impl std::cmp::Ord { it } }
    { fn f(it: isakit::rocroller::CapabilityId) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::rocroller::CapabilityId) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::rocroller::CapabilityId) -> impl std::str::FromStr<Err = isakit::Error> { it } }
};
// isakit::rocroller::Field
const _: () = {
    { fn f(it: &isakit::rocroller::Field) { if let isakit::rocroller::Field::WaitCount {  } = it { } } }
    { fn f(it: &isakit::rocroller::Field) { if let isakit::rocroller::Field::WaitQueues {  } = it { } } }
    { fn f(it: &isakit::rocroller::Field) { if let isakit::rocroller::Field::Latency {  } = it { } } }
    { fn f(it: &isakit::rocroller::Field) { if let isakit::rocroller::Field::ImplicitAccess {  } = it { } } }
    { fn f(it: &isakit::rocroller::Field) { if let isakit::rocroller::Field::IsBranch {  } = it { } } }
    { fn f(it: &isakit::rocroller::Field) { if let isakit::rocroller::Field::MaxOffset {  } = it { } } }
    const _: &[isakit::rocroller::Field] = isakit::rocroller::Field::ALL;
    { fn f(it: isakit::rocroller::Field) -> impl std::marker::Send { it } }
    { fn f(it: isakit::rocroller::Field) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::rocroller::Field) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::rocroller::Field) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::rocroller::Field) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::rocroller::Field) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::rocroller::Field) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::rocroller::Field) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::rocroller::Field) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::rocroller::Field) -> impl std::str::FromStr<Err = isakit::Error> { it } }
};
// isakit::rocroller::Instruction
const _: () = {
    { fn f(it: &isakit::rocroller::Instruction) { if let isakit::rocroller::Instruction { name: a0, inner_name: a1, wait_count: a2, wait_queues: a3, latency: a4, implicit_access: a5, is_branch: a6, max_offset: a7, .. } = it { is::<isakit::Name>(a0); is::<std::option::Option<isakit::Name>>(a1); is::<i32>(a2); is::<std::vec::Vec<isakit::rocroller::Queue>>(a3); is::<i32>(a4); is::<bool>(a5); is::<bool>(a6); is::<u32>(a7); } } }
    { fn f<'s>(a0: &'s isakit::rocroller::Instruction, a1: isakit::rocroller::Field) -> std::string::String { isakit::rocroller::Instruction::field(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::rocroller::Instruction, a1: isakit::rocroller::Field, a2: &str) -> isakit::Result<()> { isakit::rocroller::Instruction::set_field(a0, a1, a2) } }
    { fn f(a0: impl std::convert::Into<isakit::Name>) -> isakit::rocroller::Instruction { isakit::rocroller::Instruction::new(a0) } }
    { fn f(it: isakit::rocroller::Instruction) -> impl std::marker::Send { it } }
    { fn f(it: isakit::rocroller::Instruction) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::rocroller::Instruction) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::rocroller::Instruction) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::rocroller::Instruction) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::rocroller::Instruction) -> impl std::cmp::Eq { it } }
};
// isakit::rocroller::Queue
const _: () = {
    { fn f(it: &isakit::rocroller::Queue) { if let isakit::rocroller::Queue { 0: a0 } = it { is::<u8>(a0); } } }
    { fn f(a0: isakit::rocroller::Queue) -> std::option::Option<&'static str> { isakit::rocroller::Queue::name(a0) } }
    { fn f(it: isakit::rocroller::Queue) -> impl std::marker::Send { it } }
    { fn f(it: isakit::rocroller::Queue) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::rocroller::Queue) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::rocroller::Queue) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::rocroller::Queue) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::rocroller::Queue) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::rocroller::Queue) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::rocroller::Queue) -> impl std::cmp::PartialOrd { it } }
    { fn f(it: isakit::rocroller::Queue) -> impl std::cmp::Ord { it } }
    { fn f(it: isakit::rocroller::Queue) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::rocroller::Queue) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::rocroller::Queue) -> impl std::str::FromStr<Err = isakit::Error> { it } }
};
// isakit::rocroller::Table
const _: () = {
    { fn f(it: &isakit::rocroller::Table) { if let isakit::rocroller::Table { architectures: a0, trailer: a1, .. } = it { is::<std::vec::Vec<isakit::rocroller::Architecture>>(a0); is::<isakit::Blob>(a1); } } }
    { fn f<'s>(a0: &'s isakit::rocroller::Table) -> std::vec::Vec<isakit::Finding> { isakit::rocroller::Table::check(a0) } }
    { fn f<'s>(a0: &'s isakit::rocroller::Table) -> impl std::fmt::Display + 's { isakit::rocroller::Table::outline(a0) } }
    { fn f<'s>(a0: &'s isakit::rocroller::Table, a1: &isakit::rocroller::Table) -> std::vec::Vec<isakit::Change> { isakit::rocroller::Table::diff(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::rocroller::Table, a1: impl std::convert::AsRef<[u8]>) -> isakit::Result<&'s isakit::rocroller::Architecture> { isakit::rocroller::Table::architecture(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::rocroller::Table, a1: impl std::convert::AsRef<[u8]>) -> isakit::Result<&'s mut isakit::rocroller::Architecture> { isakit::rocroller::Table::architecture_mut(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::rocroller::Table, a1: &[impl std::convert::AsRef<[u8]>]) -> isakit::Result<()> { isakit::rocroller::Table::keep(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::rocroller::Table) -> std::string::String { isakit::rocroller::Table::to_json(a0) } }
    { fn f(a0: impl std::convert::AsRef<[u8]>) -> isakit::Result<isakit::rocroller::Table> { isakit::rocroller::Table::from_json(a0) } }
    { fn f(a0: &[u8]) -> bool { isakit::rocroller::Table::recognises(a0) } }
    { fn f(a0: impl std::convert::Into<isakit::Blob>) -> isakit::Result<isakit::rocroller::Table> { isakit::rocroller::Table::parse(a0) } }
    { fn f<'s>(a0: &'s isakit::rocroller::Table) -> isakit::Result<std::vec::Vec<u8>> { isakit::rocroller::Table::to_bytes(a0) } }
    { fn f(it: isakit::rocroller::Table) -> impl std::marker::Send { it } }
    { fn f(it: isakit::rocroller::Table) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::rocroller::Table) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::rocroller::Table) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::rocroller::Table) -> impl std::default::Default { it } }
    { fn f(it: isakit::rocroller::Table) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::rocroller::Table) -> impl std::cmp::Eq { it } }
};
// isakit::visa::Alignment
const _: () = {
    { fn f(it: &isakit::visa::Alignment) { if let isakit::visa::Alignment { 0: a0 } = it { is::<u8>(a0); } } }
    const _: isakit::visa::Alignment = isakit::visa::Alignment::BYTE;
    const _: isakit::visa::Alignment = isakit::visa::Alignment::WORD;
    const _: isakit::visa::Alignment = isakit::visa::Alignment::DWORD;
    const _: isakit::visa::Alignment = isakit::visa::Alignment::QWORD;
    const _: isakit::visa::Alignment = isakit::visa::Alignment::OWORD;
    const _: isakit::visa::Alignment = isakit::visa::Alignment::GRF;
    const _: isakit::visa::Alignment = isakit::visa::Alignment::TWO_GRFS;
    const _: isakit::visa::Alignment = isakit::visa::Alignment::BYTES_32;
    const _: isakit::visa::Alignment = isakit::visa::Alignment::BYTES_64;
    const _: isakit::visa::Alignment = isakit::visa::Alignment::BYTES_128;
    { const fn f(a0: isakit::visa::Alignment) -> std::option::Option<&'static str> { isakit::visa::Alignment::name(a0) } }
    { fn f(it: isakit::visa::Alignment) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Alignment) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Alignment) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Alignment) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::Alignment) -> impl std::default::Default { it } }
    { fn f(it: isakit::visa::Alignment) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Alignment) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::Alignment) -> impl std::cmp::PartialOrd { it } }
    { fn f(it: isakit::visa::Alignment) -> impl std::cmp::Ord { it } }
    { fn f(it: isakit::visa::Alignment) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::visa::Alignment) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::visa::Alignment) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Alignment) -> impl std::str::FromStr<Err = isakit::Error> { it } }
};
// isakit::visa::Attribute
const _: () = {
    { fn f(it: &isakit::visa::Attribute) { if let isakit::visa::Attribute { name: a0, value: a1, .. } = it { is::<u32>(a0); is::<std::vec::Vec<u8>>(a1); } } }
    { fn f(a0: u32, a1: impl std::convert::Into<std::vec::Vec<u8>>) -> isakit::visa::Attribute { isakit::visa::Attribute::new(a0, a1) } }
    { fn f(it: isakit::visa::Attribute) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Attribute) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Attribute) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Attribute) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Attribute) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Attribute) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::Attribute) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::visa::Attributes) -> impl std::iter::FromIterator<isakit::visa::Attribute> { it } }
};
// isakit::visa::AttributeType
const _: () = {
    { fn f(it: &isakit::visa::AttributeType) { if let isakit::visa::AttributeType::Flag {  } = it { } } }
    { fn f(it: &isakit::visa::AttributeType) { if let isakit::visa::AttributeType::U8 {  } = it { } } }
    { fn f(it: &isakit::visa::AttributeType) { if let isakit::visa::AttributeType::U16 {  } = it { } } }
    { fn f(it: &isakit::visa::AttributeType) { if let isakit::visa::AttributeType::U32 {  } = it { } } }
    { fn f(it: &isakit::visa::AttributeType) { if let isakit::visa::AttributeType::String {  } = it { } } }
    { fn f(it: &isakit::visa::AttributeType) { if let isakit::visa::AttributeType::Bytes {  } = it { } } }
    { fn f(a0: impl std::convert::AsRef<[u8]>) -> std::option::Option<isakit::visa::AttributeType> { isakit::visa::AttributeType::well_known(a0) } }
    { fn f() -> impl std::iter::Iterator<Item = &'static str> { isakit::visa::AttributeType::well_known_names() } }
    { fn f(a0: isakit::visa::AttributeType, a1: std::option::Option<&str>) -> isakit::Result<isakit::visa::AttributeValue> { isakit::visa::AttributeType::parse_value(a0, a1) } }
    { fn f(it: isakit::visa::AttributeType) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::AttributeType) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::AttributeType) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::AttributeType) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::AttributeType) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::AttributeType) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::AttributeType) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::AttributeType) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::visa::AttributeType) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::visa::AttributeType) -> impl std::str::FromStr<Err = isakit::Error> { it } }
};
// isakit::visa::AttributeValue
const _: () = {
    { fn f(it: &isakit::visa::AttributeValue) { if let isakit::visa::AttributeValue::Flag {  } = it { } } }
    { fn f(it: &isakit::visa::AttributeValue) { if let isakit::visa::AttributeValue::U8 { 0: a0 } = it { is::<u8>(a0); } } }
    { fn f(it: &isakit::visa::AttributeValue) { if let isakit::visa::AttributeValue::U16 { 0: a0 } = it { is::<u16>(a0); } } }
    { fn f(it: &isakit::visa::AttributeValue) { if let isakit::visa::AttributeValue::U32 { 0: a0 } = it { is::<u32>(a0); } } }
    { fn f(it: &isakit::visa::AttributeValue) { if let isakit::visa::AttributeValue::String { 0: a0 } = it { is::<isakit::Name>(a0); } } }
    { fn f(it: &isakit::visa::AttributeValue) { if let isakit::visa::AttributeValue::Bytes { 0: a0 } = it { is::<std::vec::Vec<u8>>(a0); } } }
    { fn f(a0: impl std::convert::AsRef<[u8]>, a1: &[u8]) -> isakit::visa::AttributeValue { isakit::visa::AttributeValue::decode(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::visa::AttributeValue) -> std::vec::Vec<u8> { isakit::visa::AttributeValue::to_bytes(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::AttributeValue) -> isakit::visa::AttributeType { isakit::visa::AttributeValue::ty(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::AttributeValue) -> std::option::Option<u32> { isakit::visa::AttributeValue::as_integer(a0) } }
    { fn f(it: isakit::visa::AttributeValue) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::AttributeValue) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::AttributeValue) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::AttributeValue) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::AttributeValue) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::AttributeValue) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::AttributeValue) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::visa::AttributeValue) -> impl std::fmt::Display { it } }
};
// isakit::visa::Attributes
const _: () = {
    { fn f(it: &isakit::visa::Attributes) { if let isakit::visa::Attributes { .. } = it { } } }
    { fn f<'s>(a0: &'s mut isakit::visa::Attributes, a1: isakit::visa::Attribute) { isakit::visa::Attributes::push(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Attributes, a1: impl std::ops::FnMut(&isakit::visa::Attribute) -> bool) { isakit::visa::Attributes::retain(a0, a1) } }
    { fn f(it: isakit::visa::Attributes) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Attributes) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Attributes) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Attributes) -> impl std::default::Default { it } }
    { fn f(it: isakit::visa::Attributes) -> impl std::ops::Deref<Target = [isakit::visa::Attribute]> { it } }
    { fn f(it: isakit::visa::Attributes) -> impl std::ops::DerefMut { it } }
    { fn f(it: isakit::visa::Attributes) -> impl std::convert::From<std::vec::Vec<isakit::visa::Attribute>> { it } }
    { fn f(it: isakit::visa::Attributes) -> impl std::iter::FromIterator<isakit::visa::Attribute> { it } }
    { fn f<'a>(it: &'a isakit::visa::Attributes) -> impl std::iter::IntoIterator<Item = &'a isakit::visa::Attribute, IntoIter = std::slice::Iter<'a, isakit::visa::Attribute>> { it } }
    { fn f(it: isakit::visa::Attributes) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Attributes) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::Attributes) -> impl std::fmt::Debug { it } }
};
// isakit::visa::Body
const _: () = {
    { fn f(it: &isakit::visa::Body) { if let isakit::visa::Body { strings: a0, name: a1, variables: a2, addresses: a3, predicates: a4, labels: a5, samplers: a6, surfaces: a7, vmes: a8, attributes: a9, code: a10, .. } = it { is::<isakit::visa::StringPool>(a0); is::<u32>(a1); is::<std::vec::Vec<isakit::visa::Variable>>(a2); is::<std::vec::Vec<isakit::visa::Symbol>>(a3); is::<std::vec::Vec<isakit::visa::Symbol>>(a4); is::<std::vec::Vec<isakit::visa::Label>>(a5); is::<std::vec::Vec<isakit::visa::Symbol>>(a6); is::<std::vec::Vec<isakit::visa::Symbol>>(a7); is::<std::vec::Vec<isakit::visa::Symbol>>(a8); is::<isakit::visa::Attributes>(a9); is::<isakit::Blob>(a10); } } }
    { fn f<'s>(a0: &'s isakit::visa::Body, a1: &isakit::visa::Attribute) -> isakit::visa::AttributeValue { isakit::visa::Body::attribute_value(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::visa::Body, a1: impl std::convert::AsRef<[u8]>) -> std::option::Option<isakit::visa::AttributeValue> { isakit::visa::Body::attribute(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::visa::Body, a1: impl std::convert::AsRef<[u8]>, a2: std::option::Option<&str>) -> isakit::Result<isakit::visa::AttributeValue> { isakit::visa::Body::parse_attribute(a0, a1, a2) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Body, a1: impl std::convert::AsRef<[u8]>, a2: isakit::visa::AttributeValue) -> isakit::Result<()> { isakit::visa::Body::set_attribute(a0, a1, a2) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Body, a1: impl std::convert::AsRef<[u8]>) -> isakit::Result<isakit::visa::AttributeValue> { isakit::visa::Body::remove_attribute(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::visa::Body, a1: isakit::visa::Version) -> isakit::visa::inst::Instructions { isakit::visa::Body::instructions(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Body, a1: isakit::visa::Version, a2: std::ops::Range<usize>, a3: &[isakit::visa::inst::Instruction]) -> isakit::Result<()> { isakit::visa::Body::splice_instructions(a0, a1, a2, a3) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Body, a1: isakit::visa::Version, a2: usize, a3: &isakit::visa::inst::Instruction) -> isakit::Result<()> { isakit::visa::Body::insert_instruction(a0, a1, a2, a3) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Body, a1: isakit::visa::Version, a2: usize, a3: &isakit::visa::inst::Instruction) -> isakit::Result<()> { isakit::visa::Body::replace_instruction(a0, a1, a2, a3) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Body, a1: isakit::visa::Version, a2: usize) -> isakit::Result<()> { isakit::visa::Body::remove_instruction(a0, a1, a2) } }
    { fn f(a0: impl std::convert::AsRef<[u8]>) -> isakit::Result<isakit::visa::Body> { isakit::visa::Body::new(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::Body) -> bool { isakit::visa::Body::is_stripped(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::Body, a1: isakit::visa::Table) -> usize { isakit::visa::Body::count(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::visa::Body, a1: isakit::visa::Table, a2: u32) -> std::option::Option<u32> { isakit::visa::Body::symbol_name(a0, a1, a2) } }
    { fn f<'s>(a0: &'s isakit::visa::Body, a1: u32) -> std::option::Option<&'s isakit::visa::Variable> { isakit::visa::Body::variable(a0, a1) } }
    { fn f(it: isakit::visa::Body) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Body) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Body) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Body) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Body) -> impl std::default::Default { it } }
    { fn f(it: isakit::visa::Body) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Body) -> impl std::cmp::Eq { it } }
};
// isakit::visa::Duplicates
const _: () = {
    { fn f(it: &isakit::visa::Duplicates) { if let isakit::visa::Duplicates::Refuse {  } = it { } } }
    { fn f(it: &isakit::visa::Duplicates) { if let isakit::visa::Duplicates::ShareIdentical {  } = it { } } }
    { fn f(it: isakit::visa::Duplicates) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Duplicates) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Duplicates) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Duplicates) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::Duplicates) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Duplicates) -> impl std::default::Default { it } }
    { fn f(it: isakit::visa::Duplicates) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Duplicates) -> impl std::cmp::Eq { it } }
};
// isakit::visa::Extent
const _: () = {
    { fn f(it: &isakit::visa::Extent) { if let isakit::visa::Extent { offset: a0, size: a1, .. } = it { is::<u32>(a0); is::<u32>(a1); } } }
    { fn f(it: isakit::visa::Extent) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Extent) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Extent) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Extent) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::Extent) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Extent) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::Extent) -> impl std::cmp::PartialEq { it } }
};
// isakit::visa::Field
const _: () = {
    { fn f<'a>(it: &isakit::visa::Field<'a>) { if let isakit::visa::Field { offset: a0, bytes: a1, path: a2, value: a3, fault: a4, .. } = it { is::<usize>(a0); is::<&'a [u8]>(a1); is::<&'a str>(a2); is::<&'a str>(a3); is::<std::option::Option<&'a isakit::Error>>(a4); } } }
    { fn f<'a>(it: isakit::visa::Field<'a>) -> impl std::marker::Send { it } }
    { fn f<'a>(it: isakit::visa::Field<'a>) -> impl std::marker::Sync { it } }
    { fn f<'a>(it: isakit::visa::Field<'a>) -> impl std::clone::Clone { it } }
    { fn f<'a>(it: isakit::visa::Field<'a>) -> impl std::marker::Copy { it } }
    { fn f<'a>(it: isakit::visa::Field<'a>) -> impl std::fmt::Debug { it } }
};
// isakit::visa::Function
const _: () = {
    { fn f(it: &isakit::visa::Function) { if let isakit::visa::Function { linkage: a0, name: a1, relocations: a2, body: a3, input_size: a4, return_size: a5, .. } = it { is::<isakit::visa::Linkage>(a0); is::<isakit::Name>(a1); is::<isakit::visa::Relocations>(a2); is::<std::option::Option<isakit::visa::Body>>(a3); is::<u8>(a4); is::<u8>(a5); } } }
    { fn f(a0: impl std::convert::Into<isakit::Name>, a1: std::option::Option<isakit::visa::Body>) -> isakit::visa::Function { isakit::visa::Function::new(a0, a1) } }
    { fn f(it: isakit::visa::Function) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Function) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Function) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Function) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Function) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Function) -> impl std::cmp::Eq { it } }
};
// isakit::visa::FunctionEntry
const _: () = {
    { fn f(it: &isakit::visa::FunctionEntry) { if let isakit::visa::FunctionEntry { linkage: a0, name: a1, body: a2, relocations: a3, .. } = it { is::<isakit::visa::Linkage>(a0); is::<isakit::Name>(a1); is::<isakit::visa::Extent>(a2); is::<isakit::visa::Relocations>(a3); } } }
    { fn f(it: isakit::visa::FunctionEntry) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::FunctionEntry) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::FunctionEntry) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::FunctionEntry) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::FunctionEntry) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::FunctionEntry) -> impl std::cmp::Eq { it } }
};
// isakit::visa::GenBinary
const _: () = {
    { fn f(it: &isakit::visa::GenBinary) { if let isakit::visa::GenBinary { platform: a0, bytes: a1, .. } = it { is::<isakit::visa::Platform>(a0); is::<isakit::Blob>(a1); } } }
    { fn f(a0: isakit::visa::Platform, a1: impl std::convert::Into<isakit::Blob>) -> isakit::visa::GenBinary { isakit::visa::GenBinary::new(a0, a1) } }
    { fn f(it: isakit::visa::GenBinary) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::GenBinary) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::GenBinary) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::GenBinary) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::GenBinary) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::GenBinary) -> impl std::cmp::Eq { it } }
};
// isakit::visa::GenEntry
const _: () = {
    { fn f(it: &isakit::visa::GenEntry) { if let isakit::visa::GenEntry { platform: a0, extent: a1, .. } = it { is::<isakit::visa::Platform>(a0); is::<isakit::visa::Extent>(a1); } } }
    { fn f(it: isakit::visa::GenEntry) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::GenEntry) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::GenEntry) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::GenEntry) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::GenEntry) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::GenEntry) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::GenEntry) -> impl std::cmp::Eq { it } }
};
// isakit::visa::Global
const _: () = {
    { fn f(it: &isakit::visa::Global) { if let isakit::visa::Global { linkage: a0, name: a1, ty: a2, alignment: a3, elements: a4, attributes: a5, .. } = it { is::<isakit::visa::Linkage>(a0); is::<isakit::Name>(a1); is::<isakit::visa::Type>(a2); is::<isakit::visa::Alignment>(a3); is::<u16>(a4); is::<isakit::visa::Attributes>(a5); } } }
    { fn f(a0: impl std::convert::Into<isakit::Name>, a1: isakit::visa::Type, a2: u16) -> isakit::visa::Global { isakit::visa::Global::new(a0, a1, a2) } }
    { fn f(it: isakit::visa::Global) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Global) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Global) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Global) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Global) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Global) -> impl std::cmp::Eq { it } }
};
// isakit::visa::Header
const _: () = {
    { fn f(it: &isakit::visa::Header) { if let isakit::visa::Header { version: a0, kernels: a1, globals: a2, functions: a3, size: a4, .. } = it { is::<isakit::visa::Version>(a0); is::<std::vec::Vec<isakit::visa::KernelEntry>>(a1); is::<std::vec::Vec<isakit::visa::Global>>(a2); is::<std::vec::Vec<isakit::visa::FunctionEntry>>(a3); is::<usize>(a4); } } }
    const _: &'static [u8; 4] = isakit::visa::Header::MAGIC;
    { fn f(a0: &[u8]) -> isakit::Result<isakit::visa::Header> { isakit::visa::Header::parse(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::Header) -> u64 { isakit::visa::Header::object_size(a0) } }
    { fn f(it: isakit::visa::Header) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Header) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Header) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Header) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Header) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Header) -> impl std::cmp::Eq { it } }
};
// isakit::visa::Input
const _: () = {
    { fn f(it: &isakit::visa::Input) { if let isakit::visa::Input { kind: a0, id: a1, offset: a2, size: a3, .. } = it { is::<isakit::visa::InputKind>(a0); is::<u32>(a1); is::<u16>(a2); is::<u16>(a3); } } }
    { fn f(a0: isakit::visa::InputKind, a1: u32, a2: u16, a3: u16) -> isakit::visa::Input { isakit::visa::Input::new(a0, a1, a2, a3) } }
    { fn f<'s>(a0: &'s isakit::visa::Input) -> std::option::Option<isakit::visa::Table> { isakit::visa::Input::table(a0) } }
    { fn f(it: isakit::visa::Input) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Input) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Input) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Input) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::Input) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Input) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Input) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::Input) -> impl std::hash::Hash { it } }
};
// isakit::visa::InputKind
const _: () = {
    { fn f(it: &isakit::visa::InputKind) { if let isakit::visa::InputKind { 0: a0 } = it { is::<u8>(a0); } } }
    const _: isakit::visa::InputKind = isakit::visa::InputKind::GENERAL;
    const _: isakit::visa::InputKind = isakit::visa::InputKind::SAMPLER;
    const _: isakit::visa::InputKind = isakit::visa::InputKind::SURFACE;
    const _: isakit::visa::InputKind = isakit::visa::InputKind::VME;
    const _: isakit::visa::InputKind = isakit::visa::InputKind::LOCAL_SIZE;
    const _: isakit::visa::InputKind = isakit::visa::InputKind::GROUP_COUNT;
    const _: isakit::visa::InputKind = isakit::visa::InputKind::LOCAL_ID;
    const _: isakit::visa::InputKind = isakit::visa::InputKind::SCOREBOARD_DELTAS;
    const _: isakit::visa::InputKind = isakit::visa::InputKind::SCOREBOARD_SURFACE;
    const _: isakit::visa::InputKind = isakit::visa::InputKind::SCOREBOARD_COUNT;
    const _: isakit::visa::InputKind = isakit::visa::InputKind::PSEUDO;
    { const fn f(a0: isakit::visa::InputKind) -> std::option::Option<&'static str> { isakit::visa::InputKind::name(a0) } }
    { const fn f(a0: isakit::visa::InputKind) -> isakit::visa::InputKind { isakit::visa::InputKind::class(a0) } }
    { fn f(it: isakit::visa::InputKind) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::InputKind) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::InputKind) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::InputKind) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::InputKind) -> impl std::default::Default { it } }
    { fn f(it: isakit::visa::InputKind) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::InputKind) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::InputKind) -> impl std::cmp::PartialOrd { it } }
    { fn f(it: isakit::visa::InputKind) -> impl std::cmp::Ord { it } }
    { fn f(it: isakit::visa::InputKind) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::visa::InputKind) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::visa::InputKind) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::InputKind) -> impl std::str::FromStr<Err = isakit::Error> { it } }
};
// isakit::visa::Kernel
const _: () = {
    { fn f(it: &isakit::visa::Kernel) { if let isakit::visa::Kernel { name: a0, relocations: a1, body: a2, inputs: a3, gen_binaries: a4, .. } = it { is::<isakit::Name>(a0); is::<isakit::visa::Relocations>(a1); is::<isakit::visa::Body>(a2); is::<std::vec::Vec<isakit::visa::Input>>(a3); is::<std::vec::Vec<isakit::visa::GenBinary>>(a4); } } }
    { fn f<'s>(a0: &'s isakit::visa::Kernel, a1: std::option::Option<isakit::visa::Platform>) -> isakit::Result<&'s isakit::visa::GenBinary> { isakit::visa::Kernel::gen_binary(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Kernel, a1: isakit::visa::Platform, a2: impl std::convert::Into<isakit::Blob>) -> isakit::Result<()> { isakit::visa::Kernel::add_gen_binary(a0, a1, a2) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Kernel, a1: std::option::Option<isakit::visa::Platform>, a2: impl std::convert::Into<isakit::Blob>) -> isakit::Result<isakit::Blob> { isakit::visa::Kernel::replace_gen_binary(a0, a1, a2) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Kernel, a1: std::option::Option<isakit::visa::Platform>) -> isakit::Result<isakit::visa::GenBinary> { isakit::visa::Kernel::remove_gen_binary(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Kernel, a1: std::option::Option<isakit::visa::Platform>, a2: isakit::visa::Platform) -> isakit::Result<isakit::visa::Platform> { isakit::visa::Kernel::retag_gen_binary(a0, a1, a2) } }
    { fn f<'s>(a0: &'s isakit::visa::Kernel, a1: impl std::convert::AsRef<[u8]>) -> isakit::Result<usize> { isakit::visa::Kernel::input_index(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Kernel, a1: impl std::convert::AsRef<[u8]>) -> isakit::Result<&'s mut isakit::visa::Input> { isakit::visa::Kernel::input_mut(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Kernel, a1: impl std::convert::Into<isakit::Name>) -> isakit::Result<()> { isakit::visa::Kernel::rename(a0, a1) } }
    { fn f(a0: impl std::convert::Into<isakit::Name>) -> isakit::Result<isakit::visa::Kernel> { isakit::visa::Kernel::new(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::Kernel, a1: &isakit::visa::Input) -> std::option::Option<&'s [u8]> { isakit::visa::Kernel::input_name(a0, a1) } }
    { fn f(it: isakit::visa::Kernel) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Kernel) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Kernel) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Kernel) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Kernel) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Kernel) -> impl std::cmp::Eq { it } }
};
// isakit::visa::KernelBuilder
const _: () = {
    { fn f(it: &isakit::visa::KernelBuilder) { if let isakit::visa::KernelBuilder { .. } = it { } } }
    { fn f(a0: impl std::convert::Into<isakit::Name>) -> isakit::visa::KernelBuilder { isakit::visa::KernelBuilder::new(a0) } }
    { fn f(a0: isakit::visa::KernelBuilder, a1: impl std::convert::AsRef<[u8]>, a2: isakit::visa::Type, a3: u16) -> isakit::visa::KernelBuilder { isakit::visa::KernelBuilder::variable(a0, a1, a2, a3) } }
    { fn f(a0: isakit::visa::KernelBuilder, a1: impl std::convert::AsRef<[u8]>, a2: u16) -> isakit::visa::KernelBuilder { isakit::visa::KernelBuilder::address(a0, a1, a2) } }
    { fn f(a0: isakit::visa::KernelBuilder, a1: impl std::convert::AsRef<[u8]>, a2: u16) -> isakit::visa::KernelBuilder { isakit::visa::KernelBuilder::predicate(a0, a1, a2) } }
    { fn f(a0: isakit::visa::KernelBuilder, a1: impl std::convert::AsRef<[u8]>, a2: isakit::visa::LabelKind) -> isakit::visa::KernelBuilder { isakit::visa::KernelBuilder::label(a0, a1, a2) } }
    { fn f(a0: isakit::visa::KernelBuilder, a1: impl std::convert::AsRef<[u8]>, a2: isakit::visa::Type, a3: u16) -> isakit::visa::KernelBuilder { isakit::visa::KernelBuilder::input(a0, a1, a2, a3) } }
    { fn f(a0: isakit::visa::KernelBuilder, a1: impl std::convert::AsRef<[u8]>) -> isakit::visa::KernelBuilder { isakit::visa::KernelBuilder::surface_input(a0, a1) } }
    { fn f(a0: isakit::visa::KernelBuilder, a1: impl std::convert::AsRef<[u8]>) -> isakit::visa::KernelBuilder { isakit::visa::KernelBuilder::sampler_input(a0, a1) } }
    { fn f(a0: isakit::visa::KernelBuilder, a1: impl std::convert::AsRef<[u8]>, a2: isakit::visa::AttributeValue) -> isakit::visa::KernelBuilder { isakit::visa::KernelBuilder::attribute(a0, a1, a2) } }
    { fn f(a0: isakit::visa::KernelBuilder, a1: impl std::convert::Into<isakit::Blob>) -> isakit::visa::KernelBuilder { isakit::visa::KernelBuilder::code(a0, a1) } }
    { fn f(a0: isakit::visa::KernelBuilder, a1: isakit::visa::Platform, a2: impl std::convert::Into<isakit::Blob>) -> isakit::visa::KernelBuilder { isakit::visa::KernelBuilder::gen_binary(a0, a1, a2) } }
    { fn f(a0: isakit::visa::KernelBuilder) -> isakit::Result<isakit::visa::Kernel> { isakit::visa::KernelBuilder::build(a0) } }
    { fn f(it: isakit::visa::KernelBuilder) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::KernelBuilder) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::KernelBuilder) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::KernelBuilder) -> impl std::fmt::Debug { it } }
};
// isakit::visa::KernelEntry
const _: () = {
    { fn f(it: &isakit::visa::KernelEntry) { if let isakit::visa::KernelEntry { name: a0, body: a1, input_offset: a2, relocations: a3, gen_binaries: a4, .. } = it { is::<isakit::Name>(a0); is::<isakit::visa::Extent>(a1); is::<u32>(a2); is::<isakit::visa::Relocations>(a3); is::<std::vec::Vec<isakit::visa::GenEntry>>(a4); } } }
    { fn f(it: isakit::visa::KernelEntry) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::KernelEntry) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::KernelEntry) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::KernelEntry) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::KernelEntry) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::KernelEntry) -> impl std::cmp::Eq { it } }
};
// isakit::visa::KernelPool
const _: () = {
    { fn f(it: &isakit::visa::KernelPool) { if let isakit::visa::KernelPool { .. } = it { } } }
    { fn f() -> isakit::visa::KernelPool { isakit::visa::KernelPool::new() } }
    { fn f<'s>(a0: &'s mut isakit::visa::KernelPool, a1: impl std::fmt::Display, a2: &isakit::visa::Object) -> std::vec::Vec<isakit::Finding> { isakit::visa::KernelPool::add(a0, a1, a2) } }
    { fn f(it: isakit::visa::KernelPool) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::KernelPool) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::KernelPool) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::KernelPool) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::KernelPool) -> impl std::default::Default { it } }
};
// isakit::visa::Label
const _: () = {
    { fn f(it: &isakit::visa::Label) { if let isakit::visa::Label { name: a0, kind: a1, attributes: a2, .. } = it { is::<u32>(a0); is::<isakit::visa::LabelKind>(a1); is::<isakit::visa::Attributes>(a2); } } }
    { fn f(a0: u32, a1: isakit::visa::LabelKind) -> isakit::visa::Label { isakit::visa::Label::new(a0, a1) } }
    { fn f(it: isakit::visa::Label) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Label) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Label) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Label) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Label) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Label) -> impl std::cmp::Eq { it } }
};
// isakit::visa::LabelKind
const _: () = {
    { fn f(it: &isakit::visa::LabelKind) { if let isakit::visa::LabelKind { 0: a0 } = it { is::<u8>(a0); } } }
    const _: isakit::visa::LabelKind = isakit::visa::LabelKind::BLOCK;
    const _: isakit::visa::LabelKind = isakit::visa::LabelKind::SUBROUTINE;
    const _: isakit::visa::LabelKind = isakit::visa::LabelKind::FAST_COMPOSITE;
    const _: isakit::visa::LabelKind = isakit::visa::LabelKind::FUNCTION;
    { const fn f(a0: isakit::visa::LabelKind) -> std::option::Option<&'static str> { isakit::visa::LabelKind::name(a0) } }
    { fn f(it: isakit::visa::LabelKind) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::LabelKind) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::LabelKind) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::LabelKind) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::LabelKind) -> impl std::default::Default { it } }
    { fn f(it: isakit::visa::LabelKind) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::LabelKind) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::LabelKind) -> impl std::cmp::PartialOrd { it } }
    { fn f(it: isakit::visa::LabelKind) -> impl std::cmp::Ord { it } }
    { fn f(it: isakit::visa::LabelKind) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::visa::LabelKind) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::visa::LabelKind) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::LabelKind) -> impl std::str::FromStr<Err = isakit::Error> { it } }
};
// isakit::visa::Linkage
const _: () = {
    { fn f(it: &isakit::visa::Linkage) { if let isakit::visa::Linkage { 0: a0 } = it { is::<u8>(a0); } } }
    const _: isakit::visa::Linkage = isakit::visa::Linkage::EXTERN;
    const _: isakit::visa::Linkage = isakit::visa::Linkage::STATIC;
    const _: isakit::visa::Linkage = isakit::visa::Linkage::GLOBAL;
    { const fn f(a0: isakit::visa::Linkage) -> std::option::Option<&'static str> { isakit::visa::Linkage::name(a0) } }
    { fn f(it: isakit::visa::Linkage) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Linkage) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Linkage) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Linkage) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::Linkage) -> impl std::default::Default { it } }
    { fn f(it: isakit::visa::Linkage) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Linkage) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::Linkage) -> impl std::cmp::PartialOrd { it } }
    { fn f(it: isakit::visa::Linkage) -> impl std::cmp::Ord { it } }
    { fn f(it: isakit::visa::Linkage) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::visa::Linkage) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::visa::Linkage) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Linkage) -> impl std::str::FromStr<Err = isakit::Error> { it } }
};
// isakit::visa::Loader
const _: () = {
    { fn f(it: &isakit::visa::Loader) { if let isakit::visa::Loader::Cm {  } = it { } } }
    { fn f(it: &isakit::visa::Loader) { if let isakit::visa::Loader::Vp {  } = it { } } }
    { fn f(it: isakit::visa::Loader) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Loader) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Loader) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Loader) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::Loader) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Loader) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Loader) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::Loader) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::visa::Loader) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::visa::Loader) -> impl std::str::FromStr<Err = isakit::Error> { it } }
};
// isakit::visa::Object
const _: () = {
    { fn f(it: &isakit::visa::Object) { if let isakit::visa::Object { version: a0, kernels: a1, globals: a2, functions: a3, trailer: a4, .. } = it { is::<isakit::visa::Version>(a0); is::<std::vec::Vec<isakit::visa::Kernel>>(a1); is::<std::vec::Vec<isakit::visa::Global>>(a2); is::<std::vec::Vec<isakit::visa::Function>>(a3); is::<isakit::Blob>(a4); } } }
    { fn f<'s>(a0: &'s isakit::visa::Object) -> std::vec::Vec<isakit::Finding> { isakit::visa::Object::check(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::Object, a1: isakit::visa::Loader, a2: std::option::Option<isakit::visa::Platform>) -> std::vec::Vec<isakit::Finding> { isakit::visa::Object::check_loader(a0, a1, a2) } }
    { fn f<'s>(a0: &'s isakit::visa::Object, a1: &isakit::visa::Object) -> std::vec::Vec<isakit::Change> { isakit::visa::Object::diff(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Object, a1: isakit::visa::Version) -> isakit::Result<()> { isakit::visa::Object::convert(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Object, a1: isakit::visa::Kernel) -> isakit::Result<()> { isakit::visa::Object::add_kernel(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Object, a1: impl std::convert::AsRef<[u8]>, a2: impl std::convert::Into<isakit::Name>) -> isakit::Result<()> { isakit::visa::Object::rename_kernel(a0, a1, a2) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Object, a1: impl std::convert::AsRef<[u8]>) -> isakit::Result<isakit::visa::Kernel> { isakit::visa::Object::remove_kernel(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::visa::Object, a1: impl std::convert::AsRef<[u8]>) -> isakit::Result<isakit::visa::Object> { isakit::visa::Object::extract_kernel(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Object, a1: isakit::visa::Object, a2: isakit::visa::Duplicates) -> isakit::Result<()> { isakit::visa::Object::merge(a0, a1, a2) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Object) -> usize { isakit::visa::Object::strip_paths(a0) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Object) -> usize { isakit::visa::Object::strip_instructions(a0) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Object) -> usize { isakit::visa::Object::strip_gen_binaries(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::Object) -> std::string::String { isakit::visa::Object::to_json(a0) } }
    { fn f(a0: impl std::convert::AsRef<[u8]>) -> isakit::Result<isakit::visa::Object> { isakit::visa::Object::from_json(a0) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Object) { isakit::visa::Object::repair(a0) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Object) { isakit::visa::Object::compact(a0) } }
    { fn f(a0: isakit::visa::Version) -> isakit::visa::Object { isakit::visa::Object::new(a0) } }
    { fn f(a0: impl std::convert::Into<isakit::Blob>) -> isakit::Result<isakit::visa::Object> { isakit::visa::Object::parse(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::Object) -> isakit::Result<std::vec::Vec<u8>> { isakit::visa::Object::to_bytes(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::Object, a1: impl std::convert::AsRef<[u8]>) -> isakit::Result<usize> { isakit::visa::Object::kernel_index(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::visa::Object, a1: impl std::convert::AsRef<[u8]>) -> isakit::Result<&'s isakit::visa::Kernel> { isakit::visa::Object::kernel(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::visa::Object, a1: impl std::convert::AsRef<[u8]>) -> isakit::Result<&'s mut isakit::visa::Kernel> { isakit::visa::Object::kernel_mut(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::visa::Object) -> impl std::fmt::Display + 's { isakit::visa::Object::outline(a0) } }
    { fn f(it: isakit::visa::Object) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Object) -> impl std::marker::Sync { it } }
    { fn f<'a>(it: isakit::visa::Object) -> impl arbitrary::Arbitrary<'a> { it } }
    { fn f(it: isakit::visa::Object) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Object) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Object) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Object) -> impl std::cmp::Eq { it } }
};
// isakit::visa::Platform
const _: () = {
    { fn f(it: &isakit::visa::Platform) { if let isakit::visa::Platform { 0: a0 } = it { is::<u8>(a0); } } }
    const _: isakit::visa::Platform = isakit::visa::Platform::HSW;
    const _: isakit::visa::Platform = isakit::visa::Platform::BDW;
    const _: isakit::visa::Platform = isakit::visa::Platform::CHV;
    const _: isakit::visa::Platform = isakit::visa::Platform::SKL;
    const _: isakit::visa::Platform = isakit::visa::Platform::BXT;
    const _: isakit::visa::Platform = isakit::visa::Platform::CNL;
    const _: isakit::visa::Platform = isakit::visa::Platform::ICL;
    const _: isakit::visa::Platform = isakit::visa::Platform::ICLLP;
    const _: isakit::visa::Platform = isakit::visa::Platform::XEHP_SDV;
    const _: isakit::visa::Platform = isakit::visa::Platform::TGLLP;
    const _: isakit::visa::Platform = isakit::visa::Platform::DG2;
    const _: isakit::visa::Platform = isakit::visa::Platform::PVC;
    const _: isakit::visa::Platform = isakit::visa::Platform::PVCXT;
    const _: isakit::visa::Platform = isakit::visa::Platform::XE2;
    const _: isakit::visa::Platform = isakit::visa::Platform::XE3;
    const _: isakit::visa::Platform = isakit::visa::Platform::CRI;
    const _: isakit::visa::Platform = isakit::visa::Platform::NVL;
    { const fn f(a0: isakit::visa::Platform) -> std::option::Option<&'static str> { isakit::visa::Platform::name(a0) } }
    { fn f(it: isakit::visa::Platform) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Platform) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Platform) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Platform) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::Platform) -> impl std::default::Default { it } }
    { fn f(it: isakit::visa::Platform) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Platform) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::Platform) -> impl std::cmp::PartialOrd { it } }
    { fn f(it: isakit::visa::Platform) -> impl std::cmp::Ord { it } }
    { fn f(it: isakit::visa::Platform) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::visa::Platform) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::visa::Platform) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Platform) -> impl std::str::FromStr<Err = isakit::Error> { it } }
};
// isakit::visa::Reader
const _: () = {
    { fn f(it: &isakit::visa::Reader) { if let isakit::visa::Reader { .. } = it { } } }
    { fn f(a0: impl std::convert::Into<isakit::Blob>) -> isakit::Result<isakit::visa::Reader> { isakit::visa::Reader::new(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::Reader) -> &'s isakit::visa::Header { isakit::visa::Reader::header(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::Reader, a1: usize) -> isakit::Result<isakit::visa::Kernel> { isakit::visa::Reader::kernel(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::visa::Reader, a1: usize) -> isakit::Result<isakit::visa::Function> { isakit::visa::Reader::function(a0, a1) } }
    { fn f(a0: isakit::visa::Reader) -> isakit::Result<isakit::visa::Object> { isakit::visa::Reader::into_object(a0) } }
    { fn f(it: isakit::visa::Reader) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Reader) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Reader) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Reader) -> impl std::fmt::Debug { it } }
};
// isakit::visa::Relocation
const _: () = {
    { fn f(it: &isakit::visa::Relocation) { if let isakit::visa::Relocation { symbolic: a0, resolved: a1, .. } = it { is::<u16>(a0); is::<u16>(a1); } } }
    { fn f(a0: u16, a1: u16) -> isakit::visa::Relocation { isakit::visa::Relocation::new(a0, a1) } }
    { fn f(it: isakit::visa::Relocation) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Relocation) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Relocation) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Relocation) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::Relocation) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Relocation) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Relocation) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::Relocation) -> impl std::hash::Hash { it } }
};
// isakit::visa::Relocations
const _: () = {
    { fn f(it: &isakit::visa::Relocations) { if let isakit::visa::Relocations { variables: a0, functions: a1, .. } = it { is::<std::vec::Vec<isakit::visa::Relocation>>(a0); is::<std::vec::Vec<isakit::visa::Relocation>>(a1); } } }
    { fn f(it: isakit::visa::Relocations) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Relocations) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Relocations) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Relocations) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Relocations) -> impl std::default::Default { it } }
    { fn f(it: isakit::visa::Relocations) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Relocations) -> impl std::cmp::Eq { it } }
};
// isakit::visa::StringPool
const _: () = {
    { fn f(it: &isakit::visa::StringPool) { if let isakit::visa::StringPool { .. } = it { } } }
    { fn f() -> isakit::visa::StringPool { isakit::visa::StringPool::new() } }
    { fn f<'s>(a0: &'s isakit::visa::StringPool) -> usize { isakit::visa::StringPool::len(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::StringPool) -> bool { isakit::visa::StringPool::is_empty(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::StringPool, a1: u32) -> std::option::Option<&'s [u8]> { isakit::visa::StringPool::get(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::visa::StringPool) -> impl std::iter::ExactSizeIterator<Item = &'s [u8]> { isakit::visa::StringPool::iter(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::StringPool, a1: impl std::convert::AsRef<[u8]>) -> std::option::Option<u32> { isakit::visa::StringPool::position(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::visa::StringPool, a1: impl std::convert::AsRef<[u8]>) -> isakit::Result<u32> { isakit::visa::StringPool::push(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::visa::StringPool, a1: impl std::convert::AsRef<[u8]>) -> isakit::Result<u32> { isakit::visa::StringPool::intern(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::visa::StringPool, a1: u32, a2: impl std::convert::AsRef<[u8]>) -> isakit::Result<()> { isakit::visa::StringPool::set(a0, a1, a2) } }
    { fn f<'s>(a0: &'s isakit::visa::StringPool, a1: u32) -> impl std::fmt::Display + 's { isakit::visa::StringPool::display(a0, a1) } }
    { fn f(it: isakit::visa::StringPool) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::StringPool) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::StringPool) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::StringPool) -> impl std::default::Default { it } }
    { fn f(it: isakit::visa::StringPool) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::StringPool) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::StringPool) -> impl std::fmt::Debug { it } }
};
// isakit::visa::Symbol
const _: () = {
    { fn f(it: &isakit::visa::Symbol) { if let isakit::visa::Symbol { name: a0, elements: a1, attributes: a2, .. } = it { is::<u32>(a0); is::<u16>(a1); is::<isakit::visa::Attributes>(a2); } } }
    { fn f(a0: u32, a1: u16) -> isakit::visa::Symbol { isakit::visa::Symbol::new(a0, a1) } }
    { fn f(it: isakit::visa::Symbol) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Symbol) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Symbol) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Symbol) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Symbol) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Symbol) -> impl std::cmp::Eq { it } }
};
// isakit::visa::Table
const _: () = {
    { fn f(it: &isakit::visa::Table) { if let isakit::visa::Table::Variables {  } = it { } } }
    { fn f(it: &isakit::visa::Table) { if let isakit::visa::Table::Addresses {  } = it { } } }
    { fn f(it: &isakit::visa::Table) { if let isakit::visa::Table::Predicates {  } = it { } } }
    { fn f(it: &isakit::visa::Table) { if let isakit::visa::Table::Labels {  } = it { } } }
    { fn f(it: &isakit::visa::Table) { if let isakit::visa::Table::Samplers {  } = it { } } }
    { fn f(it: &isakit::visa::Table) { if let isakit::visa::Table::Surfaces {  } = it { } } }
    { fn f(it: &isakit::visa::Table) { if let isakit::visa::Table::Vmes {  } = it { } } }
    { const fn f(a0: isakit::visa::Table) -> u32 { isakit::visa::Table::first_id(a0) } }
    { const fn f(a0: isakit::visa::Table, a1: u32) -> bool { isakit::visa::Table::is_predefined(a0, a1) } }
    { fn f(it: isakit::visa::Table) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Table) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Table) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Table) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::Table) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Table) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Table) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::Table) -> impl std::cmp::PartialOrd { it } }
    { fn f(it: isakit::visa::Table) -> impl std::cmp::Ord { it } }
    { fn f(it: isakit::visa::Table) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::visa::Table) -> impl std::fmt::Display { it } }
};
// isakit::visa::Type
const _: () = {
    { fn f(it: &isakit::visa::Type) { if let isakit::visa::Type { 0: a0 } = it { is::<u8>(a0); } } }
    const _: isakit::visa::Type = isakit::visa::Type::UD;
    const _: isakit::visa::Type = isakit::visa::Type::D;
    const _: isakit::visa::Type = isakit::visa::Type::UW;
    const _: isakit::visa::Type = isakit::visa::Type::W;
    const _: isakit::visa::Type = isakit::visa::Type::UB;
    const _: isakit::visa::Type = isakit::visa::Type::B;
    const _: isakit::visa::Type = isakit::visa::Type::DF;
    const _: isakit::visa::Type = isakit::visa::Type::F;
    const _: isakit::visa::Type = isakit::visa::Type::V;
    const _: isakit::visa::Type = isakit::visa::Type::VF;
    const _: isakit::visa::Type = isakit::visa::Type::BOOL;
    const _: isakit::visa::Type = isakit::visa::Type::UQ;
    const _: isakit::visa::Type = isakit::visa::Type::UV;
    const _: isakit::visa::Type = isakit::visa::Type::Q;
    const _: isakit::visa::Type = isakit::visa::Type::HF;
    const _: isakit::visa::Type = isakit::visa::Type::BF;
    { const fn f(a0: isakit::visa::Type) -> std::option::Option<&'static str> { isakit::visa::Type::name(a0) } }
    { const fn f(a0: isakit::visa::Type) -> std::option::Option<u8> { isakit::visa::Type::size(a0) } }
    { fn f(it: isakit::visa::Type) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Type) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Type) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Type) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::Type) -> impl std::default::Default { it } }
    { fn f(it: isakit::visa::Type) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Type) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::Type) -> impl std::cmp::PartialOrd { it } }
    { fn f(it: isakit::visa::Type) -> impl std::cmp::Ord { it } }
    { fn f(it: isakit::visa::Type) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::visa::Type) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::visa::Type) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Type) -> impl std::str::FromStr<Err = isakit::Error> { it } }
};
// isakit::visa::Variable
const _: () = {
    { fn f(it: &isakit::visa::Variable) { if let isakit::visa::Variable { name: a0, ty: a1, alignment: a2, elements: a3, alias: a4, alias_offset: a5, alias_scope: a6, attributes: a7, .. } = it { is::<u32>(a0); is::<isakit::visa::Type>(a1); is::<isakit::visa::Alignment>(a2); is::<u16>(a3); is::<u32>(a4); is::<u16>(a5); is::<u8>(a6); is::<isakit::visa::Attributes>(a7); } } }
    { fn f(a0: u32, a1: isakit::visa::Type, a2: u16) -> isakit::visa::Variable { isakit::visa::Variable::new(a0, a1, a2) } }
    { fn f<'s>(a0: &'s isakit::visa::Variable) -> std::option::Option<u32> { isakit::visa::Variable::global_alias(a0) } }
    { fn f(it: isakit::visa::Variable) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Variable) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Variable) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Variable) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Variable) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Variable) -> impl std::cmp::Eq { it } }
};
// isakit::visa::Version
const _: () = {
    { fn f(it: &isakit::visa::Version) { if let isakit::visa::Version { major: a0, minor: a1 } = it { is::<u8>(a0); is::<u8>(a1); } } }
    const _: isakit::visa::Version = isakit::visa::Version::OLDEST;
    const _: isakit::visa::Version = isakit::visa::Version::LATEST;
    { const fn f(a0: u8, a1: u8) -> isakit::visa::Version { isakit::visa::Version::new(a0, a1) } }
    { const fn f(a0: isakit::visa::Version) -> u16 { isakit::visa::Version::number(a0) } }
    { const fn f(a0: isakit::visa::Version) -> bool { isakit::visa::Version::is_known(a0) } }
    { fn f(it: isakit::visa::Version) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::Version) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::Version) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::Version) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::Version) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::Version) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::Version) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::Version) -> impl std::cmp::PartialOrd { it } }
    { fn f(it: isakit::visa::Version) -> impl std::cmp::Ord { it } }
    { fn f(it: isakit::visa::Version) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::visa::Version) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::visa::Version) -> impl std::str::FromStr<Err = isakit::Error> { it } }
};
// isakit::visa::explain
const _: () = {
    { fn f(a0: impl std::convert::Into<isakit::Blob>, a1: impl std::ops::FnMut(isakit::visa::Field<'_>) -> std::ops::ControlFlow<()>) -> isakit::Result<()> { isakit::visa::explain(a0, a1) } }
};
// isakit::visa::generate::Mutator
const _: () = {
    { fn f(it: &isakit::visa::generate::Mutator) { if let isakit::visa::generate::Mutator { .. } = it { } } }
    { fn f(a0: impl std::convert::Into<isakit::Blob>) -> isakit::Result<isakit::visa::generate::Mutator> { isakit::visa::generate::Mutator::new(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::generate::Mutator, a1: u64) -> isakit::visa::generate::Variant { isakit::visa::generate::Mutator::variant(a0, a1) } }
    { fn f(it: isakit::visa::generate::Mutator) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::generate::Mutator) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::generate::Mutator) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::generate::Mutator) -> impl std::fmt::Debug { it } }
};
// isakit::visa::generate::Variant
const _: () = {
    { fn f(it: &isakit::visa::generate::Variant) { if let isakit::visa::generate::Variant { bytes: a0, path: a1, offset: a2, change: a3, .. } = it { is::<std::vec::Vec<u8>>(a0); is::<std::string::String>(a1); is::<usize>(a2); is::<std::string::String>(a3); } } }
    { fn f(it: isakit::visa::generate::Variant) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::generate::Variant) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::generate::Variant) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::generate::Variant) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::generate::Variant) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::generate::Variant) -> impl std::cmp::Eq { it } }
};
// isakit::visa::generate::object
const _: () = {
    { fn f(a0: u64, a1: std::option::Option<isakit::visa::Version>) -> isakit::Result<isakit::visa::Object> { isakit::visa::generate::object(a0, a1) } }
};
// isakit::visa::inst::Exec
const _: () = {
    { fn f(it: &isakit::visa::inst::Exec) { if let isakit::visa::inst::Exec { 0: a0 } = it { is::<u8>(a0); } } }
    { const fn f(a0: u32) -> std::option::Option<isakit::visa::inst::Exec> { isakit::visa::inst::Exec::new(a0) } }
    { const fn f(a0: isakit::visa::inst::Exec) -> u32 { isakit::visa::inst::Exec::lanes(a0) } }
    { const fn f(a0: isakit::visa::inst::Exec) -> u8 { isakit::visa::inst::Exec::mask(a0) } }
    { const fn f(a0: isakit::visa::inst::Exec) -> bool { isakit::visa::inst::Exec::is_no_mask(a0) } }
    { fn f(it: isakit::visa::inst::Exec) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::inst::Exec) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::inst::Exec) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::inst::Exec) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::inst::Exec) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::inst::Exec) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::inst::Exec) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::inst::Exec) -> impl std::hash::Hash { it } }
};
// isakit::visa::inst::Guard
const _: () = {
    { fn f(it: &isakit::visa::inst::Guard) { if let isakit::visa::inst::Guard { 0: a0 } = it { is::<u16>(a0); } } }
    const _: isakit::visa::inst::Guard = isakit::visa::inst::Guard::NONE;
    { const fn f(a0: isakit::visa::inst::Guard) -> u16 { isakit::visa::inst::Guard::id(a0) } }
    { const fn f(a0: isakit::visa::inst::Guard) -> bool { isakit::visa::inst::Guard::is_inverted(a0) } }
    { fn f(it: isakit::visa::inst::Guard) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::inst::Guard) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::inst::Guard) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::inst::Guard) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::inst::Guard) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::inst::Guard) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::inst::Guard) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::inst::Guard) -> impl std::hash::Hash { it } }
};
// isakit::visa::inst::Instruction
const _: () = {
    { fn f(it: &isakit::visa::inst::Instruction) { if let isakit::visa::inst::Instruction { .. } = it { } } }
    { fn f(a0: &str, a1: impl std::convert::AsRef<[isakit::visa::inst::Operand]>) -> isakit::Result<isakit::visa::inst::Instruction> { isakit::visa::inst::Instruction::new(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::visa::inst::Instruction) -> &'static str { isakit::visa::inst::Instruction::mnemonic(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::inst::Instruction) -> u8 { isakit::visa::inst::Instruction::opcode(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::inst::Instruction) -> &'s [isakit::visa::inst::Operand] { isakit::visa::inst::Instruction::operands(a0) } }
    { fn f<'s>(a0: &'s mut isakit::visa::inst::Instruction) -> &'s mut [isakit::visa::inst::Operand] { isakit::visa::inst::Instruction::operands_mut(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::inst::Instruction) -> impl std::iter::Iterator<Item = (&'static str, &'s isakit::visa::inst::Operand)> { isakit::visa::inst::Instruction::fields(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::inst::Instruction, a1: &str) -> std::option::Option<&'s isakit::visa::inst::Operand> { isakit::visa::inst::Instruction::operand(a0, a1) } }
    { fn f<'s>(a0: &'s mut isakit::visa::inst::Instruction, a1: &str) -> std::option::Option<&'s mut isakit::visa::inst::Operand> { isakit::visa::inst::Instruction::operand_mut(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::visa::inst::Instruction, a1: isakit::visa::Version) -> isakit::Result<std::vec::Vec<u8>> { isakit::visa::inst::Instruction::to_bytes(a0, a1) } }
    { fn f(it: isakit::visa::inst::Instruction) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::inst::Instruction) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::inst::Instruction) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::inst::Instruction) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::inst::Instruction) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::inst::Instruction) -> impl std::hash::Hash { it } }
    { fn f(it: isakit::visa::inst::Instruction) -> impl std::fmt::Debug { it } }
};
// isakit::visa::inst::Instructions
const _: () = {
    { fn f(it: &isakit::visa::inst::Instructions) { if let isakit::visa::inst::Instructions { .. } = it { } } }
    { fn f(a0: impl std::convert::Into<isakit::Blob>, a1: isakit::visa::Version) -> isakit::visa::inst::Instructions { isakit::visa::inst::Instructions::new(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::visa::inst::Instructions) -> usize { isakit::visa::inst::Instructions::offset(a0) } }
    { fn f(a0: isakit::visa::inst::Instructions) -> impl std::iter::Iterator<Item = isakit::Result<(usize, isakit::visa::inst::Instruction)>> { isakit::visa::inst::Instructions::with_offsets(a0) } }
    { fn f<'s>(a0: &'s mut isakit::visa::inst::Instructions) -> std::option::Option<isakit::Result<&'s isakit::visa::inst::Instruction>> { isakit::visa::inst::Instructions::advance(a0) } }
    { fn f(it: isakit::visa::inst::Instructions) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::inst::Instructions) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::inst::Instructions) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::inst::Instructions) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::inst::Instructions) -> impl std::iter::Iterator<Item = std::result::Result<isakit::visa::inst::Instruction, isakit::Error>> { it } }
    { fn f(it: isakit::visa::inst::Instructions) -> impl std::iter::FusedIterator { it } }
};
// isakit::visa::inst::Modifier
const _: () = {
    { fn f(it: &isakit::visa::inst::Modifier) { if let isakit::visa::inst::Modifier { 0: a0 } = it { is::<u8>(a0); } } }
    const _: isakit::visa::inst::Modifier = isakit::visa::inst::Modifier::NONE;
    const _: isakit::visa::inst::Modifier = isakit::visa::inst::Modifier::ABS;
    const _: isakit::visa::inst::Modifier = isakit::visa::inst::Modifier::NEGATE;
    const _: isakit::visa::inst::Modifier = isakit::visa::inst::Modifier::NEGATE_ABS;
    const _: isakit::visa::inst::Modifier = isakit::visa::inst::Modifier::SATURATE;
    const _: isakit::visa::inst::Modifier = isakit::visa::inst::Modifier::NOT;
    { fn f(it: isakit::visa::inst::Modifier) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::inst::Modifier) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::inst::Modifier) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::inst::Modifier) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::inst::Modifier) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::inst::Modifier) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::inst::Modifier) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::inst::Modifier) -> impl std::hash::Hash { it } }
};
// isakit::visa::inst::Operand
const _: () = {
    { fn f(it: &isakit::visa::inst::Operand) { if let isakit::visa::inst::Operand::Exec { 0: a0 } = it { is::<isakit::visa::inst::Exec>(a0); } } }
    { fn f(it: &isakit::visa::inst::Operand) { if let isakit::visa::inst::Operand::Guard { 0: a0 } = it { is::<isakit::visa::inst::Guard>(a0); } } }
    { fn f(it: &isakit::visa::inst::Operand) { if let isakit::visa::inst::Operand::General { modifier: a0, id: a1, row: a2, column: a3, region: a4 } = it { is::<isakit::visa::inst::Modifier>(a0); is::<u32>(a1); is::<u8>(a2); is::<u8>(a3); is::<isakit::visa::inst::Region>(a4); } } }
    { fn f(it: &isakit::visa::inst::Operand) { if let isakit::visa::inst::Operand::Address { modifier: a0, id: a1, offset: a2, width: a3 } = it { is::<isakit::visa::inst::Modifier>(a0); is::<u16>(a1); is::<u8>(a2); is::<u8>(a3); } } }
    { fn f(it: &isakit::visa::inst::Operand) { if let isakit::visa::inst::Operand::Predicate { modifier: a0, id: a1 } = it { is::<isakit::visa::inst::Modifier>(a0); is::<u16>(a1); } } }
    { fn f(it: &isakit::visa::inst::Operand) { if let isakit::visa::inst::Operand::Indirect { modifier: a0, id: a1, element: a2, offset: a3, ty: a4, region: a5 } = it { is::<isakit::visa::inst::Modifier>(a0); is::<u16>(a1); is::<u8>(a2); is::<i16>(a3); is::<isakit::visa::Type>(a4); is::<isakit::visa::inst::Region>(a5); } } }
    { fn f(it: &isakit::visa::inst::Operand) { if let isakit::visa::inst::Operand::Immediate { modifier: a0, ty: a1, bits: a2 } = it { is::<isakit::visa::inst::Modifier>(a0); is::<isakit::visa::Type>(a1); is::<u64>(a2); } } }
    { fn f(it: &isakit::visa::inst::Operand) { if let isakit::visa::inst::Operand::State { modifier: a0, kind: a1, id: a2, offset: a3 } = it { is::<isakit::visa::inst::Modifier>(a0); is::<u8>(a1); is::<u16>(a2); is::<u8>(a3); } } }
    { fn f(it: &isakit::visa::inst::Operand) { if let isakit::visa::inst::Operand::Raw { id: a0, offset: a1 } = it { is::<u32>(a0); is::<u16>(a1); } } }
    { fn f(it: &isakit::visa::inst::Operand) { if let isakit::visa::inst::Operand::Symbol { table: a0, id: a1 } = it { is::<isakit::visa::Table>(a0); is::<u32>(a1); } } }
    { fn f(it: &isakit::visa::inst::Operand) { if let isakit::visa::inst::Operand::String { 0: a0 } = it { is::<u32>(a0); } } }
    { fn f(it: &isakit::visa::inst::Operand) { if let isakit::visa::inst::Operand::Number { 0: a0 } = it { is::<u32>(a0); } } }
    { fn f(it: &isakit::visa::inst::Operand) { if let isakit::visa::inst::Operand::Absent {  } = it { } } }
    const _: isakit::visa::inst::Operand = isakit::visa::inst::Operand::NULL;
    { const fn f(a0: u32, a1: isakit::visa::inst::Region) -> isakit::visa::inst::Operand { isakit::visa::inst::Operand::general(a0, a1) } }
    { const fn f(a0: isakit::visa::Type, a1: u64) -> isakit::visa::inst::Operand { isakit::visa::inst::Operand::immediate(a0, a1) } }
    { fn f<'s>(a0: &'s isakit::visa::inst::Operand) -> std::option::Option<isakit::visa::inst::Reference> { isakit::visa::inst::Operand::reference(a0) } }
    { fn f(it: isakit::visa::inst::Operand) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::inst::Operand) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::inst::Operand) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::inst::Operand) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::inst::Operand) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::inst::Operand) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::inst::Operand) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::inst::Operand) -> impl std::hash::Hash { it } }
};
// isakit::visa::inst::Reference
const _: () = {
    { fn f(it: &isakit::visa::inst::Reference) { if let isakit::visa::inst::Reference::Symbol { 0: a0, 1: a1 } = it { is::<isakit::visa::Table>(a0); is::<u32>(a1); } } }
    { fn f(it: &isakit::visa::inst::Reference) { if let isakit::visa::inst::Reference::String { 0: a0 } = it { is::<u32>(a0); } } }
    { fn f(it: isakit::visa::inst::Reference) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::inst::Reference) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::inst::Reference) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::inst::Reference) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::inst::Reference) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::inst::Reference) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::inst::Reference) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::inst::Reference) -> impl std::hash::Hash { it } }
};
// isakit::visa::inst::Region
const _: () = {
    { fn f(it: &isakit::visa::inst::Region) { if let isakit::visa::inst::Region { 0: a0 } = it { is::<u16>(a0); } } }
    const _: isakit::visa::inst::Region = isakit::visa::inst::Region::SCALAR;
    { fn f(a0: std::option::Option<u8>, a1: std::option::Option<u8>, a2: std::option::Option<u8>) -> std::option::Option<isakit::visa::inst::Region> { isakit::visa::inst::Region::new(a0, a1, a2) } }
    { fn f(a0: isakit::visa::inst::Region) -> std::option::Option<u8> { isakit::visa::inst::Region::vertical_stride(a0) } }
    { fn f(a0: isakit::visa::inst::Region) -> std::option::Option<u8> { isakit::visa::inst::Region::width(a0) } }
    { fn f(a0: isakit::visa::inst::Region) -> std::option::Option<u8> { isakit::visa::inst::Region::horizontal_stride(a0) } }
    { fn f(it: isakit::visa::inst::Region) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::inst::Region) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::inst::Region) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::inst::Region) -> impl std::marker::Copy { it } }
    { fn f(it: isakit::visa::inst::Region) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::inst::Region) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::inst::Region) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::inst::Region) -> impl std::hash::Hash { it } }
};
// isakit::visa::text::Assembly
const _: () = {
    { fn f(it: &isakit::visa::text::Assembly) { if let isakit::visa::text::Assembly { object: a0, stale_kernels: a1, warnings: a2, .. } = it { is::<isakit::visa::Object>(a0); is::<std::vec::Vec<usize>>(a1); is::<std::vec::Vec<isakit::visa::text::Diagnostic>>(a2); } } }
    { fn f(it: isakit::visa::text::Assembly) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::text::Assembly) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::text::Assembly) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::text::Assembly) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::text::Assembly) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::text::Assembly) -> impl std::cmp::Eq { it } }
};
// isakit::visa::text::Diagnostic
const _: () = {
    { fn f(it: &isakit::visa::text::Diagnostic) { if let isakit::visa::text::Diagnostic { line: a0, column: a1, message: a2, .. } = it { is::<usize>(a0); is::<usize>(a1); is::<std::string::String>(a2); } } }
    { fn f(it: isakit::visa::text::Diagnostic) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::text::Diagnostic) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::text::Diagnostic) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::text::Diagnostic) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::text::Diagnostic) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::text::Diagnostic) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::text::Diagnostic) -> impl std::fmt::Display { it } }
};
// isakit::visa::text::Diagnostics
const _: () = {
    { fn f(it: &isakit::visa::text::Diagnostics) { if let isakit::visa::text::Diagnostics { .. } = it { } } }
    { fn f<'s>(a0: &'s isakit::visa::text::Diagnostics) -> impl std::iter::ExactSizeIterator<Item = &'s isakit::visa::text::Diagnostic> { isakit::visa::text::Diagnostics::iter(a0) } }
    { fn f<'s>(a0: &'s isakit::visa::text::Diagnostics) -> usize { isakit::visa::text::Diagnostics::total(a0) } }
    { fn f(it: isakit::visa::text::Diagnostics) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::text::Diagnostics) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::text::Diagnostics) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::text::Diagnostics) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::text::Diagnostics) -> impl std::default::Default { it } }
    { fn f(it: isakit::visa::text::Diagnostics) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::text::Diagnostics) -> impl std::cmp::Eq { it } }
    { fn f(it: isakit::visa::text::Diagnostics) -> impl std::fmt::Display { it } }
    { fn f(it: isakit::visa::text::Diagnostics) -> impl std::error::Error { it } }
};
// isakit::visa::text::Disassembly
const _: () = {
    { fn f(it: &isakit::visa::text::Disassembly) { if let isakit::visa::text::Disassembly { text: a0, warnings: a1, .. } = it { is::<std::string::String>(a0); is::<std::vec::Vec<isakit::Error>>(a1); } } }
    { fn f(it: isakit::visa::text::Disassembly) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::text::Disassembly) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::text::Disassembly) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::text::Disassembly) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::text::Disassembly) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::text::Disassembly) -> impl std::cmp::Eq { it } }
};
// isakit::visa::text::Listed
const _: () = {
    { fn f(it: &isakit::visa::text::Listed) { if let isakit::visa::text::Listed { offset: a0, instruction: a1, text: a2, .. } = it { is::<usize>(a0); is::<isakit::visa::inst::Instruction>(a1); is::<std::string::String>(a2); } } }
    { fn f(it: isakit::visa::text::Listed) -> impl std::marker::Send { it } }
    { fn f(it: isakit::visa::text::Listed) -> impl std::marker::Sync { it } }
    { fn f(it: isakit::visa::text::Listed) -> impl std::clone::Clone { it } }
    { fn f(it: isakit::visa::text::Listed) -> impl std::fmt::Debug { it } }
    { fn f(it: isakit::visa::text::Listed) -> impl std::cmp::PartialEq { it } }
    { fn f(it: isakit::visa::text::Listed) -> impl std::cmp::Eq { it } }
};
// isakit::visa::text::assemble
const _: () = {
    { fn f(a0: impl std::convert::AsRef<[u8]>) -> std::result::Result<isakit::visa::text::Assembly, isakit::visa::text::Diagnostics> { isakit::visa::text::assemble(a0) } }
};
// isakit::visa::text::disassemble
const _: () = {
    { fn f(a0: &isakit::visa::Object) -> isakit::visa::text::Disassembly { isakit::visa::text::disassemble(a0) } }
};
// isakit::visa::text::disassemble_kernel
const _: () = {
    { fn f(a0: &isakit::visa::Object, a1: impl std::convert::AsRef<[u8]>) -> isakit::Result<isakit::visa::text::Disassembly> { isakit::visa::text::disassemble_kernel(a0, a1) } }
};
// isakit::visa::text::disassemble_to
const _: () = {
    { fn f(a0: &isakit::visa::Object, a1: impl std::io::Write) -> std::io::Result<std::vec::Vec<isakit::Error>> { isakit::visa::text::disassemble_to(a0, a1) } }
};
// isakit::visa::text::graph
const _: () = {
    { fn f(a0: &isakit::visa::Body, a1: &isakit::visa::Relocations, a2: isakit::visa::Version) -> isakit::Result<std::string::String> { isakit::visa::text::graph(a0, a1, a2) } }
};
// isakit::visa::text::list
const _: () = {
    { fn f(a0: &isakit::visa::Body, a1: &isakit::visa::Relocations, a2: isakit::visa::Version) -> impl std::iter::Iterator<Item = isakit::Result<isakit::visa::text::Listed>> + use<> { isakit::visa::text::list(a0, a1, a2) } }
};
