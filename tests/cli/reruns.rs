//! An edit may replace the output of an earlier run, but no source that holds anything more.

use crate::sandbox::Sandbox;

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
