//! Which images a kernel takes as integers.
//!
//! Native code does not say so: on a GPU, the picture's format decides. The SPIR-V beside it has the
//! type of each read and write, whose image is followed back to an argument. Only newer
//! compilers also say whether the integers have a sign.

use std::collections::{HashMap, HashSet};

use crate::run::interface::Channels;
use crate::zebin;
use crate::{Error, Result};

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;

const ENTRY_POINT: u32 = 15;
const TYPE_INT: u32 = 21;
const TYPE_VECTOR: u32 = 23;
const FUNCTION: u32 = 54;
const FUNCTION_PARAMETER: u32 = 55;
const FUNCTION_CALL: u32 = 57;
const LOAD: u32 = 61;
const STORE: u32 = 62;
const COPY_OBJECT: u32 = 83;
const SAMPLED_IMAGE: u32 = 86;
const IMAGE_SAMPLE_EXPLICIT_LOD: u32 = 88;
const IMAGE_READ: u32 = 98;
const IMAGE_WRITE: u32 = 99;
const IMAGE: u32 = 100;

/// A bit of the operand that follows the coordinate of a read, or the texel of a write.
const SIGN_EXTEND: u32 = 0x1000;

type Id = u32;

#[derive(Default)]
struct Module<'a> {
    kernel: Option<Id>,
    function: Id,
    /// Those of integers, and of their vectors.
    integer_types: HashSet<Id>,
    /// The values that have those types.
    integers: HashSet<Id>,
    parameters: HashMap<Id, Vec<Id>>,
    /// Each function that is called, with its arguments.
    calls: Vec<(Id, &'a [Id])>,
    /// For a value or a variable, those that it may be a copy of.
    origins: HashMap<Id, Vec<Id>>,
    uses: Vec<Use>,
}

/// A read or a write.
struct Use {
    image: Id,
    texel: Id,
    is_signed: bool,
}

/// The arguments that `kernel` reads or writes as integers, by their indices.
pub(super) fn integer_images(
    zebin: &zebin::Program,
    kernel: &[u8],
) -> Result<Vec<(usize, Channels)>> {
    let section = zebin.sections().iter().find(|section| section.name == ".spv");
    let bytes = section.map_or(&[][..], |section| section.bytes());
    let words = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes));
    Module::read(&words, kernel).and_then(Module::integer_arguments).ok_or_else(|| {
        Error::not_found("it has no SPIR-V to say whether its images hold integers or floats")
    })
}

impl<'a> Module<'a> {
    fn read(words: &'a [u32], kernel: &[u8]) -> Option<Self> {
        let mut module = Self::default();
        let [MAGIC, ..] = words else { return None };
        let mut rest = words.get(HEADER_WORDS..)?;
        while let Some(&first) = rest.first() {
            let (instruction, after) = rest.split_at_checked(first as usize >> 16)?;
            module.add(first & 0xffff, instruction.get(1..)?, kernel);
            rest = after;
        }
        Some(module)
    }

    fn add(&mut self, opcode: u32, operands: &'a [u32], kernel: &[u8]) {
        // Most instructions start with the type of their result, and then the result.
        if let &[kind, result, ..] = operands
            && self.integer_types.contains(&kind)
        {
            self.integers.insert(result);
        }
        match (opcode, operands) {
            (ENTRY_POINT, [_, function, name @ ..]) => {
                let name = name.iter().flat_map(|word| word.to_le_bytes());
                if name.take_while(|&byte| byte != 0).eq(kernel.iter().copied()) {
                    self.kernel = Some(*function);
                }
            }
            (TYPE_INT, &[kind, ..]) => _ = self.integer_types.insert(kind),
            (TYPE_VECTOR, &[kind, element, _]) if self.integer_types.contains(&element) => {
                self.integer_types.insert(kind);
            }
            (FUNCTION, &[_, function, ..]) => self.function = function,
            (FUNCTION_PARAMETER, &[_, parameter]) => {
                self.parameters.entry(self.function).or_default().push(parameter);
            }
            (FUNCTION_CALL, [_, _, function, arguments @ ..]) => {
                self.calls.push((*function, arguments))
            }
            (LOAD | COPY_OBJECT | SAMPLED_IMAGE | IMAGE, &[_, copy, origin, ..])
            | (STORE, &[copy, origin, ..]) => self.origins.entry(copy).or_default().push(origin),
            (IMAGE_READ | IMAGE_SAMPLE_EXPLICIT_LOD, &[_, texel, image, _, ref rest @ ..])
            | (IMAGE_WRITE, &[image, _, texel, ref rest @ ..]) => {
                let is_signed = rest.first().is_some_and(|bits| bits & SIGN_EXTEND != 0);
                self.uses.push(Use { image, texel, is_signed });
            }
            _ => {}
        }
    }

    fn integer_arguments(mut self) -> Option<Vec<(usize, Channels)>> {
        for (function, arguments) in &self.calls {
            let parameters = self.parameters.get(function).into_iter().flatten();
            for (&parameter, &argument) in parameters.zip(*arguments) {
                self.origins.entry(parameter).or_default().push(argument);
            }
        }
        let [unsigned, signed] = [false, true].map(|is_signed| self.images(is_signed));
        let mut arguments = Vec::new();
        for (index, argument) in self.parameters.get(&self.kernel?)?.iter().enumerate() {
            // A kernel that takes an image both ways chooses by its format, so either will do.
            if unsigned.contains(argument) {
                arguments.push((index, Channels::Unsigned));
            } else if signed.contains(argument) {
                arguments.push((index, Channels::Signed));
            }
        }
        Some(arguments)
    }

    /// All that may be an image of such integers.
    fn images(&self, is_signed: bool) -> HashSet<Id> {
        let uses = self.uses.iter().filter(|it| self.integers.contains(&it.texel));
        let uses = uses.filter(|it| it.is_signed == is_signed);
        let mut pending = Vec::from_iter(uses.map(|it| it.image));
        let mut images = HashSet::new();
        while let Some(image) = pending.pop() {
            if images.insert(image) {
                pending.extend(self.origins.get(&image).into_iter().flatten());
            }
        }
        images
    }
}
