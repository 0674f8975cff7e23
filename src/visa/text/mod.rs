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
