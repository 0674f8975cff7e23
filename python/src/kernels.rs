//! Whether each kernel of an entry can run, and what it takes.

use isakit::file::CodeChoice;
use isakit::gpu::Gpu;
use isakit::run::{Program, Trial};

/// The fields of Python's `Kernel`, in its order.
pub type Kernel = (String, Option<&'static str>, Vec<String>, Vec<Input>, Option<[u32; 3]>);
/// Those of its `Input`.
type Input = (String, &'static str, String);

/// One for each code that would run.
pub fn list(
    entry: &isakit::file::Entry,
    code: Option<&str>,
    platform: Option<&str>,
) -> isakit::Result<Vec<Kernel>> {
    let code = code.map(str::parse::<CodeChoice>).transpose()?;
    let platform = platform.map(str::parse::<Gpu>).transpose()?.map(Gpu::platform);
    let mut kernels = Vec::new();
    for kernel in entry.runnables()? {
        match kernel.plan(code, platform) {
            Ok(plan) => {
                kernels.extend(plan.trials().iter().flat_map(Trial::programs).map(describe))
            }
            Err(refusal) => {
                let obstacles = vec![refusal.to_string()];
                kernels.push((kernel.name().to_string(), None, obstacles, Vec::new(), None));
            }
        }
    }
    Ok(kernels)
}

fn describe(program: &Program) -> Kernel {
    let mut obstacles = Vec::new();
    for obstacle in program.obstacles() {
        obstacles.push(format!("{}\n  {}", obstacle.message, obstacle.location));
    }
    let mut inputs = Vec::new();
    for input in program.parameters() {
        inputs.push((input.name.to_string(), input.kind.name(), input.takes()));
    }
    let code = Some(program.code().name());
    (program.name().to_string(), code, obstacles, inputs, program.required_group())
}
