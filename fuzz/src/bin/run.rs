//! Any kernel runs to its end or to a fault, with the same result on any number of cores.

#![no_main]

use isakit::gpu::Platform;
use isakit::run::{
    Argument, Failure, Grid, Launch, Parameter, ParameterKind, PixelFormat, Program, Surface,
    ThreadId,
};
use isakit::visa::Object;
use isakit_fuzz::{Script, assert_plain, survives};
use libfuzzer_sys::arbitrary::Unstructured;

/// Changed code soon faults, so the faulty instruction is taken out and the rest is tried.
const MOST_FAULTS: usize = 6;

isakit_fuzz::mutator!(scripted);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut script, document) = Script::split(input);
    let mut object: Object = match Object::parse(document) {
        Ok(object) => object,
        Err(_) if document.starts_with(b"CISA") => return,
        Err(_) => Unstructured::new(document).arbitrary().unwrap(),
    };
    let platform = script.pick(&[None, Some(Platform::SKL), Some(Platform::PVCXT)]);
    let Ok(mut program) = translate(&object, platform).map_err(assert_plain) else { return };
    survives(program.obstacles());
    let Ok(launch) = launch(&program, &mut script).map_err(assert_plain) else { return };
    // A traced thread takes no shortcuts, so a trace also tests those.
    let trace = (script.index(4) == 0).then(ThreadId::default);
    for _ in 0..MOST_FAULTS {
        let [one, several] = [(1, trace), (2, None)].map(|(cores, trace)| {
            let mut launch = launch.clone();
            (launch.cores, launch.trace) = (cores, trace);
            let outcome = program.run(&mut launch);
            let inputs = 0..program.parameters().len();
            (outcome, Vec::from_iter(inputs.map(|index| launch.surface(index).cloned())))
        });
        assert_eq!(one, several);
        let Err(Failure::Fault(fault)) = one.0 else { return };
        assert_plain(&fault);
        assert_plain(fault.kind.name());
        let removal =
            object.kernels[0].body.remove_instruction(object.version, fault.location.index);
        match removal.and_then(|()| translate(&object, platform)) {
            Ok(rest) => program = rest,
            Err(_) => return,
        }
    }
});

fn translate(object: &Object, platform: Option<Platform>) -> isakit::Result<Program> {
    match platform {
        Some(platform) => Program::for_platform(object, 0, platform),
        None => Program::new(object, 0),
    }
}

fn launch(program: &Program, script: &mut Script) -> isakit::Result<Launch> {
    // Only a launch of 32 threads is worth a second core, and starting one is slow.
    let mut launch = Launch::new(match script.index(16) {
        0 => Grid::groups([4, 2], [2, 2]),
        1 => Grid::groups([script.pick(&[0, 1, 1 << 17]), 1], [script.pick(&[1, 1025]), 1]),
        2..8 => Grid::groups([1, 1], [2, 1]),
        _ => Grid::threads(2, 1),
    });
    launch.budget = 500;
    launch.seed = script.pick(&[None, Some(1)]);
    launch.check_unwritten = script.index(4) == 0;
    let (seed, odd_one) = (script.byte(), script.index(4 * program.parameters().len()));
    for (index, parameter) in program.parameters().iter().enumerate() {
        let pattern = |size: usize| Vec::from_iter((0..size).map(|at| seed.wrapping_mul(at as u8)));
        let argument = match parameter.kind {
            _ if index == odd_one => odd_argument(parameter, script)?,
            ParameterKind::Surface if script.flag() => {
                let format: PixelFormat = script.pick(&["gray", "nv12", "p010", "rgba"]).parse()?;
                let picture = Surface::picture(format, 8, 4, pattern(format.size(8, 4)?))?;
                Some(Argument::Surface(picture))
            }
            ParameterKind::Surface => Some(Argument::Surface(Surface::buffer(pattern(70)))),
            ParameterKind::Value => Some(Argument::Bytes(pattern(parameter.size))),
            _ => None,
        };
        if let Some(argument) = argument {
            launch.set(index, argument);
        }
    }
    Ok(launch)
}

/// One that is typed, or missing, or may not suit its parameter.
fn odd_argument(parameter: &Parameter, script: &mut Script) -> isakit::Result<Option<Argument>> {
    Ok(match script.index(8) {
        0 => None,
        1 => Some(Argument::Bytes(script.bytes())),
        2 => {
            let [width, height] = [script.number() as u32, script.number() as u32];
            let picture = Surface::picture(PixelFormat::Nv12, width, height, script.bytes())?;
            Some(Argument::Surface(picture))
        }
        _ => {
            let bytes =
                parameter.parse(&script.text(&["1", "-2", "0x10", "0.5", "1,2", "1e40"]))?;
            assert_eq!(bytes.len(), parameter.size);
            Some(Argument::Bytes(bytes))
        }
    })
}
