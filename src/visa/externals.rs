//! The functions and file-scope variables that a body uses.
//!
//! Code reaches them through strings and relocations, so the same code can come to mean others.

use std::collections::{HashMap, HashSet};

use super::calls::{Callee, Directory};
use super::{Body, Object, Relocations, Variable};
use crate::Name;
use crate::fingerprint::Fingerprint;

/// A function or a file-scope variable, as the compiler of its users sees it.
#[derive(Clone, Copy)]
struct External {
    /// A hash of its name, and of how many before it have that name.
    identity: u64,
    /// A function's sizes, or a variable's type, alignment and length.
    shape: [u8; 4],
}

/// Those of one object.
pub(super) struct Externals<'a> {
    directory: Directory<'a>,
    globals: Vec<External>,
    functions: Vec<External>,
    identities: HashSet<u64>,
}

/// What one body uses, in the order of first use. `None` is something that the object lacks.
#[derive(Default)]
pub(super) struct Uses {
    globals: Vec<Option<External>>,
    functions: Vec<Option<External>>,
}

impl<'a> Externals<'a> {
    pub fn of(object: &'a Object) -> Self {
        let globals = object.globals.iter().map(|global| {
            let [low, high] = global.elements.to_le_bytes();
            (&global.name, [global.ty.0, global.alignment.0, low, high])
        });
        let globals = identify("variable", globals);
        let functions = object
            .functions
            .iter()
            .map(|function| (&function.name, [function.input_size, function.return_size, 0, 0]));
        let functions = identify("function", functions);
        let identities = globals.iter().chain(&functions).map(|it| it.identity).collect();
        Self { directory: Directory::of(object), globals, functions, identities }
    }

    pub fn used_by(&self, body: &Body, relocations: &Relocations) -> Uses {
        let mut uses = Uses::default();
        if !self.globals.is_empty() {
            let resolve = relocations.global_resolver();
            let aliased = body.variables.iter().filter_map(Variable::global_alias).map(resolve);
            // A stripped body may have only these.
            let relocated = relocations.variables.iter().map(|entry| entry.resolved.into());
            for position in aliased.chain(relocated) {
                uses.globals.push(self.globals.get(position as usize).copied());
            }
        }
        if !self.functions.is_empty() {
            for (operand, callee) in self.directory.callees(body, relocations) {
                uses.functions.push(match callee {
                    Callee::Function(position) => Some(self.functions[position]),
                    Callee::Doubtful => self.functions.get(operand as usize).copied(),
                    Callee::Elsewhere | Callee::Dangling => None,
                });
            }
        }
        uses
    }

    /// Whether a body that had the uses `old` in an earlier object, and has `new` in this one,
    /// reaches something else now. A new name for the same thing does not count.
    pub fn is_redirected(&self, old: &Uses, new: &Uses) -> bool {
        let globals = old.globals.iter().zip(&new.globals);
        let functions = old.functions.iter().zip(&new.functions);
        globals.chain(functions).any(|pair| match pair {
            (None, _) => false,
            (Some(_), None) => true,
            (Some(old), Some(new)) => {
                let is_other =
                    old.identity != new.identity && self.identities.contains(&old.identity);
                is_other || old.shape != new.shape
            }
        })
    }
}

impl Uses {
    /// Appends what a hash of them needs.
    pub fn write(&self, bytes: &mut Vec<u8>) {
        for external in self.globals.iter().chain(&self.functions).flatten() {
            bytes.extend(external.identity.to_le_bytes());
            bytes.extend(external.shape);
        }
    }
}

fn identify<'a>(noun: &str, all: impl Iterator<Item = (&'a Name, [u8; 4])>) -> Vec<External> {
    let mut namesakes: HashMap<&Name, u32> = HashMap::new();
    let mut externals = Vec::new();
    for (name, shape) in all {
        let earlier = namesakes.entry(name).or_default();
        let identity = Fingerprint::of(noun.as_bytes()).and(&earlier.to_le_bytes()).and(name);
        externals.push(External { identity: identity.value(), shape });
        *earlier += 1;
    }
    externals
}
