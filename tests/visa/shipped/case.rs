//! One launch of a shipped kernel, and what it must give.

use isakit::run::{Argument, Grid, Launch, Program, Surface};

use super::{BUILDS, Build};

enum Input {
    /// It is cut to the size of the kernel's input.
    Number(usize),
    /// A structure of 32-bit words, which is filled up with zeros.
    Words(Vec<u32>),
    Surface(Surface),
}

/// Inputs are added in the kernel's order.
pub struct Case {
    kernel: &'static str,
    /// The objects that it is for, or none for all.
    objects: &'static [&'static str],
    grid: Grid,
    inputs: Vec<Input>,
    expected: Vec<(usize, Surface)>,
    tolerance: u8,
    uses_pow: bool,
}

impl Case {
    /// Some builds of a kernel read `%thread_x` and others `%group_id_x`. Groups of one serve both.
    pub fn new(kernel: &'static str, columns: usize, rows: usize) -> Self {
        Self::on(kernel, Grid::groups([columns as u32, rows as u32], [1, 1]))
    }

    pub fn on(kernel: &'static str, grid: Grid) -> Self {
        Self {
            kernel,
            objects: &[],
            grid,
            inputs: Vec::new(),
            expected: Vec::new(),
            tolerance: 0,
            uses_pow: false,
        }
    }

    /// For a name that stands for several sources.
    pub fn only_in(self, objects: &'static [&'static str]) -> Self {
        Self { objects, ..self }
    }

    pub fn numbers(mut self, numbers: &[usize]) -> Self {
        self.inputs.extend(numbers.iter().copied().map(Input::Number));
        self
    }

    pub fn words(mut self, words: &[u32]) -> Self {
        self.inputs.push(Input::Words(words.to_vec()));
        self
    }

    pub fn surface(mut self, surface: &Surface) -> Self {
        self.inputs.push(Input::Surface(surface.clone()));
        self
    }

    /// A surface that starts as `before` and must end as `after`.
    pub fn changes(mut self, before: &Surface, after: &Surface) -> Self {
        self.expected.push((self.inputs.len(), after.clone()));
        self.surface(before)
    }

    /// A surface that starts blank and must end as `expected`.
    pub fn gives(self, expected: &Surface) -> Self {
        self.changes(&super::pictures::blank_like(expected), expected)
    }

    /// For a reference in floating point, whose last bits can round a pixel the other way.
    pub fn nearly(self) -> Self {
        Self { tolerance: 1, ..self }
    }

    /// For samples of 16 bits that come from `pow`, which GPUs compute in different steps.
    pub fn uses_pow(self) -> Self {
        Self { uses_pow: true, ..self }
    }

    pub fn is_for(&self, build: &Build) -> bool {
        build.kernel == self.kernel
            && (self.objects.is_empty() || self.objects.contains(&&*build.object))
    }

    /// What the first build leaves in a surface, as the input for another kernel.
    pub fn output(&self, index: usize) -> Surface {
        let build = BUILDS.iter().find(|build| self.is_for(build)).unwrap();
        self.run(&build.program).unwrap().surface(index).unwrap().clone()
    }

    fn run(&self, program: &Program) -> Result<Launch, String> {
        let mut launch = Launch::new(self.grid);
        for (index, input) in self.inputs.iter().enumerate() {
            let size = program.parameters()[index].size;
            let argument = match input {
                Input::Number(number) => Argument::Bytes(number.to_le_bytes()[..size].to_vec()),
                Input::Words(words) => {
                    let bytes = words.iter().flat_map(|word| word.to_le_bytes());
                    Argument::Bytes(bytes.chain(std::iter::repeat(0)).take(size).collect())
                }
                Input::Surface(surface) => Argument::Surface(surface.clone()),
            };
            launch.set(index, argument);
        }
        program.run(&mut launch).map_err(|failure| failure.to_string())?;
        Ok(launch)
    }

    /// `first` keeps the result of the first build, for the others to agree with.
    fn check(&self, program: &Program, first: &mut Option<Launch>) -> Result<(), String> {
        let launch = self.run(program)?;
        for (index, expected) in &self.expected {
            compare(launch.surface(*index).unwrap(), expected, self.tolerance)
                .map_err(|how| format!("input {index} differs from the reference: {how}"))?;
        }
        let first = first.get_or_insert_with(|| launch.clone());
        let mut has_written = false;
        for (index, input) in self.inputs.iter().enumerate() {
            let Input::Surface(before) = input else { continue };
            let after = launch.surface(index).unwrap();
            has_written |= after != before;
            let first = first.surface(index).unwrap();
            if self.uses_pow && words(after).zip(words(first)).all(|(a, b)| a.abs_diff(b) <= 1) {
                continue;
            }
            compare(after, first, 0)
                .map_err(|how| format!("input {index} differs from the first build: {how}"))?;
        }
        if has_written { Ok(()) } else { Err("it wrote nothing".to_owned()) }
    }
}

/// Runs each case on every build of its kernel, and reports all that fail.
pub fn check(cases: Vec<Case>) {
    let mut problems = Vec::new();
    for (number, case) in cases.iter().enumerate() {
        let mut first = None;
        let builds = Vec::from_iter(BUILDS.iter().filter(|build| case.is_for(build)));
        assert!(!builds.is_empty(), "the corpus has no {}", case.kernel);
        for build in builds {
            let binaries = build.binaries.iter().map(|(platform, it)| (platform.to_string(), it));
            for (code, program) in [("vISA".to_owned(), &build.program)].into_iter().chain(binaries)
            {
                if let Err(problem) = case.check(program, &mut first) {
                    let Build { kernel, object, .. } = build;
                    problems
                        .push(format!("case {number}, {kernel} of {object}, {code}: {problem}"));
                }
            }
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

fn words(surface: &Surface) -> impl Iterator<Item = u16> {
    surface.bytes().as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair))
}

/// Even with a tolerance, all but one byte in a hundred must be exact.
fn compare(found: &Surface, expected: &Surface, tolerance: u8) -> Result<(), String> {
    let (found, expected) = (found.bytes(), expected.bytes());
    let distance = |offset: usize| found[offset].abs_diff(expected[offset]);
    let differing = Vec::from_iter((0..found.len()).filter(|&offset| distance(offset) > 0));
    let too_far = differing.iter().find(|&&offset| distance(offset) > tolerance);
    let Some(&offset) = too_far.or(differing.get(found.len() / 100)) else { return Ok(()) };
    let (count, found, expected) = (differing.len(), found[offset], expected[offset]);
    Err(format!("{count} bytes, such as {found} for {expected} at offset {offset}"))
}
