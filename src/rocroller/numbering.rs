//! Works out which names go with a table's numbers, since a table does not record its rocRoller
//! version.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use super::names::{QUEUES, QUEUES_WITH_TENSOR, SHARED_QUEUES};
use super::{CapabilityId, Queue, Table, header};
use crate::{Error, Result, limits, parse_integer, printable};

/// The names of the capabilities and queues in one version of rocRoller.
///
/// ```
/// let table = isakit::rocroller::Table::parse(std::fs::read("corpora/rocroller/one-target.msgpack")?)?;
/// assert_eq!(table.numbering().capability("MaxVmcnt")?.0, 58);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Numbering {
    pub(super) capabilities: BTreeMap<u8, String>,
    pub(super) queues: &'static [&'static str],
    /// The reason why capabilities have no names, if they have none.
    misfit: Option<String>,
}

pub(super) static BUILT_IN: LazyLock<Numbering> = LazyLock::new(|| Numbering {
    capabilities: (0..).zip(CapabilityId::names().map(String::from)).collect(),
    queues: &QUEUES,
    misfit: None,
});

impl Table {
    /// The built-in names, unless the table shows that they are not its own. Then capabilities
    /// have only numbers. YAML has names of its own, which are numbered after the built-in ones.
    pub fn numbering(&self) -> Numbering {
        if let Some(source) = &self.yaml {
            return source.numbering.clone();
        }
        let misfit = BUILT_IN.misfit_in(self);
        let capabilities = if misfit.is_none() { BUILT_IN.capabilities.clone() } else { [].into() };
        let queues = self.shown_queues().unwrap_or(assumed_queues(misfit.is_none()));
        Numbering { capabilities, queues, misfit }
    }

    /// As [`numbering`](Self::numbering), for a caller that writes what a name stands for.
    ///
    /// A small table fits any names, so this one must bear them out with the limits that every GPU
    /// has. A version that adds a capability moves all later ones, so the names end with the last
    /// capability that holds a value here.
    pub fn confirmed_numbering(&self) -> Numbering {
        let mut numbering = self.numbering();
        if self.is_yaml() || numbering.misfit.is_some() {
            return numbering;
        }
        let capabilities = self.architectures.iter().flat_map(|target| &target.capabilities);
        let stated = BTreeSet::from_iter(capabilities.filter(|it| it.value != 0).map(|it| it.id));
        for name in ["DefaultWavefrontSize", "MaxLdsSize"] {
            if !BUILT_IN.capability_called(name).is_some_and(|id| stated.contains(&id)) {
                numbering.capabilities.clear();
                numbering.misfit = Some(format!("it has no value under the id of {name}"));
                return numbering;
            }
        }
        if let Some(&CapabilityId(last)) = stated.last() {
            numbering.capabilities.retain(|&id, _| id <= last);
        }
        numbering
    }

    /// The names in `header`, which is rocRoller's `GPUCapability.hpp`. Fails if they do not fit.
    /// A table in YAML keeps its own.
    pub fn numbering_from(&self, header: impl AsRef<[u8]>) -> Result<Numbering> {
        let capabilities = header::capability_names(header.as_ref())?;
        if self.is_yaml() {
            return Ok(self.numbering());
        }
        let stated = header::queue_names(header.as_ref());
        let has_built_in_names = capabilities == BUILT_IN.capabilities;
        let queues = self.shown_queues().or(stated).unwrap_or(assumed_queues(has_built_in_names));
        let numbering = Numbering { capabilities, queues, misfit: None };
        match numbering.misfit_in(self) {
            Some(why) => Err(Error::refused(format_args!("its names do not fit the table: {why}"))),
            None => Ok(numbering),
        }
    }

    /// `TensorQueue` moved the queues from 7 on. The instructions that wait in those tell which
    /// list a table has.
    fn shown_queues(&self) -> Option<&'static [&'static str]> {
        let mut instructions = self.architectures.iter().flat_map(|target| &target.instructions);
        instructions.find_map(|it| match (it.name.as_bytes(), &it.wait_queues[..]) {
            (b"s_endpgm", [Queue(7)]) => Some(&QUEUES[..]),
            (b"s_endpgm", [Queue(8)]) => Some(&QUEUES_WITH_TENSOR[..]),
            (name, [Queue(7)]) if name.starts_with(b"tensor_") => Some(&QUEUES_WITH_TENSOR[..]),
            _ => None,
        })
    }
}

/// The queues of a version of which only the capabilities are known.
fn assumed_queues(has_built_in_capabilities: bool) -> &'static [&'static str] {
    if has_built_in_capabilities { &QUEUES } else { SHARED_QUEUES }
}

impl Numbering {
    /// The capability with this name, in any letter case, or this number.
    pub fn capability(&self, text: &str) -> Result<CapabilityId> {
        let found = self.capability_called(text).or_else(|| self.capability_in_any_case(text));
        if let Some(id) = found.or_else(|| parse_integer(text).map(CapabilityId)) {
            return Ok(id);
        }
        let why = match &self.misfit {
            Some(why) => format!("the built-in names do not fit the table: {why}"),
            None if self.is_cut_short() && BUILT_IN.capability_in_any_case(text).is_some() => {
                "no value in the table shows that the built-in names hold so far".to_owned()
            }
            None => {
                return Err(Error::not_found(format_args!(
                    "`{}` is not a capability's name or a number up to 255",
                    printable(text)
                )));
            }
        };
        Err(Error::refused(format_args!(
            "the id of `{}` is not known, since {why}",
            printable(text)
        )))
    }

    fn capability_in_any_case(&self, text: &str) -> Option<CapabilityId> {
        let mut names = self.capabilities.iter();
        let (&id, _) = names.find(|(_, name)| name.eq_ignore_ascii_case(text.trim()))?;
        Some(CapabilityId(id))
    }

    /// Whether these are the first of the built-in names.
    fn is_cut_short(&self) -> bool {
        self.capabilities.iter().eq(BUILT_IN.capabilities.iter().take(self.capabilities.len()))
    }

    /// The name of a capability, if it is known.
    pub fn capability_name(&self, id: CapabilityId) -> Option<&str> {
        self.capabilities.get(&id.0).map(String::as_str)
    }

    /// Every known name of a capability, in the order of the numbers.
    pub fn capability_names(&self) -> impl Iterator<Item = &str> {
        self.capabilities.values().map(String::as_str)
    }

    /// The name of a capability, or else its number.
    pub fn name_or_id(&self, id: CapabilityId) -> String {
        self.capability_name(id).map_or_else(|| id.0.to_string(), String::from)
    }

    /// Whether a capability is known to be a flag, which is on by being present.
    pub fn is_flag(&self, id: CapabilityId) -> bool {
        self.built_in_namesake(id).is_some_and(CapabilityId::is_flag)
    }

    /// A numbering with only the names that this one and `other` agree on.
    pub fn shared_with(mut self, other: &Self) -> Self {
        self.capabilities.retain(|id, name| other.capabilities.get(id) == Some(name));
        if self.queues != other.queues {
            self.queues = SHARED_QUEUES;
        }
        self
    }

    /// The capability with exactly this name.
    pub(super) fn capability_called(&self, name: &str) -> Option<CapabilityId> {
        self.capabilities.iter().find(|(_, known)| *known == name).map(|(&id, _)| CapabilityId(id))
    }

    /// The id of `name`, which gets the next free one if it is new.
    pub(super) fn learn(&mut self, name: &str) -> Result<CapabilityId> {
        if let Some(id) = self.capability_called(name) {
            return Ok(id);
        }
        // Names are shown as they are, and repeated for each target.
        if name.len() > limits::ROCROLLER_NAME
            || !name.starts_with(|c: char| c.is_ascii_alphabetic())
            || name.contains(|c: char| c != ' ' && !c.is_ascii_graphic())
        {
            return Err(Error::malformed("this is not the name of a capability"));
        }
        let id = u8::try_from(self.capabilities.len())
            .map_err(|_| Error::does_not_fit("rocRoller has room for 256 capabilities"))?;
        self.capabilities.insert(id, name.to_owned());
        Ok(CapabilityId(id))
    }

    pub(super) fn queue_called(&self, name: &str) -> Option<Queue> {
        (0..).zip(self.queues).find(|(_, known)| **known == name).map(|(number, _)| Queue(number))
    }

    pub(super) fn is_quantity(&self, id: CapabilityId) -> bool {
        self.built_in_namesake(id).is_some_and(CapabilityId::is_quantity)
    }

    /// A name keeps its meaning from version to version, though its number moves.
    fn built_in_namesake(&self, id: CapabilityId) -> Option<CapabilityId> {
        BUILT_IN.capability_called(self.capability_name(id)?)
    }

    /// `MaxVmcnt (58)`, or just the number.
    pub(super) fn label(&self, id: CapabilityId) -> String {
        self.capability_name(id)
            .map_or_else(|| id.0.to_string(), |name| format!("{name} ({})", id.0))
    }

    pub(super) fn queue(&self, text: &str) -> Result<Queue> {
        let named = (0..).zip(self.queues).find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
        let number = named.map(|(number, _)| number).or_else(|| parse_integer(text));
        number.map(Queue).ok_or_else(|| {
            let text = printable(text);
            let names = self.queues.join(", ");
            Error::not_found(format!("`{text}` is not a queue: use {names}, or a number up to 255"))
        })
    }

    pub(super) fn queue_name(&self, queue: Queue) -> Option<&'static str> {
        self.queues.get(usize::from(queue.0)).copied()
    }

    pub(super) fn has_tensor_queue(&self) -> bool {
        self.queues == QUEUES_WITH_TENSOR
    }

    pub(super) fn misfit(&self) -> Option<&str> {
        self.misfit.as_deref()
    }

    /// The first sign that `table` numbers its capabilities differently.
    fn misfit_in(&self, table: &Table) -> Option<String> {
        let mut capabilities = table.architectures.iter().flat_map(|target| &target.capabilities);
        capabilities.find_map(|it| match self.capability_name(it.id) {
            None => Some(format!("id {} has no name", it.id.0)),
            Some(name) => (it.value != 0 && self.is_flag(it.id)).then(|| {
                format!("id {} would be the flag {name}, but holds {}", it.id.0, it.value)
            }),
        })
    }
}
