//! Which function an `fcall` or `faddr` means.
//!
//! Newer compilers give the index of a string that names it. Older ones give an index into the
//! function relocations, or the function's position if it has none. The version does not say which.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::inst::behaviour::{Behaviour, Branch};
use super::inst::{Instruction, Operand};
use super::{Body, Function, Kernel, Object, Relocations};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Callee {
    /// The function at this position.
    Function(usize),
    /// A name that the object does not have.
    Elsewhere,
    /// The operand can be read in more than one way.
    Doubtful,
    /// The operand matches no function, however it is read.
    Dangling,
}

/// What some code does with functions.
#[derive(Default)]
struct Calls {
    /// Those that it calls or takes the address of.
    functions: BTreeSet<usize>,
    takes_address: bool,
    calls_address: bool,
}

impl Calls {
    /// Its functions, unless it calls an address without taking one: that may be any function's.
    /// Code that does take addresses is trusted to call only those.
    fn certain(self) -> Option<BTreeSet<usize>> {
        (self.takes_address || !self.calls_address).then_some(self.functions)
    }
}

/// The functions of an object, by name.
pub(crate) struct Directory<'a> {
    object: &'a Object,
    names: HashMap<&'a [u8], Callee>,
    /// The functions that another body calls by name. Finding them takes a pass over all code.
    called_by_name: OnceCell<HashSet<usize>>,
}

impl<'a> Directory<'a> {
    pub fn of(object: &'a Object) -> Self {
        let mut names = HashMap::new();
        for (index, function) in object.functions.iter().enumerate() {
            (names.entry(function.name.as_bytes()))
                .and_modify(|callee| *callee = Callee::Doubtful)
                .or_insert(Callee::Function(index));
        }
        Self { object, names, called_by_name: OnceCell::new() }
    }

    /// What `name` leads to, if a function has it.
    pub fn named(&self, name: &[u8]) -> Option<Callee> {
        self.names.get(name).copied()
    }

    /// Finds the callee of each instruction of `body` that has one.
    pub fn resolver(
        &self,
        body: &Body,
        relocations: &Relocations,
    ) -> impl FnMut(&Instruction) -> Option<Callee> {
        // Reversed, so that the first entry for an index wins.
        let entries = relocations.functions.iter().rev();
        let relocated: HashMap<u32, usize> =
            entries.map(|entry| (entry.symbolic.into(), entry.resolved.into())).collect();
        // Results are cached, because a name can be as long as the file.
        let mut known = HashMap::new();
        move |instruction| {
            let index = callee_operand(instruction)?;
            let resolve = || match self.resolve(body, index, relocated.get(&index).copied()) {
                Callee::Doubtful if index == body.name && relocated.is_empty() => {
                    self.recursive_callee(body).unwrap_or(Callee::Doubtful)
                }
                callee => callee,
            };
            Some(*known.entry(index).or_insert_with(resolve))
        }
    }

    /// Each callee operand of `body` at its first use, as far as the code decodes, and what it means.
    pub fn callees(&self, body: &Body, relocations: &Relocations) -> Vec<(u32, Callee)> {
        let mut callee_of = self.resolver(body, relocations);
        let mut seen = HashSet::new();
        let mut callees = Vec::new();
        let mut instructions = body.instructions(self.object.version);
        while let Some(Ok(instruction)) = instructions.advance() {
            if let Some(operand) = callee_operand(instruction)
                && seen.insert(operand)
                && let Some(callee) = callee_of(instruction)
            {
                callees.push((operand, callee));
            }
        }
        callees
    }

    /// What `body` itself calls. `None` if its code is stripped, does not decode, or is ambiguous.
    fn calls(&self, body: &Body, relocations: &Relocations) -> Option<Calls> {
        if body.code.is_empty() {
            return None;
        }
        let mut callee_of = self.resolver(body, relocations);
        let mut calls = Calls::default();
        let mut instructions = body.instructions(self.object.version);
        while let Some(instruction) = instructions.advance() {
            let instruction = instruction.ok()?;
            let behaviour = instruction.form.behaviour;
            calls.takes_address |= behaviour == Behaviour::FunctionAddress;
            calls.calls_address |= behaviour == Behaviour::Branch(Branch::CallAddress);
            match callee_of(instruction) {
                Some(Callee::Function(index)) => calls.functions.extend([index]),
                Some(Callee::Doubtful | Callee::Dangling) => return None,
                Some(Callee::Elsewhere) | None => {}
            }
        }
        Some(calls)
    }

    /// The functions that `kernel` calls or takes the address of, at any depth, if that is certain.
    pub fn reached_from(&self, kernel: &Kernel) -> Option<BTreeSet<usize>> {
        let mut all = Calls::default();
        let mut pending = vec![(&kernel.body, &kernel.relocations)];
        while let Some((body, relocations)) = pending.pop() {
            let calls = self.calls(body, relocations)?;
            all.takes_address |= calls.takes_address;
            all.calls_address |= calls.calls_address;
            for index in calls.functions.into_iter().filter(|&it| all.functions.insert(it)) {
                let Function { body, relocations, .. } = &self.object.functions[index];
                pending.extend(body.as_ref().map(|body| (body, relocations)));
            }
        }
        all.certain()
    }

    /// A test for the kernels that may call one of `functions`, at any depth.
    pub fn may_reach(self, functions: HashSet<usize>) -> impl Fn(&Kernel) -> bool {
        let leading = self.with_callers(functions);
        move |kernel| {
            let callees = || self.calls(&kernel.body, &kernel.relocations)?.certain();
            !leading.is_empty()
                && callees().is_none_or(|callees| callees.iter().any(|it| leading.contains(it)))
        }
    }

    /// Adds to `functions` those that may call one of them, at any depth.
    fn with_callers(&self, mut functions: HashSet<usize>) -> HashSet<usize> {
        if functions.is_empty() {
            return functions;
        }
        let mut callers = HashMap::<usize, Vec<usize>>::new();
        for (caller, function) in self.object.functions.iter().enumerate() {
            let Some(body) = &function.body else { continue };
            match self.calls(body, &function.relocations).and_then(Calls::certain) {
                Some(callees) => {
                    callees.into_iter().for_each(|it| callers.entry(it).or_default().push(caller));
                }
                None => functions.extend([caller]),
            }
        }
        let mut pending = Vec::from_iter(functions.iter().copied());
        while let Some(callee) = pending.pop() {
            let callers = callers.remove(&callee).into_iter().flatten();
            pending.extend(callers.filter(|&caller| functions.insert(caller)));
        }
        functions
    }

    /// The index of a function's own name may also be a position. It is the name if another body
    /// calls the function by name, since one compiler wrote both.
    fn recursive_callee(&self, body: &Body) -> Option<Callee> {
        let Callee::Function(index) = self.named(body.strings.get(body.name)?)? else {
            return None;
        };
        let called = self.called_by_name.get_or_init(|| self.find_calls_by_name());
        called.contains(&index).then_some(Callee::Function(index))
    }

    fn find_calls_by_name(&self) -> HashSet<usize> {
        let Object { kernels, functions, version, .. } = self.object;
        let kernels = kernels.iter().map(|it| (&it.body, &it.relocations));
        let functions =
            functions.iter().filter_map(|it| Some((it.body.as_ref()?, &it.relocations)));
        let mut called = HashSet::new();
        for (body, _) in kernels.chain(functions).filter(|(_, it)| it.functions.is_empty()) {
            let instructions = body.instructions(*version).map_while(Result::ok);
            let operands: HashSet<u32> =
                instructions.filter_map(|it| callee_operand(&it)).collect();
            for operand in operands.into_iter().filter(|&operand| operand != body.name) {
                if let Callee::Function(index) = self.resolve(body, operand, None) {
                    called.insert(index);
                }
            }
        }
        called
    }

    fn resolve(&self, body: &Body, index: u32, relocated: Option<usize>) -> Callee {
        let name = body.strings.get(index);
        let named = name.and_then(|name| self.named(name));
        // Every body holds its own name, so finding that string does not show that calls go by name.
        let is_own_name = index == body.name;
        let count = self.object.functions.len();
        let is_position = (index as usize) < count;
        match (relocated, named) {
            (Some(position), _) if position >= count => Callee::Doubtful,
            (Some(position), Some(named))
                if !is_own_name && named != Callee::Function(position) =>
            {
                Callee::Doubtful
            }
            (Some(position), _) => Callee::Function(position),
            (None, Some(named)) if !(is_own_name && is_position) => named,
            (None, _) if is_position => Callee::Doubtful,
            (None, _) if name.is_some() => Callee::Elsewhere,
            (None, _) => Callee::Dangling,
        }
    }
}

fn callee_operand(instruction: &Instruction) -> Option<u32> {
    // This spares most instructions the search by name.
    let behaviour = instruction.form.behaviour;
    if !matches!(behaviour, Behaviour::FunctionAddress | Behaviour::Branch(Branch::CallFunction)) {
        return None;
    }
    match instruction.operand("callee")? {
        &Operand::String(index) => Some(index),
        _ => None,
    }
}
