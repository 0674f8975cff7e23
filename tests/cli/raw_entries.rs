//! The entry of a raw kernel follows an edit of its code, or the edit is refused.

use isakit::file::{File, NewSource, Word};
use isakit::native::Generation;

use crate::common::c_source;
use crate::native_samples::{assemble, jumping_kernel};
use crate::sandbox::Sandbox;

/// Puts 64 bytes before the first instruction of `K_XE2`.
const LENGTHEN: &str = "isakit gen dis k.cpp --object K_XE2 | sed '1i nop;nop;nop;nop' |
    isakit gen asm k.cpp --object K_XE2 --with - --in-place";

/// The source of a kernel for Xe2, whose prologue is `moves` instructions and then `nop`s.
fn raw_kernel(moves: usize, entry: usize) -> String {
    let prologue = (0..moves).map(|it| format!("mov (1) r{}.0<1>:d 0:d\n", 40 + it));
    let body = (0..16).map(|it| format!("add (1) r{}.0<1>:d r1.0<0;1,0>:d 1:d\n", 2 + it));
    let mut text = String::from_iter(prologue) + &"nop\n".repeat(entry / 16 - moves);
    text.extend(body);
    text += "send.gtwy (1) null r127 null:0 0x0 0x02000010 {EOT}\n";
    let mut code = assemble(&text, Generation::Xe2);
    code.resize(code.len().next_multiple_of(64) + 128, 0);
    let array = NewSource::new("K_XE2").source(&code).unwrap();
    format!(
        "{}void Add(Interface &vp) {{
            vp::KRN_ARG K_CURBE[] = {{ {{K_SIZE_ARG, 0, 0, 4, vp::ARG_KIND_GENERAL}} }};
            vp::KRN_EXECUTE_ENV K_PARAM = {{ 0, true, 128, false, true, 32,
                {entry}, // offset_to_skip_per_thread_data_load
                16 }};
            vp::KRN_BTI K_BTI[] = {{ {{K_IMAGE, 0}} }};
            vp.InitVpDelayedNativeAdvKernel((uint32_t *)((uint8_t *)K_XE2 + 0), {}, K_CURBE, 1, 4,
                K_PARAM, K_BTI, 1, \"k\");
        }}\n",
        array.text(),
        code.len()
    )
}

#[test]
fn the_entry_of_a_raw_kernel_follows_with_its_padding() {
    let sandbox = Sandbox::new();
    for (moves, entry) in [(1, 64), (3, 64), (4, 64), (5, 128)] {
        let added = (2..moves).map(|it| format!("mov (1) r{}.0<1>:d 0:d\n", 40 + it));
        let added = String::from_iter(added);
        sandbox.write("k.cpp", raw_kernel(2, 64));
        let text = sandbox.ok("isakit gen dis k.cpp").stdout;
        let mut lines = Vec::from_iter(text.split_inclusive('\n'));
        lines.splice(moves.min(2)..2, [added.as_str()]);
        // Text of release 1.1.0 has no label there.
        for text in [lines.concat(), lines.concat().replace("entry:\n", "")] {
            sandbox.write("k.asm", text);
            sandbox.ok("isakit gen asm k.cpp --with k.asm -o out.cpp");
            assert_eq!(sandbox.ok("cat out.cpp && rm out.cpp").stdout, raw_kernel(moves, entry));
        }
    }
}

#[test]
fn what_is_put_after_the_entrys_label_is_run() {
    let sandbox = Sandbox::new();
    sandbox.write("k.cpp", raw_kernel(4, 64));
    sandbox.ok("isakit gen dis k.cpp | sed '/^entry:/a mov (1) r50.0<1>:d 0:d' >k.asm");
    sandbox.ok("isakit gen asm k.cpp --with k.asm --in-place && grep ' 64, // offset' k.cpp");
    assert!(sandbox.ok("isakit gen dis k.cpp | grep -A1 ^entry:").stdout.contains("r50.0"));
}

#[test]
fn the_entry_follows_a_label_that_moves_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("k.cpp", raw_kernel(4, 64));
    sandbox.ok("isakit gen dis k.cpp | sed '/^entry:/d; / r6\\.0/i entry:' >k.asm");
    sandbox.ok("isakit gen asm k.cpp --with k.asm --in-place && grep ' 128, // offset' k.cpp");
}

#[test]
fn an_edit_that_is_taken_back_leaves_no_padding_behind() {
    let sandbox = Sandbox::new();
    sandbox.write("k.cpp", raw_kernel(4, 64));
    sandbox.ok("cp k.cpp old.cpp && isakit gen dis k.cpp -o k.asm");
    for nops in ["nop", "nop;nop;nop;nop;nop"] {
        sandbox.ok(&format!("sed '/^entry:/a {nops}' k.asm >new.asm"));
        sandbox.ok("isakit gen asm k.cpp --with new.asm --in-place && ! cmp k.cpp old.cpp");
        sandbox.ok("isakit gen asm k.cpp --with k.asm --in-place && cmp k.cpp old.cpp");
    }
}

#[test]
fn bytes_for_a_raw_kernel_are_padded_as_text_is() {
    let sandbox = Sandbox::new();
    sandbox.write("k.cpp", raw_kernel(4, 64));
    sandbox.ok("isakit extract k.cpp -o old.bin");
    let mut code = sandbox.read("old.bin");
    code.splice(64..64, assemble("mov (1) r44.0<1>:d 0:d", Generation::Xe2));
    sandbox.write("new.bin", code);
    sandbox.ok("isakit embed new.bin --into k.cpp --in-place");
    assert_eq!(sandbox.ok("cat k.cpp").stdout, raw_kernel(5, 128));
}

#[test]
fn an_entry_stays_where_an_array_holds_several_kernels() {
    let sandbox = Sandbox::new();
    let kernel = raw_kernel(4, 64);
    let (_, function) = kernel.split_once("void Add").unwrap();
    let second = function.replace("K_PARAM", "L_PARAM").replace("\"k\"", "\"l\"");
    sandbox.write("k.cpp", format!("{kernel}void AddOther{second}"));
    sandbox.ok("isakit gen dis k.cpp | sed '/^entry:/i mov (1) r44.0<1>:d 0:d' >k.asm");
    sandbox.refuses("isakit gen asm k.cpp --with k.asm --in-place", "where each kernel");
}

#[test]
fn threads_start_at_the_prologue_and_at_the_entry() {
    let file = File::parse(raw_kernel(4, 64).into_bytes()).unwrap();
    assert_eq!(file.only().unwrap().pieces().unwrap()[0].entries(), [0, 64]);
}

#[test]
fn an_entry_offset_of_zero_stays() {
    let sandbox = Sandbox::new();
    sandbox.write("k.cpp", raw_kernel(0, 0));
    sandbox.ok(&format!("{LENGTHEN} && grep ' 0, // offset' k.cpp"));
}

#[test]
fn nothing_moves_under_a_kernel_that_starts_inside_its_array() {
    let sandbox = Sandbox::new();
    let inner = raw_kernel(4, 64).replace("K_XE2 + 0", "K_XE2 + 64");
    sandbox.write("k.cpp", inner.replace("64, // offset", "0, // offset"));
    sandbox.refuses(LENGTHEN, "where each kernel");
    // This lies between its start and its entry.
    sandbox.write("k.cpp", inner);
    sandbox.refuses(&LENGTHEN.replace("1i", r"/ r3\.0/i"), "where each kernel");
}

#[test]
fn an_entry_offset_follows_only_if_no_other_array_shares_it() {
    let sandbox = Sandbox::new();
    let own = raw_kernel(4, 64);
    let other = own.replace("K_", "L_").replace("Add", "AddOther");
    sandbox.write("k.cpp", format!("{other}{own}"));
    sandbox.ok(&format!("{LENGTHEN} && grep ' 128, // off' k.cpp && grep ' 64, // off' k.cpp"));

    let (array, _) = other.split_once("void Add").unwrap();
    let call = &own[own.find("vp.Init").unwrap()..own.rfind('}').unwrap()];
    let calls = call.replace("K_XE2", "L_XE2") + call;
    sandbox.write("k.cpp", format!("{array}{}", own.replace(call, &calls)));
    sandbox.refuses(LENGTHEN, "another kernel shares");
}

#[test]
fn a_library_holds_the_usual_entry_of_its_gpu_in_place() {
    let sandbox = Sandbox::new();
    sandbox.write("k.cpp", raw_kernel(12, 192));
    sandbox.ok("isakit extract k.cpp -o k.bin");
    let code = sandbox.read("k.bin");
    let arrays = [
        ("K_XE2", code.clone(), &[0, 192][..]),
        ("K_XE3P", code.clone(), &[0, 128]),
        ("K_UNKNOWN", code, &[0, 128, 192]),
        ("K_G9", jumping_kernel(64, &"mov (1) r8.0<1>:d 0:d\n".repeat(16), 1), &[0]),
    ];
    let sources = arrays.iter().map(|(name, code, _)| c_source(name, Word::U32, code));
    sandbox.write("lib.c", String::from_iter(sources));
    sandbox.ok("cc -c lib.c");
    let library = File::open(sandbox.path("lib.o")).unwrap();
    for (name, _, entries) in arrays {
        assert_eq!(library.find(name).unwrap().pieces().unwrap()[0].entries(), entries, "{name}");
    }
    // The body gives up as much as the prologue gains, so that the code fits.
    let shift = LENGTHEN.replace("k.cpp", "lib.o").replace("1i", "/ r[2-5]\\.0</d; 1i");
    sandbox.refuses(&shift, "a library has it in its machine code");
}
