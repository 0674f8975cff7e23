//! The JSON of [`Object::to_json`] and [`Object::from_json`], which `dump` and `build` use.
//!
//! Counts, sizes and offsets are worked out, and most keys have defaults, so this is a whole
//! object:
//!
//! ```json
//! {
//!   "format": "visa",
//!   "format_version": 1,
//!   "version": "3.6",
//!   "kernels": [
//!     {
//!       "name": "fill",
//!       "variables": [{"name": "value", "type": "ud"}],
//!       "inputs": [{"id": 32, "offset": 32, "size": 4}],
//!       "attributes": [{"name": "SLMSize", "value": 4}],
//!       "code": "34 00 00 00"
//!     }
//!   ]
//! }
//! ```
//!
//! Every dump ends with `dumped_from`: the object's `hash`, the codes of its `errors`, hashes of
//! what its GEN binaries were `compiled` from, and the instructions that are `linked` in a pack.
//! Leave it in: `build` needs it to tell an edit, which it may refuse, from a conversion.
//!
//! `build` reads UTF-8 or UTF-16, with comments and trailing commas. It refuses an unknown or
//! repeated key, a newer `format_version`, and a value too wide for its field. Dangling indexes are
//! left for `check`.
//!
//! | Value | Written as |
//! |---|---|
//! | Text | A string, or `{"hex": "6bff"}` if it is not UTF-8 |
//! | Bytes | A string of hex digits; white space is allowed |
//! | Type, alignment, platform, kind, linkage | A name such as `"TGLLP"`, or a number if it has none. Either is read, in any letter case |
//!
//! Keys in **bold** are required. Others default to empty, to 0, or to the value in brackets.
//!
//! | Record | Keys |
//! |---|---|
//! | Top level | **`format`**, **`format_version`**, **`version`**, `kernels`, `variables` (file scope), `functions`, `layout` |
//! | Kernel or function | **`name`**, `relocations`, `strings` (`[""]`), `variables`, `addresses`, `predicates`, `labels`, `samplers`, `surfaces`, `vmes`, `attributes`, `code`, `layout` |
//! | Kernel only | `inputs`, `gen` |
//! | Function only | `linkage` (`extern`), `input_size`, `return_size`, `no_body` (`true` if it is defined elsewhere) |
//! | Variable | **`name`**, **`type`**, `alignment` (its element's), `elements` (1), `alias`, `alias_offset`, `alias_scope`, `attributes` |
//! | Address, predicate, sampler, surface, VME | **`name`**, `elements` (1), `attributes` |
//! | Label | **`name`**, `kind` (`block`), `attributes` |
//! | Input | `kind` (`general`), **`id`**, **`offset`**, **`size`** |
//! | GEN binary | **`platform`**, **`bytes`**, `layout` |
//! | File-scope variable | **`name`**, `linkage` (`global`), **`type`**, `alignment` (`GRF`), `elements` (1), `attributes` |
//! | `relocations` | `variables` and `functions`: lists of **`symbolic`**, **`resolved`** |
//! | Attribute | **`name`**, `type`, `value` |
//!
//! Inputs, aliases and code refer to symbols by id, so add new symbols at the end. Attributes are
//! read as by `attr set`, except that a name in `strings` keeps its letter case.
//!
//! # Names
//!
//! The file stores a name as an index into `strings`, and the JSON shows its text.
//!
//! - To rename something, edit its `name`. A new string is added at the end, and the old one stays,
//!   since code may refer to strings by index. Calls that name a function are not updated.
//! - `name_index` accompanies `name` when an earlier string is equal. It is ignored if it does not
//!   lead to `name`.
//! - `name_index` replaces `name` when it dangles, when the string has over 512 bytes, when a
//!   body's names of over 32 bytes have already repeated its strings eight times over, and on
//!   attributes of file-scope variables.
//! - A kernel's or function's `name` sets both the header's and the body's. If those differ, the
//!   body's is in `body_name`, or in `body_name_index` if it dangles.
//!
//! # Layout
//!
//! `layout` appears only where a file is unusual. Delete it to get the usual layout.
//!
//! | Key | Meaning |
//! |---|---|
//! | `trailer` | Top level only: the bytes after the last section |
//! | `rank` | The section's place, in a file with an unusual order |
//! | `gap` | Unreferenced bytes before the section |
//! | `stray_offset` | The offset that the header gives an empty section |
//! | `stripped` | The `code_size` and `entry` that remain of code that was cut off |
//! | `entry`, `input_offset`, `size` | A wrong value in the file: `stated` is written while the true value is still `actual` |
//! | `slack` | Bytes after the code that the body's size covers |

// Each record has `describe`, from the tree, and `build`, back to it.
mod attribute;
mod layout;
mod names;
mod section;
mod symbol;

use serde::{Deserialize, Serialize};

use self::layout::ObjectLayout;
use self::section::{FunctionRecord, KernelRecord};
use self::symbol::GlobalRecord;
use super::{Object, Version};
use crate::json::{self, Hex, build_each, is_default};
use crate::{Error, Result};

const FORMAT: &str = "visa";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a vISA object")]
struct Document {
    format: String,
    format_version: u32,
    version: String,
    #[serde(default)]
    kernels: Vec<KernelRecord>,
    #[serde(default)]
    variables: Vec<GlobalRecord>,
    #[serde(default)]
    functions: Vec<FunctionRecord>,
    #[serde(default, skip_serializing_if = "is_default")]
    layout: ObjectLayout,
}

impl Object {
    /// The whole object as JSON, which [`from_json`](Self::from_json) turns into the same bytes.
    ///
    /// The module [`json`](super::json) describes the keys.
    pub fn to_json(&self) -> String {
        json::write(&Document {
            format: FORMAT.into(),
            format_version: json::FORMAT_VERSION,
            version: self.version.to_string(),
            kernels: self.kernels.iter().map(KernelRecord::describe).collect(),
            variables: self.globals.iter().map(GlobalRecord::describe).collect(),
            functions: self.functions.iter().map(FunctionRecord::describe).collect(),
            layout: ObjectLayout { trailer: Hex(self.trailer.clone()) },
        })
    }

    /// Builds an object from JSON in UTF-8 or UTF-16, with comments and trailing commas allowed.
    ///
    /// A mistake, or a value too wide for the version, is reported with its path and line.
    ///
    /// ```
    /// let object = isakit::visa::Object::from_json(
    ///     r#"{"format": "visa", "format_version": 1, "version": "3.6",
    ///         "kernels": [{"name": "idle", "code": "34 00 00 00"}]}"#,
    /// )?;
    /// assert_eq!(object.kernel("idle")?.body.code.len(), 4);
    /// # Ok::<(), isakit::Error>(())
    /// ```
    pub fn from_json(text: impl AsRef<[u8]>) -> Result<Self> {
        json::read(text.as_ref(), FORMAT, Document::build)
    }
}

impl Document {
    fn build(self) -> Result<Object> {
        let object = Object {
            version: self.version.parse::<Version>().map_err(|error| error.within("version"))?,
            kernels: build_each("kernels", self.kernels, KernelRecord::build)?,
            globals: build_each("variables", self.variables, GlobalRecord::build)?,
            functions: build_each("functions", self.functions, FunctionRecord::build)?,
            trailer: self.layout.trailer.0,
        };
        object.to_bytes().map_err(with_json_path)?;
        Ok(object)
    }
}

/// Translates the path of a writer's error from the tree's field names to the JSON keys.
fn with_json_path(error: Error) -> Error {
    let mut path = error.path().replace("gen_binaries", "gen").replace("globals", "variables");
    // Below a top-level list, the tree's `name` is a string index.
    if path.ends_with(".name") && path.matches('[').count() > 1 {
        path += "_index";
    }
    Error::new(error.kind(), error.message()).within(path)
}
