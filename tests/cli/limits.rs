//! Input past the limits of docs/limits.md is refused, with the cause.

use std::fs::File;

use isakit::visa::Object;

use crate::sandbox::Sandbox;

/// A sparse file that starts with `head`.
fn sparse(sandbox: &Sandbox, name: &str, head: &[u8], size: u64) {
    sandbox.write(name, head);
    File::options().write(true).open(sandbox.path(name)).unwrap().set_len(size).unwrap();
}

#[test]
fn a_huge_file_is_refused_before_it_is_read() {
    let sandbox = Sandbox::new();
    sparse(&sandbox, "huge", &[b'x'; 10_000], 5_000_000_000);
    for command in ["info huge", "build huge -o out", "asm huge -o out", "diff sum.isa huge"] {
        let script = format!("ulimit -v 500000; isakit {command}");
        sandbox.refuses(&script, "it has 5000000000 bytes, and the limit is 4 GiB");
    }
}

#[test]
fn an_endless_stream_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("isakit info /dev/zero", "over 1 GiB, the limit for a pipe or device");
    sandbox.refuses("cat /dev/zero | isakit scan -", "over 1 GiB, the limit for a pipe or device");
}

#[test]
#[cfg(target_os = "linux")]
fn input_that_does_not_fit_in_memory_is_an_error() {
    let sandbox = Sandbox::new();
    sparse(&sandbox, "large", &[b'x'; 10_000], 1 << 30);
    sandbox.refuses("ulimit -v 200000; isakit asm large -o out", "out of memory");
    sandbox.refuses("ulimit -v 200000; isakit info /dev/zero", "out of memory");
}

#[test]
fn scan_says_what_it_passes_over_and_goes_on() {
    let sandbox = Sandbox::new();
    sparse(&sandbox, "log", &[b'x'; 10_000], (256 << 20) + 1);
    let outcome = sandbox.exits(2, "isakit scan log sum.isa");
    assert!(outcome.stderr.contains("log: passed over: it is text of 268435457 bytes"));
    assert!(outcome.stdout.contains("sum.isa"));
}

#[test]
fn deep_json_is_refused() {
    let sandbox = Sandbox::new();
    for opening in ["[", "{\"a\":"] {
        sandbox.write("deep.json", format!("{{\"kernels\":\n{}", opening.repeat(100_000)));
        sandbox.refuses("isakit build deep.json -o out", "nested more than 64 deep");
    }
}

#[test]
fn deep_c_does_not_hide_the_next_array() {
    let sandbox = Sandbox::new();
    let array = sandbox.ok("isakit embed sum.isa --name SUM -o -").stdout;
    let nest = |open: &str, close: &str| open.repeat(100_000) + "1" + &close.repeat(100_000);
    for deep in [
        format!("char a[] = {};", nest("{", "}")),
        format!("char a[] = {{67, 73, 83, 65, {}}};", nest("(", ")")),
        format!("char a[{}] = {{67, 73, 83, 65, 3}};", nest("(", ")")),
        format!("#define A_SIZE {}", nest("(", ")")),
        nest("#if A\n", ";\n#endif\n"),
    ] {
        sandbox.write("deep.c", format!("{deep}\n{array}"));
        sandbox.ok("isakit extract deep.c --object SUM -o - | cmp - sum.isa");
    }
}

#[test]
fn hundreds_of_files_merge_in_order() {
    let sandbox = Sandbox::new();
    let mut object = Object::parse(sandbox.read("sum.isa")).unwrap();
    let names: Vec<String> = (0..600).map(|index| format!("k{index:03}")).collect();
    for name in &names {
        object.kernels[0].rename(name.as_str()).unwrap();
        sandbox.write(name, object.to_bytes().unwrap());
    }
    sandbox.ok("isakit merge k* -o all");
    let all = Object::parse(sandbox.read("all")).unwrap();
    assert!(all.kernels.iter().map(|kernel| kernel.name.to_string()).eq(names));
    sandbox.refuses("isakit merge k* k000 -o all", "a kernel called `k000`");
}

#[test]
fn a_long_array_grows_and_shrinks_in_its_style() {
    let sandbox = Sandbox::new();
    sandbox.write("short.gen", [0xab; 70_000]);
    sandbox.write("long.gen", [0xcd; 90_008]);
    for name in ["short", "long"] {
        sandbox.ok(&format!("isakit gen replace sum.isa --with {name}.gen --force -o - | isakit embed - --name A -o {name}.c"));
    }
    sandbox.ok("isakit gen replace short.c --with long.gen --force -o - | cmp - long.c");
    sandbox.ok("isakit gen replace long.c --with short.gen --force -o - | cmp - short.c");
}
