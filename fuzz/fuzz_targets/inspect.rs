//! `explain` accounts for every byte of any input, and no report on an object can steer a terminal.

#![no_main]

use std::ops::ControlFlow;

use isakit::visa::text::{graph, list};
use isakit::visa::{KernelPool, Loader, Object, Platform, explain};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    isakit_fuzz::mutate(data, size, max_size, seed)
});

fn assert_plain(text: impl ToString) {
    let text = text.to_string();
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
}

fuzz_target!(|bytes: &[u8]| {
    let mut explained: Vec<u8> = Vec::new();
    let verdict = explain(bytes, |field| {
        explained.extend(field.bytes);
        assert_plain(field.value);
        ControlFlow::Continue(())
    });
    assert_eq!(explained, bytes);
    let parsed = Object::parse(bytes);
    assert_eq!(verdict.is_ok(), parsed.is_ok());
    let Ok(object) = parsed else { return };

    assert_plain(object.outline());
    object.check().iter().for_each(assert_plain);
    for loader in [Loader::Cm, Loader::Vp] {
        for platform in [None, Some(Platform::TGLLP)] {
            object.check_loader(loader, platform).iter().for_each(assert_plain);
        }
    }
    KernelPool::new().add("input", &object).iter().for_each(assert_plain);
    for kernel in &object.kernels {
        let (body, relocations) = (&kernel.body, &kernel.relocations);
        graph(body, relocations, object.version).iter().for_each(assert_plain);
        list(body, relocations, object.version).flatten().for_each(|line| assert_plain(line.text));
    }
});
