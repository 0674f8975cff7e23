//! The pieces of native code in each format, and picking one.

use super::records::Records;
use super::{Piece, Place, entry_offsets, gpu};
use crate::file::formats::named_pack;
use crate::file::{Entry, Format};
use crate::gpu::Platform;
use crate::native::Role;
use crate::pack::{CODEC_SLOTS, MemberKind, Names, Pack, Table};
use crate::raw::{self, Raw};
use crate::visa::Object;
use crate::zebin::Program;
use crate::{Blob, Choice, Error, Result};

/// Which [`Piece`] of an entry is meant.
#[derive(Clone, Debug, Default)]
pub struct PieceChoice {
    kernel: Option<Vec<u8>>,
    member: Option<String>,
    platform: Option<Platform>,
}

impl PieceChoice {
    /// The only piece.
    pub fn new() -> Self {
        Self::default()
    }

    /// In a vISA object or a zebin, the kernel with this name. A zebin's functions and sections
    /// can be named too.
    #[must_use]
    pub fn kernel(self, name: impl AsRef<[u8]>) -> Self {
        Self { kernel: Some(name.as_ref().to_vec()), ..self }
    }

    /// In a pack or a table, the member with this [selector](crate::file::Members).
    #[must_use]
    pub fn member(self, selector: &str) -> Self {
        Self { member: Some(selector.to_owned()), ..self }
    }

    /// Picks one of several GEN binaries, and names the GPU of any other code.
    #[must_use]
    pub fn platform(self, platform: Option<Platform>) -> Self {
        Self { platform, ..self }
    }
}

impl Entry {
    /// All its native code. Formats that hold none have no pieces, and neither have firmware, data
    /// and encrypted members. A kernel that several entries of a table share is given once.
    pub fn pieces(&self) -> Result<Vec<Piece>> {
        self.pieces_on(None)
    }

    /// The same, where `platform` is the GPU of code that has no tag, no patch pack and no array
    /// whose name says it. It also vouches for a raw array that cannot be told from data.
    pub fn pieces_on(&self, platform: Option<Platform>) -> Result<Vec<Piece>> {
        self.ensure_valid()?;
        let mut pieces = Vec::new();
        let mut stated = None;
        match self.format() {
            Format::Visa => return Ok(self.gen_binaries(&self.parse()?)),
            Format::Zebin => {
                let program: Program = self.parse()?;
                let platform = program.platform().or(platform);
                let sections = program.code_sections();
                return Ok(sections.map(|index| self.section(&program, index, platform)).collect());
            }
            Format::KernelPack => {
                let pack = named_pack(self)?;
                let records = Records::of(self, &pack);
                let names = pack.names();
                for (slot, _) in pack.filled() {
                    pieces.extend(self.in_slot(&pack, &names, slot, &records));
                }
                pieces.retain(|piece| is_code(piece.place, &pack, &names));
                stated = records.platform();
            }
            Format::KernelTable => pieces = self.table_kernels(&self.parse()?, None),
            Format::Raw => {
                let raw: Raw = self.parse()?;
                match raw.content() {
                    raw::Content::Firmware => {}
                    raw::Content::Data if platform.is_none() => {}
                    _ => pieces.push(self.whole(raw, platform)),
                }
                return Ok(pieces);
            }
            _ => {}
        }
        let code = Vec::from_iter(pieces.iter().map(|piece| &*piece.bytes));
        let platform = stated.or_else(|| gpu::of(self, &code, platform));
        pieces.iter_mut().for_each(|piece| piece.platform = platform);
        Ok(pieces)
    }

    /// The one piece that `choice` means. It may be any bytes, if it was picked by name.
    pub fn piece(&self, choice: &PieceChoice) -> Result<Piece> {
        self.ensure_valid()?;
        let format = self.format();
        let has_members = matches!(format, Format::KernelPack | Format::KernelTable);
        if choice.kernel.is_some() && !matches!(format, Format::Visa | Format::Zebin) {
            return Err(Error::refused(format!(
                "only vISA and zebins have kernels, and the format is {format}"
            )));
        }
        if choice.member.is_some() && !has_members {
            let message = format!("only packs and tables have members, and the format is {format}");
            return Err(Error::refused(message));
        }
        match format {
            Format::Visa => {
                let object: Object = self.parse()?;
                let kernel = object.pick_kernel(choice.kernel.as_deref())?;
                let binaries = &object.kernels[kernel].gen_binaries;
                let chosen = object.kernels[kernel].gen_binary(choice.platform)?;
                let index = binaries.element_offset(chosen).unwrap_or(0);
                Ok(self.gen_binary(&object, kernel, index))
            }
            Format::Zebin => {
                let program: Program = self.parse()?;
                let index = program.pick_code(choice.kernel.as_deref())?;
                if let (Some(own), Some(asked)) = (program.platform(), choice.platform)
                    && own.generation() != asked.generation()
                {
                    return Err(Error::not_found(format!("its code is for {own}, not {asked}")));
                }
                Ok(self.section(&program, index, program.platform().or(choice.platform)))
            }
            Format::Raw => {
                let mut piece = self.whole(self.parse()?, choice.platform);
                piece.platform = choice.platform.or(piece.platform);
                Ok(piece)
            }
            _ if has_members => self.member(choice),
            _ => Err(Error::refused(format!(
                "this is only for the native code of Intel GPUs, and the format is {format}"
            ))),
        }
    }

    fn member(&self, choice: &PieceChoice) -> Result<Piece> {
        let Some(selector) = &choice.member else {
            return Err(Error::refused("it has several members").needing(Choice::Member));
        };
        let members = self.members()?;
        let bytes = members.code(selector)?;
        let place = members.place(selector)?;
        let pieces = self.pieces()?;
        let platform = choice.platform.or_else(|| pieces.first()?.platform);
        // An encrypted member is not among the pieces.
        let piece = pieces.into_iter().find(|piece| piece.place == place);
        let piece = piece.unwrap_or_else(|| self.new_piece(place, "", bytes, Role::Fragment));
        Ok(Piece { platform, ..piece })
    }

    pub(super) fn gen_binaries(&self, object: &Object) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for (kernel, entry) in object.kernels.iter().enumerate() {
            let indexes = 0..entry.gen_binaries.len();
            pieces.extend(indexes.map(|index| self.gen_binary(object, kernel, index)));
        }
        pieces
    }

    fn gen_binary(&self, object: &Object, kernel: usize, index: usize) -> Piece {
        let binary = &object.kernels[kernel].gen_binaries[index];
        let subject = format!("kernel {}", object.kernels[kernel].name);
        let place = Place::GenBinary { kernel, index };
        let piece = self.new_piece(place, &subject, binary.bytes.clone(), Role::Kernel);
        Piece { platform: Some(binary.platform), ..piece }
    }

    fn section(&self, program: &Program, index: usize, platform: Option<Platform>) -> Piece {
        let bytes = program.sections()[index].blob().cloned().unwrap_or_default();
        let subject = program.subject(index);
        let piece = self.new_piece(Place::Section(index), &subject, bytes, Role::Kernel);
        Piece { platform, anchors: program.anchors(index), ..piece }
    }

    fn in_slot(&self, pack: &Pack, names: &Names, slot: usize, records: &Records) -> Vec<Piece> {
        let subject = match names.get(slot) {
            Some(name) => format!("member {name}"),
            None => format!("slot {slot}"),
        };
        match pack.content(slot) {
            MemberKind::Table(table) => self.table_kernels(&table, Some((slot, &subject))),
            MemberKind::Opaque => {
                let is_kernel = pack.members().len() == CODEC_SLOTS;
                let role = if is_kernel { Role::PackedKernel } else { Role::Fragment };
                let bytes = pack.members()[slot].clone();
                let anchors = records.anchors(slot, &bytes);
                vec![Piece {
                    anchors,
                    ..self.new_piece(Place::Member(slot), &subject, bytes, role)
                }]
            }
            _ => Vec::new(),
        }
    }

    fn table_kernels(&self, table: &Table, member: Option<(usize, &str)>) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for (index, (bytes, owner)) in table.kernels().into_iter().zip(table.owners()).enumerate() {
            if owner != index || bytes.is_empty() {
                continue;
            }
            let subject = match member {
                Some((_, member)) => format!("{member}, kernel {index}"),
                None => format!("kernel {index}"),
            };
            let place = Place::TableKernel { slot: member.map(|(slot, _)| slot), index };
            pieces.push(self.new_piece(place, &subject, bytes, Role::PackedKernel));
        }
        pieces
    }

    fn whole(&self, raw: Raw, platform: Option<Platform>) -> Piece {
        let is_kernel = raw.content() == raw::Content::NativeKernel;
        let role = if is_kernel { Role::Kernel } else { Role::Fragment };
        let platform = gpu::of(self, &[&raw.bytes], platform);
        let anchors = entry_offsets::anchors(self, &raw.bytes, platform);
        Piece { platform, anchors, ..self.new_piece(Place::Whole, "", raw.bytes, role) }
    }

    fn new_piece(&self, place: Place, subject: &str, bytes: Blob, role: Role) -> Piece {
        let subject = subject.to_owned();
        let entry = self.clone();
        Piece { place, subject, bytes, platform: None, role, anchors: Vec::new(), entry }
    }
}

fn is_code(place: Place, pack: &Pack, names: &Names) -> bool {
    match place {
        Place::Member(slot) => pack.is_code(slot, names),
        _ => true,
    }
}
