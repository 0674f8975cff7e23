//! Lets a member grow in an archive that records no offsets, such as the one that `ocloc` writes
//! for several GPUs.

use object::read::archive::{ArchiveFile, ArchiveKind};

/// Where the size is in the header, which ends where the member starts.
const SIZE_FROM_END: usize = 12;
const SIZE_DIGITS: usize = 10;
/// `ocloc` puts members at multiples of this, and they stay there.
const ALIGNMENT: usize = 8;

/// Adds zeros to the member at `start`, so that it has at least `size` bytes. Returns its new size,
/// or nothing if `binary` is no such archive.
pub(crate) fn grow_member(binary: &mut Vec<u8>, start: usize, size: usize) -> Option<usize> {
    let archive = ArchiveFile::parse(&binary[..]).ok()?;
    let is_plain = matches!(archive.kind(), ArchiveKind::Unknown | ArchiveKind::Gnu);
    if !is_plain || archive.is_thin() || archive.symbols().ok()?.is_some() {
        return None;
    }
    let member =
        archive.members().map_while(Result::ok).find(|it| it.file_range().0 == start as u64)?;
    let old_size = member.data(&binary[..]).ok()?.len();
    // In some archives a name lies between the header and the member.
    if std::ptr::from_ref(member.header()?).addr() + size_of_val(member.header()?)
        != binary.as_ptr().addr() + start
    {
        return None;
    }
    let added = size.checked_sub(old_size)?.next_multiple_of(ALIGNMENT);
    let digits = format!("{:<SIZE_DIGITS$}", old_size + added);
    if digits.len() > SIZE_DIGITS {
        return None;
    }
    binary[start - SIZE_FROM_END..][..SIZE_DIGITS].copy_from_slice(digits.as_bytes());
    binary.splice(start + old_size..start + old_size, std::iter::repeat_n(0, added));
    Some(old_size + added)
}
