//! Architecture tables: capabilities and the fields of instructions read back as they were set.

#![no_main]

use isakit::Result;
use isakit::rocroller::{Architecture, Capability, CapabilityId, Field, Instruction, Table};
use isakit_fuzz::format::{Target, exercise};
use isakit_fuzz::{Script, assert_plain, assert_plain_changes, survives};

isakit_fuzz::mutator!(scripted);
libfuzzer_sys::fuzz_target!(|input: &[u8]| exercise::<RocRoller>(input));

const TARGETS: &[&str] = &["gfx942", "GFX942", "gfx942:xnack+", "gfx90a", "gfx1201"];
const MNEMONICS: &[&str] = &["s_endpgm", "S_ENDPGM", "tensor_load", "ds_read_b32"];
const VALUES: &[&str] =
    &["0", "-1", "7", "0x10", "4294967295", "true", "off", "none", "LoadQueue, 8"];

struct RocRoller;

impl Target for RocRoller {
    type Format = Table;

    const NOT_IN_OUTLINE: &[&str] = &["layout-changed"];

    fn inspect(table: &Table, bytes: &[u8], script: &mut Script) {
        survives(Table::recognises(bytes));
        let numbering = table.numbering();
        let id = CapabilityId(script.byte());
        assert_eq!(numbering.capability(&numbering.name_or_id(id)), Ok(id));
        assert_eq!(id.to_string().parse(), Ok(id));
        let targets = &table.architectures;
        if let (Some(old), Some(new)) = (script.choose(targets), script.choose(targets)) {
            assert_plain_changes(&numbering.diff(old, new));
            assert_eq!(numbering.diff(old, old), []);
        }
        survives(table.architecture(script.text(TARGETS)).map_err(assert_plain));
    }

    fn edit(table: &mut Table, script: &mut Script) -> Result<()> {
        let existing = script.choose(&table.architectures).filter(|_| script.index(8) > 0);
        let target = existing.map_or_else(|| script.text(TARGETS).into(), |it| it.target.clone());
        match script.index(8) {
            0 => {
                let kept = table.architecture(&target)?.clone();
                table.keep(&[target])?;
                assert_eq!(table.architectures, [kept]);
            }
            1 => table.architectures.push(Architecture::new(script.text(TARGETS))),
            2 => table.architectures.reverse(),
            _ => edit_architecture(table.architecture_mut(target)?, script)?,
        }
        Ok(())
    }

    fn read_back(table: &Table, bytes: &[u8]) -> Table {
        let read = Table::parse(bytes).unwrap();
        if table.is_yaml() {
            // The ids of names that are not built in depend on which others the text has.
            let tables = [table, &read].map(|table| (table, table.numbering()));
            let ([table, again], numbering) = Table::comparable(tables);
            assert_eq!(table.architectures.len(), again.architectures.len());
            for (old, new) in table.architectures.iter().zip(&again.architectures) {
                assert_eq!(old.target, new.target);
                assert_eq!(old.capabilities, new.capabilities);
                let changes = numbering.diff(old, new);
                assert!(changes.iter().all(|change| change.kind == "inner-name-changed"));
            }
            return read;
        }
        // JSON may state an inner name that is the same as the key, and a file has no way to.
        let mut table = table.clone();
        for target in &mut table.architectures {
            target.inner_target.take_if(|inner| *inner == target.target);
            for instruction in &mut target.instructions {
                instruction.inner_name.take_if(|inner| *inner == instruction.name);
            }
        }
        assert_eq!(read, table);
        read
    }
}

fn edit_architecture(target: &mut Architecture, script: &mut Script) -> Result<()> {
    let numbering = Table::default().numbering();
    let existing = script.choose(&target.capabilities).filter(|_| script.flag());
    let id = existing.map_or_else(|| CapabilityId(script.byte()), |it| it.id);
    let old = target.capability(id);
    match script.index(8) {
        0 | 1 => {
            let text = script.flag().then(|| script.text(VALUES));
            let value = numbering.parse_value(id, text.as_deref())?;
            assert_eq!(target.set_capability(id, value)?, old);
            assert_eq!(target.capability(id), Some(value));
        }
        2 => {
            assert_eq!(Some(target.remove_capability(id)?), old);
            assert_eq!(target.capability(id), None);
        }
        3 => target.capabilities.push(Capability::new(id, script.number() as i32)),
        4 => target.instructions.push(Instruction::new(script.text(MNEMONICS))),
        _ => {
            let existing = script.choose(&target.instructions).filter(|_| script.index(8) > 0);
            let name = existing.map_or_else(|| script.text(MNEMONICS).into(), |it| it.name.clone());
            let instruction = target.instruction_mut(name)?;
            let field: Field = script.pick(Field::ALL).to_string().parse().unwrap();
            let mut copy = instruction.clone();
            numbering.set_field(instruction, field, &script.text(VALUES))?;
            // What a field shows can be typed in again.
            numbering.set_field(&mut copy, field, &numbering.field(instruction, field)).unwrap();
            assert_eq!(copy, *instruction);
        }
    }
    Ok(())
}
