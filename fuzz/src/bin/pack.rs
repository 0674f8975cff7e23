//! Kernel packs, with their tables, link files, patch information and names: replacing a member
//! changes that member alone.

#![no_main]

use std::sync::LazyLock;

use isakit::Result;
use isakit::pack::{Names, Pack};
use isakit_fuzz::format::{Target, exercise};
use isakit_fuzz::{Script, assert_plain, assert_plain_changes};

isakit_fuzz::mutator!(scripted);
libfuzzer_sys::fuzz_target!(|input: &[u8]| exercise::<KernelPack>(input));

/// A pack of code, and the patch pack that describes it.
static PAIR: LazyLock<[Pack; 2]> = LazyLock::new(|| {
    let code: &[u8] = include_bytes!("../../../corpora/pack/vp.bin");
    [code, include_bytes!("../../../corpora/pack/patch.bin")].map(|it| Pack::parse(it).unwrap())
});

struct KernelPack;

impl Target for KernelPack {
    type Format = Pack;

    fn inspect(pack: &Pack, bytes: &[u8], script: &mut Script) {
        assert_eq!(pack.size(), bytes.len());
        let (names, other) = (header(pack, script), &PAIR[script.index(2)]);
        pack.check_with(Some(&names), Some(other)).iter().for_each(assert_plain);
        other.check_with(None, Some(pack)).iter().for_each(assert_plain);
        assert_plain_changes(&other.diff(pack));

        let mut named = pack.clone();
        if named.set_names(names).map_err(assert_plain).is_ok() {
            assert_plain(named.outline());
            assert_plain_changes(&named.diff(other));
            assert_eq!(named.member("idr_vp_member0").ok(), pack.member("0").ok());
        }
    }

    fn edit(pack: &mut Pack, script: &mut Script) -> Result<()> {
        let mut expected = pack.members().to_vec();
        let slot = script.index(expected.len() + 1);
        let new = match script.choose(pack.members().iter().chain(PAIR[0].members())) {
            Some(member) if script.flag() => script.damaged(member),
            _ => script.bytes(),
        };
        match script.index(8) {
            0 => {
                expected.insert(slot, new.into());
                *pack = Pack::new(expected.clone())?;
            }
            1 | 2 => {
                let selector = format!("{slot}.{}", script.index(4));
                pack.replace(&selector, &new)?.iter().for_each(assert_plain);
                assert!(pack.member(&selector).unwrap().starts_with(&new));
                expected[slot] = pack.members()[slot].clone();
            }
            3 => {
                let name = pack.names().get(slot).map(ToString::to_string);
                let name = name.unwrap_or_else(|| script.text(&["Blend", "blend", "Csc"]));
                let member = pack.member(&name)?;
                pack.replace(&name, member)?.iter().for_each(assert_plain);
            }
            _ => {
                pack.replace(&slot.to_string(), &new)?.iter().for_each(assert_plain);
                expected[slot] = new.into();
            }
        }
        assert_eq!(pack.members(), expected);
        Ok(())
    }

    fn read_back(pack: &Pack, bytes: &[u8]) -> Pack {
        let read = Pack::parse(bytes).unwrap();
        assert_eq!(read.members(), pack.members());
        read
    }
}

/// Names for the first slots, for a pack of this size or of another.
fn header(pack: &Pack, script: &mut Script) -> Names {
    let total = (pack.members().len() + script.pick(&[0, 0, 1])).min(1 << 16);
    let mut text = format!("#define IDR_VP_TOTAL_NUM_KERNELS {total}\n");
    let link_slot = 1 + script.index(total);
    for slot in 0..total.min(8) {
        let name = if slot == link_slot { "LinkFile".into() } else { format!("Member{slot}") };
        text += &format!("#define IDR_VP_{name} {slot}\n");
    }
    Names::parse(text).unwrap()
}
