//! The bounds on size and nesting that keep time and memory in proportion to the input.
//!
//! `docs/limits.md` states those that real files may meet. A limit that a format or a driver sets
//! stays with that format.

#[cfg(feature = "file")]
pub(crate) use self::amdhsa::*;
#[cfg(feature = "file")]
pub(crate) use self::file::*;
#[cfg(feature = "file")]
pub(crate) use self::kpack::*;
#[cfg(feature = "file")]
pub(crate) use self::pack::*;
#[cfg(feature = "run")]
pub(crate) use self::run::*;

/// The largest file that is made or held whole.
#[cfg(feature = "file")]
pub(crate) const FILE: u64 = 4 << 30;

/// How many bytes the compressed data of a file may unpack to in all, given the file's size.
#[cfg(feature = "file")]
pub(crate) fn unpacked(file_size: u64) -> u64 {
    // The first MiB earns less, so that a small file cannot need much memory.
    let first = file_size.min(1 << 20);
    (file_size - first).saturating_mul(256).saturating_add(16 * first + (64 << 20)).min(FILE)
}

/// The most bytes in a zebin's `.ze_info`, whose tree is many times as large. A kernel has 3 KiB.
#[cfg(feature = "file")]
pub(crate) const ZEBIN_INFO: usize = 16 << 20;
/// Together, the names in a zebin may be this many times as long as the file.
#[cfg(feature = "file")]
pub(crate) const ZEBIN_NAME_BYTES_PER_BYTE: usize = 4;
/// Findings, changes and listings repeat the names in a zebin, so a longer one is cut.
#[cfg(feature = "file")]
pub(crate) const ZEBIN_REPEATED_NAME: usize = 512;
/// A section of a zebin that has grown or moved is aligned to at most this many bytes.
#[cfg(feature = "file")]
pub(crate) const ZEBIN_ALIGNMENT: u64 = 256;

/// Findings of one rule past this many are counted, not listed.
pub(crate) const FINDINGS_PER_RULE: usize = 100;

/// The most bytes of native code whose flow is worked out. The largest shipped kernel has 0.4 MiB.
pub(crate) const NATIVE_CODE: usize = 2 << 20;
/// A comparison follows values for at most this many steps for each instruction.
pub(crate) const NATIVE_TRACING: usize = 2000;
/// How many of those steps each value that it finds counts as, since that takes memory.
pub(crate) const NATIVE_TRACED_INPUT: usize = 16;
/// The search for hazards takes at most this many steps for each instruction.
pub(crate) const HAZARD_STEPS: usize = 2048;

/// `diff` and the outline repeat a vISA name at each use, so they cut it to this printed width.
pub(crate) const VISA_REVIEW_NAME: usize = 96;
/// Changes of one kind between two vISA objects past this many are counted, not listed.
pub(crate) const VISA_CHANGES_PER_KIND: usize = 10_000;

/// How deep brackets and signs may nest in a constant of native assembly.
pub(crate) const NATIVE_EXPRESSION_DEPTH: usize = 64;
/// How deep lists and objects may nest.
#[cfg(feature = "file")]
pub(crate) const JSON_DEPTH: usize = 64;
/// How deep MessagePack arrays and maps may nest. rocRoller's expression trees go deep.
#[cfg(feature = "file")]
pub(crate) const MSGPACK_DEPTH: usize = 256;
/// The MessagePack of one file may have this many values, and one more for each byte of the file.
#[cfg(feature = "file")]
pub(crate) const MSGPACK_VALUES: u64 = 1 << 18;
/// Changes between two archives or tables past this many are counted, not listed.
#[cfg(feature = "file")]
pub(crate) const MSGPACK_CHANGES: usize = 50_000;
/// The longest name of a capability in rocRoller's YAML.
#[cfg(feature = "file")]
pub(crate) const ROCROLLER_NAME: usize = 128;
/// MessagePack that would nest deeper than this in JSON is written as hex, to stay readable
/// within `JSON_DEPTH`.
#[cfg(feature = "file")]
pub(crate) const MSGPACK_JSON_DEPTH: usize = 48;
/// Each change repeats the path to its value, so a longer path loses its middle.
#[cfg(feature = "file")]
pub(crate) const MSGPACK_REPEATED_PATH: usize = 256;

#[cfg(feature = "file")]
mod file {
    /// The most bytes that are read from a pipe or a device, whose size cannot be asked.
    pub const STREAM: u64 = 1 << 30;
    /// A file up to this size is read whole. A larger one is read a piece at a time, unless it is text.
    pub const SMALL_FILE: usize = 1 << 20;
    /// A larger file is searched on two threads. Below it, the second saves a few milliseconds at most.
    pub const SCOUTED_FILE: u64 = 64 << 20;
    /// Several files of a folder are open at once, and text is read whole.
    pub const TEXT_IN_FOLDER: usize = 256 << 20;
    /// How often links may lead to one folder. Each level of such links would double the work.
    pub const LINKED_VISITS: usize = 64;
    /// Of a larger vISA object, only the header is checked when its file is opened.
    pub const VALIDATED_OBJECT: usize = 32 << 20;
    /// How many containers may lie in one another, a compressed bundle counting as two.
    pub const CONTAINER_DEPTH: usize = 6;
    /// This much of each candidate is read whatever the search has spent. Any real header fits.
    pub const FIRST_LOOK: usize = 4096;
    /// Every finding and change repeats the name of its entry, so a longer one is not used.
    pub const REPEATED_NAME: usize = 512;
    /// Sections may share one long name, so this much of each is kept.
    pub const SECTION_NAME: usize = 128;
    /// Symbols may share one too. Those of a file get this many bytes of names for each of its own.
    pub const SYMBOL_NAME_BYTES_PER_BYTE: usize = 4;
    /// Once a comparison has this many changes, each further entry lists one and counts the rest.
    pub const LISTED_CHANGES: usize = 10_000;
    /// How many `#include` lines of a source and its headers are followed.
    pub const C_INCLUDE_LINES: usize = 4096;
    /// How much text the arrays of one source may include.
    pub const C_INCLUDED_VALUES: u64 = 64 << 20;
    /// How much text of headers is kept for the next source.
    pub const C_CACHED_HEADERS: u64 = 32 << 20;
    /// The most bytes in a row of an array of rows.
    pub const C_ROW_SIZE: usize = 16;
    /// How many headers beside a pack are searched for names, and how large any header may be.
    pub const C_HEADERS: usize = 32;
    pub const C_HEADER_SIZE: u64 = 4 << 20;
    /// How long a save waits for the lock of a header.
    pub const HEADER_WAIT_SECONDS: u64 = 60;
    /// Each false start in a binary may examine much of the file, so together they get a budget of
    /// bytes: this much, and a few times what the search has passed. That keeps it linear.
    pub const SEARCH_BUDGET: usize = 256 << 20;
    pub const SEARCH_BUDGET_PER_BYTE: usize = 8;
    /// A search looks at this many signatures, and at one more for every two bytes of the file.
    pub const SEARCH_CANDIDATES: usize = 1 << 16;
    /// A binary's damaged objects past this many are counted, not listed.
    pub const LISTED_FAULTS: usize = 100;

    /// More tokens than any literal has with its casts and parentheses.
    pub const C_VALUE_TOKENS: usize = 24;
    /// Only this many tokens at the end of a statement can belong to a declaration.
    pub const C_DECLARATION_TOKENS: usize = 128;
    /// More tokens than an array has with its casts, as the argument of a call.
    pub const C_ARGUMENT_TOKENS: usize = 40;
    /// The tokens that all the calls of one source may pass to register its raw kernels.
    pub const C_REGISTRATION_TOKENS: usize = 1 << 18;
    /// Conditions nested deeper than this are not told apart, which keeps comparisons cheap.
    pub const C_CONDITION_DEPTH: usize = 16;
    /// The most zeros that declared lengths may add to the arrays of one file.
    pub const C_IMPLIED_ZEROS: usize = 16 << 20;
    /// How many constants on each side of an array are considered, so that pairing stays linear.
    pub const C_CONSTANT_REACH: usize = 16;
    /// How many declarations and definitions of one name are compared with each other.
    pub const C_NAMESAKES: usize = 64;
    /// Longer names are not those of constants, and would be costly to copy to every array.
    pub const C_CONSTANT_NAME: usize = 256;
    /// Longer separators and casts are not copied, since every new value would repeat them.
    pub const C_STYLE_PATTERN: usize = 128;
    /// An array's style is learnt from this many values, since each takes much memory while it is held.
    pub const C_STYLE_VALUES: usize = 8192;
}

#[cfg(feature = "file")]
mod pack {
    /// A link record names its slot in 16 bits.
    pub const PACK_SLOTS: usize = 1 << 16;
    /// The most kernels in a table. Real ones have under a hundred.
    pub const TABLE_KERNELS: usize = 1024;
    /// Entries may come to share one large kernel. Its code is compared with this many of theirs.
    pub const SHARED_KERNEL_COMPARISONS: usize = 4;
    /// The longest name of a member or a symbol, which every line about it repeats.
    pub const PACK_NAME: usize = 256;
    /// For this many packs of a file, a header and the other pack of a pair are looked for.
    pub const PACKS_WITH_NEIGHBOURS: usize = 64;
    /// The largest folder that is listed to find the header of a pack in it.
    pub const LISTED_FOLDER: usize = 1000;
    /// How far the end of a table's last kernel is looked for, where no symbol records it.
    pub const UNNAMED_KERNEL: usize = 4 << 20;
}

#[cfg(feature = "file")]
mod kpack {
    /// The most bytes from the start of a kpack's table of contents to the end of the file.
    pub const KPACK_TOC: u64 = 16 << 20;
    /// The values of a table of contents that are held at once: all but those of its records.
    pub const KPACK_VALUES: u64 = 2 << 20;
    /// What one pass over an archive may unpack. It takes one payload at a time, so a small file
    /// may have more than the shared limit allows, and a large one has no ceiling.
    pub fn kpack_unpacked(file_size: u64) -> u64 {
        super::unpacked(file_size).max(384 << 20).max(file_size.saturating_mul(256))
    }
    /// The largest payload that a zstd frame may declare.
    pub const KPACK_PAYLOAD: u64 = 1 << 30;
    /// As many frames as ROCm's runtime takes.
    pub const KPACK_FRAMES: u64 = 1 << 20;
    /// The longest name of a binary or an architecture, which every line about its entries repeats.
    pub const KPACK_NAME: usize = 1024;
    /// The names of all entries together, each binary's counted once for each of its entries.
    pub const KPACK_NAMES: usize = 32 << 20;
    /// Each change repeats the names of its entry, so a longer one is cut.
    pub const KPACK_REPEATED_NAME: usize = 256;
    /// A split passes over the table of contents once for each part, so past a few parts their
    /// number times the table's size is bounded too.
    pub const KPACK_SPLIT: usize = 256;
    pub const KPACK_SPLIT_ALWAYS: usize = 32;
    pub const KPACK_SPLIT_WORK: usize = 32 << 20;
    /// Each feature of a device doubles the names to try.
    pub const KPACK_DEVICE_FEATURES: usize = 4;
}

#[cfg(feature = "file")]
mod amdhsa {
    /// The longest id of an entry of an offload bundle.
    pub const BUNDLE_ID: u64 = 4096;
    /// How many bundles of a small file stay unpacked. Of a large file, one does.
    pub const UNPACKED_BUNDLES: usize = 64;
    /// Writing a section of notes looks at every other section, so their number is bounded.
    pub const AMDHSA_NOTE_SECTIONS: usize = 64;
    /// Together, the names of a code object's symbols may be this many times as long as the file.
    pub const AMDHSA_NAME_BYTES_PER_BYTE: usize = 4;
    /// Each change repeats the name of its kernel, so a longer name is cut.
    pub const AMDHSA_REPEATED_NAME: usize = 1024;
    /// An object's changes of one kind past this many are counted, not listed.
    pub const AMDHSA_CHANGES_PER_KIND: usize = 1000;
    /// Commands say much about these, however few bytes they have, so each counts as this many
    /// values against `MSGPACK_VALUES`. A real kernel or argument has about as many of its own.
    pub const AMDHSA_ENTRY_VALUES: u64 = 64;
    pub const AMDHSA_KERNEL_VALUES: u64 = 32;
    pub const AMDHSA_ARGUMENT_VALUES: u64 = 12;
    pub const AMDHSA_SECTION_VALUES: u64 = 8;
    /// Strings are copied out of a note, so this many of its bytes count as one more value.
    pub const AMDHSA_NOTE_BYTES_PER_VALUE: u64 = 16;
    /// YAML that nests deeper is written in brackets, since each line would repeat the indent.
    pub const YAML_INDENTS: usize = 32;
    /// Sections may share one long name, so a review shows this much of each.
    pub const AMDHSA_SECTION_NAME: usize = 128;
}

#[cfg(feature = "run")]
mod run {
    /// The instructions that one thread may run, unless its launch says otherwise.
    pub const RUN_BUDGET: u64 = 20_000_000;
    /// What the threads of one group may do together, in plain instructions. This bounds the time
    /// of an endless loop that has a barrier or slow instructions.
    pub fn run_group_work(budget: u64) -> u64 {
        budget.max(RUN_BUDGET).saturating_mul(4)
    }
    /// The bytes of all surfaces of a launch.
    pub const RUN_SURFACES: usize = 1 << 30;
    pub const RUN_PICTURE_SIDE: u32 = 16384;
    /// An interlaced PNG is decoded whole, to at most this many bytes.
    pub const RUN_INTERLACED_PNG: usize = 256 << 20;
    /// The instructions of a kernel and the functions that it calls.
    pub const RUN_INSTRUCTIONS: usize = 250_000;
    /// The instructions of all the codes that one comparison runs. One pair at the limit fits.
    pub const RUN_PLAN: usize = 600_000;
    pub const RUN_INPUTS: usize = 1024;
    /// The cross-thread data of a kernel of work items.
    #[cfg(feature = "file")]
    pub const RUN_ARGUMENT_BYTES: usize = 64 << 10;
    /// The bytes of a zebin's constants, and those of its variables.
    #[cfg(feature = "file")]
    pub const RUN_PROGRAM_DATA: usize = 64 << 20;
    /// Inputs may share one long name, so each keeps this much of it.
    pub const RUN_NAME: usize = 1024;
    /// The bytes of one thread's variables, and of those that its recursive calls put aside.
    pub const RUN_REGISTERS: usize = 16 << 20;
    pub const RUN_ALIAS_CHAIN: usize = 64;
    pub const RUN_CALL_DEPTH: usize = 256;
    pub const RUN_LOCAL_KIB: u32 = 1024;
    pub const RUN_GROUP_THREADS: u64 = 1024;
    /// The bytes of the variables of all threads in a group.
    pub const RUN_GROUP_BYTES: u64 = 256 << 20;
    /// The bytes of writes that one core holds back. Past this, the launch goes on with one core.
    pub const RUN_LOG: usize = 32 << 20;
    /// Those that all cores hold back together.
    pub const RUN_LOGS: usize = 512 << 20;
}
