//! Mistakes in picking a pack or its member. `cases/packs.md` has the plain cases.

use crate::sandbox::Sandbox;

#[test]
fn a_header_that_fits_no_pack_is_not_ignored_silently() {
    let sandbox = Sandbox::new();
    sandbox.write("names.h", "#define IDR_X_Blend 0\n#define IDR_X_TOTAL_NUM_KERNELS 500\n");
    let extract = "isakit pack extract corpora/pack/vp.bin --names names.h --member Blend -o out";
    sandbox.refuses(extract, "the header has 500");
}

#[test]
fn an_array_that_is_no_pack_is_not_called_missing() {
    let sandbox = Sandbox::new();
    sandbox.ok("(cat corpora/pack/igvpkrn_demo.c; echo 'int t[] = {1, 2};') >both.c");
    sandbox.refuses("isakit pack extract both.c --object t --member 0 -o out", "the format is raw");
}
