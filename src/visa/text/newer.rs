//! Syntax that Intel's compiler gained after it stopped writing objects.
//!
//! The binary form has no place for most of it. A mistake then says so, since the text is not at fault.

use super::Scope;
use super::cursor::{Cursor, Mistake, Scanned};
use crate::visa::Type;
use crate::visa::inst::form::Kind;
use crate::visa::inst::{Instruction, Operand};

#[rustfmt::skip]
const MNEMONICS: &[&str] = &[
    "bdpas", "breakpoint", "dnscl", "invm", "lfsr", "rsqtm", "shfl_idx4", "sigm", "tanh",
    "raw_sendg", "raw_sendg_eot", "raw_sendgc", "raw_sendgc_eot",
    "load_l", "sample_mlod", "sample_c_mlod", "sample_d_c_mlod",
    "sample_po", "sample_po_b", "sample_po_b_c", "sample_po_c", "sample_po_c_lz", "sample_po_d",
    "sample_po_d_c", "sample_po_l", "sample_po_l_c", "sample_po_lz",
    "sample4_b", "sample4_i", "sample4_i_c", "sample4_l", "sample4_l_c",
    "sample4_po_b", "sample4_po_i", "sample4_po_i_c", "sample4_po_l", "sample4_po_l_c",
    "lsc_apndctr_atomic_add", "lsc_apndctr_atomic_store", "lsc_apndctr_atomic_sub",
    "lsc_atomic_bfadd", "lsc_atomic_bfcas", "lsc_atomic_bfmax", "lsc_atomic_bfmin", "lsc_atomic_bfsub",
    "lsc_extended_cache_ctrl", "lsc_load_quad_msrt", "lsc_load_quad_status", "lsc_store_quad_msrt",
];

/// The start of a mnemonic, and a suffix that may follow it.
const SUFFIXES: &[(&str, &str)] = &[
    ("ifcall", "uniform"),
    ("ifcall", "noreturn"),
    ("dpas", "hf8"),
    ("dpas", "e2m1"),
    ("lsc_", "cc"),
    ("lsc_", "ov"),
    ("lsc_", "msaa"),
    ("lsc_load_block2d", "tgm"),
    ("lsc_store_block2d", "tgm"),
];

/// The start of a mnemonic, the text at which reading its operands stopped, and what that begins.
const OPERANDS: &[(&str, &str, &str)] = &[
    ("", "%scratchloc", "`%scratchloc`"),
    ("lsc_read_state_info", "[", "an address on `lsc_read_state_info`"),
    ("lsc_", "surf(", "the address model `surf`"),
    ("lsc_", "+", "an offset on a coordinate"),
    ("lsc_", "-", "an offset on a coordinate"),
    ("lsc_", ",0x", "an index into a surface array"),
];

const TYPES: [&str; 4] = ["bf8", "hf8", "tf32", "e2m1"];

pub(super) fn cannot_hold(what: &str) -> String {
    format!("the binary form cannot hold {what}, which only the text of newer compilers has")
}

/// A clearer error, if the instruction at `start` failed because it uses newer syntax.
pub(super) fn explain(start: Cursor<'_>, mistake: Mistake) -> Mistake {
    match newer_part(start, start.at(&mistake)) {
        Some(what) => Mistake { message: cannot_hold(&what).into(), ..mistake },
        None => mistake,
    }
}

fn newer_part(mut start: Cursor<'_>, stop: Cursor<'_>) -> Option<String> {
    let head = start.label().to_ascii_lowercase();
    let (mnemonic, suffixes) = head.split_once('.').unwrap_or((&head, ""));
    if MNEMONICS.contains(&mnemonic) {
        return Some(format!("`{mnemonic}`"));
    }
    let suffix = SUFFIXES.iter().find(|&&(prefix, suffix)| {
        mnemonic.starts_with(prefix) && suffixes.split('.').any(|part| part == suffix)
    });
    if let Some((_, suffix)) = suffix {
        return Some(format!("`.{suffix}` on `{mnemonic}`"));
    }
    if mnemonic.starts_with("lsc_") && mnemonic != "lsc_fence" {
        // The unit, then a choice for each of three caches.
        if suffixes.split('.').count() == 4 {
            return Some("a third cache level".into());
        }
        if let Some(size) = [":a32u", ":a32s"].iter().find(|size| start.rest().contains(*size)) {
            return Some(format!("`{size}`"));
        }
    }
    if head == "nbarrier.signal" && { stop }.run(|byte| byte != b'/').split_whitespace().count()
        == 2
    {
        return Some("`nbarrier.signal` with four operands".into());
    }
    let operand =
        OPERANDS.iter().find(|(prefix, text, _)| mnemonic.starts_with(prefix) && stop.sees(text));
    operand.map(|&(_, _, what)| what.into())
}

pub(super) fn refuse_newer_type(start: Cursor<'_>) -> Scanned<()> {
    let word = { start }.word();
    match TYPES.iter().find(|name| name.eq_ignore_ascii_case(word)) {
        Some(name) => Err(start.mistake(cannot_hold(&format!("the type {name}")))),
        None => Ok(()),
    }
}

const DROPPED: &str = "`%null` after a sampler's result is taken for the paired surface that newer \
    compilers print, and left out; if it is a parameter, write `%null.0` twice";
const PAIRED: &str = "the operand after the sampler's result is too small for a parameter, and the \
    binary form cannot hold the paired surface that newer compilers print there";
const MIXED: &str = "only some samplers have `%null` after their result, so it may be a parameter \
    or the paired surface that newer compilers print; write a paired surface, `%null.0`, in all";

/// The most bytes that the handle of a paired surface has. A parameter has at least twice as many.
const HANDLE_SIZE: u32 = 8;

impl Scope {
    /// Newer compilers print a 3D sampler's paired surface before its parameters, and it is almost
    /// always `%null`. Taken for the first parameter, it would shift all the others.
    pub(super) fn drop_paired_surface(&mut self, instruction: &mut Instruction) {
        let form = instruction.form;
        let (Some(_), Some(count)) = (form.position(Kind::SamplerOp), form.position(Kind::Count))
        else {
            return;
        };
        let (fixed, parameters) = instruction.operands().split_at(form.fields.len() - 1);
        let [first, rest @ ..] = parameters else { return };
        if !rest.is_empty() && self.is_handle(*first) {
            self.hazard = Some(PAIRED);
            return;
        }
        let is_paired = !rest.is_empty() && *first == Operand::NULL;
        // One compiler wrote all of a body.
        if *self.has_paired_surfaces.get_or_insert(is_paired) != is_paired {
            self.hazard = Some(MIXED);
        }
        if is_paired {
            let mut operands = [fixed, rest].concat();
            operands[count] = Operand::Number(rest.len() as u32);
            *instruction = Instruction::from_parts(form, &operands);
            self.doubt = Some(DROPPED);
        }
    }

    fn is_handle(&self, operand: Operand) -> bool {
        let Operand::Raw { id, .. } = operand else { return false };
        let Some((ty, elements)) = self.declared_variable(id) else { return false };
        matches!(ty, Type::UD | Type::D | Type::UQ | Type::Q)
            && self.element_size(id) * u32::from(elements) <= HANDLE_SIZE
    }
}
