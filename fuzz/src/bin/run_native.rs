//! Any native code runs to its end or to a fault, with and without the interpreter's shortcuts.

#![no_main]

use std::sync::LazyLock;

use isakit::file::{File, NewSource};
use isakit::gpu::Platform;
use isakit::raw::Interface;
use isakit::run::{Argument, Failure, Grid, Launch, PixelFormat, Program, Surface, ThreadId};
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
    let (mut script, code) = Script::split(input);
    let Some(platform) = script.choose(Platform::known()) else { return };
    let Ok(program) = Program::raw(code, &TABLES, platform).map_err(assert_plain) else { return };
    survives(program.obstacles());

    let mut launch = Launch::new(Grid::work_items(&[48], &[24]).unwrap());
    launch.budget = 200;
    launch.seed = script.pick(&[None, Some(1)]);
    launch.check_unwritten = script.index(4) == 0;
    let picture = Surface::picture(PixelFormat::Nv12, 8, 4, vec![script.byte(); 48]).unwrap();
    launch.set(0, Argument::Surface(Surface::buffer(vec![script.byte(); 70])));
    launch.set(1, Argument::Surface(picture));
    launch.set(2, Argument::Surface(Surface::buffer(vec![script.byte(); 70])));
    let [fast, traced] = [None, Some(ThreadId::default())].map(|trace| {
        let mut launch = launch.clone();
        launch.trace = trace;
        (program.run(&mut launch), [0, 1, 2].map(|index| launch.surface(index).cloned()))
    });
    assert_eq!(fast, traced);
    if let Err(Failure::Fault(fault)) = fast.0 {
        assert_plain(&fault);
    }
});
