//! Any native code runs to its end or to a fault, with and without the interpreter's shortcuts.
//!
//! An input is a zebin, whose launch may be damaged too, or else the code of a raw kernel.

#![no_main]

use std::sync::LazyLock;

use isakit::Result;
use isakit::file::{File, Format, NewSource, OpenOptions};
use isakit::gpu::Platform;
use isakit::raw::Interface;
use isakit::run::{
    Grid, Launch, ParameterKind, PixelFormat, Plan, Program, Surface, ThreadId, Value,
};
use isakit_fuzz::{Script, assert_plain, survives};

/// The kernel's size is larger than any input, so all of the code counts.
const SOURCE: &str = r#"
void Add(vp::VpPlatformInterface &platform) {
    vp::KRN_ARG K_CURBE[] = {
        {K_BUFFER, 0, 0, 8, vp::ARG_KIND_INLINE, false, vp::AddressingModeStateless},
        {K_LINEAR_CLAMP_EDGE, 0, 0, 4, vp::ARG_KIND_SAMPLER},
    };
    vp::KRN_EXECUTE_ENV K_PARAM = {1, false, 128, false, true, 32, 0, 16, true, 8, false, true, true, {0, 0, 0}, 256, 256};
    vp::KRN_BTI K_BTI[] = {{K_PICTURE, 0}, {K_TABLE, 1}};
    platform.InitVpDelayedNativeAdvKernel((uint32_t *)((uint8_t *)K + 0), 1048576, K_CURBE, 2, 0, K_PARAM, K_BTI, 2, "k");
}
"#;

static TABLES: LazyLock<Interface> = LazyLock::new(|| {
    let array = NewSource::new("K").source(&[0; 16]).unwrap();
    let file = File::parse([array.text(), SOURCE].concat().into_bytes()).unwrap();
    file.find("K").unwrap().interfaces().unwrap().remove(0)
});

isakit_fuzz::mutator!(scripted);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut script, bytes) = Script::split(input);
    let plan = if bytes.starts_with(b"\x7fELF") {
        from_zebin(bytes, &mut script)
    } else {
        let Some(platform) = script.choose(Platform::known()) else { return };
        Program::raw(bytes, &TABLES, platform).map(|program| Plan::new(program, None))
    };
    let Ok(plan) = plan.map_err(assert_plain) else { return };
    let program = plan.program();
    survives(program.obstacles());

    let Ok(launch) = launch(program, &mut script).map_err(assert_plain) else { return };
    let [fast, traced] = [None, Some(ThreadId::default())].map(|trace| {
        let mut launch = launch.clone();
        launch.trace = trace;
        let outcome = program.run(&mut launch);
        let inputs = 0..program.parameters().len();
        (outcome, Vec::from_iter(inputs.map(|index| launch.surface(index).cloned())))
    });
    assert_eq!(fast, traced);
    fast.0.unwrap_or_else(assert_plain);
});

fn from_zebin(bytes: &[u8], script: &mut Script) -> Result<Plan> {
    let file = OpenOptions::new().format(Format::Zebin).parse(bytes)?;
    let entry = file.only()?;
    match script.choose(entry.runnables()?) {
        Some(kernel) => kernel.plan(None, None),
        None => entry.runnable(None)?.plan(None, None),
    }
}

fn launch(program: &Program, script: &mut Script) -> Result<Launch> {
    let grid = match program.required_group() {
        Some(group) => Grid::work_items(&group, &group)?,
        None => Grid::work_items(&[48], &[24])?,
    };
    let mut launch = Launch::new(grid);
    launch.budget = 200;
    launch.seed = script.pick(&[None, Some(1)]);
    launch.check_unwritten = script.index(4) == 0;
    for (index, parameter) in program.parameters().iter().enumerate() {
        assert_plain(parameter.takes());
        let value = match parameter.kind {
            ParameterKind::Surface if parameter.takes().contains("buffer") || script.flag() => {
                Value::Surface(Surface::buffer(vec![script.byte(); script.pick(&[256, 70])]))
            }
            ParameterKind::Surface => {
                Value::Surface(Surface::picture(PixelFormat::Nv12, 8, 4, vec![script.byte(); 48])?)
            }
            ParameterKind::Local => Value::Local(128),
            ParameterKind::Sampler => Value::Numbers("linear,mirror,normalized".to_owned()),
            _ => Value::Numbers(script.index(4).to_string()),
        };
        launch.give(program, index, value)?;
    }
    Ok(launch)
}
