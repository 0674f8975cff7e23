//! Reads the names of capabilities and queues from rocRoller's `GPUCapability.hpp`.

use std::collections::BTreeMap;

use super::names::{QUEUES, QUEUES_WITH_TENSOR};
use crate::{Error, Result, parse_integer, printable, text};

/// The enumerators of `enum Value` by number, up to `Count`.
pub(super) fn capability_names(header: &[u8]) -> Result<BTreeMap<u8, String>> {
    let code = text::without_comments(&text::decode(header), false);
    let body = enum_body(&code)
        .ok_or_else(|| Error::not_found("there is no `enum Value`, as GPUCapability.hpp has"))?;
    let mut names = BTreeMap::new();
    let mut next = Some(0_u8);
    for item in body.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        let (name, id) = match item.split_once('=') {
            Some((name, number)) => (name.trim(), parse_integer(number)),
            None => (item, next),
        };
        if name == "Count" {
            break;
        }
        let is_name = !name.is_empty() && name.chars().all(is_word_character);
        let Some(id) = id.filter(|id| is_name && !names.contains_key(id)) else {
            let item = printable(item.lines().next().unwrap_or_default());
            return Err(Error::unsupported(format_args!(
                "`{item}` is not a plain name with a number of its own up to 255"
            )));
        };
        names.insert(id, name.to_owned());
        next = id.checked_add(1);
    }
    Ok(names)
}

/// The list of queues, if `GPUInstructionInfo.hpp` is appended to the header.
pub(super) fn queue_names(header: &[u8]) -> Option<&'static [&'static str]> {
    let code = text::without_comments(&text::decode(header), false);
    if code.contains("TensorQueue") {
        Some(&QUEUES_WITH_TENSOR)
    } else if code.contains("FinalInstruction") {
        Some(&QUEUES)
    } else {
        None
    }
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn enum_body(code: &str) -> Option<&str> {
    code.split([';', '}']).find_map(|statement| {
        let (head, body) = statement.rsplit_once('{')?;
        let words = head.rsplit('{').next()?.split(|c| !is_word_character(c));
        let mut words = words.skip_while(|&word| word != "enum").skip(1);
        (words.find(|word| !matches!(*word, "" | "class"))? == "Value").then_some(body)
    })
}
