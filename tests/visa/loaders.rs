//! The loaders' rules, each on both sides of its limit.

use isakit::Finding;
use isakit::visa::Loader::{self, Cm, Vp};
use isakit::visa::{
    Attribute, GenBinary, Gpu, Input, InputKind, Kernel, KernelPool, Object, Platform, Version,
};

use crate::common;

fn object(tags: &[u8], change: impl FnOnce(&mut Kernel)) -> Object {
    let mut kernel = Kernel::new("fill").unwrap();
    kernel.gen_binaries.extend(tags.iter().map(|&tag| GenBinary::new(Platform(tag), vec![1; 16])));
    change(&mut kernel);
    let mut object = Object::new(Version::LATEST);
    object.kernels.push(kernel);
    object
}

fn codes(findings: Vec<Finding>) -> String {
    findings.iter().map(|finding| finding.code).collect::<Vec<_>>().join(" ")
}

/// What `cm` and `vp` say of a changed SKL kernel.
fn verdicts(change: impl FnOnce(&mut Kernel)) -> [String; 2] {
    let object = object(&[5], change);
    [Cm, Vp].map(|loader| codes(object.check_loader(loader, Some(Platform::SKL))))
}

#[test]
fn a_gpu_accepts_its_own_id_and_a_few_others() {
    for (gpu, tags, expected) in [
        ("skl", &[5][..], ""),
        ("skl", &[6], "foreign-platform"),
        ("skl", &[12, 5], "foreign-platform"),
        ("bxt", &[5, 6], ""),
        ("icllp", &[8], "foreign-platform"),
        ("icl", &[8], "foreign-platform"),
        ("icl", &[10], ""),
        ("ehl", &[10], ""),
        ("jsl", &[8], "foreign-platform"),
        ("kbl", &[5], ""),
        ("cfl", &[6], "foreign-platform"),
        ("glk", &[5, 6], ""),
        ("apl", &[5], ""),
        ("tgl", &[12], ""),
        ("rkl", &[12], ""),
        ("dg1", &[12], ""),
        ("adlp", &[11], "foreign-platform"),
        ("hsw", &[2], "unclaimed-platform"),
        ("dg2", &[11, 13], "no-cm-runtime"),
        ("mtl", &[13], "no-cm-runtime"),
        ("ARL", &[13], "no-cm-runtime"),
        ("lnl", &[18], "no-cm-runtime"),
        ("bmg", &[18], "no-cm-runtime"),
        ("xehp_sdv", &[11], "no-cm-runtime"),
        ("pvc", &[15], "no-cm-runtime"),
        ("pvcxt", &[15], "no-cm-runtime"),
    ] {
        let findings = object(tags, |_| ()).check_loader_on(Cm, gpu.parse().unwrap());
        assert_eq!(codes(findings), expected, "{gpu} {tags:?}");
    }
}

#[test]
fn without_a_platform_some_gpu_must_accept_every_binary() {
    for (tags, expected) in [
        (&[5, 6][..], ""),
        (&[11, 15], "unclaimed-platform unclaimed-platform"),
        (&[5, 12], "platform-mix"),
        (&[8, 8], "unclaimed-platform"),
        (&[10, 8], "platform-mix unclaimed-platform"),
    ] {
        assert_eq!(codes(object(tags, |_| ()).check_loader(Cm, None)), expected, "{tags:?}");
    }
    let mut both = object(&[5], |_| ());
    both.kernels.extend(object(&[12], |_| ()).kernels);
    assert_eq!(both.check_loader(Cm, None)[0].path, "kernels[1].gen_binaries[0].platform");
}

#[test]
fn a_gpu_without_a_cm_runtime_uses_the_vp_loader() {
    for (gpu, loader) in [("skl", Cm), ("dg1", Cm), ("dg2", Vp), ("pvc", Vp), ("xe3p", Vp)] {
        assert_eq!(Loader::of(gpu.parse().unwrap()), loader, "{gpu}");
    }
}

#[test]
fn the_last_binary_is_the_one_that_runs() {
    let empty = || GenBinary::new(Platform::SKL, Vec::new());
    assert_eq!(verdicts(|kernel| kernel.gen_binaries.clear()), ["no-gen-binary"; 2]);
    assert_eq!(verdicts(|kernel| kernel.gen_binaries.push(empty())), ["empty-gen-binary"; 2]);
    assert_eq!(verdicts(|kernel| kernel.gen_binaries.insert(0, empty())), [""; 2]);
    let on_skl = |tags| codes(object(tags, |_| ()).check_loader(Vp, Some(Platform::SKL)));
    assert_eq!([on_skl(&[12, 5]), on_skl(&[5, 12])], ["", "wrong-last-binary"]);
}

#[test]
fn names_and_strings_have_limits() {
    let bad = "name-length";
    for (length, expected) in
        [(0, ["", bad]), (1, ["", ""]), (255, ["", ""]), (256, [bad, ""]), (257, [bad, bad])]
    {
        assert_eq!(verdicts(|kernel| kernel.name = "k".repeat(length).as_str().into()), expected);
    }
    for (count, expected) in [(65_535, ""), (65_536, "too-many-strings")] {
        let fill = |kernel: &mut Kernel| {
            while kernel.body.strings.len() < count {
                kernel.body.strings.push("").unwrap();
            }
        };
        assert_eq!(verdicts(fill), [expected, ""]);
    }
}

#[test]
fn arguments_have_limits() {
    let input = |offset, size| Input::new(InputKind::GENERAL, 32, offset, size);
    let pseudo = Input::new(InputKind::PSEUDO, 32, 0, 4);
    for (inputs, expected) in [
        (vec![input(32, 1); 249], ["", ""]),
        (vec![input(32, 1); 250], ["too-many-inputs", ""]),
        (vec![input(32, 1); 255], ["too-many-inputs", ""]),
        (vec![input(32, 1); 256], ["too-many-inputs"; 2]),
        (vec![input(32, 1968), input(2000, 16)], ["", ""]),
        (vec![input(32, 2000), input(2032, 16)], ["high-input-offset high-input-offset", ""]),
        (vec![input(32, 0)], ["input-size", ""]),
        (vec![input(32, 2000), input(2032, 17)], ["arguments-too-large", ""]),
        (vec![input(31, 1)], ["low-input-offset"; 2]),
        (vec![input(32, 1984), pseudo, input(0, 4000)], ["", "pseudo-input"]),
        (vec![pseudo; 256], ["too-many-inputs", "too-many-inputs pseudo-input"]),
    ] {
        assert_eq!(verdicts(|kernel| kernel.inputs = inputs), expected);
    }
}

#[test]
fn slm_size_is_one_byte_of_at_most_64() {
    for (value, fault) in [
        (&[64][..], None),
        (&[64, 0, 0, 0], None),
        (&[65], Some("enqueued")),
        (&[128], Some("enqueued")),
        (&[129], Some("no SLM")),
        (&[0, 1], Some("first byte")),
        (&[], Some("no value")),
    ] {
        let object = object(&[5], |kernel| {
            let name = kernel.body.strings.push("SLMSize").unwrap();
            kernel.body.attributes.push(Attribute::new(name, value));
        });
        match (&object.check_loader(Cm, None)[..], fault) {
            ([], None) => {}
            ([finding], Some(fault)) => assert!(finding.message.contains(fault), "{finding}"),
            (findings, _) => panic!("{value:?}: {findings:?}"),
        }
    }
}

#[test]
fn the_first_object_with_a_name_hides_the_others() {
    let mut pool = KernelPool::default();
    assert_eq!(pool.add("first", &object(&[5], |_| ())), []);
    assert_eq!(pool.add("other", &object(&[5], |kernel| kernel.name = "copy".into())), []);
    let findings = pool.add("third", &object(&[5], |_| ()));
    assert!(findings[0].message.contains("also in first"));
    assert_eq!(codes(findings), "shadowed-kernel");
}

#[test]
fn a_product_parses_as_its_id_and_the_older_names_keep_theirs() {
    for (id, names) in [
        (5, "kbl,CFL,whl,cml,aml,Kaby Lake,skylake"),
        (6, "apl,glk"),
        (8, "icl"),
        (10, "jsl,ehl,icelake"),
        (12, "tgl,rkl,dg1,sg1,adls,ADL-P,adl_n, rpl-s "),
        (13, "mtl,arl,arl-h,ats-m"),
        (14, "pvc"),
        (18, "lnl,bmg"),
        (19, "ptl,xe3"),
        (22, "nvl,xe3p"),
    ] {
        for name in names.split(',') {
            assert_eq!(name.parse(), Ok(Platform(id)), "{name}");
            assert_eq!(name.parse().map(Gpu::platform), Ok(Platform(id)), "{name}");
        }
    }
    assert!("kbx".parse::<Gpu>().unwrap_err().message().contains("product"));
}

#[test]
fn a_function_without_a_body_fails_both_loaders() {
    let mut object = object(&[5], |_| ());
    object.functions.push(isakit::visa::Function::new("elsewhere", None));
    for loader in [Cm, Vp] {
        assert_eq!(codes(object.check_loader(loader, None)), "bodiless-function");
    }
}

#[test]
fn the_value_of_slm_size_must_not_end_the_file() {
    let bytes = common::read(&common::repository_path("tests/data/cases/attribute-ends-file.isa"));
    let verdict = |bytes: &[u8], loader| {
        let object = Object::parse(bytes).unwrap();
        codes(object.check_loader(loader, None)).contains("attribute-ends-file")
    };
    assert!(verdict(&bytes, Cm));
    assert!(!verdict(&bytes, Vp));
    assert!(!verdict(&[&bytes[..], &[0]].concat(), Cm));
}

#[test]
fn the_findings_of_each_rule_are_bounded() {
    let inputs = vec![Input::new(InputKind::GENERAL, 99, 0, 1); 1000];
    let object = object(&[5], |kernel| kernel.inputs = inputs);
    let count = |findings: Vec<Finding>, code| codes(findings).matches(code).count();
    assert_eq!(count(object.check(), "dangling-input"), 101);
    assert_eq!(count(object.check_loader(Vp, None), "low-input-offset"), 101);
}

#[test]
fn loaders_parse_in_any_letter_case() {
    assert_eq!((" CM".parse(), "vp".parse()), (Ok(Cm), Ok(Vp)));
    assert!("ocl".parse::<Loader>().unwrap_err().message().contains("cm or vp"));
}

#[test]
#[ignore = "needs the real corpus"]
fn every_real_object_loads_on_its_own_platform_unless_tagged_icl() {
    for (id, bytes) in common::real_objects() {
        let object = Object::parse(bytes).unwrap();
        let own = object.kernels[0].gen_binaries[0].platform;
        for platform in [Some(own), None] {
            let findings = object.check_loader(Loader::of(own.into()), platform);
            let error = findings.iter().find(|finding| finding.is_error());
            // Some objects are older than the driver's move from id 8 to id 10.
            let expected = (platform == Some(Platform::ICL)).then_some("foreign-platform");
            assert_eq!(error.map(|finding| finding.code), expected, "{id}");
        }
    }
}
