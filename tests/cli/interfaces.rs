//! The C++ beside a raw kernel: how it is read, shown, checked and compared.

use isakit::file::File;
use isakit::raw::Interface;
use serde_json::json;

use crate::sandbox::Sandbox;

const SOURCE: &str = include_str!("../data/cases/raw-kernel.cpp");

fn changed(old: &str, new: &str) -> String {
    assert_eq!(SOURCE.matches(old).count(), 1, "{old}");
    SOURCE.replace(old, new)
}

fn read(source: &str) -> isakit::Result<Vec<Interface>> {
    File::parse(source.as_bytes().to_vec())?.find("K")?.interfaces()
}

#[test]
fn info_shows_every_table() {
    let sandbox = Sandbox::new();
    sandbox.write("k.cpp", SOURCE);
    let interface = &sandbox.info("k.cpp")["interfaces"][0];
    assert_eq!(interface["name"], "fill");
    assert_eq!(interface["entry"], 64);
    assert_eq!(interface["cross_thread_size"], 24);
    assert_eq!(
        interface["arguments"][2],
        json!({"name": "FILL_TARGET", "kind": "surface", "offset": 16, "size": 8, "output": true,
               "addressing": "bindless", "implicit": null})
    );
    assert_eq!(interface["arguments"][3]["implicit"], "scratch");
    assert_eq!(interface["bindings"][1], json!({"name": "FILL_MASK", "index": 3}));
    let settings = &interface["settings"];
    assert_eq!(settings["disable_mid_thread_preemption"], true);
    assert_eq!(settings["work_group_walk_order_dimensions"], json!([0, 1, 2]));
    assert_eq!(settings["slm_size"], 1024);
    assert_eq!(settings["has_dpas"], false);

    let text = sandbox.ok("isakit info k.cpp").stdout;
    assert!(text.contains("kernel fill: entry at 0x40, 24 bytes of cross-thread data"), "{text}");
    assert!(text.contains("surface, bindless, output"), "{text}");
    assert_eq!(sandbox.ok("isakit check --deny-warnings k.cpp").stdout, "k.cpp[K]: ok\n");
}

#[test]
fn the_way_it_is_written_makes_no_difference() {
    let plain = read(SOURCE).unwrap();
    let designated = "{ .bDisableMidThreadPreemption = true, .uGrfCount = 128,
        .bHasNoStatelessWrite = true, .uInlineDataPayloadSize = 32,
        .uOffsetToSkipPerThreadDataLoad = 64, .uSimdSize = 16,
        .uSubgroupIndependentForwardProgress = 1, .uEuThreadCount = 8, .bHasSample = true,
        .bHas4GBBuffers = true, .uiWorkGroupWalkOrderDimensions{0, 1, 2}, .uiSlmSize = 1024, };
        int unused[] =";
    for text in [
        SOURCE.replace('\n', "\r\n"),
        format!("\u{feff}{SOURCE}"),
        SOURCE.replace("vp::", "").replace(", ", " /* , 7 */\t,\n"),
        changed("64, //", "(uint32_t)0x40u, //"),
        changed("64, //", "4 * 16, //"),
        format!("#define SKIP 64\n{}", changed("64, //", "SKIP, //")),
        changed("{ 0, 1, 2 }", "0, 1, 2"),
        changed("FILL_PARAM =", "FILL_PARAM"),
        changed("FILL_PARAM =", &format!("FILL_PARAM = {designated}")),
        changed("vp::KRN_ARG FILL_CURBE[]", "static vp::KRN_ARG const FILL_CURBE[5]"),
        changed("FILL_CURBE, 5", "FILL_CURBE, sizeof(FILL_CURBE) / sizeof(FILL_CURBE[0])"),
        changed("(uint32_t *)((uint8_t *)K + 0)", "reinterpret_cast<const uint32_t *>(K)"),
        changed("    vp.Init", "    // FILL_PARAM.uGrfCount = 64;\n    vp.Init"),
    ] {
        let interfaces = read(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(plain[0].diff(&interfaces[0]), [], "{text}");
        let entry = interfaces[0].setting(Interface::ENTRY_OFFSET).unwrap();
        let mut rewritten = text.clone();
        rewritten.replace_range(entry.span.clone().unwrap(), "128");
        assert_eq!(read(&rewritten).unwrap()[0].entry(), 128, "{text}");
    }
}

#[test]
fn a_start_counts_in_the_unit_of_its_pointer() {
    for (pointer, start) in [("(uint8_t *)K + 64", 64), ("(uint32_t *)K + 16", 64), ("&K[32]", 32)]
    {
        let interfaces = read(&changed("(uint8_t *)K + 0", pointer)).unwrap();
        assert_eq!(interfaces[0].start.value, start, "{pointer}");
    }
}

#[test]
fn a_scalar_kernel_with_local_memory_starts_at_its_prologue() {
    assert_eq!(read(&changed("16, true, 8", "1, true, 8")).unwrap()[0].entry(), 0);
}

#[test]
fn check_finds_each_fault() {
    let sandbox = Sandbox::new();
    for (old, new, finding) in [
        ("FILL_CURBE, 5", "FILL_CURBE, 6", "the call states 6 arguments, and the table has 5"),
        ("FILL_BTI, 2", "FILL_BTI, 1", "the call states 1 binding, and the table has 2"),
        ("64, //", "72, //", "72, is not the start of an instruction"),
        ("64, //", "80, //", "80, is not a multiple of 64"),
        ("64, //", "384, //", "384, is past the end of the kernel"),
        ("true, 128,", "true, 96,", "reaches r127, but a thread has 96 registers"),
        ("FILL_TARGET, 16", "FILL_TARGET, 12", "FILL_TARGET starts at 12 in the cross-thread data"),
        ("FILL_SCRATCH, 8", "FILL_SCRATCH, 12", "and FILL_SCRATCH reaches to 20"),
        ("5, 24,", "5, 20,", "FILL_TARGET ends at 24, and the cross-thread data at 20"),
        ("FILL_MASK, 3", "FILL_MASK, 0", "FILL_INPUT and FILL_MASK both have binding index 0"),
        ("FILL_NEAREST", "FILL_COLOUR", "argument FILL_COLOUR has a second row"),
    ] {
        sandbox.write("k.cpp", changed(old, new));
        let report = sandbox.exits(1, "isakit check k.cpp").stdout;
        assert!(report.contains(finding), "{report}");
        assert_eq!(report.matches("error[").count(), 1, "{report}");
    }
}

#[test]
fn what_only_a_compiler_knows_is_said_to_be_unread() {
    let sandbox = Sandbox::new();
    for (old, new) in [
        ("64, //", "SKIP, //"),
        ("64, //", "\n#if DEBUG\n128,\n#else\n64,\n#endif\n//"),
        ("    vp.Init", "    FILL_PARAM.uGrfCount = 64;\n    vp.Init"),
        ("24, FILL_PARAM", "24, OTHER_PARAM"),
    ] {
        sandbox.write("k.cpp", changed(old, new));
        let report = sandbox.ok("isakit check k.cpp").stdout;
        assert!(report.contains("warning[interface-unread]: line "), "{report}");
        assert!(sandbox.ok("isakit info k.cpp").stderr.contains("interface is not read"));
    }
}

#[test]
fn diff_names_the_field() {
    let sandbox = Sandbox::new();
    sandbox.write("old.cpp", SOURCE);
    for (old, new, change) in [
        ("0, true, 128", "0, false, 128", "disable_mid_thread_preemption: true -> false"),
        ("FILL_SCRATCH, 8", "FILL_SCRATCH, 0", "8 bytes at 8 -> inline, scratch, 8 bytes at 0"),
        ("FILL_MASK, 3", "FILL_MASK, 4", "surface FILL_MASK: index 3 -> 4"),
        ("FILL_NEAREST", "FILL_LINEAR", "argument FILL_LINEAR added"),
        ("5, 24,", "5, 32,", "cross-thread size: 24 -> 32"),
    ] {
        sandbox.write("new.cpp", changed(old, new));
        let report = sandbox.exits(1, "isakit diff old.cpp new.cpp").stdout;
        assert!(report.contains(change) && !report.contains("array FILL"), "{report}");
    }
}

#[test]
fn diff_names_the_field_of_a_kernel_that_has_a_neighbour() {
    let sandbox = Sandbox::new();
    let neighbour = SOURCE.replace("K[", "L[").replace("K_SIZE", "L_SIZE").replace(")K", ")L");
    let neighbour = neighbour.replace("FILL", "POUR");
    sandbox.write("old.cpp", SOURCE.to_owned() + &neighbour);
    let changed_neighbour = neighbour.replacen("0x40,", "0x41,", 1);
    assert_ne!(changed_neighbour, neighbour);
    sandbox.write("new.cpp", changed("FILL_MASK, 3", "FILL_MASK, 4") + &changed_neighbour);
    let report = sandbox.exits(1, "isakit diff old.cpp new.cpp").stdout;
    assert!(report.contains("surface FILL_MASK: index 3 -> 4"), "{report}");
}

#[test]
fn a_moved_entry_is_reported_on_its_old_line() {
    let sandbox = Sandbox::new();
    sandbox.write("k.cpp", SOURCE);
    let line = 1 + SOURCE.lines().position(|line| line.contains("64, //")).unwrap();
    let said = sandbox
        .ok("VISUAL=\"sed -i '/^entry:/i mov (1) r40:ud 1:ud'\" isakit edit k.cpp --native -p lnl")
        .stderr;
    assert!(said.contains(&format!("line {line}: changed offset_to_skip")), "{said}");
}

#[test]
fn the_kernel_of_another_source_needs_the_same_tables() {
    let sandbox = Sandbox::new();
    sandbox.write("old.cpp", SOURCE);
    // An instruction before the entry moves that, and the embedding follows it.
    sandbox.ok("isakit gen dis old.cpp -p lnl | sed '/^entry:/i mov (1) r40:ud 1:ud' > new.asm \
        && isakit gen asm old.cpp -p lnl --with new.asm -o new.cpp \
        && isakit embed new.cpp --into old.cpp -o same.cpp && cmp same.cpp new.cpp");
    let new = String::from_utf8(sandbox.read("new.cpp")).unwrap();
    for (from, to, cause) in [
        ("FILL_MASK, 3", "FILL_MASK, 4", "FILL_MASK: index 3 -> 4"),
        ("128, //", "192, //", "per_thread_data_load: 128 -> 192"),
        ("128, //", "SKIP, //", "cannot be compared"),
    ] {
        sandbox.write("other.cpp", new.replace(from, to));
        sandbox.refuses("isakit embed other.cpp --into old.cpp --in-place", cause);
    }
    assert_eq!(sandbox.read("old.cpp"), SOURCE.as_bytes());
}

#[test]
fn a_source_without_tables_has_none_to_compare() {
    let sandbox = Sandbox::new();
    sandbox.write("old.cpp", SOURCE);
    let (array, _) = SOURCE.split_once("void Add").unwrap();
    sandbox.write("new.cpp", array.replacen("0x70, 0x11", "0x71, 0x11", 1));
    sandbox.ok("isakit embed new.cpp --into old.cpp --in-place");
    assert_eq!(sandbox.ok("cat old.cpp").stdout, SOURCE.replacen("0x70, 0x11", "0x71, 0x11", 1));
}
