//! Any edit of native code gives a patch or an error. Where an instruction is only added and nothing
//! objects, every jump and anchor still leads to the instruction that it led to.
//!
//! The script picks the anchors and the edit, and a byte before the code picks the GPU.

#![no_main]

use isakit::native::patch::{Original, Padding, Patch};
use isakit::native::text::{Disassembler, assemble};
use isakit::native::{Anchor, AnchorKind, Generation, Instruction, Opcode, Role, decode};
use isakit_fuzz::native::{code_of, split};
use isakit_fuzz::{Script, assert_plain};

const ADDED: [&str; 2] = [
    "mov (1|M0) r99.3<1>:ud 0x5EED1234:ud",
    "(W) mov (8|M0) r99.0<1>:ud r98.0<1;1,0>:ud {Compacted}",
];

const PADDINGS: [Padding; 4] = [Padding::Kept, Padding::Aligned, Padding::Yielding, Padding::Least];

isakit_fuzz::mutator!(instructions);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut script, rest) = Script::split(input);
    let Some((generation, code)) = split(rest) else { return };
    let job = script.index(8);
    let anchors = anchors(code, &mut script);
    let role = script.pick(&[Role::Kernel, Role::Fragment]);
    let known = Some(generation).filter(|_| job < 7);
    let original = Original::new(code, known, role, &anchors)
        .padding(script.pick(&PADDINGS))
        .settles_at_end(script.flag());
    let case = Case { code, generation, anchors: &anchors, original };
    match job {
        0 | 1 => case.add_line(&mut script),
        2 | 3 => case.add_bytes(&mut script),
        4 | 5 => case.shuffle_lines(&mut script),
        _ => case.shuffle_bytes(&mut script),
    }
});

/// No two have one position or one name.
fn anchors(code: &[u8], script: &mut Script) -> Vec<Anchor> {
    let mut anchors = Vec::<Anchor>::new();
    for label in 0..script.index(4) as u16 {
        let name = format!("s{label}");
        let kind = match script.index(11) {
            0 | 1 if label == 0 => AnchorKind::Entry,
            2 => AnchorKind::Import(label),
            3 => AnchorKind::Need(label),
            4 => AnchorKind::Relocation(name.as_str().into()),
            5 => AnchorKind::Symbol(name.as_str().into()),
            6 => AnchorKind::Unknown,
            7 => AnchorKind::Function(name.as_str().into()),
            8 => AnchorKind::Label(name.as_str().into()),
            9 => AnchorKind::End(name.as_str().into()),
            10 => AnchorKind::Immediate(name),
            _ => AnchorKind::Export(label),
        };
        let mut anchor = Anchor::new(8 * script.index(code.len() / 8 + 2), kind);
        if script.index(4) == 3 {
            anchor = anchor.fixed("it is fixed");
        }
        if anchors.iter().all(|other| other.position != anchor.position) {
            anchors.push(anchor);
        }
    }
    anchors
}

struct Case<'a> {
    code: &'a [u8],
    generation: Generation,
    anchors: &'a [Anchor],
    original: Original<'a>,
}

impl Case<'_> {
    fn listing(&self) -> String {
        let mut disassembler = Disassembler::new(self.generation);
        for anchor in self.anchors {
            anchor.mark(&mut disassembler);
        }
        disassembler.disassemble(self.code)
    }

    fn pieces(&self) -> Vec<&[u8]> {
        decode(self.code, self.generation).map(|item| item.bytes).collect()
    }

    fn edit(&self, lines: &[&str]) -> Option<Patch> {
        let text = lines.join("\n");
        let assembly = assemble(&text, self.generation).ok()?;
        accepted(self.original.edit(&text, &assembly))
    }

    fn add_line(&self, script: &mut Script) {
        let listing = self.listing();
        let mut lines = Vec::from_iter(listing.lines());
        if !self.code.is_empty() {
            let patch =
                self.edit(&lines).unwrap_or_else(|| panic!("{:?}\n{listing}", self.anchors));
            assert!(patch.code == self.code && patch.moved_anchors.is_empty(), "{listing}");
        }
        lines.insert(script.index(lines.len()), script.pick(&ADDED));
        if let Some(patch) = self.edit(&lines) {
            self.assert_followed(&patch, &lines.join("\n"));
        }
    }

    fn add_bytes(&self, script: &mut Script) {
        let added = code_of(script.pick(&ADDED), self.generation);
        let mut pieces = self.pieces();
        let index = script.index(pieces.len());
        pieces.insert(index, &added);
        if let Some(patch) = accepted(self.original.replace(&pieces.concat())) {
            self.assert_followed(&patch, &format!("{}before item {index}", self.listing()));
        }
    }

    fn shuffle_lines(&self, script: &mut Script) {
        let listing = self.listing();
        self.edit(&shuffled(listing.lines().collect(), script));
    }

    fn shuffle_bytes(&self, script: &mut Script) {
        let mut code = shuffled(self.pieces(), script).concat();
        if script.flag() {
            code = script.damaged(&code);
        }
        accepted(self.original.replace(&code));
    }

    fn assert_followed(&self, patch: &Patch, edit: &str) {
        let Some(old) = self.plain_instructions() else { return };
        let story = || {
            let new =
                Disassembler::new(self.generation).show_offsets(true).disassemble(&patch.code);
            format!("{:?} {:?}\n{edit}\n---\n{new}{:?}", self.generation, self.anchors, patch.notes)
        };
        for anchor in self.anchors.iter().filter(|anchor| anchor.kind != AnchorKind::Unknown) {
            let position = patch.moved_anchors.get(anchor).copied().unwrap_or(anchor.position);
            assert!(self.leads_to(patch, position as i64, anchor.position as i64), "{}", story());
        }
        for (offset, instruction) in old {
            let Some(new_offset) = patch.moved(offset) else {
                assert!(is_filler(&instruction), "{}", story());
                continue;
            };
            let new = Instruction::decode(&patch.code[new_offset..], self.generation).unwrap();
            assert_eq!(new.opcode, instruction.opcode, "{}", story());
            if self.anchors.iter().any(|it| it.position == offset && is_relocated(it)) {
                continue;
            }
            for (target, old_target) in new.targets(new_offset).zip(instruction.targets(offset)) {
                assert!(self.leads_to(patch, target, old_target), "{}", story());
            }
        }
    }

    /// The old instructions, if everything decodes and the added one is told from them.
    fn plain_instructions(&self) -> Option<Vec<(usize, Instruction)>> {
        let mut instructions = Vec::new();
        for item in decode(self.code, self.generation) {
            let instruction =
                item.instruction.ok().filter(|it| !item.is_padding() && !is_added(it));
            instructions.push((item.offset, instruction?));
        }
        Some(instructions)
    }

    /// Whether a thread that arrives at `position` next runs what it ran at `old_position`.
    fn leads_to(&self, patch: &Patch, position: i64, old_position: i64) -> bool {
        let old_position = usize::try_from(old_position).ok();
        let Some(goal) = old_position.and_then(|offset| patch.moved(offset)) else { return true };
        let start = usize::try_from(position).unwrap_or(usize::MAX);
        let Some(between) = patch.code.get(start.min(goal)..start.max(goal)) else { return false };
        decode(between, self.generation)
            .all(|item| item.instruction.is_ok_and(|it| is_filler(&it) || is_added(&it)))
    }
}

/// Whether the driver writes into its instruction, so that a distance there means nothing.
fn is_relocated(anchor: &Anchor) -> bool {
    anchor.is_linked_jump() || matches!(anchor.kind, AnchorKind::Immediate(_))
}

fn is_filler(instruction: &Instruction) -> bool {
    matches!(instruction.opcode, Opcode::Nop | Opcode::Sync)
}

fn is_added(instruction: &Instruction) -> bool {
    let register = instruction.destination.and_then(|destination| destination.register());
    instruction.opcode == Opcode::Mov && register.is_some_and(|register| register.number == 99)
}

/// The patch, unless something speaks against it.
fn accepted(outcome: isakit::Result<Patch>) -> Option<Patch> {
    let patch = outcome.map_err(assert_plain).ok()?;
    patch.notes.iter().chain(&patch.objections).for_each(assert_plain);
    Some(patch).filter(|patch| patch.objections.is_empty())
}

/// Removes, repeats or moves a few of `items`.
fn shuffled<T: Copy>(mut items: Vec<T>, script: &mut Script) -> Vec<T> {
    for _ in 0..=script.index(3) {
        if items.is_empty() {
            break;
        }
        let from = script.index(items.len());
        let to = script.index(items.len());
        match script.index(3) {
            0 => _ = items.remove(from),
            1 => items.insert(to, items[from]),
            _ => items.swap(from, to),
        }
    }
    items
}
