//! An object as JSON. Each record has `describe`, from the tree, and `build`, back to it.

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
    /// `docs/format.md` describes the keys.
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
