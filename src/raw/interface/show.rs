//! An interface as text and as JSON.

use std::fmt::{self, Display};

use serde_json::{Map, Value, json};

use super::{Addressing, Argument, ImplicitPointer, Interface, Setting};
use crate::text::{Table, json_text};

impl Interface {
    /// What `isakit info --json` gives for it.
    pub(crate) fn to_json(&self) -> Value {
        let arguments = self.arguments.iter().map(|argument| {
            json!({
                "name": json_text(&argument.name),
                "kind": argument.kind.name(),
                "offset": argument.offset.value,
                "size": argument.size.value,
                "output": argument.is_output,
                "addressing": argument.addressing.name(),
                "implicit": argument.implicit.map(ImplicitPointer::name),
            })
        });
        let bindings = self.bindings.iter();
        let bindings =
            bindings.map(|it| json!({"name": json_text(&it.name), "index": it.index.value}));
        let settings = self.settings.iter().map(|it| (it.name.to_owned(), it.to_json()));
        json!({
            "name": json_text(&self.name),
            "start": self.start.value,
            "size": self.size.as_ref().map(|size| size.value),
            "entry": self.entry(),
            "cross_thread_size": self.cross_thread_size.value,
            "arguments": Value::from_iter(arguments),
            "bindings": Value::from_iter(bindings),
            "settings": Map::from_iter(settings),
        })
    }

    /// Text in which every change shows, and nothing shifts.
    pub(crate) fn outline(&self) -> impl Display + '_ {
        fmt::from_fn(move |f| {
            writeln!(f, "kernel {}", self.name)?;
            for (name, value) in self.numbers() {
                writeln!(f, "  {name}: {value}")?;
            }
            for argument in &self.arguments {
                writeln!(f, "  argument {}: {argument}", argument.name)?;
            }
            for binding in &self.bindings {
                writeln!(f, "  surface {}: binding index {}", binding.name, binding.index.value)?;
            }
            Ok(())
        })
    }

    /// What the call states, and the settings. The size is compared with the source's other sizes.
    pub(super) fn numbers(&self) -> Vec<(&'static str, String)> {
        let mut numbers = vec![
            ("start", self.start.value.to_string()),
            ("argument count", self.arguments_passed().to_string()),
            ("binding count", self.bindings_passed().to_string()),
            ("cross-thread size", self.cross_thread_size.value.to_string()),
        ];
        numbers.extend(self.settings.iter().map(|setting| (setting.name, setting.to_string())));
        numbers
    }
}

/// Displays as `isakit info` shows it, without the settings that are 0 or false.
impl Display for Interface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "kernel {}", self.name)?;
        if self.start.value != 0 {
            write!(f, " at {:#x}", self.start.value)?;
        }
        let size = self.cross_thread_size.value;
        writeln!(f, ": entry at {:#x}, {size} bytes of cross-thread data", self.entry())?;
        if !self.arguments.is_empty() {
            let rows = self.arguments.iter().map(|it| {
                let [offset, size] = [&it.offset, &it.size].map(|stated| stated.value.to_string());
                [it.name.to_string(), offset, size, it.description()]
            });
            Table::new(["argument", ">offset", ">size", "kind"], rows).indented().fmt(f)?;
        }
        if !self.bindings.is_empty() {
            let rows =
                self.bindings.iter().map(|it| [it.name.to_string(), it.index.value.to_string()]);
            Table::new(["surface", ">binding index"], rows).indented().fmt(f)?;
        }
        let set = self.settings.iter().filter(|it| it.values.iter().any(|it| it.value != 0));
        let rows = set.map(|setting| [setting.name.to_owned(), setting.to_string()]);
        Table::new(["setting", "value"], rows).indented().fmt(f)
    }
}

impl Argument {
    /// Its kind, and whatever else is not the usual.
    fn description(&self) -> String {
        let mut words = vec![self.kind.name()];
        if self.addressing != Addressing::Stateful {
            words.push(self.addressing.name());
        }
        words.extend(self.implicit.map(ImplicitPointer::name));
        if self.is_output {
            words.push("output");
        }
        words.join(", ")
    }
}

/// Displays without the name, as `inline, 4 bytes at 16`.
impl Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} bytes at {}", self.description(), self.size.value, self.offset.value)
    }
}

impl Setting {
    fn to_json(&self) -> Value {
        match &self.values[..] {
            [flag] if self.is_flag => (flag.value != 0).into(),
            [number] => number.value.into(),
            values => values.iter().map(|stated| stated.value).collect(),
        }
    }
}
