//! Small kernels, written as their variables and their code.
//!
//! Variables are listed as `a:ud 1 2 3; b:f 0.5`. Each has 256 bytes, which are zero past the
//! values given. Hex digits are bits, and `7*4` is four sevens. `mem` is a buffer and `pic` a
//! picture of 8 bytes a row, each just as large as its values.
//!
//! In code, `;` ends a line, `$a` is a vector source, `@a` a scalar one and `>a` a destination.
//! There are predicates `p` and `q`, addresses `A0` and 1 KiB of local memory. What follows `---`
//! comes after the kernel's `ret`.

use std::fmt::Write;

use isakit::gpu::Platform;
use isakit::run::{Argument, Failure, Fault, Grid, Launch, PixelFormat, Program, Surface};
use isakit::visa::text::assemble;

const VARIABLE_SIZE: usize = 256;
const SKL: Option<Platform> = Some(Platform::SKL);

/// The variables at the start, the code, and the first elements of some variables at the end.
pub type Case<'a> = (&'a str, &'a str, &'a str);

struct Variable<'a> {
    name: &'a str,
    ty: &'a str,
    bytes: Vec<u8>,
}

impl Variable<'_> {
    fn is_surface(&self) -> bool {
        matches!(self.name, "mem" | "pic")
    }
}

fn variables(list: &str) -> Vec<Variable<'_>> {
    let each = list.split(';').filter(|text| !text.trim().is_empty()).map(|text| {
        let mut words = text.split_whitespace();
        let (name, ty) = words.next().unwrap().split_once(':').unwrap();
        let bytes = words.flat_map(|word| {
            let (value, count) = word.split_once('*').unwrap_or((word, "1"));
            element(value, ty).repeat(count.parse().unwrap())
        });
        Variable { name, ty, bytes: bytes.collect() }
    });
    each.collect()
}

fn element(value: &str, ty: &str) -> Vec<u8> {
    let bits: u64 = match (value.strip_prefix("0x"), ty) {
        (Some(digits), _) => u64::from_str_radix(digits, 16).unwrap(),
        (None, "f") => value.parse::<f32>().unwrap().to_bits().into(),
        (None, "df") => value.parse::<f64>().unwrap().to_bits(),
        (None, _) => value.parse::<i128>().unwrap() as u64,
    };
    let size = match ty {
        "b" | "ub" => 1,
        "w" | "uw" | "hf" | "bf" => 2,
        "d" | "ud" | "f" => 4,
        _ => 8,
    };
    bits.to_le_bytes()[..size].to_vec()
}

fn expand(code: &str) -> String {
    let operand =
        |word: &str| match (word.split_once('$'), word.strip_prefix('@'), word.strip_prefix('>')) {
            (Some((modifier, name)), ..) => format!("{modifier}{name}(0,0)<1;1,0>"),
            (_, Some(name), _) => format!("{name}(0,0)<0;1,0>"),
            (.., Some(name)) => format!("{name}(0,0)<1>"),
            _ => word.to_owned(),
        };
    let line =
        |line: &str| line.split_whitespace().map(operand).collect::<Vec<_>>().join(" ") + "\n";
    code.replace("; ", "\n").lines().map(line).collect()
}

pub struct Kernel {
    pub program: Program,
    pub launch: Launch,
    /// The names of the inputs. One more follows them, which gets all variables at the end.
    names: Vec<String>,
}

impl Kernel {
    pub fn new(given: &str, code: &str) -> Self {
        Self::in_version("4.1", given, code)
    }

    pub fn in_version(version: &str, given: &str, code: &str) -> Self {
        Self::assemble(version, SKL, given, code)
            .unwrap_or_else(|mistake| panic!("{code}: {mistake}"))
    }

    pub fn on(platform: Option<Platform>, given: &str, code: &str) -> Self {
        Self::assemble("4.1", platform, given, code).unwrap()
    }

    fn assemble(
        version: &str,
        platform: Option<Platform>,
        given: &str,
        code: &str,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        let mut text = format!(
            ".version {version}\n.kernel \"k\"\n.kernel_attr SLMSize=1\n.decl p v_type=P num_elts=32\n\
             .decl q v_type=P num_elts=32\n.decl A0 v_type=A num_elts=16\n",
        );
        let given = variables(given);
        let (mut launch, mut saving) = (Launch::new(Grid::threads(1, 1)), String::new());
        for (index, variable @ Variable { name, ty, bytes }) in given.iter().enumerate() {
            let (mut bytes, offset) = (bytes.clone(), (index + 1) * VARIABLE_SIZE);
            if variable.is_surface() {
                writeln!(
                    text,
                    ".decl {name} v_type=T num_elts=1\n.input {name} offset={offset} size=4"
                )?;
                let surface = match *name {
                    "pic" => Surface::picture(PixelFormat::Gray, 8, bytes.len() as u32 / 8, bytes)?,
                    _ => Surface::buffer(bytes),
                };
                launch.set(index, Argument::Surface(surface));
                continue;
            }
            let count = VARIABLE_SIZE / element("0", ty).len();
            writeln!(text, ".decl {name} v_type=G type={ty} num_elts={count} align=GRF")?;
            writeln!(text, ".input {name} offset={offset} size={VARIABLE_SIZE}")?;
            for half in [0, 128] {
                writeln!(
                    saving,
                    "oword_st (8) saved {}:ud {name}.{half}",
                    (index * VARIABLE_SIZE + half) / 16
                )?;
            }
            bytes.resize(VARIABLE_SIZE, 0);
            launch.set(index, Argument::Bytes(bytes));
        }
        launch.set(
            given.len(),
            Argument::Surface(Surface::buffer(vec![0; given.len() * VARIABLE_SIZE])),
        );
        let (main, rest) = code.split_once("---").unwrap_or((code, ""));
        writeln!(text, ".decl saved v_type=T num_elts=1\n.input saved offset=32 size=4")?;
        write!(
            text,
            ".function \"main\"\n{}{saving}ret (M1_NM, 1)\n{}",
            expand(main),
            expand(rest)
        )?;
        let object = assemble(text)?.object;
        let program = match platform {
            Some(platform) => Program::for_platform(&object, 0, platform)?,
            None => Program::new(&object, 0)?,
        };
        Ok(Self { program, launch, names: given.iter().map(|it| it.name.to_owned()).collect() })
    }

    pub fn fault(&mut self) -> Fault {
        match self.program.run(&mut self.launch) {
            Err(Failure::Fault(fault)) => *fault,
            other => panic!("there is no fault: {other:?}"),
        }
    }

    /// Runs it, and says how the result differs from `expected`.
    pub fn compare(&self, expected: &str) -> Result<(), String> {
        let mut launch = self.launch.clone();
        self.program.run(&mut launch).map_err(|failure| failure.to_string())?;
        let expected = variables(expected);
        assert!(!expected.is_empty() && expected.iter().all(|it| !it.bytes.is_empty()));
        for Variable { name, ty, bytes } in expected {
            let index = self.names.iter().position(|other| other == name).unwrap();
            let saved = &launch.surface(self.names.len()).unwrap().bytes()[index * VARIABLE_SIZE..];
            let found = &launch.surface(index).map_or(saved, Surface::bytes)[..bytes.len()];
            let elements = |bytes: &[u8]| -> Vec<u64> {
                let bits =
                    |bytes: &[u8]| bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
                // The specification does not say which NaN a result is.
                let any_nan = |bits| {
                    if ty == "f" && f32::from_bits(bits as u32).is_nan() {
                        0x7fc0_0000
                    } else {
                        bits
                    }
                };
                bytes.chunks(element("0", ty).len()).map(bits).map(any_nan).collect()
            };
            let (found, wanted) = (elements(found), elements(&bytes));
            if found != wanted {
                return Err(format!("{name} is {found:x?}, not {wanted:x?}"));
            }
        }
        Ok(())
    }
}

/// Runs each case with and without the search for unwritten reads, which takes other paths.
#[track_caller]
pub fn check<T: AsRef<str>>(cases: &[(T, T, T)]) {
    check_in_version("4.1", cases);
}

#[track_caller]
pub fn check_in_version<T: AsRef<str>>(version: &str, cases: &[(T, T, T)]) {
    let failure = |(given, code, expected): &(T, T, T)| {
        let (given, code, expected) = (given.as_ref(), code.as_ref(), expected.as_ref());
        let outcome = Kernel::assemble(version, SKL, given, code)
            .map_err(|error| error.to_string())
            .and_then(|mut kernel| {
                kernel.compare(expected)?;
                kernel.launch.check_unwritten = true;
                kernel.compare(expected)
            });
        outcome.err().map(|problem| format!("{given} | {code}\n    {problem}\n"))
    };
    let failures: String = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "\n{failures}");
}
