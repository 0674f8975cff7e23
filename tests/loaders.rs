//! The loaders' rules, each on both sides of its limit.

mod common;

use isakit::Finding;
use isakit::visa::Loader::{self, Cm, Vp};
use isakit::visa::{
    Attribute, GenBinary, Input, InputKind, Kernel, KernelPool, Object, Platform, Version,
};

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
        ("icl", &[8], "unclaimed-platform"),
        ("dg2", &[11, 13], ""),
        ("mtl", &[13], ""),
        ("ARL", &[13], ""),
        ("xehp_sdv", &[13], "foreign-platform"),
        ("pvc", &[11, 15], ""),
        ("pvc", &[14], "unclaimed-platform"),
        ("pvcxt", &[11, 15], ""),
        ("pvcxt", &[14], "foreign-platform"),
    ] {
        let findings = object(tags, |_| ()).check_loader(Cm, Some(gpu.parse().unwrap()));
        assert_eq!(codes(findings), expected, "{gpu} {tags:?}");
    }
}

#[test]
fn without_a_platform_some_gpu_must_accept_every_binary() {
    for (tags, expected) in [
        (&[5, 6][..], ""),
        (&[11, 15], ""),
        (&[5, 12], "platform-mix"),
        (&[11, 13, 15], "platform-mix"),
        (&[8, 8], "unclaimed-platform"),
        (&[14, 15], "platform-mix unclaimed-platform"),
    ] {
        assert_eq!(codes(object(tags, |_| ()).check_loader(Cm, None)), expected, "{tags:?}");
    }
    let mut both = object(&[5], |_| ());
    both.kernels.extend(object(&[12], |_| ()).kernels);
    assert_eq!(both.check_loader(Cm, None)[0].path, "kernels[1].gen_binaries[0].platform");
}

#[test]
fn the_last_binary_is_the_one_that_runs() {
    let empty = || GenBinary::new(Platform::SKL, Vec::new());
    assert_eq!(verdicts(|kernel| kernel.gen_binaries.clear()), ["no-gen-binary"; 2]);
    assert_eq!(verdicts(|kernel| kernel.gen_binaries.push(empty())), ["empty-gen-binary", ""]);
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
        (vec![input(32, 1); 255], ["", ""]),
        (vec![input(32, 1); 256], ["too-many-inputs"; 2]),
        (vec![input(32, 2000), input(2032, 16)], ["", ""]),
        (vec![input(32, 2000), input(2032, 17)], ["arguments-too-large", ""]),
        (vec![input(31, 1)], ["low-input-offset", ""]),
        (vec![input(32, 2016), pseudo, input(0, 4000)], ["", "pseudo-input"]),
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
fn loaders_parse_in_any_letter_case() {
    assert_eq!((" CM".parse(), "vp".parse()), (Ok(Cm), Ok(Vp)));
    assert!("ocl".parse::<Loader>().unwrap_err().message().contains("cm or vp"));
}

#[test]
#[ignore = "needs the real corpus"]
fn every_real_object_loads_on_its_own_platform() {
    for (id, bytes) in common::real_objects() {
        let object = Object::parse(bytes).unwrap();
        let own = object.kernels[0].gen_binaries[0].platform;
        for platform in [Some(own), None] {
            let findings = object.check_loader(Cm, platform);
            assert_eq!(findings.iter().find(|finding| finding.is_error()), None, "{id}");
        }
    }
}
