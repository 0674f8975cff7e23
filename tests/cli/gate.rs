//! Edits that would end in a broken file are refused, and go through when they are forced.

use isakit::file::NewSource;
use isakit::visa::Object;

use crate::sandbox::Sandbox;

const DEMO: &str = "k/igvpkrn_demo.c";
/// A `nop` up to Gen11.
const GEN_NOP: [u8; 16] = 0x7e_u128.to_le_bytes();

/// Has `k.isa`, a kernel with real code for SKL, its listing `k.visaasm`, and the pack in `k/`.
fn with_kernel() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("cp $CASES/brighten-skl.isa k.isa && isakit dis k.isa -o k.visaasm");
    sandbox.ok("cp -R corpora/pack k");
    sandbox
}

/// `command` writes `out` only with `--force`, and says `cause` either way.
#[track_caller]
fn needs_force(sandbox: &Sandbox, command: &str, cause: &str) {
    let said = sandbox.exits(2, &format!("{command} -o out")).stderr;
    assert!(said.contains(cause) && said.contains("--force"), "{command}\n{said}");
    assert!(!sandbox.path("out").exists(), "{command}");
    let said = sandbox.ok(&format!("{command} --force -o out && rm out")).stderr;
    assert!(said.contains(cause), "{command}\n{said}");
}

fn gen_code(sandbox: &Sandbox, file: &str) -> Vec<u8> {
    Object::parse(sandbox.read(file)).unwrap().kernels[0].gen_binaries[0].bytes.to_vec()
}

#[test]
fn a_gen_binary_is_stale_after_a_change_of_code_inputs_or_declarations() {
    let sandbox = with_kernel();
    needs_force(&sandbox, "isakit input set k.isa amount --offset 44", "stale");
    for change in ["s/add.sat/add/", "s/offset=40/offset=44/", "/decl amount/s/type=uw/type=w/"] {
        sandbox
            .ok(&format!("sed '{change}' k.visaasm >new.visaasm && ! cmp k.visaasm new.visaasm"));
        for command in [
            "isakit asm new.visaasm",
            "isakit asm new.visaasm --into k.isa",
            "isakit asm new.visaasm --force -o - | isakit embed - --into k.isa",
            &format!("isakit dis k.isa -k brighten | sed '{change}' | isakit asm - --into k.isa"),
            &format!("TMPDIR=. VISUAL=\"sed -i '{change}'\" isakit edit k.isa"),
        ] {
            needs_force(&sandbox, command, "stale GEN binary for SKL");
        }
    }
    let json = r#"isakit dump k.isa | sed 's/"offset": 40/"offset": 44/' | isakit build -"#;
    needs_force(&sandbox, json, "stale");
}

#[test]
fn what_the_compiler_never_sees_leaves_a_gen_binary_fresh() {
    let sandbox = with_kernel();
    for command in [
        "sed s/amount/gain/g k.visaasm | isakit asm -",
        "sed s/amount/gain/g k.visaasm | isakit asm - --into k.isa",
        "isakit dump k.isa | sed s/amount/gain/g | isakit build -",
        "isakit dis k.isa --kernel brighten | isakit asm - --into k.isa",
        "isakit rewrite k.isa --to-version 4.1",
        "isakit strip k.isa --paths --instructions",
        "isakit kernel rename k.isa --to lighten",
    ] {
        sandbox.ok(&format!("{command} -o out.isa"));
        assert_eq!(gen_code(&sandbox, "out.isa"), gen_code(&sandbox, "k.isa"), "{command}");
    }
}

#[test]
#[ignore = "needs GenX_IR"]
fn compile_makes_the_code_that_gen_compile_would() {
    let sandbox = with_kernel();
    sandbox.ok("sed s/offset=40/offset=44/ k.visaasm >new.visaasm");
    sandbox.ok("isakit asm new.visaasm --force -o stale.isa");
    sandbox.ok("isakit gen compile stale.isa -p skl -o fresh.isa");
    assert_ne!(gen_code(&sandbox, "fresh.isa"), gen_code(&sandbox, "k.isa"));
    for command in [
        "isakit input set k.isa amount --offset 44",
        "isakit asm new.visaasm",
        "isakit asm new.visaasm --into k.isa",
        "isakit embed stale.isa --into k.isa",
        "VISUAL='sed -i s/offset=40/offset=44/' isakit edit k.isa",
    ] {
        sandbox.ok(&format!("{command} --compile -o out.isa && cmp out.isa fresh.isa"));
    }
    needs_force(&sandbox, "isakit gen compile k.isa -p pvcxt", "first 64 bytes");
}

#[test]
fn only_code_takes_the_place_of_code() {
    let sandbox = with_kernel();
    let code = gen_code(&sandbox, "k.isa");
    sandbox.write("endless", &code[..code.len() - 16]);
    sandbox.write("cut", &code[..code.len() - 4]);
    sandbox.write("zeros", [0; 32]);
    sandbox.write("short", GEN_NOP);
    sandbox.ok(": >empty && isakit pack extract k/patch.bin --member 1 -o patch");
    for (file, cause) in [
        ("k.visaasm", "it is text"),
        ("k.isa", "it is a vISA object"),
        ("empty", "it is empty"),
        ("zeros", "all zeros"),
        ("patch", "patch information"),
        ("cut", "inside the instruction"),
        ("endless", "ends the thread"),
        ("short", "ends the thread"),
    ] {
        needs_force(&sandbox, &format!("isakit gen replace k.isa --with {file}"), cause);
        needs_force(
            &sandbox,
            &format!("isakit pack replace {DEMO} --member EOT --with {file}"),
            cause,
        );
        if file != "empty" {
            let command = format!("isakit pack replace k/table.bin --member 2 --with {file}");
            needs_force(&sandbox, &command, cause);
        }
    }
    let command = format!("isakit pack replace {DEMO} --member LinkFile --with empty");
    needs_force(&sandbox, &command, "link");
    sandbox.ok("mkdir members && cp k.visaasm members/Blend.krn");
    needs_force(&sandbox, "isakit embed members --name PACK", "it is text");
}

#[test]
fn a_few_bytes_are_a_gen_binary_only_in_an_object_for_tests() {
    let sandbox = with_kernel();
    sandbox.write("text", "hello\n");
    sandbox.write("nop", GEN_NOP);
    for file in ["text", "nop"] {
        let add = format!("isakit gen add k.isa -p bxt --with {file}");
        needs_force(&sandbox, &add, "would be no kernel");
    }
    sandbox
        .ok("isakit gen add corpora/valid/version_3_6.isa -k fill -p bxt --with text -o fine.isa");
}

#[test]
fn an_edit_may_not_turn_the_loader_away() {
    let sandbox = with_kernel();
    sandbox.ok("isakit gen extract k.isa -o skl.gen && isakit gen extract blend.isa -o tgllp.gen");
    sandbox.ok("isakit gen add k.isa -p bxt --with skl.gen -o two.isa");
    sandbox.ok("isakit check two.isa --loader cm");
    needs_force(&sandbox, "isakit attr set k.isa SLMSize=200", "slm-size");
    for edit in ["add k.isa -p tgllp --with tgllp.gen", "retag two.isa -p bxt --to cnl"] {
        needs_force(&sandbox, &format!("isakit gen {edit}"), "rejects the whole object");
    }
    sandbox.ok("isakit gen add k.isa -p tgllp --with tgllp.gen --force -o mix.isa");
    sandbox.ok("isakit gen retag mix.isa -p skl --to bxt --in-place");
}

#[test]
fn a_new_object_may_not_turn_the_loader_away() {
    let sandbox = with_kernel();
    needs_force(&sandbox, "isakit merge sum.isa blend.isa", "rejects the whole object");
    sandbox.ok("isakit attr set k.isa SLMSize=63 -o local.isa");
    let listing = "isakit dis local.isa | sed s/SLMSize=63/SLMSize=200/ | isakit asm -";
    needs_force(&sandbox, listing, "slm-size");

    // What the parts had already is not the fault of the whole.
    sandbox.ok("isakit attr set k.isa SLMSize=200 --force -o large.isa");
    sandbox.ok("isakit kernel rename k.isa --to other -o other.isa");
    sandbox.ok("isakit merge large.isa other.isa -o both.isa");
    sandbox.ok("isakit kernel extract both.isa --kernel brighten -o out");
}

#[test]
fn the_dump_of_a_pack_keeps_code_under_its_link_records() {
    let sandbox = with_kernel();
    let dump = sandbox.ok(&format!("isakit dump {DEMO}")).stdout;
    let mut dump: serde_json::Value = serde_json::from_str(&dump).unwrap();
    let blend = dump["members"][0]["bytes"].as_str().unwrap().to_owned();
    let nop = format!("7e{}", "00".repeat(15));

    dump["members"][0]["bytes"] = format!("{blend}{nop}").into();
    sandbox.write("appended.json", dump.to_string());
    sandbox.ok("isakit build appended.json -o appended.bin");

    dump["members"][0]["bytes"] = format!("{nop}{blend}").into();
    sandbox.write("moved.json", dump.to_string());
    needs_force(&sandbox, "isakit build moved.json", "the instruction at 32 (0x20) would move");

    dump["members"][3]["links"][1]["position"] = 48.into();
    sandbox.write("followed.json", dump.to_string());
    sandbox.ok("isakit build followed.json -o followed.bin");
}

#[test]
fn a_size_is_seen_behind_a_pointer_a_function_or_another_unit() {
    let sandbox = with_kernel();
    let array = crate::common::c_source("K", isakit::file::Word::U8, &sandbox.read("k.isa"));
    for stated in [
        "const void *p = K;\nvoid load(void *to) { memcpy(to, p, 619); }",
        "unsigned K_size(void) { return 619; }",
        "#define K_DWORDS 155",
    ] {
        sandbox.write("k.c", format!("{array}{stated}\n"));
        needs_force(&sandbox, "isakit attr set k.c SLMSize=4", "is the size of K");
    }
    sandbox.write("k.c", format!("{array}int port(void) {{ return 619; }}\n"));
    sandbox.ok("isakit attr set k.c SLMSize=4 --in-place");
}

#[test]
fn a_kernel_whose_included_file_is_gone_fails_the_check_of_its_folder() {
    let sandbox = with_kernel();
    sandbox.write("k/blend.c", "const uint32_t blend[][4] = {\n#include \"blend.g9b\"\n};\n");
    assert!(sandbox.exits(1, "isakit check k").stdout.contains("blend.g9b"));
    sandbox.write("k/blend.g9b", "version https://git-lfs.github.com/spec/v1\n");
    assert!(sandbox.exits(1, "isakit check k").stdout.contains("blend.g9b"));
}

#[test]
fn firmware_must_stay_whole() {
    let sandbox = Sandbox::new();
    // A header of 64 bytes, two sections of 128, and a signature.
    let mut firmware = [0, 0, 0, 64, 64, 0, 128, 128].map(u32::to_le_bytes).concat();
    firmware.resize(256 + 384, 7);
    sandbox.write("huc.c", NewSource::new("HUC").source(&firmware).unwrap().text());
    sandbox.write("cut", &firmware[..600]);
    needs_force(&sandbox, "isakit embed cut --into huc.c --object HUC", "HuC");
    firmware[100] = 8;
    sandbox.write("other", firmware);
    sandbox.ok("isakit embed other --into huc.c --object HUC --in-place");
}

#[test]
fn a_new_error_is_refused_and_an_old_one_is_not() {
    let sandbox = with_kernel();
    let set = "isakit amdhsa set corpora/amdhsa/rocroller-keys-gfx942.hsaco vgpr_count=200";
    needs_force(&sandbox, set, "too-few-registers");
    needs_force(
        &sandbox,
        "isakit embed corpora/unsound/dangling_input.isa --into k.isa",
        "dangling",
    );
    let typed = r"printf '.version 3.6\n.kernel k\nret (M1, 1)\n.kernel k\nret (M1, 1)\n'";
    needs_force(&sandbox, &format!("{typed} | isakit asm -"), "duplicate-kernel");
    sandbox.ok(
        "cp corpora/valid/version_3_6.isa two.isa && cp corpora/unsound/dangling_input.isa bad.isa",
    );
    needs_force(
        &sandbox,
        "isakit dump two.isa | sed s/copy/fill/g | isakit build -",
        "duplicate-kernel",
    );
    needs_force(
        &sandbox,
        "isakit dis two.isa | sed s/copy/fill/g | isakit asm -",
        "duplicate-kernel",
    );
    for command in [
        "isakit attr set bad.isa -k fill SLMSize=4",
        "isakit merge bad.isa k.isa",
        "isakit kernel extract bad.isa -k fill",
        "isakit dump bad.isa | sed s/seven/six/ | isakit build -",
        "isakit dis bad.isa | sed '/^.gen /d; /^.data /d' | isakit asm -",
    ] {
        sandbox.ok(&format!("{command} -o out"));
    }
}

#[test]
fn a_faithful_conversion_builds_with_all_its_faults() {
    Sandbox::new().ok("for file in corpora/unsound/*.isa; do
        isakit dis $file | isakit asm - -o - | cmp - $file || exit 1
        isakit dump $file | isakit build - -o - | cmp - $file || exit 1
    done");
}

#[test]
fn the_record_of_a_dump_may_stand_anywhere_among_its_keys() {
    let sandbox = with_kernel();
    let dump: serde_json::Value =
        serde_json::from_str(&sandbox.ok("isakit dump k.isa").stdout).unwrap();
    for position in [0, 2] {
        let mut keys = dump.as_object().unwrap().clone();
        let record = keys.shift_remove("dumped_from").unwrap();
        keys.shift_insert(position, "dumped_from".to_owned(), record);
        sandbox.write("k.json", serde_json::to_string(&keys).unwrap());
        sandbox.ok("isakit build k.json -o - | cmp - k.isa");
    }
}

#[test]
fn a_copy_cannot_leave_a_header_stale() {
    let sandbox = Sandbox::new();
    sandbox.ok("cp $CASES/header/* .");
    needs_force(&sandbox, "isakit attr set ramp_isa.cpp SLMSize=4", "ramp_isa.h must change too");
}

#[test]
fn hand_written_code_is_never_written_over() {
    let sandbox = with_kernel();
    sandbox.ok("isakit embed k.isa --name K -o k.c");
    for extra in ["int main(void) { return K[0]; }", "#define ANSWER 42"] {
        sandbox.ok(&format!("(cat k.c; echo '{extra}') >main.c && cp main.c old.c"));
        for command in
            ["embed k.isa --name OTHER", "embed k.isa --name K", "attr set k.c SLMSize=4"]
        {
            sandbox.refuses(&format!("isakit {command} -o main.c"), "would replace a source");
            sandbox.ok("cmp main.c old.c");
        }
        sandbox.ok("isakit attr set old.c SLMSize=4 -o main.c");
        sandbox.ok("isakit embed k.isa --name OTHER --force -o main.c");
    }
    sandbox.ok("isakit embed k.isa --name OTHER -o k.c");
    sandbox.write("mine.cl", "kernel void fill(global int *to) { *to = 1; }\n");
    let said = sandbox.exits(2, "isakit embed k.isa --name K -o mine.cl").stderr;
    assert!(said.contains("would replace a C source") && !said.contains("names"), "{said}");
}

#[test]
fn an_address_past_the_first_register_needs_a_platform() {
    let sandbox = Sandbox::new();
    sandbox.refuses("isakit asm $CASES/address-size.visaasm -o out", "--platform");
    sandbox.ok("isakit asm $CASES/address-size.visaasm -p skl -o skl.isa");
    sandbox.ok("isakit asm $CASES/address-size.visaasm -p pvcxt -o - | (! cmp - skl.isa)");
}

#[test]
fn json_never_mixes_with_the_output_file() {
    let sandbox = with_kernel();
    for command in
        ["attr set k.isa SLMSize=4", "asm k.visaasm", "embed k.isa --name K", "dump k.isa"]
    {
        for output in ["-", "/dev/stdout", "/dev/fd/1", "same >same"] {
            sandbox.refuses(&format!("isakit {command} --json -o {output}"), "standard output");
        }
    }
    sandbox.ok("isakit asm k.visaasm --json -o /dev/null >/dev/null");
}

#[test]
fn a_whole_file_that_is_no_code_is_not_replaced_by_code() {
    let sandbox = Sandbox::new();
    sandbox.ok("isakit gen dis $CASES/raw-kernel.cpp -p lnl -o k.asm \
        && isakit extract $CASES/raw-kernel.cpp -o k.bin");
    sandbox.write("k.h", "extern const unsigned int K[];\nint add_kernel(void);\n");
    sandbox.write("k.png", [&b"\x89PNG\r\n\x1a\n"[..], &[0xff, 0].repeat(60)].concat());
    for file in ["k.h", "k.asm", "k.png"] {
        for command in ["gen asm -p lnl --with k.asm", "embed k.bin --format raw --into"] {
            needs_force(&sandbox, &format!("isakit {command} {file}"), "not native code");
        }
    }
    sandbox.ok("head -c 32 k.bin > fragment.bin && isakit gen asm fragment.bin -p lnl --with k.asm --in-place");
}

#[test]
fn the_text_of_a_source_is_not_taken_for_its_array() {
    let sandbox = Sandbox::new();
    sandbox.write("old.c", "unsigned char gamma[] = {1, 2, 3};\n");
    sandbox.write("new.c", "unsigned char gamma[] = {4, 5, 6, 7};\n");
    let embed = "isakit embed new.c --into old.c --object gamma";
    sandbox.refuses(&format!("{embed} --in-place"), "it is a C source");
    sandbox.ok(&format!(
        "{embed} --force -o text.c && isakit extract text.c --object gamma -o - | cmp - new.c"
    ));
    sandbox.ok(&format!("{embed} --format raw --in-place && cmp old.c new.c"));
}

#[test]
fn a_kernel_keeps_the_relocations_that_its_text_leaves_out() {
    let sandbox = Sandbox::new();
    sandbox.ok("cp corpora/valid/linked_3_6.isa k.isa && isakit dis k.isa -o k.visaasm");
    sandbox.ok(r"sed '1,/^\.data/ { /^\.\(relocation\|gen\|data\) /d }' k.visaasm >less.visaasm");
    sandbox.ok("isakit asm less.visaasm --into k.isa -o out");
    let [old, new] = ["k.isa", "out"].map(|file| Object::parse(sandbox.read(file)).unwrap());
    assert_eq!(old.kernels[0].relocations.variables.len(), 1);
    assert_eq!(new.kernels[0].relocations, old.kernels[0].relocations);
}

#[test]
fn a_gen_binary_is_not_added_for_a_gpu_whose_header_covers_an_input() {
    let sandbox = with_kernel();
    let add = "isakit gen add k.isa -p xe2 --with $CASES/../native-text/xe2.bin";
    needs_force(&sandbox, add, "the first 64 bytes are the thread's header");
}

#[test]
fn a_wrong_offset_is_corrected_unless_only_a_gen_binarys_content_changes() {
    let sandbox = Sandbox::new();
    sandbox.ok("cp corpora/unsound/wrong_entry.isa k.isa");
    let mut code = gen_code(&sandbox, "k.isa");
    code[12] ^= 1;
    sandbox.write("code", code);
    let patch = "isakit gen replace k.isa -k fill --with code -o out && cmp -l k.isa out | wc -l";
    assert_eq!(sandbox.ok(patch).stdout.lines().last().unwrap().trim(), "1");
    sandbox.ok("isakit attr set k.isa -k fill SLMSize=4 -o out && isakit check out");
}
