//! The text of one kernel or function, for a person to edit while the rest of its object stays.

use std::ops::Range;

use super::dis::disassemble_with_bodies;
use super::{Assembly, Diagnostic, Diagnostics, assemble, assemble_for};
use crate::text::{some_of, suggestion};
use crate::visa::{Object, Platform};
use crate::{Error, Name, Result, printable};

/// An object's text, of which only the declarations and code of one body are shown.
///
/// ```
/// use isakit::visa::{Object, text::Excerpt};
///
/// let object = Object::parse(std::fs::read("corpora/valid/version_3_6.isa")?)?;
/// let excerpt = Excerpt::of_kernel(&object, object.kernel_index("copy")?, None)?;
/// let edited = excerpt.assemble(&excerpt.text().replace("0x7:d", "0x9:d"))?;
/// assert_eq!(edited.object.kernels[0], object.kernels[0]);
/// assert_eq!(edited.stale_kernels, [1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Excerpt {
    name: Name,
    whole: String,
    shown: Range<usize>,
    /// A comment above the body, which names the functions that are not shown.
    heading: String,
    platform: Option<Platform>,
    kernel_count: usize,
    function_count: usize,
}

impl Excerpt {
    /// Shows the kernel at `index`. Without a `platform`, the text is for that of its GEN binary.
    pub fn of_kernel(object: &Object, index: usize, platform: Option<Platform>) -> Result<Self> {
        let Some(kernel) = object.kernels.get(index) else {
            return Err(Error::not_found(format_args!("there is no kernel {index}")));
        };
        let platform = platform.or(kernel.gen_binaries.last().map(|binary| binary.platform));
        let mut excerpt = Self::new(object, index, &kernel.name, platform);
        let functions = defined_functions(object);
        if !functions.is_empty() {
            excerpt.heading =
                format!("// Functions are not shown: {}\n", some_of(functions.iter()));
        }
        Ok(excerpt)
    }

    /// Shows the function called `name`. Without a `platform`, the text is for that of the object.
    pub fn of_function(object: &Object, name: &[u8], platform: Option<Platform>) -> Result<Self> {
        let functions = defined_functions(object);
        let Some(index) = functions.iter().position(|function| function.as_bytes() == name) else {
            let nearest = suggestion(name, functions.iter().map(|function| function.as_bytes()));
            let name = printable(name);
            let message = format!("the object defines no function called `{name}`{nearest}");
            return Err(Error::not_found(message));
        };
        let platform = platform.or(object.platform());
        Ok(Self::new(object, object.kernels.len() + index, functions[index], platform))
    }

    fn new(object: &Object, body: usize, name: &Name, platform: Option<Platform>) -> Self {
        let (whole, mut bodies) = disassemble_with_bodies(object);
        Self {
            name: name.clone(),
            whole,
            shown: bodies.swap_remove(body),
            heading: String::new(),
            platform,
            kernel_count: object.kernels.len(),
            function_count: object.functions.len(),
        }
    }

    /// The name of the kernel or function.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// The text to edit.
    pub fn text(&self) -> String {
        self.heading.clone() + &self.whole[self.shown.clone()]
    }

    /// The whole object, with `edited` in the place of the [text](Self::text). Lines count in
    /// `edited`, and a mistake that lies in the rest of the object has line 0.
    pub fn assemble(&self, edited: &str) -> Result<Assembly, Diagnostics> {
        let before = &self.whole[..self.shown.start];
        let after = &self.whole[self.shown.end..];
        let first_line = before.lines().count() + 1;
        let lines = first_line..first_line + edited.split('\n').count();
        let text = format!("{before}{edited}\n{after}");
        let assembled = match self.platform {
            Some(platform) => assemble_for(text, platform),
            None => assemble(text),
        };
        let mut assembly = assembled.map_err(|mistakes| mistakes.within(&lines))?;
        // The GEN binaries follow the text unseen, so a second kernel would take them.
        let object = &assembly.object;
        if object.kernels.len() != self.kernel_count
            || object.functions.len() != self.function_count
        {
            return Err(Diagnostics::general(
                "the text must hold just this one kernel or function; to add or remove one, use `isakit dis` and `isakit asm`",
            ));
        }
        for diagnostic in assembly.warnings.iter_mut().chain(&mut assembly.hazards) {
            diagnostic.count_within(&lines);
        }
        assembly.warnings.retain(Diagnostic::has_place);
        Ok(assembly)
    }
}

fn defined_functions(object: &Object) -> Vec<&Name> {
    let defined = object.functions.iter().filter(|function| function.body.is_some());
    defined.map(|function| &function.name).collect()
}
