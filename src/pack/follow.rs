//! Patch information, carried through an edit of its fragment.
//!
//! The driver's linker puts a `sync` before the first access to each register whose last access, in
//! the fragments before, holds a token. So these records must name the right instructions and tokens.
//! Those of a register stay as the compiler made them, unless the edit changes them.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::patch_layout::{AccessKind, PatchLayout, RegisterAccess};
use crate::Result;
use crate::native::flow::Flow;
use crate::native::footprint::Footprints;
use crate::native::patch::Patch;
use crate::native::{Anchor, AnchorKind, Generation, Opcode, RegisterFile, TokenMode};

type ByRegister = BTreeMap<u16, Vec<RegisterAccess>>;

/// What some code does with the general registers.
struct Usage {
    /// In the order of the code, with an instruction's uses before its definitions.
    accesses: ByRegister,
    /// The linker follows no branch, and no address that is computed.
    branches: Vec<u32>,
    computed: Vec<u32>,
    starts: HashSet<u32>,
    tokens: BTreeSet<u16>,
}

impl PatchLayout {
    /// Makes it describe the code of `patch`, where it described `old`.
    pub fn follow(&mut self, old: &[u8], patch: &Patch, generation: Generation) -> Result<()> {
        let before = Usage::of(old, generation)?;
        let after = Usage::of(&patch.code, generation)?;
        let misfits = self.misfits(&before);
        // It may be stale, or have been replaced ahead of its code.
        let is_off = self.accesses().any(|access| !before.starts.contains(&access.position));
        if is_off || misfits > 0 && self.misfits(&after) == 0 {
            return Ok(());
        }
        self.move_anchors(patch);

        let old_barrier = self.first_accesses.iter().find(|it| it.register.is_none()).copied();
        let barrier = new_barrier(old_barrier.map(|it| it.position), &before, &after, patch);
        let old_firsts = before.firsts(old_barrier.map(|it| it.position));
        let mut firsts = carry(&self.first_accesses, &old_firsts, &after.firsts(barrier), patch);
        firsts.extend(barrier.map(|position| {
            let new = RegisterAccess {
                position,
                register: None,
                kind: AccessKind::FullUse,
                token: Some(0),
            };
            RegisterAccess { position, ..old_barrier.unwrap_or(new) }
        }));
        firsts.sort_by_key(|access| access.position);
        self.first_accesses = firsts;
        self.last_accesses = carry(&self.last_accesses, &before.lasts(), &after.lasts(), patch);

        // Compilers leave this table empty, and the linker passes over it.
        if !self.tokens.is_empty() && before.tokens != after.tokens {
            self.tokens.retain(|it| after.tokens.contains(it) || !before.tokens.contains(it));
            self.tokens.extend(after.tokens.difference(&before.tokens));
            self.tokens.sort_unstable();
            self.tokens.dedup();
        }
        Ok(())
    }

    fn accesses(&self) -> impl Iterator<Item = &RegisterAccess> {
        self.first_accesses.iter().chain(&self.last_accesses)
    }

    /// How many records name an instruction that does not touch their register.
    fn misfits(&self, usage: &Usage) -> usize {
        let touches = usage.accesses.values().flatten();
        let touches: HashSet<_> = touches.map(|it| (it.position, it.register)).collect();
        let of_registers = self.accesses().filter(|access| access.register.is_some());
        of_registers.filter(|it| !touches.contains(&(it.position, it.register))).count()
    }

    fn move_anchors(&mut self, patch: &Patch) {
        let moved = |position: u32, kind| {
            let new = patch.moved_anchors.get(&Anchor::new(position as usize, kind));
            new.map_or(position, |&position| position as u32)
        };
        for relocation in &mut self.relocations {
            let Some(symbol) = self.symbols.get(relocation.symbol as usize) else { continue };
            let kind = AnchorKind::Relocation(symbol.name.clone());
            relocation.position = moved(relocation.position, kind);
        }
        for symbol in self.symbols.iter_mut().filter(|symbol| symbol.section != 0) {
            symbol.position = moved(symbol.position, AnchorKind::Symbol(symbol.name.clone()));
        }
    }
}

/// Where the linker must wait for everything: at the old place, or at the first reason that the
/// compiler did not pass over, whichever comes first.
fn new_barrier(old: Option<u32>, before: &Usage, after: &Usage, patch: &Patch) -> Option<u32> {
    let passed = before.reasons_to_wait().filter(|&position| old.is_none_or(|old| position < old));
    let passed: HashSet<u32> = passed.filter_map(|position| moved(patch, position)).collect();
    let kept = old.and_then(|position| moved(patch, position));
    after.reasons_to_wait().filter(|position| !passed.contains(position)).chain(kept).min()
}

/// The `recorded` accesses in their new places. A register whose accesses are not in `new` what
/// they were in `old` gets those of `new`.
fn carry(
    recorded: &[RegisterAccess],
    old: &ByRegister,
    new: &ByRegister,
    patch: &Patch,
) -> Vec<RegisterAccess> {
    let follow = |access: &RegisterAccess| {
        Some(RegisterAccess { position: moved(patch, access.position)?, ..*access })
    };
    let mut changed = BTreeSet::new();
    for register in old.keys().chain(new.keys()) {
        let before = old.get(register).into_iter().flatten().map(follow);
        if before.ne(new.get(register).into_iter().flatten().copied().map(Some)) {
            changed.insert(*register);
        }
    }
    let lost = recorded.iter().filter(|access| follow(access).is_none());
    changed.extend(lost.filter_map(|access| access.register));

    let kept = recorded.iter().filter(|it| it.register.is_some_and(|it| !changed.contains(&it)));
    let renewed = changed.iter().filter_map(|register| new.get(register)).flatten();
    kept.filter_map(follow).chain(renewed.copied()).collect()
}

fn moved(patch: &Patch, position: u32) -> Option<u32> {
    patch.moved(position as usize).map(|position| position as u32)
}

impl Usage {
    fn of(code: &[u8], generation: Generation) -> Result<Self> {
        let flow = Flow::decode(code, generation, &[0])?;
        let footprints = Footprints::of(&flow);
        let mut usage = Self {
            accesses: ByRegister::new(),
            branches: Vec::new(),
            computed: Vec::new(),
            starts: HashSet::new(),
            tokens: BTreeSet::new(),
        };
        for (index, instruction) in flow.instructions().iter().enumerate() {
            let position = flow.offset(index) as u32;
            usage.starts.insert(position);
            let opcode = instruction.opcode;
            if opcode.is_jump() && !matches!(opcode, Opcode::Call | Opcode::Calla | Opcode::Ret) {
                usage.branches.push(position);
            }
            let token = instruction.swsb.token.filter(|token| token.mode == TokenMode::Set);
            let token = token.map(|token| u16::from(token.id));
            usage.tokens.extend(token);
            let footprint = footprints.get(index);
            let uses = footprint.reads.iter().map(|span| (span, AccessKind::FullUse));
            let definitions = footprint.writes.iter().map(|it| (it, AccessKind::FullDefinition));
            for (span, kind) in uses.chain(definitions) {
                if span.file != RegisterFile::General {
                    continue;
                }
                if !span.is_certain {
                    usage.computed.push(position);
                    continue;
                }
                for number in span.registers() {
                    let access = RegisterAccess { position, register: Some(number), kind, token };
                    usage.accesses.entry(number).or_default().push(access);
                }
            }
        }
        Ok(usage)
    }

    fn reasons_to_wait(&self) -> impl Iterator<Item = u32> {
        self.branches.iter().chain(&self.computed).copied()
    }

    /// For each register its first access before the `barrier`, and its first definition.
    fn firsts(&self, barrier: Option<u32>) -> ByRegister {
        let mut firsts = ByRegister::new();
        for (&register, all) in &self.accesses {
            let early =
                &all[..all.partition_point(|it| barrier.is_none_or(|end| it.position < end))];
            let first = early.first().filter(|access| !is_definition(access));
            let definition = early.iter().find(|access| is_definition(access));
            firsts.insert(register, first.into_iter().chain(definition).copied().collect());
        }
        firsts
    }

    /// For each register its last definition, its last use after that, and the last access whose
    /// token may still be held. The linker goes by the last record, so that one comes last.
    fn lasts(&self) -> ByRegister {
        let mut lasts = ByRegister::new();
        for (&register, all) in &self.accesses {
            let since = all.iter().rposition(is_definition).unwrap_or(0);
            let definition = all.get(since).filter(|access| is_definition(access));
            let last_use = all[since..].iter().rfind(|it| !is_definition(it) && it.token.is_none());
            let plain = definition.filter(|it| it.token.is_none()).into_iter().chain(last_use);
            // A branch may pass over the definition that would have waited.
            let held = all.iter().rposition(|access| access.token.is_some()).filter(|&index| {
                let next = self.branches.partition_point(|&it| it < all[index].position);
                index >= since
                    || self.branches.get(next).is_some_and(|&it| it < all[since].position)
            });
            lasts.insert(register, plain.chain(held.map(|index| &all[index])).copied().collect());
        }
        lasts
    }
}

fn is_definition(access: &RegisterAccess) -> bool {
    access.kind == AccessKind::FullDefinition
}
