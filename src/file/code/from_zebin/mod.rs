//! A kernel from Intel's OpenCL compiler, as the new code of a raw kernel.

mod arguments;

use std::fmt::Display;

use super::gpu;
use crate::file::{Entry, Format, Proposal};
use crate::gpu::Platform;
use crate::raw::{self, Interface, Raw, Setting};
use crate::text::{counted, listed};
use crate::zebin::{Kernel, Program, shown};
use crate::{Error, Result};

/// The relocations whose places already hold what the media driver needs.
const FILLED_IN: [&str; 2] = ["__INTEL_PATCH_CROSS_THREAD_OFFSET_OFF_R0", "__INTEL_PER_THREAD_OFF"];
const NO_TABLES: &str =
    "no tables beside the array say how it is launched, so the interfaces cannot be compared";

impl Entry {
    /// Whether it is a raw array that the driver launches.
    pub fn is_raw_kernel(&self) -> bool {
        self.format() == Format::Raw
            && (self.interfaces().is_ok_and(|all| !all.is_empty())
                || self.parse().is_ok_and(|raw: Raw| raw.content() == raw::Content::NativeKernel))
    }

    /// This raw kernel with the code of a kernel of `program`, for the [`Gate`](crate::file::Gate).
    /// That refuses it if the tables beside the array would launch the new code wrongly.
    ///
    /// Without a `kernel`, it takes the only one, or the one that the tables are named after.
    ///
    /// ```
    /// use isakit::file::{File, Gate};
    /// use isakit::zebin::Program;
    ///
    /// let file = File::open("corpora/zebin/igvpscale_xe3p.cpp")?;
    /// let program = Program::parse(std::fs::read("corpora/zebin/scale_bmg.zebin")?)?;
    /// let new = file.only()?.with_compiled_code(&program, None)?;
    /// let refusal = Gate::new().update(&file, file.only()?, new).unwrap_err();
    /// assert!(refusal.message().contains("the zebin is for Xe2"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_compiled_code(&self, program: &Program, kernel: Option<&[u8]>) -> Result<Proposal> {
        let old: Raw = self.parse()?;
        let interfaces = self.interfaces().map_err(|it| it.after("its interface cannot be read"));
        let tables = match interfaces.as_deref() {
            Ok([]) => Err(NO_TABLES.to_owned()),
            Ok([only]) if only.start.value == 0 => Ok(only),
            Ok(_) => return Err(Error::refused("the array holds more than this one kernel")),
            Err(error) => Err(error.to_string()),
        };
        let name = kernel.or_else(|| namesake(program, tables.as_ref().ok()?));
        let kernel = program.pick_kernel(name)?;
        let mut report = Report::default();
        report.gpu(program, gpu::of(self, &[&old.bytes], None), &old.bytes);
        report.needs(program, kernel);
        match tables {
            Ok(tables) => {
                report.settings(kernel, tables);
                report.local_ids(program, kernel, tables);
                arguments::compare(kernel, tables, &mut report);
            }
            Err(why) => report.differences.push(why),
        }
        Ok(Proposal::compiled(
            Raw::new(kernel.code.clone()).into(),
            report.differences,
            report.notes,
        ))
    }
}

/// The driver calls a kernel by its own name, and then that of its file.
fn namesake<'a>(program: &'a Program, tables: &Interface) -> Option<&'a [u8]> {
    let names = program.kernels().map(|kernel| kernel.name.as_bytes());
    let starting =
        names.filter(|name| matches!(tables.name.strip_prefix(*name), Some([] | [b'_', ..])));
    starting.max_by_key(|name| name.len())
}

#[derive(Default)]
struct Report {
    differences: Vec<String>,
    notes: Vec<String>,
}

impl Report {
    fn gpu(&mut self, program: &Program, named: Option<Platform>, old: &[u8]) {
        let gpu = program.gpu_name();
        let generation = program.platform().and_then(Platform::generation);
        match (generation, named) {
            (None, _) => self.differences.push(format!("the zebin is for {gpu}")),
            (_, Some(named)) if named.generation() == generation => {}
            (_, Some(named)) => {
                self.differences.push(format!("the zebin is for {gpu}, and the array for {named}"));
            }
            (Some(generation), None) if gpu::suits(old, generation) => {
                self.notes.push(format!("the array's name says no GPU; the new code is for {gpu}"));
            }
            (_, None) => {
                self.differences.push(format!("the zebin is for {gpu}, and the old code is not"));
            }
        }
    }

    /// What the kernel expects of an OpenCL driver, and the media driver never does.
    fn needs(&mut self, program: &Program, kernel: Kernel<'_>) {
        for relocation in program.relocations(kernel.section) {
            let symbol = program.symbols().get(relocation.symbol as usize);
            let is_filled_in =
                symbol.is_some_and(|it| FILLED_IN.iter().any(|name| it.name == *name));
            if !is_filled_in {
                let target = relocation.target(program.symbols());
                self.differences.push(format!("nothing would resolve the relocation for {target}"));
            }
        }
        for sampler in kernel.info.inline_samplers.iter().filter(|it| !it.normalized) {
            self.differences.push(format!(
                "sampler {} counts in pixels, and the driver's samplers count from 0 to 1",
                sampler.sampler_index
            ));
        }
        for buffer in &kernel.info.per_thread_memory_buffers {
            self.differences.push(format!(
                "the kernel needs {} of {} memory, and the driver gives it none",
                counted(buffer.size as usize, "byte"),
                shown(&buffer.kind),
            ));
        }
    }

    fn settings(&mut self, kernel: Kernel<'_>, tables: &Interface) {
        // The settings of local ids have no keys of their own.
        for setting in tables.settings.iter().filter(|it| !it.name.contains("local_id")) {
            let stated = as_text(setting);
            let zeros = listed(setting.values.iter().map(|_| 0));
            let default = if setting.is_flag { "false" } else { &zeros };
            let compiled = kernel.info.execution_env.get(setting.name).unwrap_or(default);
            if compiled != stated {
                self.differs(setting.name, shown(compiled), stated);
            }
        }
    }

    /// The arguments follow the local ids in the registers, so these must take as many.
    fn local_ids(&mut self, program: &Program, kernel: Kernel<'_>, tables: &Interface) {
        let compiled = |kind: &str| {
            let mut arguments = kernel.info.per_thread_payload_arguments.iter();
            arguments.find(|it| it.arg_type == kind).map_or(0, |it| u64::from(it.size))
        };
        let stated = |name| tables.setting(name).map_or(0, |stated| stated.value);
        let lanes = u64::from(kernel.info.execution_env.simd_size);
        if lanes == 1 {
            let packed = compiled("packed_local_ids");
            if packed != stated("packed_local_id_size") {
                self.differs("packed_local_id_size", packed, stated("packed_local_id_size"));
            }
            return;
        }
        let Some(gpu) = program.platform().and_then(Platform::specs) else { return };
        let row = (2 * lanes).max(gpu.register_size.into());
        // Tables that state no size get all three.
        let given = if stated("local_id_size") == 0 { 3 } else { stated("local_id_size") / row };
        if compiled("local_id") / row != given {
            self.differs("the number of local ids", compiled("local_id") / row, given);
        }
    }

    fn differs(&mut self, what: impl Display, compiled: impl Display, stated: impl Display) {
        self.differences
            .push(format!("{what} is {compiled} in the zebin, and {stated} in the source"));
    }
}

fn as_text(setting: &Setting) -> String {
    if setting.is_flag {
        setting.to_string()
    } else {
        listed(setting.values.iter().map(|it| it.value))
    }
}
