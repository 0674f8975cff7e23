//! Any kernel runs to its end or to a fault, with the same result on any number of cores.

#![no_main]

use isakit::visa::Object;
use isakit::visa::run::{
    Argument, Failure, Grid, Launch, ParameterKind, PixelFormat, Program, Surface, ThreadId,
};
use libfuzzer_sys::arbitrary::Unstructured;
use libfuzzer_sys::fuzz_target;

/// Generated code soon faults, so the faulty instruction is taken out and the rest is tried.
const MOST_FAULTS: usize = 24;

fuzz_target!(|input: &[u8]| {
    let Some((&choices, rest)) = input.split_first() else { return };
    let generated = |_| Unstructured::new(rest).arbitrary().unwrap();
    let mut object = Object::parse(rest).unwrap_or_else(generated);
    for _ in 0..MOST_FAULTS {
        let Ok(program) = Program::new(&object, 0) else { return };
        let _ = program.obstacles();
        let [one, several] = [1, 2].map(|cores| {
            let mut launch = launch(&program, choices);
            launch.cores = cores;
            // A traced thread takes no shortcuts, so this also tests those.
            launch.trace = (cores == 1 && choices & 32 != 0).then(ThreadId::default);
            let outcome = program.run(&mut launch);
            let inputs = 0..program.parameters().len();
            (outcome, Vec::from_iter(inputs.map(|index| launch.surface(index).cloned())))
        });
        assert_eq!(one, several);
        let Err(Failure::Fault(fault)) = one.0 else { return };
        assert!(!fault.to_string().contains(|c: char| c.is_control() && c != '\n'), "{fault:?}");
        if object.kernels[0].body.remove_instruction(object.version, fault.location.index).is_err() {
            return;
        }
    }
});

fn launch(program: &Program, choices: u8) -> Launch {
    let is_chosen = |bit: usize| choices >> (bit % 8) & 1 == 1;
    let pattern = |size: usize| Vec::from_iter((0..size).map(|at| choices.wrapping_mul(at as u8)));
    // Only a launch of 32 threads is worth a second core, and starting one is slow.
    let grid = match choices % 8 {
        0 => Grid::groups([4, 2], [2, 2]),
        1..4 => Grid::groups([1, 1], [2, 1]),
        _ => Grid::threads(2, 1),
    };
    let mut launch = Launch::new(grid);
    launch.budget = 500;
    launch.check_unwritten = is_chosen(3) && is_chosen(4);
    for (index, parameter) in program.parameters().iter().enumerate() {
        let argument = match parameter.kind {
            ParameterKind::Surface if is_chosen(6 + index) => {
                Argument::Surface(Surface::picture(PixelFormat::Nv12, 8, 4, pattern(48)).unwrap())
            }
            ParameterKind::Surface => Argument::Surface(Surface::buffer(pattern(70))),
            _ => Argument::Bytes(pattern(parameter.size)),
        };
        launch.set(index, argument);
    }
    launch
}
