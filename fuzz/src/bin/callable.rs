//! ChipCallables: children and names read back, and a patched address leads to its child's code.

#![no_main]

use isakit::callable::{Callable, Child, Direction, Layout};
use isakit::{ErrorKind, Result};
use isakit_fuzz::format::{Target, exercise};
use isakit_fuzz::{Script, assert_plain, survives};

isakit_fuzz::mutator!(scripted);
libfuzzer_sys::fuzz_target!(|input: &[u8]| exercise::<ChipCallable>(input));

struct ChipCallable;

impl Target for ChipCallable {
    type Format = Callable;

    fn inspect(callable: &Callable, bytes: &[u8], script: &mut Script) {
        survives(Callable::recognises(bytes, bytes.len()));
        survives((callable.content_hash().unwrap(), callable.base()));
        assert_eq!(callable.total_size() + callable.trailer.len(), bytes.len());
        let layout = script.text(&["128", "256"]).parse::<Layout>();
        match layout.and_then(|layout| Callable::parse_as(bytes, layout)) {
            Ok(other) => assert!(other.to_bytes().unwrap() == bytes),
            Err(error) => assert_plain(error),
        }
    }

    fn edit(callable: &mut Callable, script: &mut Script) -> Result<()> {
        let existing = script.choose(&callable.children).filter(|_| script.index(4) > 0);
        let id = existing.map_or_else(|| script.number() as i32, |child| child.func_id);
        match script.index(11) {
            0 => {
                let child = Child::new(id, script.bytes());
                callable.add_child(child.clone())?;
                assert_eq!(callable.child(id), Ok(&child));
            }
            1 => {
                assert_eq!(callable.remove_child(id)?.func_id, id);
                assert!(callable.child(id).is_err());
            }
            2 => patch(callable, script.number())?,
            3 => callable.child_mut(id)?.binary = script.bytes().into(),
            4 => callable.child_mut(id)?.signature = signature(script)?,
            5 => callable.signature = signature(script)?,
            6 => callable.func_name = script.text(&["entry", ""]).into(),
            7 => callable.config_name = script.text(&["config", ""]).into(),
            8 => callable.binary = script.bytes().into(),
            9 => callable.children.reverse(),
            _ => {
                let layout = script.pick(&[Layout::Slots128, Layout::Slots256]);
                let old =
                    std::mem::replace(callable, Callable::new(layout, "entry", script.bytes()));
                callable.children = old.children;
            }
        }
        Ok(())
    }

    fn read_back(callable: &Callable, bytes: &[u8]) -> Callable {
        let content = |it: &Callable| {
            let children = it.children.iter().cloned();
            let children =
                children.map(|it| (it.func_id, it.signature, it.resolved_addr, it.binary));
            let names = (it.func_name.clone(), it.config_name.clone());
            (names, it.signature.clone(), it.binary.clone(), Vec::from_iter(children))
        };
        let read = match Callable::parse_as(bytes, callable.layout()) {
            // Only guesswork tells the layouts apart, so a buffer that fits an old one too is refused.
            Err(error) if error.kind() == ErrorKind::Unsupported => return callable.clone(),
            outcome => outcome.unwrap(),
        };
        assert_eq!(content(&read), content(callable));
        read
    }
}

fn patch(callable: &mut Callable, base: u64) -> Result<()> {
    let hash = callable.aicore_image_hash();
    callable.patch(base)?;
    assert_eq!(callable.aicore_image_hash(), hash);
    let bytes = callable.to_bytes().unwrap();
    for child in &callable.children {
        assert_eq!(callable.base(), Some(base));
        assert!(bytes[(child.resolved_addr - base) as usize..].starts_with(&child.binary));
    }
    Ok(())
}

fn signature(script: &mut Script) -> Result<Vec<Direction>> {
    let direction = script.text(&["scalar", "in", "OUT", "inout", "-7"]).parse()?;
    Ok(vec![direction; script.pick(&[0, 1, 3, 32, 33, 128, 129, 256, 257])])
}
