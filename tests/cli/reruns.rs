//! An edit may replace the output of an earlier run, but no source that holds anything more.

use isakit::file::Word;

use crate::sandbox::{Sandbox, repository};

#[test]
fn an_edit_replaces_its_earlier_output_and_no_other_source() {
    let sandbox = Sandbox::new();
    sandbox.ok("isakit embed sum.isa --name SUM -o in.c");
    for name in ["sun", "moon"] {
        sandbox.ok(&format!("isakit kernel rename --to {name} in.c -o out.c"));
        assert_eq!(sandbox.info("out.c")["kernels"][0]["name"], name);
    }

    let with_table = [&sandbox.read("out.c")[..], b"const int table[] = {1, 2};\n"].concat();
    for other in [&with_table[..], b"int main(void) { return 0; }\n"] {
        sandbox.write("out.c", other);
        sandbox.refuses("isakit kernel rename --to star in.c -o out.c", "would replace");
        assert_eq!(sandbox.read("out.c"), other);
    }
}

#[test]
fn arrays_count_whatever_they_hold() {
    let sandbox = Sandbox::new();
    let array = |name, bytes: &[u8]| crate::common::c_source(name, Word::U8, bytes);
    let object = sandbox.read("sum.isa");
    let bundle = std::fs::read(repository().join("corpora/amdhsa/three-zstd.hipfb")).unwrap();
    let rename = "isakit kernel rename --to star in.c -o out.c";

    sandbox.write("in.c", array("SUM", &object) + &array("HIP", &bundle));
    sandbox.ok(rename);
    sandbox.ok(rename);

    let after_data = [&[1; 16], &object[..]].concat();
    for other in [
        array("A", &bundle) + &array("B", &bundle),
        array("A", &after_data) + &array("B", &after_data),
        array("SUM", &object) + "const int table[] = {FIRST, 2};\n",
    ] {
        sandbox.write("out.c", &other);
        sandbox.refuses(rename, "would replace");
        assert_eq!(sandbox.read("out.c"), other.as_bytes());
    }
}
