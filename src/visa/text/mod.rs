//! Assembly text, in the syntax of Intel's `.visaasm` files.
//!
//! [`disassemble`] then [`assemble`] gives the same bytes for every object that parses. What
//! Intel's syntax cannot say goes into a few more directives, after each body's code.
//!
//! ```
//! use isakit::visa::text::{assemble, disassemble};
//!
//! let typed = r#"
//!     .version 3.6
//!     .kernel "double"
//!     .decl x v_type=G type=d num_elts=8
//!     .input x offset=32 size=32
//!     .function "main"
//!         add (M1, 8) x(0,0)<1> x(0,0)<1;1,0> x(0,0)<1;1,0>
//!         ret (M1, 1)
//! "#;
//! let object = assemble(typed)?.object;
//! assert_eq!(assemble(disassemble(&object).text)?.object, object);
//! # Ok::<(), isakit::visa::text::Diagnostics>(())
//! ```
//!
//! # Extras
//!
//! Intel's tools do not read these, and text that you write needs none.
//!
//! | Extra | Holds |
//! |---|---|
//! | `.global "g" type= num_elts= align= linkage= attrs=` | A file-scope variable |
//! | `.extern_function "f"` | A function without a body |
//! | `.signature linkage= input_size= return_size= code_hash= decl_hash=` | A function's linkage and sizes. If the object has GEN binaries, also hashes of the function as they hold it |
//! | `.relocation variable 0 2` | An entry of a body's `variable` or `function` relocations: `symbolic`, then `resolved`. A body with function relocations gives the callee of `fcall` as a number |
//! | `.gen SKL size= code_hash= decl_hash=`, `.data HEX` | A GEN binary, and hashes of what it was compiled from |
//! | `.strings "a" "b"` | The order of strings. New ones go after these |
//! | `.label name kind= placed= attrs=` | The order of labels. `placed` says how often the code places one, if not once |
//! | `.body_name index=3`, `.body_name other=3` | The string that names the body, if it is a later copy of the header's name, or another name |
//! | `v_name=`, `name_index=` | A real name that is shared or is no identifier, and which of several equal strings it is. For an attribute the latter is `Name#3`, which also marks a repeat as meant |
//! | `alias_scope=1` | An alias of a file-scope variable, whose target is then a number |
//! | `class=` | The class of an input, if it has no table |
//! | `%V40`, `#9` | A symbol that has no declaration, by id, and a string that is missing or takes over 512 bytes with its escapes, by index. An instruction gives that index without `#` |
//! | `.ignored field="HEX"` | Bits that an instruction's text does not show, as an exclusive or with the field's encoding. Dropped if an edit would give them a meaning |
//! | `.bytes HEX` | Code that does not decode, or that has no text |
//! | `.layout rank= gap= offset= slack= stripped=<code_size, entry> entry=<stated, actual> input_offset=<stated, actual> size=<stated, actual>` | The layout of a body, with `offset` for `stray_offset`. `.gen` takes the first three keys |
//! | `.trailer HEX` | Bytes after the object |
//! | `.numbering`, `.link_order`, `.object_hash` | The hashes that show an edit of raw ids, of positions, and of anything |
//! | `.known_error "dangling-input"` | An error of structure that the object had. An edited text must pass `check` but for these |
//!
//! # Text from Intel's compiler
//!
//! That compiler no longer writes objects, and its text has gained syntax since it did.
//!
//! | Text | What `asm` does |
//! |---|---|
//! | `raw_sends_eot`, `raw_sendsc_eot`, `.aligned`, `:d8u32`, `:d16u32`, `:d16u32h` | Reads them as their older spellings |
//! | `&x[64]` | Splits the offset into a register and an element. Registers have 64 bytes from PVC on, so an offset from 32 on needs `--platform`, or a GEN binary in the object of `--into` |
//! | `%null.0` between a 3D sampler's result and its parameters, in version 4.1 | Takes it for the paired surface and leaves it out, with a warning. Refuses a body in which only some samplers have it, and a real paired surface: an integer variable of at most 8 bytes |
//! | `svm_block_ld` or `svm_block_st` without a suffix | Reads it as aligned, which is what the compilers that print it mean |
//! | `ifcall.uniform`, `.cc`, `nbarrier.signal` with four operands, a predicate on `dpas`, `hf8`, `breakpoint`, `invm` and other additions | Says that the binary form cannot hold them |
//!
//! A body with a `.strings` line came from `dis`, and its meaning never changes: `&x[64]` counts
//! 32-byte registers, `%null.0` is a parameter, and an `lsc_` message to `.tgm` is typed only if it
//! has all four coordinates. For an object with a GEN binary for PVC or later, `dis` writes such an
//! address as `x(1,0)<0;1,0>`.
//!
//! Where the text omits a field, `asm` writes what Intel's writer does: 0 for the scale and block
//! size of `_scaled` messages, one unmasked lane for `lsc_fence` and `lsc_read_state_info`, and
//! equal elements and channels for `lsc_` instructions (0 channels if strided). Only the scale and
//! the equal counts have been checked against Intel's files.

mod asm;
mod attribute;
mod blocks;
mod cursor;
mod diagnostic;
mod dis;
#[cfg(feature = "file")]
mod excerpt;
mod graph;
mod ignored;
mod list;
mod lookup;
mod newer;
mod numbering;
mod parse;
mod parse_operand;
mod print;
mod scope;
mod spelling;
mod strings;
mod syntax;

pub use asm::{Assembly, assemble, assemble_for};
pub use diagnostic::{Diagnostic, Diagnostics};
pub use dis::{Disassembly, disassemble, disassemble_kernel, disassemble_to};
#[cfg(feature = "file")]
pub use excerpt::Excerpt;
pub use graph::graph;
pub use list::{Listed, list};
pub(crate) use scope::Scope;

/// Appends formatted text to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        use std::fmt::Write as _;
        let _ = write!($out, $($format)*);
    }};
}
use put;
