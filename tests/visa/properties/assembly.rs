//! Whatever parses comes back byte for byte through assembly text.

use isakit::visa::text::{assemble, disassemble, disassemble_to};
use isakit::visa::{Object, Version};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestCaseResult;

use super::in_every_version;
use super::scatter::{oddities, scatter};
use super::strategies::{file, mutation, object, sound_object};

fn assert_exact(bytes: &[u8]) -> TestCaseResult {
    let object = Object::parse(bytes)?;
    let text = disassemble(&object).text;
    let mut streamed = Vec::new();
    disassemble_to(&object, &mut streamed)?;
    prop_assert!(streamed == text.as_bytes());
    prop_assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text}");
    let assembly = assemble(&text).map_err(|why| TestCaseError::fail(format!("{why}\n{text}")))?;
    prop_assert!(assembly.object.to_bytes()? == bytes, "{text}");
    prop_assert!(assembly.stale_kernels.is_empty() && assembly.warnings.is_empty(), "{text}");
    Ok(())
}

/// Random instructions that decode. Most bytes are small, as the tags and ids of operands are.
fn code(version: Version) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![6 => Just(0), 3 => 0..8u8, 1 => 32..36u8, 1 => any::<u8>()];
    vec((0..0xa0u8, vec(byte, 80)), 0..40).prop_map(move |candidates| {
        let mut code = Vec::new();
        for (opcode, operands) in candidates {
            let mut body = isakit::visa::Body::default();
            body.code = [vec![opcode], operands].concat().into();
            let mut instructions = body.instructions(version);
            if let Some(Ok(instruction)) = instructions.next() {
                let bytes = &body.code[..instructions.offset()];
                assert_eq!(instruction.to_bytes(version).unwrap(), bytes);
                code.extend(bytes);
            }
        }
        code
    })
}

#[test]
fn any_tree_in_any_layout() {
    in_every_version(
        |version| (object(version), oddities()),
        |(object, oddities)| {
            assert_exact(&object.to_bytes()?)?;
            assert_exact(&scatter(&object.to_bytes()?, &oddities))
        },
    );
}

#[test]
fn any_mutation_that_parses() {
    let parsed = std::cell::Cell::new(0);
    in_every_version(
        |version| (file(version), vec(mutation(), 1..8)),
        |(mut bytes, mutations)| {
            for mutation in mutations {
                mutation.apply(&mut bytes);
                if Object::parse(&bytes).is_ok() {
                    parsed.update(|count| count + 1);
                    assert_exact(&bytes)?;
                }
            }
            Ok(())
        },
    );
    assert!(parsed.get() >= 100, "only {} mutations parsed", parsed.get());
}

#[test]
fn any_code_with_names_that_look_like_syntax() {
    const NAMES: &[&str] = &[
        "r", "V0", "V33", "T1", "T6", "S31", "P0", "P1", "%null", "%V40", "a.b", "a_b", "a$b", "1",
        "mov", "L1", "/*", "//", "\"", "\\", "a\nb", "\u{1b}[m", "\u{2028}", "#1", "bytes",
        "Target", "slmsize", "NoMask",
    ];
    in_every_version(
        |version| {
            let damage = vec(any::<(Index, u8)>(), 0..2);
            (sound_object(version), code(version), damage, vec(select(NAMES), 1..12))
        },
        |(mut object, mut code, damage, names)| {
            let length = code.len();
            for (at, byte) in damage.into_iter().filter(|_| length > 0) {
                code[at.index(length)] = byte;
            }
            for kernel in &mut object.kernels {
                kernel.body.code = code.clone().into();
                let count = std::mem::take(&mut kernel.body.strings).len();
                for name in names.iter().cycle().take(count) {
                    kernel.body.strings.push(name)?;
                }
            }
            assert_exact(&object.to_bytes()?)
        },
    );
}
