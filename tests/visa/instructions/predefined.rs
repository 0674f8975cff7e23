//! The ids of predefined variables, which version 3.4 changed. Both sets are those of
//! `PreDefinedVars.cpp` in Intel's first public compiler.

use isakit::visa::compile::CleanCopy;
use isakit::visa::text::{Assembly, assemble, disassemble};
use isakit::visa::{Input, InputKind, Object, Version};

/// A kernel with the variable `id` in an alias, a region and a payload.
fn kernel(version: &str, id: u32) -> Assembly {
    let text = format!(
        ".version {version}\n.kernel k\n.decl a type=ud num_elts=8\n.decl s v_type=T\n\
         .decl view type=ud num_elts=1 alias=<%V{id}, 0>\n\
         mov (M1, 1) a(0,0)<1> %V{id}(0,0)<0;1,0>\noword_st (1) s 0:ud %V{id}.0\nret (M1, 1)\n"
    );
    assemble(text).unwrap_or_else(|mistakes| panic!("{mistakes}"))
}

fn converted(version: &str, id: u32, to: &str) -> isakit::Result<Object> {
    let mut object = kernel(version, id).object;
    object.convert(to.parse::<Version>()?).map(|()| object)
}

#[test]
fn a_conversion_keeps_their_meaning() {
    // `%thread_y`, `%group_id_x`, `%r0`, `%arg`, `%cr0`, `%color` and `%group_id_z`.
    for (old, new) in [(2, 2), (7, 3), (12, 7), (13, 8), (19, 14), (22, 17), (23, 5)] {
        assert_eq!(converted("3.3", old, "3.6").unwrap(), kernel("3.6", new).object);
        assert_eq!(converted("3.4", new, "3.3").unwrap(), kernel("3.3", old).object);
        assert_eq!(converted("3.2", old, "3.3").unwrap(), kernel("3.3", old).object);
    }
    for (version, id, to, name) in [("3.2", 3, "3.4", "%local_id_x"), ("4.1", 20, "3.2", "%msg0")] {
        let error = converted(version, id, to).unwrap_err();
        assert_eq!(error.path(), "kernels[0].code[0].src0");
        assert!(error.message().contains(name), "{error}");
    }
}

#[test]
fn an_input_keeps_its_variable_too() {
    // `%arg`.
    let mut object = kernel("3.3", 13).object;
    object.kernels[0].inputs.push(Input::new(InputKind::GENERAL, 13, 32, 4));
    object.convert(Version::new(3, 6)).unwrap();
    assert_eq!(object.kernels[0].inputs[0].id, 8);
}

#[test]
fn a_comparison_goes_by_their_meaning() {
    let changes_code = |new: u32| {
        let changes = kernel("3.2", 12).object.diff(&kernel("3.6", new).object);
        changes.iter().any(|change| change.kind == "code-changed")
    };
    assert_eq!([changes_code(7), changes_code(12)], [false, true]);
}

#[test]
fn the_compiler_gets_the_ids_that_it_knows() {
    let object = kernel("3.2", 12).object;
    let copy = CleanCopy::new(&object, &object.kernels[0], "skl".parse().unwrap()).unwrap();
    let copy = Object::parse(copy.bytes).unwrap();
    assert_eq!(copy.kernels[0].body.code, kernel("3.4", 7).object.kernels[0].body.code);
}

#[test]
fn the_text_says_where_a_name_misleads() {
    let Assembly { object, hazards, .. } = kernel("3.2", 12);
    assert_eq!(hazards.len(), 1);
    let listing = disassemble(&object).text;
    assert!(listing.contains("the id of %hw_id means %r0"), "{listing}");
    let again = assemble(listing).unwrap();
    assert_eq!((again.object, again.hazards.len()), (object, 0));
    assert_eq!(kernel("3.2", 1).hazards.len() + kernel("3.4", 12).hazards.len(), 0);
}
