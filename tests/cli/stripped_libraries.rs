//! Tables and kernels in libraries whose symbols say nothing of them.

use crate::sandbox::Sandbox;
use crate::source_forms::{bytes, kernel, lines};

/// A table of two kernels. The first has 320 bytes.
fn table(last: &[u32]) -> Vec<u32> {
    [&[2, 0x48, 0x188][..], &[0; 13], &kernel(20, 0), last].concat()
}

fn sizes(sandbox: &Sandbox, file: &str) -> Vec<u64> {
    let lines = sandbox.ok(&format!("isakit scan --json {file}")).stdout;
    let size = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["size"].as_u64();
    lines.lines().filter_map(size).collect()
}

#[test]
fn no_byte_after_a_tables_last_kernel_is_touched() {
    let table = bytes(&table(&kernel(8, 0)));
    let sandbox = Sandbox::new();
    sandbox.write("same.bin", bytes(&kernel(8, 0)));
    sandbox.write("shorter.bin", bytes(&kernel(4, 0)));
    sandbox.write("longer.bin", bytes(&kernel(9, 0)));
    let neighbours = [table.clone(), bytes(&kernel(30, 0)), b"some text".to_vec(), Vec::new()];
    for neighbour in neighbours {
        let library = [&[0xff; 64][..], &table, &neighbour, &[0; 512]].concat();
        sandbox.write("lib.so", &library);
        let replace = "isakit pack replace lib.so --object 0 --member 1 -o out.so --with";
        sandbox.ok(&format!("{replace} same.bin && cmp lib.so out.so"));
        sandbox.ok(&format!("{replace} shorter.bin"));
        let end = 64 + table.len();
        assert_eq!(sandbox.read("out.so")[end..], library[end..]);
        sandbox.exits(2, &format!("{replace} longer.bin"));
    }
    sandbox.write("lib.so", [&[0xff; 64][..], &table, &table, &[0xff; 64]].concat());
    assert_eq!(sizes(&sandbox, "lib.so"), [512, 512]);
}

#[test]
fn a_kernel_goes_on_past_its_end_of_thread_where_a_call_leads() {
    // `call` 80 bytes on, to an `add` and a `ret` after the end of the thread.
    let call = [0x0020_002c, 0x2200_0008, 0x0e00_0000, 80];
    let subroutine =
        [0x0060_0040, 0x2140_020c, 0x068d_0040, 1, 0x0020_002d, 0x2000_0220, 0x0045_0200, 0];
    let table = bytes(&table(&[&call[..], &kernel(4, 0), &subroutine].concat()));
    let sandbox = Sandbox::new();
    sandbox.write("lib.so", [&[0xff; 64][..], &table, &bytes(&kernel(30, 0))].concat());
    assert_eq!(sizes(&sandbox, "lib.so"), [table.len() as u64]);
}

#[test]
fn the_register_of_a_jump_is_no_distance() {
    // `jmpi r20.0`, whose register lies where a distance of 640 would.
    let jump = [0x20, 0x3400_0004, 0x0a00_1400, 20 << 5];
    let table = bytes(&table(&[&jump[..], &kernel(4, 0)].concat()));
    let sandbox = Sandbox::new();
    sandbox.write("lib.so", [&[0xff; 64][..], &table, &bytes(&kernel(50, 0))].concat());
    assert_eq!(sizes(&sandbox, "lib.so"), [table.len() as u64]);
}

#[test]
#[ignore = "needs gcc and g++"]
fn a_kernel_is_found_by_the_pointer_and_size_that_describe_it() {
    let sandbox = Sandbox::new();
    let source = format!(
        "static const unsigned table[] = {{{}}}, blit[] = {{{}}};\n\
         struct {{ const char *name; int id; const void *code; int size; }} kernels[] = {{\n\
         {{\"Blit\", 0, blit, sizeof blit}}, {{\"Table\", 1, table, sizeof table}} }};\n",
        lines(&table(&kernel(8, 0)), "", ","),
        lines(&kernel(7, 5), "", ","),
    );
    sandbox.write("lib.c", source);
    sandbox.ok(
        "gcc -shared -fPIC -s lib.c -o lib.so && isakit extract lib.so --object Blit -o blit.bin",
    );
    assert_eq!(sandbox.read("blit.bin"), bytes(&kernel(7, 5)));
}

#[test]
fn a_kernel_that_nothing_describes_is_found_between_zeros() {
    let table = bytes(&table(&kernel(8, 0)));
    let first = bytes(&kernel(30, 0));
    let second = bytes(&kernel(20, 7));
    let after_text = [&b"sixteen letters!"[..], &second].concat();
    let before_text = [&second, &b"sixteen letters!"[..]].concat();
    let aligned = [&b"sixteen letters!"[..], &[0; 16], &second].concat();
    let mut library = [&[0xff; 64][..], &table].concat();
    for piece in [&first, &after_text, &aligned, &before_text] {
        library.extend([0; 128]);
        library.extend(piece);
    }
    library.extend([0; 128]);
    let sandbox = Sandbox::new();
    sandbox.write("lib.so", library);
    assert_eq!(sizes(&sandbox, "lib.so")[1..], [480, 320]);
    sandbox.ok("isakit extract lib.so --format raw --object 1 -o out.bin");
    assert_eq!(sandbox.read("out.bin"), second);
}
