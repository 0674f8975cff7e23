//! `diff` on whole trees, and its `--stat` and `--native`. `cases/folders.md` has the plain cases.

use isakit::pack::{Pack, Table};
use serde_json::Value;

use crate::sandbox::Sandbox;

/// Has `old.bin` and `new.bin`: packs that differ in slot 0, and in both kernels of slot 2's table.
fn with_packs() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, last) in [("old.bin", b'B'), ("new.bin", b'C')] {
        let code = |first| [vec![first; 63], vec![last]].concat().into();
        let table = Table::new(vec![code(b'D'), code(b'E')]).unwrap().to_bytes().unwrap();
        let pack = Pack::new(vec![code(b'A'), vec![b'F'; 64].into(), table.into()]).unwrap();
        sandbox.write(name, pack.to_bytes().unwrap());
    }
    sandbox
}

#[test]
fn stat_has_one_line_for_each_changed_kernel_or_member() {
    let sandbox = with_packs();
    let subjects = |arguments: &str| {
        let printed = sandbox.exits(1, &format!("isakit diff --stat {arguments}")).stdout;
        Vec::from_iter(printed.lines().map(|line| line.split(':').next().unwrap().to_owned()))
    };
    assert_eq!(subjects("old.bin new.bin"), ["slot 0", "slot 2"]);
    assert_eq!(subjects("old.bin new.bin --native"), ["slot 0", "slot 2"]);
    sandbox.ok("cp corpora/valid/gaps.isa old.isa && isakit rewrite old.isa --compact -o new.isa \
        && isakit attr set new.isa -k copy SLMSize=4 --in-place \
        && isakit input set new.isa -k copy 0 --offset 64 --force --in-place");
    assert_eq!(subjects("old.isa new.isa"), ["kernel copy"]);
}

#[test]
fn stat_is_not_silent_where_only_the_layout_changed_in_several_ways() {
    let sandbox = Sandbox::new();
    let mut bytes = sandbox.read("corpora/kpack/zstd.kpack");
    // This byte is in the padding after the header.
    bytes[20] = 1;
    sandbox.write("odd.kpack", [&bytes[..], b"tail"].concat());
    let printed = sandbox.exits(1, "isakit diff corpora/kpack/zstd.kpack odd.kpack --stat").stdout;
    assert!(printed.contains("padding") && printed.contains("trailer"), "{printed}");
}

#[test]
fn without_a_gpu_native_says_so_and_lists_the_changed_bytes() {
    let sandbox = with_packs();
    let diff = "isakit diff old.bin new.bin --native";
    let printed = sandbox.exits(1, diff).stdout;
    assert!(printed.contains("only the changed bytes are listed: its GPU is not known"));
    let line: Value =
        serde_json::from_str(&sandbox.exits(1, &format!("{diff} --json")).stdout).unwrap();
    let changes = line["changes"].as_array().unwrap();
    let subjects = Vec::from_iter(changes.iter().map(|it| it["subject"].as_str().unwrap()));
    assert_eq!(subjects, ["slot 0", "slot 0", "slot 2", "slot 2, kernel 0", "slot 2, kernel 1"]);
    assert_eq!(changes[1]["kind"], "native-changed");
    assert_eq!(changes[1]["details"][0], "0x30..0x40 -> 0x30..0x40");
}

#[test]
fn native_lists_an_added_instruction_and_no_jump_over_it() {
    let sandbox = Sandbox::new();
    sandbox.ok("mkdir old new && cp corpora/samples/sum_dg2.isa old/k.isa");
    sandbox.ok("isakit gen dis old/k.isa | sed '0,/ 128:w/s/.* 128:w/nop\\n&/' >k.asm");
    sandbox.ok("isakit gen asm old/k.isa --with k.asm -o new/k.isa");
    let printed = sandbox.exits(1, "isakit diff old new --native").stdout;
    let listed = printed.lines().map(str::trim).filter(|line| line.starts_with(['+', '-']));
    assert_eq!(Vec::from_iter(listed), ["+ 0x0250  nop"], "{printed}");
}

#[test]
#[ignore = "needs git"]
fn git_difftool_reviews_the_working_tree_and_a_commit() {
    let sandbox = Sandbox::new();
    sandbox.ok(r#"git init -q && git config user.name Ann && git config user.email ann@example.org
        git config difftool.isakit.cmd 'isakit diff "$LOCAL" "$REMOTE"'
        mkdir 'a b' && isakit embed sum.isa --name SUM -o 'a b/k.c' && echo old >notes
        git add 'a b' blend.isa notes && git commit -qm 'Add kernels'
        isakit attr set 'a b/k.c' SLMSize=4 --in-place && rm blend.isa && echo new >notes"#);
    let difftool = "git difftool --dir-diff --tool=isakit";
    let expected = "a b/k.c[SUM]\n  kernel sum: attribute SLMSize added: 4 (u8)\n\
        blend.isa\n  object removed\n";
    for script in [difftool, &format!("git commit -qam Change && {difftool} HEAD~ HEAD")] {
        let outcome = sandbox.run(script);
        assert!(outcome.stdout.starts_with(expected), "{}{}", outcome.stdout, outcome.stderr);
        assert!(outcome.stderr.contains("compared: notes"), "{}", outcome.stderr);
    }
}

#[test]
fn a_header_is_found_through_backslashes() {
    let sandbox = Sandbox::new();
    sandbox.ok("mkdir -p old/sub && isakit embed sum.isa --name K --convention media-sdk -o k.c");
    sandbox.write("old/k.c", [&b"#include \"sub\\k.h\"\n"[..], &sandbox.read("k.c")].concat());
    sandbox.ok("echo '#define K_SIZE 6927' > old/sub/k.h && cp -R old new \
        && echo '#define K_SIZE 12' > new/sub/k.h");
    assert!(sandbox.exits(1, "isakit diff old new").stdout.contains("6927 -> 12"));
}
