//! Scalar registers, against what LLVM encodes.

use super::upstream::{case, messages};
use super::*;

pub const MC: &str = "llvm-mc-19 -triple amdgcn-amd-amdhsa --amdhsa-code-object-version=6";

#[test]
fn preloaded_arguments_need_their_registers() {
    let [(code, message)] = &messages(case("preloaded-sgprs.o"))[..] else { panic!() };
    assert_eq!(*code, "too-few-registers");
    assert!(message.ends_with("18 SGPRs are in use, but the descriptor allows for 8"), "{message}");
}

#[test]
fn the_descriptor_must_allow_for_the_stated_count() {
    // The source asks for 7, and gfx942 adds 6 of its own.
    for name in [ROCROLLER_S, ROCROLLER_O] {
        let mut object = open(name);
        object.set(Place::Kernel(0), ".sgpr_count", 16u64.into()).unwrap();
        assert_eq!(object.check(), []);
        object.set(Place::Kernel(0), ".sgpr_count", 17u64.into()).unwrap();
        assert_eq!(codes(&object), ["too-few-registers"]);
    }
}

pub fn processors(folder: &std::path::Path) -> Vec<String> {
    let listed = run(folder, &format!("{MC} -mcpu=help </dev/null 2>&1"));
    let lines = listed.lines().filter(|line| line.contains("processor."));
    let names = lines.filter_map(|line| line.split_whitespace().next());
    let names: Vec<_> = names.filter(|name| name.starts_with("gfx")).map(String::from).collect();
    assert!(names.len() > 40, "{listed}");
    names
}

/// The findings of `k.s`, which must be those of `k.o`.
pub fn agreed_findings(folder: &std::path::Path, about: &str) -> Vec<(&'static str, String)> {
    let [source, object] = ["k.s", "k.o"].map(|name| messages(common::read(&folder.join(name))));
    assert_eq!(source, object, "{about}");
    object
}

#[test]
#[ignore = "needs llvm-19"]
fn assembly_is_given_the_count_that_llvm_encodes() {
    let folder = tempfile::tempdir().unwrap();
    let template = String::from_utf8(case("wave-default.s")).unwrap();
    let old =
        ["gfx600", "gfx700", "gfx801", "gfx802", "gfx803", "gfx805", "gfx810", "gfx9-generic"];
    let new = ["gfx900", "gfx900:xnack-", "gfx90a", "gfx90a:xnack-", "gfx942", "gfx942:xnack-"];
    for target in old.into_iter().chain(new) {
        let options = target.replace(":xnack-", " -mattr=-xnack");
        let mut reserved = vec!["", ".amdhsa_reserve_vcc 0\n"];
        if target != "gfx600" && !target.starts_with("gfx942") {
            reserved.push(".amdhsa_reserve_flat_scratch 0\n");
            reserved.push(".amdhsa_reserve_flat_scratch 0\n.amdhsa_reserve_vcc 0\n");
        }
        let has_accumulators = target.starts_with("gfx90a") || target.starts_with("gfx942");
        let required = if has_accumulators { ".amdhsa_accum_offset 4\n" } else { "" };
        for reserved in reserved {
            for count in [3, 5, 7] {
                let text = template
                    .replace("gfx1030", target)
                    .replace("free_sgpr 1\n", &format!("free_sgpr {count}\n{reserved}{required}"))
                    .replace("sgpr_count: 1", "sgpr_count: 200");
                fs::write(folder.path().join("k.s"), &text).unwrap();
                run(folder.path(), &format!("{MC} -filetype=obj -mcpu={options} k.s -o k.o"));
                assert_eq!(agreed_findings(folder.path(), &text)[0].0, "too-few-registers");
            }
        }
    }
}

#[test]
#[ignore = "needs llvm-19"]
fn what_llvm_compiles_has_enough_registers_on_every_processor() {
    let folder = tempfile::tempdir().unwrap();
    let mut source = String::from("define amdgpu_kernel void @empty() { ret void }\n");
    for last in [0, 7, 9, 15, 17, 40, 79] {
        source += &format!(
            "define amdgpu_kernel void @up_to_{last}(ptr addrspace(1) %out, i32 %value) {{
               call void asm sideeffect \"\", \"~{{s{last}}},~{{vcc}}\"()
               store i32 %value, ptr addrspace(1) %out
               ret void
             }}\n"
        );
    }
    source += "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"amdhsa_code_object_version\", i32 600}";
    fs::write(folder.path().join("k.ll"), source).unwrap();
    for name in processors(folder.path()) {
        let llc = format!("llc-19 -mtriple=amdgcn-amd-amdhsa -mcpu={name} k.ll");
        run(folder.path(), &format!("{llc} -o k.s 2>&1 && {llc} -filetype=obj -o k.o 2>&1"));
        assert_eq!(agreed_findings(folder.path(), &name), [], "{name}");
    }
}
