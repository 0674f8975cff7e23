//! The shared commands on zebins, patching them, and putting their code in a raw kernel.

use crate::sandbox::Sandbox;

const ENTRY: &str = "offset_to_skip_per_thread_data_load";
const PATCH: &str = "isakit gen asm scale_bmg.zebin --with new.asm -o new.zebin";
const EMBED: &str = "isakit embed scale_nvl.zebin --into new.cpp --in-place";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("cp corpora/zebin/* . && isakit gen dis scale_bmg.zebin -o old.asm");
    sandbox
}

/// Writes the file `to`, which is `from` with its first `old` replaced.
fn edit(sandbox: &Sandbox, from: &str, to: &str, old: &str, new: &str) {
    let text = String::from_utf8(sandbox.read(from)).unwrap();
    assert!(text.contains(old), "{old}");
    sandbox.write(to, text.replacen(old, new, 1));
}

#[test]
fn shared_commands_find_the_format() {
    let sandbox = sandbox();
    let info = sandbox.info("lookup_dg2.zebin");
    assert_eq!((&info["format"], &info["platform"]), (&"zebin".into(), &"DG2".into()));
    assert_eq!(info["kernels"][1]["name"], "infinity");
    assert_eq!(info["symbols"][0]["name"], "squares");
    let text = sandbox.ok("isakit info lookup_dg2.zebin").stdout;
    assert!(text.contains("kernel lookup(__global uint* values, uint rounds)"), "{text}");
    sandbox.ok("isakit check *.zebin scale_fat.ar
        isakit rewrite linked_skl.zebin -o - | cmp - linked_skl.zebin");
    sandbox.ok("isakit dump linked_skl.zebin | isakit build - -o - | cmp - linked_skl.zebin");
    sandbox.ok("isakit extract scale_fat.ar --object 64.bmg -o - | cmp - scale_bmg.zebin");
    sandbox.ok("isakit embed scale_bmg.zebin --name K -o k.c && isakit gen dis k.c -k scale | cmp - old.asm");
    assert!(
        sandbox
            .ok("isakit textconv scale_bmg.zebin")
            .stdout
            .contains("native code of kernel scale")
    );
    let fields = sandbox.ok("isakit explain scale_fat.ar --object 64.ptl").stdout;
    assert!(fields.contains("header.machine = 205"), "{fields}");
    sandbox.refuses("isakit gen dis lookup_dg2.zebin", "--kernel");
    sandbox.refuses("isakit gen dis lookup_dg2.zebin -k lookp", "lookup");
    sandbox.refuses("isakit gen dis scale_bmg.zebin -p skl", "for Xe2");
    sandbox.refuses("isakit info scale_tokens.bin", "patch tokens");
}

#[test]
fn diff_says_in_words_what_changed() {
    let sandbox = sandbox();
    let changes = sandbox.exits(1, "isakit diff scale_bmg.zebin scale_nvl.zebin").stdout;
    for expected in
        ["GPU: Xe2 -> NVL", "grf_count: 128 -> 64", "(factor): 4 bytes at 40 -> 4 bytes at 56"]
    {
        assert!(changes.contains(expected), "{changes}");
    }
    edit(&sandbox, "old.asm", "new.asm", "mul (32|M0)", "add (32|M0)");
    let changes =
        sandbox.exits(1, &format!("{PATCH} && isakit diff scale_bmg.zebin new.zebin")).stdout;
    assert!(
        changes.lines().any(|line| line.trim().starts_with('+') && line.contains("add (32")),
        "{changes}"
    );
}

#[test]
fn the_entry_follows_and_an_undone_patch_leaves_no_trace() {
    let sandbox = sandbox();
    let old = sandbox.info("scale_bmg.zebin")["kernels"][0].clone();
    edit(&sandbox, "old.asm", "new.asm", "entry:", "(W) mov (1|M0) null<1>:ud 7:ud\nentry:");
    sandbox.ok(PATCH);
    let new = sandbox.info("new.zebin")["kernels"][0].clone();
    assert_eq!((&old["settings"][ENTRY], &new["settings"][ENTRY]), (&128.into(), &192.into()));
    assert_eq!((&old["entry"], &new["entry"]), (&176.into(), &240.into()));
    sandbox.ok("isakit gen asm new.zebin --with old.asm -o - | cmp - scale_bmg.zebin");
}

#[test]
fn a_relocation_stays_with_its_instruction_or_the_edit_is_refused() {
    let sandbox = sandbox();
    let text = String::from_utf8(sandbox.read("old.asm")).unwrap();
    let line = text.lines().find(|line| line.contains("relocation")).unwrap();
    let bare = line.split("//").next().unwrap();
    for (new, cause) in [
        (String::new(), "is gone"),
        (format!("{line}\n{line}"), "a comment cannot give it"),
        (format!("{bare}\n{bare}"), "lost its comment"),
        (line.replace("0x0:ud", "0x8:ud"), "another immediate"),
        (bare.replace("r127.2<1>", "r127.3<1>"), "lost its comment"),
    ] {
        edit(&sandbox, "old.asm", "new.asm", line, &new);
        sandbox.refuses(PATCH, cause);
    }
    edit(&sandbox, "old.asm", "new.asm", line, "");
    sandbox.ok(&format!("{PATCH} --force"));
    assert_eq!(sandbox.info("new.zebin")["kernels"][0]["relocations"], 1);
    // The plain twin comes first, and the comment tells them apart.
    edit(&sandbox, "old.asm", "new.asm", line, &format!("{bare}\n{line}"));
    let offsets = sandbox.ok(&format!("{PATCH} && isakit dump new.zebin")).stdout;
    assert!(offsets.contains(&format!("\"offset\": {}", 0x4c + 16)), "{offsets}");
}

#[test]
fn functions_are_picked_by_name_and_keep_their_bounds() {
    let sandbox = sandbox();
    sandbox.ok("isakit gen dis linked_bmg.zebin -k twice -o old.asm");
    edit(&sandbox, "old.asm", "new.asm", "\ntwice:", "\ntwice:\nnop");
    edit(&sandbox, "new.asm", "new.asm", "\nfibonacci:", "\nfibonacci:\nnop\nnop");
    sandbox.ok("isakit gen asm linked_bmg.zebin -k twice --with new.asm -o new.zebin");
    let symbols = sandbox.info("new.zebin")["symbols"].clone();
    assert_eq!(
        (&symbols[0]["offset"], &symbols[0]["size"]),
        (&(1040 + 32).into(), &(272 + 16).into())
    );
    assert_eq!((&symbols[1]["offset"], &symbols[1]["size"]), (&144.into(), &(896 + 32).into()));
}

#[test]
fn a_function_that_is_called_like_a_label_stays_apart_from_that() {
    let sandbox = sandbox();
    let text = sandbox.ok("isakit gen dis linked_bmg.zebin -k twice").stdout;
    let label =
        text.lines().find_map(|line| line.strip_suffix(':').filter(|it| it.starts_with('L')));
    let label = label.unwrap();
    sandbox.ok(&format!(
        r#"isakit dump linked_bmg.zebin | sed 's/"twice"/"{label}"/' | isakit build - -o old.zebin
        isakit gen dis old.zebin -k fibonacci | sed 's/^fibonacci:/&\nnop/' > new.asm
        isakit gen asm old.zebin -k fibonacci --with new.asm -o new.zebin"#
    ));
    assert_eq!(sandbox.info("new.zebin")["symbols"][0]["offset"], 1040 + 16);
}

#[test]
fn code_does_not_move_under_what_cannot_follow() {
    let sandbox = sandbox();
    sandbox.ok("isakit gen dis linked_skl.zebin -o skl.asm");
    edit(&sandbox, "skl.asm", "new.asm", "-64:d", "-64:d\nnop");
    sandbox.refuses("isakit gen asm linked_skl.zebin --with new.asm -o new.zebin", "reads `ip`");
    edit(&sandbox, "skl.asm", "new.asm", "\n(W)      send ", "\nnop\n(W)      send ");
    sandbox.ok("isakit gen asm linked_skl.zebin --with new.asm -o behind.zebin");
    sandbox.ok("isakit dump scale_bmg.zebin | sed '0,/\"\\.spv\"/s//\".debug_line\"/' | isakit build - -o scale_bmg.zebin");
    edit(&sandbox, "old.asm", "new.asm", "_entry:", "_entry:\nnop");
    sandbox.refuses(PATCH, "debug information");
}

#[test]
fn bytes_are_followed_as_text_is() {
    let sandbox = sandbox();
    edit(&sandbox, "old.asm", "new.asm", "\n(W)", "\nnop\nnop\nnop\nnop\n(W)");
    sandbox.ok(&format!("{PATCH} && isakit gen extract new.zebin -o new.bin"));
    sandbox.ok("isakit gen replace scale_bmg.zebin --with new.bin -o - | cmp - new.zebin");
    sandbox.ok("head -c 16 /dev/zero >> new.bin
        isakit gen replace scale_bmg.zebin --with new.bin -o - | cmp - new.zebin");
    sandbox.ok("isakit embed scale_bmg.zebin --name K -o k.c && isakit embed new.zebin --into k.c --in-place
        isakit extract k.c -o - | cmp - new.zebin");
}

#[test]
fn a_member_of_oclocs_archive_can_grow() {
    let sandbox = sandbox();
    edit(&sandbox, "old.asm", "new.asm", "_entry:", &format!("_entry:{}", "\nnop".repeat(20)));
    sandbox.ok(&format!(
        "{PATCH} && isakit gen asm scale_fat.ar --object 64.bmg --with new.asm -o new.ar"
    ));
    let members = |name: &str| {
        let bytes = sandbox.read(name);
        let archive = object::read::archive::ArchiveFile::parse(&*bytes).unwrap();
        Vec::from_iter(archive.members().map(|it| it.unwrap().data(&*bytes).unwrap().to_vec()))
    };
    let mut expected = members("scale_fat.ar");
    expected[1] = sandbox.read("new.zebin");
    assert!(members("new.ar") == expected);
    sandbox.refuses(
        "isakit embed scale_nvl.zebin --into scale_fat.ar --object 64.bmg --in-place",
        "the zebin is for NVL, and the one that it replaces for Xe2",
    );
}

#[test]
fn a_raw_kernel_takes_the_code_of_a_zebin() {
    let sandbox = sandbox();
    sandbox
        .ok(&format!("cp igvpscale_xe3p.cpp new.cpp && {EMBED} && cmp new.cpp igvpscale_xe3p.cpp"));
    sandbox.ok("isakit gen dis scale_nvl.zebin -o old.asm");
    edit(&sandbox, "old.asm", "new.asm", "_entry:", &format!("_entry:{}", "\nnop".repeat(8)));
    sandbox.ok(&format!("isakit gen asm scale_nvl.zebin --with new.asm --in-place && {EMBED}"));
    sandbox.ok(
        "isakit gen extract scale_nvl.zebin -o code && isakit extract new.cpp -o - | cmp - code",
    );
    let source = String::from_utf8(sandbox.read("new.cpp")).unwrap();
    assert!(source.contains("704, SCALE_CURBE") && source.contains("_SIZE, 704)"), "{source}");
}

#[test]
fn another_interface_is_refused_and_named() {
    let sandbox = sandbox();
    for (old, new, cause) in [
        (
            "FACTOR, 56",
            "FACTOR, 60",
            "factor is a value of 4 bytes at inline offset 56 in the zebin",
        ),
        (
            "FACTOR, 56, 0, 4",
            "FACTOR, 56, 0, 2",
            "a value of 2 bytes at inline offset 56 in the source",
        ),
        (
            "56, 0, 4, vp::ARG_KIND_INLINE",
            "56, 0, 4, vp::ARG_KIND_GENERAL",
            "at offset 56 in the source",
        ),
        ("AddressingModeStateless", "AddressingModeBindless", "a surface handle"),
        ("ENQUEUED_LOCAL_SIZE", "LOCAL_SIZE", "no row for enqueued_local_size"),
        ("CURBE, 7", "CURBE, 6", "no row for scratch_pointer"),
        ("128,    //offset", "192,    //offset", "load is 128 in the zebin, and 192 in the source"),
        ("32,     //simd", "16,     //simd", "simd_size is 32"),
        ("{0, 0, 0, 64}", "{0, 0}", "local ids is 1 in the zebin, and 3"),
        ("64,     //grf", "GRFS,   //grf", "interface cannot be read"),
    ] {
        edit(&sandbox, "igvpscale_xe3p.cpp", "new.cpp", old, new);
        sandbox.refuses(EMBED, cause);
    }
    sandbox.ok("sed 's/SCALE_BTI, 0/SCALE_BTI, 1/; s/\\* SCALE_BTI = nullptr/ SCALE_BTI[] = {{K_IMAGE, 3}}/' igvpscale_xe3p.cpp > new.cpp");
    sandbox.refuses(EMBED, "no argument for K_IMAGE, binding index 3");
    sandbox.ok(
        "sed 's/_SOURCE, 40/_TARGET, 40/; s/_TARGET, 48/_SOURCE, 48/' igvpscale_xe3p.cpp > new.cpp",
    );
    sandbox.refuses(EMBED, "source is an address of 8 bytes at inline offset 40");
    sandbox.ok("sed 's/XE3P/XE2/g' igvpscale_xe3p.cpp > new.cpp");
    sandbox.refuses(EMBED, "the zebin is for NVL, and the array for Xe2");
    sandbox.refuses(
        "isakit embed linked_bmg.zebin --into new.cpp --in-place",
        "the relocation for twice",
    );
    sandbox.refuses("isakit embed lookup_dg2.zebin --into new.cpp --in-place", "--kernel");
    sandbox.ok(r#"isakit dump scale_nvl.zebin |
        sed 's/"    payload_arguments:",/"    inline_samplers:", "      - sampler_index: 0", &/' |
        isakit build - -o pixels.zebin && cp igvpscale_xe3p.cpp new.cpp"#);
    sandbox.refuses("isakit embed pixels.zebin --into new.cpp --in-place", "counts in pixels");
    // Another name alone changes nothing for the driver.
    edit(&sandbox, "igvpscale_xe3p.cpp", "new.cpp", "_FACTOR", "_GAIN");
    assert!(sandbox.ok(EMBED).stderr.contains("took DEMO_SCALE_GAIN for the argument factor"));
}

#[test]
fn a_compilers_entry_holds_whatever_stood_there_in_the_raw_kernel() {
    let sandbox = sandbox();
    sandbox.ok("isakit gen dis igvpscale_xe3p.cpp | sed '1i nop;nop;nop;nop' >new.asm");
    sandbox.ok("isakit gen asm igvpscale_xe3p.cpp --with new.asm -o new.cpp");
    edit(&sandbox, "new.cpp", "new.cpp", "192,    //offset", "128,    //offset");
    sandbox.ok(&format!("{EMBED} && cmp new.cpp igvpscale_xe3p.cpp"));
}
