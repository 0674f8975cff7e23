//! One kernel: its inputs, its files and its faults.

use serde_json::{Value, json};

use super::{json, patch, pixels, sandbox};

const LAUNCH: &str = "--threads 2x2 --arg 0=gray:16x4:in.raw --arg 1=gray:16x4";

fn brightened(amount: u8) -> Vec<u8> {
    pixels().iter().map(|pixel| pixel.saturating_add(amount)).collect()
}

#[test]
fn every_spelling_and_container_gives_the_same_result() {
    let sandbox = sandbox();
    sandbox.ok(
        "isakit embed old.isa --name OLD -o old.c && cat sum.isa old.isa | (echo; cat) > two.bin",
    );
    sandbox.write("amount.bin", [10, 0]);
    sandbox.ok("cp in.raw 'a=b:c.raw'");
    for command in [
        format!("old.isa {LAUNCH} --arg 2=10 --save 1=out.raw"),
        format!("old.isa {LAUNCH} --arg amount=0xA --save target=out.raw --cores 1"),
        format!("old.isa {LAUNCH} --arg 2=+1_0 --save 'target = out.raw\r'"),
        format!("old.isa {LAUNCH} --arg 2=buffer:2:amount.bin --save 1=out.raw"),
        format!("old.c --object OLD --kernel brighten {LAUNCH} --arg 2=10 --save 1=out.raw"),
        format!("two.bin --object 1 {LAUNCH} --arg 2=10 --save 1=- > out.raw"),
        "old.isa --threads ' 2 X 2' --arg 'source = GRAY:16X4:a=b:c.raw' --arg 1=gray:16x4 --arg '2= 10 ' --save 1=out.raw".into(),
        "old.isa --groups 1x2 --group-size 2x1 --arg 0=gray:16x4:- --arg 1=gray:16x4 --arg 2=10 --save 1=out.raw < in.raw".into(),
    ] {
        sandbox.ok(&format!("rm -f out.raw; isakit run {command}"));
        assert_eq!(sandbox.read("out.raw"), brightened(10), "{command}");
    }
}

#[test]
fn a_surface_without_a_file_is_zeros_unless_there_is_a_seed() {
    let sandbox = sandbox();
    let source = |flags: &str| {
        sandbox.ok(&format!("isakit run old.isa --threads 1x1 --arg 0=gray:16x4 --arg 1=gray:16x4 --save 0=out.raw {flags}"));
        sandbox.read("out.raw")
    };
    assert_eq!(source("--arg 2=1"), [0; 64]);
    assert_ne!(source("--seed 0"), [0; 64]);
    assert_ne!(source("--seed 0"), source("--seed 1"));
    assert_eq!(source("--seed 0"), source("--against old.isa --arg 2=1"));
}

#[test]
fn a_launch_that_cannot_start_says_why() {
    let sandbox = sandbox();
    sandbox.ok("cat in.raw in.raw in.raw > video.raw; head -c 63 in.raw > short.raw");
    sandbox.ok(&format!("isakit run old.isa {LAUNCH} --arg 2=1 --save 1=a.png; mv a.png png.raw"));
    for (source, cause) in [
        ("gray:16x4:png.raw", "png.raw is a PNG"),
        ("gray:16x4:/dev/zero", "has more than the 64 bytes"),
        ("gray:16x4:short.raw", "short.raw has 63 bytes, and gray:16x4 has 64"),
        ("gray:16x4:video.raw", "if it holds 3 frames"),
        ("nv12:16x4:in.raw", "in.raw has 64 bytes, and nv12:16x4 has 96"),
        ("buffer:65:- < in.raw", "<stdin> has 64 bytes, and buffer:65 has 65"),
        ("gray:16x4:absent.raw", "cannot read absent.raw"),
        ("gray:16x4:", "is empty"),
        ("nv12:15x4", "even width"),
        ("gray:0x4", "at least 1x1"),
        ("gray:16385x4", "1 to 16384"),
        ("gray:in.raw", "a size such as"),
        ("rgba:16384x16384", "the limit is 1 GiB"),
        ("buffer:0xffffffffffffffff", "the limit is 1 GiB"),
        ("yuy2:16x4", "a surface is gray, nv12, p010, rgba, rg"),
        ("7", "it takes a surface"),
    ] {
        let launch = "--threads 1x1 --arg 1=gray:16x4 --arg 2=1";
        sandbox.refuses(&format!("isakit run old.isa {launch} --arg 0={source}"), cause);
    }
    for (flags, cause) in [
        ("", "needs 1 number of type uw for input 2 (amount)"),
        ("--arg 2=65536", "not a number of the type uw: those are whole, from 0 to 65535"),
        ("--arg 2=-0x1", "not a number"),
        ("--arg 2=buffer:64:in.raw", "not a surface; to read its bytes, give buffer:2:PATH"),
        ("--arg 2=1,2", "it takes 1 number, not 2"),
        ("--arg 2=1 --arg amount=2", "input 2 (amount) is given twice"),
        ("--arg 3=1", "there is no input 3"),
        ("--arg amont=1", "did you mean `amount`"),
        ("--arg 2=1 --trace 2,0", "no thread 2,0"),
        ("--arg 2=1 --groups 1x1 --group-size 1x1", "cannot be used with"),
        ("--arg 2=1 --list", "cannot be used with"),
        ("--arg 2=1 --against-kernel k", "--against"),
    ] {
        sandbox.refuses(&format!("isakit run old.isa {LAUNCH} {flags}"), cause);
    }
    sandbox.refuses("isakit run old.isa --groups 1x1", "--group-size");
    sandbox
        .refuses("isakit run old.isa --threads 1x1 --seed 1", "a surface for input 0 (source), a");
}

#[test]
fn a_refused_save_writes_nothing() {
    let sandbox = sandbox();
    sandbox.ok("ln -s in.raw link.raw; isakit embed sum.isa --name SUM -o sum.c; mkdir folder");
    let files = || ["in.raw", "old.isa", "sum.c"].map(|name| sandbox.read(name));
    let before = files();
    for (save, cause) in [
        ("1=in.raw", "a file that it is made from"),
        ("1=link.raw", "a file that it is made from"),
        ("1=old.isa", "a file that it is made from"),
        ("1=sum.c", "would replace a source"),
        ("1=./first.raw", "names it twice"),
        ("1=absent/out.raw", "cannot write absent/out.raw"),
        ("1=folder", "cannot write"),
        ("2=out.raw", "not a surface"),
        ("1=- --json", "need standard output"),
    ] {
        let command =
            format!("isakit run old.isa {LAUNCH} --arg 2=1 --save 0=first.raw --save {save}");
        sandbox.refuses(&command, cause);
        assert!(!sandbox.path("first.raw").exists(), "{save}");
        assert_eq!(files(), before);
    }
}

#[test]
fn a_fault_has_its_thread_and_its_line_and_saves_nothing() {
    let sandbox = sandbox();
    patch(&sandbox, "/media_ld/d", "unread.isa");
    patch(
        &sandbox,
        "s/add.sat.*/raw_send (M1, 8) 0xa 1 1 0x2100000:ud pixels.0 pixels.0/",
        "send.isa",
    );
    patch(&sandbox, "s/add.sat.*/again:\\njmp (M1, 1) again/", "loop.isa");
    sandbox.ok(&format!("isakit run unread.isa {LAUNCH} --arg 2=1"));
    for (command, kind) in [
        ("unread.isa --check-unwritten", "unwritten"),
        ("send.isa", "unsupported"),
        ("loop.isa --budget 1000", "budget"),
    ] {
        let command = format!("isakit run {command} {LAUNCH} --arg 2=1 --save 1=out.raw");
        let text = sandbox.exits(1, &command).stderr;
        assert!(text.contains(&format!("fault[{kind}]: thread 0,0")), "{text}");
        assert!(text.contains("brighten.cpp:4"), "{text}");
        let line = json(&sandbox, 1, &command);
        assert_eq!((&line["verdict"], &line["fault"]["kind"]), (&json!("fault"), &json!(kind)));
        assert_eq!(line["fault"]["location"]["line"], 4);
        assert!(!sandbox.path("out.raw").exists());
    }
    let listed = json(&sandbox, 0, "isakit run send.isa --list");
    assert_eq!(listed["can_run"], false);
    assert!(listed["obstacles"][0]["message"].as_str().unwrap().contains("raw_send"));
}

#[test]
fn a_list_takes_every_object_and_goes_past_code_that_does_not_decode() {
    let sandbox = sandbox();
    sandbox.ok("(echo; cat sum.isa old.isa) > two.bin");
    let text = sandbox.ok("isakit run two.bin --list --json").stdout;
    let lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(Vec::from_iter(lines.iter().map(|line| &line["can_run"])), [false, true]);
    assert!(lines[0]["refusal"].is_string());
    let amount =
        json!({"index": 2, "name": "amount", "kind": "value", "type": "uw", "elements": 1});
    assert_eq!(lines[1]["inputs"][2], amount);
    assert_eq!(json(&sandbox, 0, "isakit run two.bin --list --kernel brighten"), lines[1]);
    sandbox.refuses("isakit run two.bin --list --kernel absent", "absent");
}

#[test]
fn a_trace_has_one_thread_and_outlives_its_reader() {
    let sandbox = sandbox();
    let command = format!("isakit run old.isa {LAUNCH} --arg 2=10 --trace 1,1");
    let text = sandbox.ok(&format!("{command} --json")).stdout;
    let lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let is_add = |line: &Value| {
        line["step"]["location"]["text"].as_str().is_some_and(|it| it.starts_with("add"))
    };
    let adds = Vec::from_iter(lines.filter(is_add));
    let sums = brightened(10);
    let sums = Vec::from_iter((40..48).chain(56..64).map(|index| sums[index].to_string()));
    assert_eq!(adds.len(), 1);
    assert_eq!(adds[0]["step"]["written"], json!(sums));

    patch(&sandbox, "s/add.sat.*/again:\\njmp (M1, 1) again/", "loop.isa");
    let command = command.replace("old", "loop").replace("1,1", "0,0");
    sandbox.ok(&format!("({command} --budget 20000; echo $? > status) | head -n 1"));
    assert_eq!(sandbox.read("status"), b"1\n");
}
