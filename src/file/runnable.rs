//! The kernels of an entry that can be launched, and which of their codes a run takes.

use std::iter::once_with;
use std::str::FromStr;
use std::sync::Arc;

use super::{Document, Entry, PieceChoice};
use crate::choice::pick_kernel;
use crate::gpu::{Generation, Platform};
use crate::run::{Plan, Program};
use crate::visa::{GenBinary, Kernel, Object};
use crate::{Blob, Choice, Error, Name, Result, printable, raw, zebin};

/// A kernel of a vISA object, a raw array or a zebin, before it is translated.
#[derive(Clone, Debug)]
pub struct Runnable {
    /// What messages call it. At first this is its name.
    pub label: String,
    name: Name,
    source: Source,
}

#[derive(Clone, Debug)]
enum Source {
    Visa { object: Arc<Object>, index: usize },
    Raw { array: Blob, tables: Option<Box<raw::Interface>>, platform: Option<Platform> },
    Zebin { program: Arc<zebin::Program>, section: usize },
}

/// Which code of a vISA kernel runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeChoice {
    /// Its vISA code.
    Visa,
    /// Its GEN binary.
    Native,
    /// Both: against each other, or each against the other kernel's.
    Both,
}

impl FromStr for CodeChoice {
    type Err = Error;

    /// Reads `visa`, `native` or `both`, in any letter case.
    fn from_str(name: &str) -> Result<Self> {
        match name.trim().to_ascii_lowercase().as_str() {
            "visa" => Ok(Self::Visa),
            "native" => Ok(Self::Native),
            "both" => Ok(Self::Both),
            _ => Err(Error::not_found("the code is visa, native or both")),
        }
    }
}

impl Entry {
    /// Each kernel of a vISA object, a raw array or a zebin.
    pub fn runnables(&self) -> Result<Vec<Runnable>> {
        let mut kernels = Vec::new();
        match self.document()? {
            Document::Visa(object) => {
                let object = Arc::new(object);
                for (index, kernel) in object.kernels.iter().enumerate() {
                    let source = Source::Visa { object: Arc::clone(&object), index };
                    kernels.push(Runnable::new(kernel.name.clone(), source));
                }
            }
            Document::Raw(raw) => {
                // Damaged code may not look like code, and its name still gives its GPU.
                let platform = self.piece(&PieceChoice::new())?.platform;
                let source = |tables| Source::Raw { array: raw.bytes.clone(), tables, platform };
                for tables in self.interfaces()? {
                    kernels
                        .push(Runnable::new(tables.name.clone(), source(Some(Box::new(tables)))));
                }
                if kernels.is_empty() {
                    let name = self.name().cloned().unwrap_or_else(|| "the array".into());
                    kernels.push(Runnable::new(name, source(None)));
                }
            }
            Document::Zebin(program) => {
                let program = Arc::new(program);
                for kernel in program.kernels() {
                    let source =
                        Source::Zebin { program: Arc::clone(&program), section: kernel.section };
                    kernels.push(Runnable::new(kernel.name.clone(), source));
                }
            }
            other => {
                let message = format!(
                    "only vISA, raw and zebin kernels run, and the format is {}",
                    other.format()
                );
                return Err(Error::unsupported(message));
            }
        }
        Ok(kernels)
    }

    /// The kernel called `name`, or the only one.
    pub fn runnable(&self, name: Option<&[u8]>) -> Result<Runnable> {
        let mut kernels = self.runnables()?;
        let names = Vec::from_iter(kernels.iter().map(|kernel| &kernel.name[..]));
        let index = match kernels.first().map(|kernel| &kernel.source) {
            Some(Source::Visa { object, .. }) => object.pick_kernel(name)?,
            _ => pick_kernel(&names, name, |name| {
                let index = names.iter().position(|other| *other == name);
                index.ok_or_else(|| {
                    Error::not_found(format!("no kernel is called `{}`", printable(name)))
                })
            })?,
        };
        Ok(kernels.swap_remove(index))
    }
}

impl Runnable {
    fn new(name: Name, source: Source) -> Self {
        Self { label: name.to_string(), name, source }
    }

    /// The kernel's name.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// What runs if the kernel is run alone. The default is vISA code, where there is any.
    pub fn plan(&self, code: Option<CodeChoice>, platform: Option<Platform>) -> Result<Plan> {
        match (code, self.visa_kernel()) {
            (Some(CodeChoice::Visa), _) | (None, Some(_)) => {
                Ok(Plan::new(self.visa(platform)?, None))
            }
            (Some(CodeChoice::Both), Some(kernel)) => {
                let platforms = platforms(kernel, platform);
                if platforms.is_empty() {
                    return self.native_against_visa(platform);
                }
                Plan::join(platforms.into_iter().map(|it| self.native_against_visa(Some(it))))
            }
            (Some(CodeChoice::Both), None) => Err(self.lacks_visa()),
            _ => Ok(Plan::new(self.native(platform)?, None)),
        }
    }

    /// What runs if the kernel is held against `other`. The default is whichever code differs: each
    /// GEN binary that the other kernel does not have, and the vISA code.
    pub fn plan_against(
        &self,
        other: &Self,
        code: Option<CodeChoice>,
        platform: Option<Platform>,
    ) -> Result<Plan> {
        let (Some(ours), Some(theirs)) = (self.visa_kernel(), other.visa_kernel()) else {
            return match code {
                Some(CodeChoice::Visa | CodeChoice::Both) => self.visa_against(other, platform),
                _ => self.native_against(other, platform),
            };
        };
        match code {
            Some(CodeChoice::Visa) => self.visa_against(other, platform),
            Some(code) => {
                let platforms = paired_platforms(ours, theirs, platform).into_iter();
                let binaries = platforms.map(|platform| self.native_against(other, platform));
                let visa = once_with(|| self.visa_against(other, platform));
                Plan::join(binaries.chain(visa.take(usize::from(code == CodeChoice::Both))))
            }
            None => {
                let platforms = differing(ours, theirs, platform);
                let needs_visa = platforms.is_empty() || !self.has_visa_of(other);
                let binaries = platforms.into_iter().map(|platform| {
                    let program = self.what_a_gpu_runs(ours, platform)?;
                    Ok(Plan::new(program, Some(other.what_a_gpu_runs(theirs, platform)?)))
                });
                let visa = once_with(|| self.visa_against(other, platform));
                Plan::join(binaries.chain(visa.take(usize::from(needs_visa))))
            }
        }
    }

    fn visa_against(&self, other: &Self, platform: Option<Platform>) -> Result<Plan> {
        Ok(Plan::new(self.visa(platform)?, Some(other.visa(platform)?)))
    }

    fn native_against(&self, other: &Self, platform: Option<Platform>) -> Result<Plan> {
        Ok(Plan::new(self.native(platform)?, Some(other.native(platform)?)))
    }

    /// Without a binary for it, a GPU runs what the driver compiles from the vISA code.
    fn what_a_gpu_runs(&self, kernel: &Kernel, platform: Platform) -> Result<Program> {
        match code_for(kernel, platform) {
            Some(_) => self.native(Some(platform)).map_err(|error| error.needing(Choice::Code)),
            None => self.visa(Some(platform)),
        }
    }

    fn native_against_visa(&self, platform: Option<Platform>) -> Result<Plan> {
        let native = self.native(platform)?;
        let mut visa = self.visa(platform)?;
        visa.set_label(format!("{} (vISA code)", self.label));
        Ok(Plan::new(native, Some(visa)))
    }

    fn visa_kernel(&self) -> Option<&Kernel> {
        match &self.source {
            Source::Visa { object, index } => Some(&object.kernels[*index]),
            Source::Raw { .. } | Source::Zebin { .. } => None,
        }
    }

    fn has_visa_of(&self, other: &Self) -> bool {
        let (Source::Visa { object: ours, index }, Source::Visa { object: theirs, index: partner }) =
            (&self.source, &other.source)
        else {
            return false;
        };
        let [kernel, partner] = [&ours.kernels[*index], &theirs.kernels[*partner]];
        ours.version == theirs.version
            && kernel.body == partner.body
            && kernel.inputs == partner.inputs
            && kernel.relocations == partner.relocations
            && ours.functions == theirs.functions
            && ours.globals == theirs.globals
    }

    fn visa(&self, platform: Option<Platform>) -> Result<Program> {
        let Source::Visa { object, index } = &self.source else { return Err(self.lacks_visa()) };
        let program = match platform {
            Some(platform) => Program::for_platform(object, *index, platform),
            None => Program::new(object, *index),
        };
        let mut program = program.map_err(|error| self.refusal(error))?;
        // The plan says which binaries run.
        program.ignore_gen_binaries();
        program.set_label(self.label.clone());
        Ok(program)
    }

    fn native(&self, chosen: Option<Platform>) -> Result<Program> {
        let program = match &self.source {
            Source::Visa { object, index } => Program::native(object, *index, chosen),
            Source::Raw { array, tables, platform } => match (chosen.or(*platform), tables) {
                (Some(platform), Some(tables)) => Program::raw(array, tables, platform),
                (Some(platform), None) => Program::raw_without_tables(&self.name, array, platform),
                (None, _) => Err(Error::refused("its name gives no GPU").needing(Choice::Platform)),
            },
            Source::Zebin { program, section } => from_zebin(program, *section, chosen),
        };
        let mut program = program.map_err(|error| self.refusal(error))?;
        let only = self.visa_kernel().and_then(|kernel| kernel.gen_binaries.first());
        program.set_label(match only.map(|only| chosen.unwrap_or(only.platform)) {
            Some(platform) => format!("{} (GEN binary for {platform})", self.label),
            None => self.label.clone(),
        });
        Ok(program)
    }

    fn lacks_visa(&self) -> Error {
        self.refusal(Error::refused("it has no vISA code"))
    }

    fn refusal(&self, error: Error) -> Error {
        crate::run::in_context(error, format!("{}: cannot run {}", self.label, self.name))
    }
}

fn from_zebin(zebin: &zebin::Program, section: usize, chosen: Option<Platform>) -> Result<Program> {
    let platform = match (zebin.platform(), chosen) {
        (Some(own), Some(chosen)) if Generation::of(own)? != Generation::of(chosen)? => {
            return Err(Error::refused(format!("its code is for {own}, not {chosen}")));
        }
        (Some(platform), _) | (None, Some(platform)) => platform,
        (None, None) => {
            return Err(Error::refused("its notes name no known GPU").needing(Choice::Platform));
        }
    };
    let kernel = zebin.kernel_in(section).expect("the section was that of a kernel");
    Program::zebin(zebin, &kernel, platform)
}

/// The GPUs of the kernel's binaries, or only the chosen one of them.
fn platforms(kernel: &Kernel, chosen: Option<Platform>) -> Vec<Platform> {
    let mut platforms = Vec::new();
    for &GenBinary { platform, .. } in &kernel.gen_binaries {
        if chosen.is_none_or(|chosen| chosen == platform) && !platforms.contains(&platform) {
            platforms.push(platform);
        }
    }
    platforms
}

/// A lone binary is held against the other kernel's lone one, whatever their GPUs.
fn paired_platforms(
    ours: &Kernel,
    theirs: &Kernel,
    chosen: Option<Platform>,
) -> Vec<Option<Platform>> {
    let platforms = platforms(ours, chosen);
    if platforms.is_empty() || platforms.len() == 1 && theirs.gen_binaries.len() == 1 {
        return vec![chosen];
    }
    platforms.into_iter().map(Some).collect()
}

fn code_for(kernel: &Kernel, platform: Platform) -> Option<&Blob> {
    kernel.gen_binaries.iter().find(|binary| binary.platform == platform).map(|it| &it.bytes)
}

/// The GPUs whose binaries differ. A chosen one stands for all only if a kernel has a binary for it.
fn differing(ours: &Kernel, theirs: &Kernel, chosen: Option<Platform>) -> Vec<Platform> {
    let chosen = chosen.filter(|&it| code_for(ours, it).or(code_for(theirs, it)).is_some());
    let mut all = [platforms(ours, chosen), platforms(theirs, chosen)].concat();
    all.sort_by_key(|platform| platform.0);
    all.dedup();
    all.retain(|&platform| code_for(ours, platform) != code_for(theirs, platform));
    all
}
