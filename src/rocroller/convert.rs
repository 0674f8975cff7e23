//! Taking a table from one encoding or numbering to another, by the names of its capabilities and
//! queues.

use std::borrow::Cow;

use super::names::{QUEUES, QUEUES_WITH_TENSOR, SHARED_QUEUES};
use super::numbering::BUILT_IN;
use super::{CapabilityId, Numbering, Queue, Table, header, yaml};
use crate::{Error, Result, printable};

impl Table {
    /// Whether it was read from YAML, which [`to_bytes`](Self::to_bytes) then writes.
    pub fn is_yaml(&self) -> bool {
        self.yaml.is_some()
    }

    /// The table as YAML. `numbering` names its capabilities and queues, and must know them all.
    pub fn to_yaml(&self, numbering: &Numbering) -> Result<Vec<u8>> {
        if self.is_yaml() {
            return self.to_bytes();
        }
        Ok(yaml::write(self, numbering)?.into_bytes())
    }

    /// The table as MessagePack. One from YAML needs `header`, the `GPUCapability.hpp` of the
    /// rocRoller that is to read it, since YAML has no ids and versions differ in them.
    pub fn to_msgpack(&self, header: Option<&[u8]>) -> Result<Vec<u8>> {
        let Some(source) = &self.yaml else { return self.to_bytes() };
        let Some(header) = header else {
            return Err(Error::refused(
                "YAML has no ids, and each version of rocRoller has its own in GPUCapability.hpp",
            ));
        };
        let mut wanted = source.numbering.clone();
        wanted.capabilities = header::capability_names(header)?;
        wanted.queues = match header::queue_names(header) {
            Some(queues) => queues,
            None if wanted.capabilities == BUILT_IN.capabilities => &QUEUES,
            None if source.numbering.has_tensor_queue() => &QUEUES_WITH_TENSOR,
            None => SHARED_QUEUES,
        };

        let mut table = Self { yaml: None, trailer: b"\n".into(), ..self.clone() };
        for architecture in &mut table.architectures {
            for capability in &mut architecture.capabilities {
                let name = source.numbering.name_or_id(capability.id);
                capability.id = wanted.capability_called(&name).ok_or_else(|| {
                    Error::refused(format!("the id of `{}` is not known", printable(&name)))
                })?;
            }
            architecture.capabilities.sort_by_key(|capability| capability.id);
            for queue in architecture.instructions.iter_mut().flat_map(|it| &mut it.wait_queues) {
                let name = source.numbering.queue_name(*queue).unwrap_or_default();
                *queue = wanted.queue_called(name).ok_or_else(|| unknown_queue(name))?;
            }
        }
        table.to_bytes()
    }

    /// Two tables and their numberings, made comparable: a number means the same in both, and
    /// the result names it.
    ///
    /// MessagePack tables are compared by their ids. If one is YAML, both are compared by name.
    pub fn comparable<'a>(tables: [(&'a Self, Numbering); 2]) -> ([Cow<'a, Self>; 2], Numbering) {
        let [(old, before), (new, after)] = tables;
        if !old.is_yaml() && !new.is_yaml() {
            return ([old, new].map(Cow::Borrowed), before.shared_with(&after));
        }
        let mut common = BUILT_IN.clone();
        common.queues = &QUEUES_WITH_TENSOR;
        let old = old.renumbered(&before, &mut common);
        let new = new.renumbered(&after, &mut common);
        ([old, new].map(Cow::Owned), common)
    }

    /// What has no name in `own` gets a number that no name has.
    fn renumbered(&self, own: &Numbering, common: &mut Numbering) -> Self {
        let ids: Vec<Option<CapabilityId>> = (0..=u8::MAX)
            .map(|id| common.learn(own.capability_name(CapabilityId(id))?).ok())
            .collect();
        let mut table = Self { architectures: self.architectures.clone(), ..Self::default() };
        for architecture in &mut table.architectures {
            for capability in &mut architecture.capabilities {
                capability.id = ids[usize::from(capability.id.0)].unwrap_or_else(|| {
                    let name = format!("id {}", capability.id.0);
                    common.learn(&name).unwrap_or(CapabilityId(u8::MAX))
                });
            }
            architecture.capabilities.sort_by_key(|capability| capability.id);
            for queue in architecture.instructions.iter_mut().flat_map(|it| &mut it.wait_queues) {
                let named = own.queue_name(*queue).and_then(|name| common.queue_called(name));
                *queue = named.unwrap_or(Queue(queue.0.max(QUEUES_WITH_TENSOR.len() as u8)));
            }
        }
        table
    }
}

fn unknown_queue(name: &str) -> Error {
    Error::refused(format!(
        "the number of the queue `{name}` is not known; give the names of GPUCapability.hpp with \
         GPUInstructionInfo.hpp appended"
    ))
}
