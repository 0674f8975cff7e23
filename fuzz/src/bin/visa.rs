//! vISA objects: every edit and every report. An edit of a sound object leaves it sound.

#![no_main]

use isakit::visa::compile::CleanCopy;
use isakit::visa::inst::{Instruction, Operand};
use isakit::visa::text::{disassemble_kernel, graph, list};
use isakit::visa::{
    AttributeType, Body, Duplicates, Gpu, Kernel, KernelPool, Loader, Object, Platform, Version,
    generate,
};
use isakit::{Finding, Name, Result};
use isakit_fuzz::format::{Target, exercise};
use isakit_fuzz::{Script, assert_plain, survives};

isakit_fuzz::mutator!(scripted);
libfuzzer_sys::fuzz_target!(|input: &[u8]| exercise::<Visa>(input));

struct Visa;

impl Target for Visa {
    type Format = Object;

    fn inspect(object: &Object, bytes: &[u8], script: &mut Script) {
        let loader = script.pick(&[Loader::Cm, Loader::Vp]);
        let gpu = any_gpu(script);
        match (script.index(8), script.choose(&object.kernels)) {
            (0, _) => object.check_loader(loader, None).iter().for_each(assert_plain),
            (1, _) => object.check_loader_on(loader, gpu).iter().for_each(assert_plain),
            (2, _) => {
                let mut pool = KernelPool::new();
                pool.add("first", object).iter().for_each(assert_plain);
                pool.add("second", object).iter().for_each(assert_plain);
                object.check_new_tag(gpu.platform()).iter().for_each(assert_plain);
            }
            (3, Some(Kernel { body, relocations, .. })) => {
                graph(body, relocations, object.version).iter().for_each(assert_plain);
            }
            (4, Some(Kernel { body, relocations, .. })) => {
                list(body, relocations, object.version)
                    .flatten()
                    .for_each(|it| assert_plain(it.text));
            }
            (5, Some(kernel)) => {
                assert_plain(disassemble_kernel(object, &kernel.name).unwrap().text)
            }
            (6, Some(kernel)) => match CleanCopy::new(object, kernel, gpu) {
                Ok(copy) => assert_eq!(Object::parse(copy.bytes).unwrap().kernels.len(), 1),
                Err(error) => assert_plain(error),
            },
            _ => {
                let parts = object.footprint().unwrap();
                assert_eq!(parts.iter().map(|part| part.size).sum::<usize>(), bytes.len());
            }
        }
    }

    fn edit(object: &mut Object, script: &mut Script) -> Result<()> {
        let (old, verb) = (object.clone(), script.index(4));
        let kernel = script.choose(&object.kernels);
        let name = kernel.map_or("absent".into(), |kernel| kernel.name.clone());
        match verb {
            0 => edit_kernel(object.kernel_mut(name)?, script)?,
            1 => {
                edit_code(&mut object.kernel_mut(name)?.body, old.version, script)?;
                survives(object.stale_kernels(&old).count());
                // New code may refer to what does not exist.
                return Ok(());
            }
            _ => edit_object(object, name, script)?,
        }
        // The GEN binaries that are put in here are noise. An offset that the file had wrong is
        // corrected while its field has moved, and is back when a second edit undoes the first.
        // An input is moved by writing its field, which only the gate can refuse.
        let is_fault = |it: &&Finding| {
            let is_expected = matches!(it.code, "wrong-offset" | "input-overlap");
            it.is_error() && !it.path.contains("gen_binaries") && !is_expected
        };
        if let Some(error) = object.check().iter().find(is_fault) {
            assert!(old.check().iter().any(|finding| finding.is_error()), "{error}");
        }
        Ok(())
    }

    fn read_back(object: &Object, bytes: &[u8]) -> Object {
        let read = Object::parse(bytes).unwrap();
        assert_eq!(read.version, object.version);
        assert_eq!(read.kernels, object.kernels);
        assert_eq!(read.globals, object.globals);
        assert_eq!(read.functions, object.functions);
        read
    }
}

fn any_gpu(script: &mut Script) -> Gpu {
    let name = script.text(&Vec::from_iter(Gpu::names()));
    name.parse().unwrap_or_else(|_| Platform(script.byte()).into())
}

fn edit_object(object: &mut Object, kernel: Name, script: &mut Script) -> Result<()> {
    let duplicates = script.pick(&[Duplicates::Refuse, Duplicates::ShareIdentical]);
    let old = object.clone();
    match script.index(11) {
        0 => {
            let (index, to) = (object.kernel_index(&kernel)?, script.text(&["fill", "other", ""]));
            object.rename_kernel(kernel, &*to)?;
            assert_eq!(object.kernels[index].name, &*to);
        }
        1 => {
            assert_eq!(object.remove_kernel(&kernel)?, *old.kernel(&kernel)?);
            assert_eq!(object.kernels.len(), old.kernels.len() - 1);
        }
        2 => {
            *object = object.extract_kernel(&kernel)?;
            assert_eq!(object.kernels.len(), 1);
            assert_eq!(object.kernels[0].gen_binaries, old.kernel(&kernel)?.gen_binaries);
        }
        3 => {
            let other = generate::object(script.byte().into(), Some(object.version))?;
            let count = other.kernels.len();
            object.merge(other, duplicates)?;
            assert_eq!(object.kernels.len(), old.kernels.len() + count);
        }
        4 => {
            let mut part = if script.flag() { old.extract_kernel(&kernel)? } else { old.clone() };
            part.kernels.retain(|other| other.name == kernel);
            part.rename_kernel(kernel, "copy")?;
            object.merge(part, duplicates)?;
            assert_eq!(object.kernels[..old.kernels.len()], old.kernels);
        }
        5 => {
            let version = Version::new(script.pick(&[3, 4]), script.byte() % 9);
            object.convert(version)?;
            assert_eq!(object.version, version);
        }
        6 => {
            object.strip_paths();
            assert_eq!(object.strip_paths(), 0);
        }
        7 => {
            object.strip_instructions();
            assert!(object.kernels.iter().all(|kernel| kernel.body.code.is_empty()));
        }
        8 => {
            let count = old.kernels.iter().map(|kernel| kernel.gen_binaries.len()).sum::<usize>();
            assert_eq!(object.strip_gen_binaries(), count);
        }
        9 => object.repair(),
        _ => {
            object.compact();
            let bytes = object.to_bytes().unwrap();
            assert!(bytes.len() <= old.to_bytes().unwrap().len());
            assert_eq!(Visa::read_back(&old, &bytes), *object);
        }
    }
    Ok(())
}

fn edit_kernel(kernel: &mut Kernel, script: &mut Script) -> Result<()> {
    let platform = any_gpu(script).platform();
    let tag = script.choose(kernel.gen_binaries.iter().map(|binary| binary.platform));
    let tag = tag.filter(|_| script.flag());
    let keys = Vec::from_iter(AttributeType::well_known_names().chain(["Custom", "slmsize"]));
    match script.index(8) {
        0 => {
            let code = script.literal().repeat(16);
            kernel.add_gen_binary(platform, &code)?;
            assert_eq!(*kernel.gen_binary(Some(platform)).unwrap().bytes, code);
        }
        1 => {
            let code = script.literal().repeat(16);
            kernel.replace_gen_binary(tag, &code)?;
            assert_eq!(*kernel.gen_binary(tag).unwrap().bytes, code);
        }
        2 => {
            let old = kernel.gen_binary(tag).cloned();
            assert_eq!(kernel.remove_gen_binary(tag)?, old.unwrap());
        }
        3 => {
            let old = kernel.gen_binary(tag)?.bytes.clone();
            kernel.retag_gen_binary(tag, platform)?;
            assert_eq!(kernel.gen_binary(Some(platform)).unwrap().bytes, old);
        }
        4 | 5 => {
            let key = script.text(&keys);
            let text = script.text(&["0", "4", "0x120", "70000", "true", "/build/a.asm", "00ff"]);
            let text = (script.index(8) > 0).then_some(&*text);
            let types = ["flag", "u8", "u16", "u32", "string", "bytes"];
            let value = match script.flag() {
                true => script.text(&types).parse::<AttributeType>()?.parse_value(text)?,
                false => kernel.body.parse_attribute(&key, text)?,
            };
            kernel.body.set_attribute(&key, value.clone())?;
            assert_eq!(kernel.body.attribute(key).unwrap().to_bytes(), value.to_bytes());
        }
        6 => {
            let key = script.text(&keys);
            kernel.body.remove_attribute(&key)?;
            assert_eq!(kernel.body.attribute(key), None);
        }
        _ => {
            let name = script.choose(&kernel.inputs).and_then(|input| kernel.input_name(input));
            let name = name.unwrap_or_default().to_vec();
            kernel.input_mut(name)?.offset = script.number() as u16;
        }
    }
    Ok(())
}

fn edit_code(body: &mut Body, version: Version, script: &mut Script) -> Result<()> {
    let decode = |body: &Body| Vec::from_iter(body.instructions(version).map_while(Result::ok));
    let mut expected = decode(body);
    let marker = Instruction::new("loc", [Operand::Number(script.byte().into())])?;
    let new = script.choose(&expected).filter(|_| script.flag()).cloned().unwrap_or(marker);
    let at = script.index(expected.len() + 2);
    match script.index(3) {
        0 => body.insert_instruction(version, at, &new).map(|()| expected.insert(at, new))?,
        1 => body.replace_instruction(version, at, &new).map(|()| expected[at] = new)?,
        _ => body.remove_instruction(version, at).map(|()| drop(expected.remove(at)))?,
    }
    assert_eq!(decode(body), expected);
    Ok(())
}
