//! `gen compile` and `gen dis`: with shell scripts in place of Intel's tools, then with the tools.

use std::fs;

use isakit::visa::inst::{Exec, Instruction, Operand, Predication};
use isakit::visa::{Attribute, AttributeValue, Body, Function, Object, Platform};

use crate::common::{GENX_IR_CANNOT_READ, real_object, real_objects};
use crate::sandbox::Sandbox;

const COMPILE: &str = "isakit gen compile --genx-ir ./mock -p skl";
/// Keeps its input and arguments, and writes 16 bytes.
const COMPILER: &str =
    r#"cp "$1" ~/seen.isa; echo "$@" >~/arguments; printf 0123456789abcdef >kernel.dat"#;

/// Has `one.isa`, `two.isa` (kernels `fill` for SKL and `copy` for TGLLP), and `script` as `mock`.
fn with_mock(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("script", format!("#!/bin/sh\n{script}\n"));
    // Another process makes the program, as a file that a test thread has open cannot be run.
    sandbox.ok("cp script mock && chmod +x mock && mkdir tmp");
    sandbox.ok("cp corpora/valid/no_gen_binary.isa one.isa");
    sandbox.ok("cp corpora/valid/version_3_6.isa two.isa");
    sandbox
}

fn object(sandbox: &Sandbox, name: &str) -> Object {
    Object::parse(sandbox.read(name)).unwrap()
}

fn platforms(sandbox: &Sandbox, name: &str) -> Vec<Vec<Platform>> {
    let kernels = object(sandbox, name).kernels.into_iter();
    kernels.map(|kernel| kernel.gen_binaries.iter().map(|gen_| gen_.platform).collect()).collect()
}

/// `one.isa`, whose kernel now calls the function `callee`. There is also one that nothing calls.
fn caller(sandbox: &Sandbox, callee: &str) -> Object {
    let mut object = object(sandbox, "one.isa");
    let (version, body) = (object.version, &mut object.kernels[0].body);
    let head = [Operand::Exec(Exec::new(1).unwrap()), Operand::Predication(Predication::NONE)];
    let mut function = body.clone();
    function.name = function.strings.push(callee).unwrap();
    let last = function.instructions(version).count() - 1;
    function.replace_instruction(version, last, &Instruction::new("fret", head).unwrap()).unwrap();
    let name = Operand::String(body.strings.push(callee).unwrap());
    let operands = [head[0], head[1], name, Operand::Number(0), Operand::Number(0)];
    body.insert_instruction(version, last, &Instruction::new("fcall", operands).unwrap()).unwrap();
    object.functions.push(Function::new("unused", Some(Body::new("unused").unwrap())));
    object.functions.push(Function::new(callee, Some(function)));
    object
}

/// A kernel and a function whose every name and path points into the folder `outside`.
fn pointing_outside(sandbox: &Sandbox) -> Vec<u8> {
    fs::create_dir(sandbox.path("outside")).unwrap();
    let path = sandbox.path("outside/file").to_str().unwrap().to_owned();
    let mut object = caller(sandbox, &path);
    object.kernels[0].rename(format!("{path}_kernel").as_str()).unwrap();
    for body in [&mut object.kernels[0].body, object.functions[1].body.as_mut().unwrap()] {
        for name in ["AsmName", "OutputAsmPath", "AsmName"] {
            let attribute = Attribute::new(body.strings.push(name).unwrap(), path.as_str());
            body.variables[0].attributes.push(attribute.clone());
            body.attributes.push(attribute);
        }
    }
    object.to_bytes().unwrap()
}

#[test]
fn the_result_is_the_only_gen_binary_unless_others_are_kept() {
    let sandbox = with_mock(COMPILER);
    let said = sandbox.ok(&format!("TMPDIR=tmp {COMPILE} two.isa -o all.isa && rmdir tmp")).stderr;
    assert_eq!(
        said.lines().next().unwrap(),
        "all.isa: 2 kernels: compiled for SKL, 32 bytes; dropped the GEN code for TGLLP"
    );
    assert_eq!(sandbox.read("arguments"), b"input.isa -platform SKL -binary\n");
    assert_eq!(platforms(&sandbox, "all.isa"), [[Platform::SKL]; 2]);
    let (old, new) = (object(&sandbox, "two.isa"), object(&sandbox, "all.isa"));
    assert_eq!(new.kernels[1].gen_binaries[0].bytes[..], *b"0123456789abcdef");
    assert_eq!(new.kernels[1].body, old.kernels[1].body);

    sandbox.ok(&format!("{COMPILE} two.isa -k copy --keep-others -o kept.isa"));
    let expected = [vec![Platform::SKL], vec![Platform::TGLLP, Platform::SKL]];
    assert_eq!(platforms(&sandbox, "kept.isa"), expected);
    assert_eq!(
        object(&sandbox, "kept.isa").kernels[0].gen_binaries[0].bytes,
        old.kernels[0].gen_binaries[0].bytes
    );
}

#[test]
fn the_compiler_sees_no_path_from_the_file_and_only_called_functions() {
    let sandbox = with_mock(COMPILER);
    sandbox.write("paths.isa", pointing_outside(&sandbox));
    sandbox.ok(&format!("{COMPILE} paths.isa --in-place"));
    let seen = object(&sandbox, "seen.isa");
    assert_eq!((seen.kernels[0].name.as_bytes(), seen.functions.len()), (&b"kernel"[..], 1));
    let function = seen.functions[0].body.as_ref().unwrap();
    for (body, stem) in [(&seen.kernels[0].body, "kernel"), (function, "function")] {
        let values = body.attributes.iter().map(|attribute| body.attribute_value(attribute));
        let expected = [AttributeValue::U8(0), AttributeValue::String(stem.into())];
        assert_eq!(values.collect::<Vec<_>>(), expected);
        assert!(body.variables[0].attributes.is_empty());
    }
}

#[test]
fn a_failing_compiler_leaves_the_input_whole() {
    for (script, cause) in [
        ("printf 01234567 >kernel.dat; echo bad opcode >&2", "reported an error\n  | bad opcode"),
        ("printf 01234567 >kernel.dat; echo bad type >kernel.errors.txt", "| bad type"),
        ("printf 01234567 >kernel.dat; exit 3", "failed with exit status 3"),
        ("kill -KILL $$", "crashed"),
        ("true", "wrote no GEN code"),
        (": >kernel.dat", "it is empty"),
        ("printf 012 >kernel.dat", "3 bytes end inside an instruction"),
        ("mkfifo kernel.dat", "not a plain file"),
        ("exec yes", "printed too much"),
        (r"printf '\033[2Jgone' >&2", "[2Jgone"),
        ("[ -e ~/ran ] && exit 1; : >~/ran; printf 01234567 >kernel.dat", "cannot compile `copy`"),
    ] {
        let sandbox = with_mock(script);
        let said = sandbox.exits(2, &format!("TMPDIR=tmp {COMPILE} two.isa --in-place")).stderr;
        assert!(said.contains(cause) && !said.contains('\x1b'), "{script}\n{said}");
        sandbox.ok("cmp two.isa corpora/valid/version_3_6.isa && rmdir tmp");
    }
    with_mock("exec sleep 600")
        .refuses(&format!("{COMPILE} two.isa --in-place --timeout 0.1"), "stopped after 100ms");
}

#[test]
fn what_cannot_be_compiled_is_refused_before_the_compiler_runs() {
    let sandbox = with_mock(COMPILER);
    let mut undefined = caller(&sandbox, "helper");
    undefined.functions.pop();
    sandbox.write("undefined.isa", undefined.to_bytes().unwrap());
    let mut wide = object(&sandbox, "one.isa");
    let body = &mut wide.kernels[0].body;
    body.attributes.push(Attribute::new(body.strings.push("SimdSize").unwrap(), [1, 2, 3]));
    sandbox.write("wide.isa", wide.to_bytes().unwrap());
    for (file, cause) in [
        ("corpora/valid/stripped.isa", "no vISA code"),
        ("corpora/valid/undecodable_code.isa", "in the code of"),
        ("corpora/valid/linked_3_6.isa", "file-scope variables"),
        ("corpora/valid/no_kernels.isa", "no kernel"),
        ("undefined.isa", "calls `helper`, which the object does not define"),
        ("wide.isa", "`SimdSize` has 3 bytes"),
    ] {
        sandbox.refuses(&format!("{COMPILE} {file} -o out.isa"), cause);
    }
    sandbox.refuses("isakit gen compile one.isa -p cnl -o out.isa", "does not support CNL");
    assert!(!sandbox.path("seen.isa").exists() && !sandbox.path("out.isa").exists());
}

#[test]
fn tools_are_found_on_the_path_or_named_with_their_package() {
    let sandbox = with_mock(COMPILER);
    sandbox.ok("mkdir bin && cp mock bin/GenX_IR");
    sandbox.ok("PATH=bin:$PATH isakit gen compile one.isa -p skl -o out.isa && rm seen.isa");
    sandbox.ok("isakit gen compile one.isa -p skl -o out.isa --genx-ir mock && rm seen.isa");
    let script = "p=$(command -v isakit); PATH=tmp $p gen compile one.isa -p skl -o out.isa";
    sandbox.refuses(script, "install Debian's libigc-tools");
}

#[test]
#[ignore = "needs GenX_IR"]
fn every_platform_compiles_to_code_that_ends_its_thread() {
    let sandbox = with_mock("");
    for platform in "bdw chv skl bxt icl icllp xehp_sdv tgllp dg2 pvc pvcxt".split(' ') {
        // The object's inputs are laid out for registers of 32 bytes.
        let force = if platform.starts_with("pvc") { "--force" } else { "" };
        let script =
            format!("isakit gen compile one.isa -p {platform} {force} -o - | isakit gen dis -");
        assert!(sandbox.ok(&script).stdout.contains("EOT"), "{platform}");
    }
    let said = sandbox.ok("isakit gen compile corpora/valid/symbol_attributes.isa -p skl -o x.isa");
    assert!(said.stderr.contains("unknown to GenX_IR: Note"), "{}", said.stderr);
}

#[test]
#[ignore = "needs GenX_IR"]
fn a_called_function_is_linked_in_and_no_file_lands_outside() {
    let sandbox = with_mock("");
    sandbox.write("paths.isa", pointing_outside(&sandbox));
    sandbox.ok("isakit gen compile paths.isa -p skl --in-place && rmdir outside");
    let listing = sandbox.ok("isakit gen dis paths.isa").stdout;
    assert!(listing.contains(" call ") && listing.contains(" ret "), "{listing}");
}

#[test]
#[ignore = "needs GenX_IR and the real corpus"]
fn small_real_objects_compile_and_some_kernels_come_out_as_shipped() {
    let (sandbox, mut identical) = (Sandbox::new(), 0);
    for (id, bytes) in real_objects() {
        if bytes.len() > 20_000 || GENX_IR_CANNOT_READ.contains(&id.as_str()) {
            continue;
        }
        sandbox.write("old.isa", bytes);
        let old = object(&sandbox, "old.isa");
        let platform = old.kernels[0].gen_binaries[0].platform;
        sandbox.ok(&format!("isakit gen compile old.isa -p {platform} -o new.isa"));
        sandbox.ok(&format!("isakit check new.isa --loader cm --platform {platform}"));
        for (old, new) in old.kernels.iter().zip(object(&sandbox, "new.isa").kernels) {
            let listing = sandbox.ok(&format!("isakit gen dis new.isa -k '{}'", new.name)).stdout;
            assert!(listing.contains("EOT"), "{id}: {}", new.name);
            identical += usize::from(old.gen_binaries[0].bytes == new.gen_binaries[0].bytes);
        }
    }
    assert!(identical > 0);
    sandbox.write("globals.isa", real_object("8c5b2fb15dd2"));
    sandbox.refuses("isakit gen compile globals.isa -p skl -o x.isa", "file-scope variables");
}
