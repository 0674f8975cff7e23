//! Objects that drivers ship or refuse, and GPUs by their product names.

use isakit::visa::{Header, Object};

use crate::sandbox::{Sandbox, repository};

fn with_case(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(name, std::fs::read(repository().join("tests/data/cases").join(name)).unwrap());
    sandbox
}

#[test]
fn stale_and_zeroed_fields_pass_and_come_back() {
    for name in ["stale-size.isa", "zeroed-entry.isa"] {
        let sandbox = with_case(name);
        let said = sandbox.ok(&format!("isakit check {name} --platform skl")).stdout;
        assert!(said.contains("warning[stripped]"), "{said}");
        assert_eq!(said.contains("warning[stale-size]"), name == "stale-size.isa");
        for script in [
            "isakit rewrite $f -o out.isa",
            "isakit dump $f | isakit build - -o out.isa",
            "isakit dis $f | isakit asm - -o out.isa",
        ] {
            sandbox.ok(&format!("f={name}; {script} && cmp $f out.isa && rm out.isa"));
        }
        let object = Object::parse(sandbox.read(name)).unwrap();
        let kernel = object.kernel("smooth").unwrap();
        assert_eq!((kernel.inputs.len(), kernel.gen_binaries[0].bytes.len()), (2, 32));
    }
}

#[test]
fn a_stale_size_stays_only_while_the_object_reads_back() {
    let sandbox = with_case("stale-size.isa");
    sandbox.write("code.dat", [0; 48]);
    for (edit, size) in [
        ("gen replace stale-size.isa --with code.dat", 40_000),
        ("gen remove stale-size.isa", 69),
        ("rewrite stale-size.isa --compact", 69),
    ] {
        sandbox.ok(&format!("isakit {edit} -o out.isa && isakit check out.isa"));
        let header = Header::parse(&sandbox.read("out.isa")).unwrap();
        assert_eq!(header.kernels[0].body.size, size, "{edit}");
    }
}

#[test]
fn a_tag_that_no_gpu_accepts_is_written_with_a_warning() {
    let sandbox = with_case("platform-names.isa");
    for (name, id, warns) in
        [("icl", 8, true), ("pvc", 14, true), ("ehl", 10, false), ("lnl", 18, false)]
    {
        let said =
            sandbox.ok(&format!("isakit gen retag platform-names.isa --to {name} -o out.isa"));
        assert_eq!(said.stderr.contains("no GPU accepts"), warns, "{name}");
        let header = Header::parse(&sandbox.read("out.isa")).unwrap();
        assert_eq!(header.kernels[0].gen_binaries[0].platform.0, id);
    }
    sandbox.ok("for gpu in kbl cfl glk; do isakit check platform-names.isa -p $gpu || exit; done");
    sandbox.exits(1, "isakit check platform-names.isa -p mtl");
}

#[test]
fn code_that_the_gpu_cannot_run_is_not_compiled() {
    let sandbox = with_case("mtl-dpas.visaasm");
    sandbox.write("script", "#!/bin/sh\nprintf 0123456789abcdef >kernel.dat\n");
    sandbox.ok("cp script mock && chmod +x mock");
    let text = String::from_utf8(sandbox.read("mtl-dpas.visaasm")).unwrap();
    let dpas = "dpas.s8.s8.8.8 (M1, 8) c.0 a.0 b.0 a(0,0)";
    for (line, runs_on, refused_on) in [
        (dpas, "dg2 arl-h pvcxt", "mtl arl-s tgl"),
        ("mov (M1, 1) c(0,0)<1> 0x1:df", "skl pvcxt", "icl tgl dg2 mtl arl"),
        ("add (M1, 1) c(0,0)<1> a(0,0)<0;1,0> 0x1:q", "skl xehp_sdv", "ehl tgl dg2"),
        ("mov (M1, 1) c(0,0)<1> 0x1:q", "tgl mtl", ""),
        ("add3 (M1, 1) c(0,0)<1> 0x1:w a(0,0)<0;1,0> 0x1:w", "xehp_sdv mtl", "skl tgl"),
    ] {
        sandbox.write("k.visaasm", text.replace(dpas, line));
        sandbox.ok("isakit asm k.visaasm -o k.isa");
        let compile =
            |gpu| format!("isakit gen compile k.isa --genx-ir ./mock -p {gpu} -o out.isa");
        for gpu in runs_on.split_whitespace() {
            sandbox.ok(&compile(gpu));
        }
        for gpu in refused_on.split_whitespace() {
            sandbox.refuses(&compile(gpu), "in the code of the kernel");
        }
    }
}

#[test]
fn a_long_name_with_many_uses_is_not_repeated_in_full() {
    let sandbox = Sandbox::new();
    let mut object = Object::parse(sandbox.read("sum.isa")).unwrap();
    let body = &mut object.kernels[0].body;
    let name = body.strings.push([1; 512]).unwrap();
    (0..2000).for_each(|_| body.attributes.push(isakit::visa::Attribute::new(name, [])));
    sandbox.write("many.isa", object.to_bytes().unwrap());
    for command in ["info", "explain", "dump"] {
        let printed = sandbox.ok(&format!("isakit {command} many.isa")).stdout.len();
        assert!(printed < 2000 * 1000, "{command} prints {printed} bytes");
    }
    sandbox.ok("isakit dump many.isa | isakit build - -o out.isa && cmp many.isa out.isa");
}
