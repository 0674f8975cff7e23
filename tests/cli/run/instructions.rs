//! What native instructions do, in a raw kernel whose work item x stores `r20` at word x.

use isakit::file::File;
use isakit::gpu::Platform;
use isakit::run::{Argument, Failure, FaultKind, Grid, Launch, PixelFormat, Program, Surface};

use super::raw::{code, source};

const ITEMS: u32 = 32;

pub(super) fn storing(body: &str) -> String {
    format!(
        "{body}
         shl (16|M0) r40.0<1>:q r10.0<1;1,0>:d 2:w
         add (16|M0) r40.0<1>:q r40.0<1;1,0>:q r4.3<0;1,0>:q
         send.ugm (16|M0) null r40 r20:1 0x0 0x04000584"
    )
}

/// Takes the tables from a source, and then any code.
fn translator(size: usize) -> impl Fn(&[u8]) -> isakit::Result<Program> {
    let file = File::parse(source(&vec![0; size]).into_bytes()).unwrap();
    let tables = file.find("DEMO_XE2").unwrap().interfaces().unwrap().remove(0);
    move |code| Program::raw(code, &tables, Platform::XE2)
}

fn launch() -> Launch {
    let mut launch = Launch::new(Grid::work_items(&[ITEMS], &[ITEMS]).unwrap());
    let picture = Surface::picture(PixelFormat::Rgba, 2, 2, vec![7; 16]).unwrap();
    launch.set(0, Argument::Surface(Surface::buffer(vec![0; 4 * ITEMS as usize])));
    launch.set(1, Argument::Surface(picture.clone()));
    launch.set(2, Argument::Bytes(vec![0; 8]));
    launch.set(3, Argument::Surface(picture));
    launch.seed = Some(1);
    launch.budget = 1000;
    launch
}

fn run(body: &str, check_unwritten: bool) -> Result<Vec<u32>, Failure> {
    let code = code(&storing(body));
    let mut launch = launch();
    launch.check_unwritten = check_unwritten;
    translator(code.len())(&code)?.run(&mut launch)?;
    let words = launch.surface(0).unwrap().bytes().as_chunks().0;
    Ok(words.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

/// A run that checks for unwritten bytes takes no shortcuts, so both ways are held to `expected`.
#[track_caller]
fn check(body: &str, expected: impl Fn(u32) -> u32) {
    for check_unwritten in [false, true] {
        assert_eq!(run(body, check_unwritten), Ok((0..ITEMS).map(&expected).collect()));
    }
}

const PRODUCT: &str = "
    add (16|M0) r12.0<1>:ud r10.0<1;1,0>:ud 0xF0000000:ud
    (W) mul (16|M0) acc0.0<1>:ud r12.0<1;1,0>:ud 0x79B9:uw
    mach (16|M0) r20.0<1>:ud r12.0<1;1,0>:ud 0x9E3779B9:ud";

#[test]
fn a_product_takes_two_steps_through_the_accumulator() {
    let product = |x| u64::from(x + 0xf000_0000) * 0x9e37_79b9;
    check(PRODUCT, |x| (product(x) >> 32) as u32);
    check(&PRODUCT.replace("mach", "macl"), |x| product(x) as u32);
    check(&format!("{PRODUCT}\nmov (16|M0) r20.0<1>:ud acc0.0<1;1,0>:ud"), |x| product(x) as u32);
}

#[test]
fn a_carry_goes_to_the_accumulator() {
    let body = "addc (16|M0) r12.0<1>:ud r10.0<1;1,0>:ud 0xFFFFFFF6:ud
                mov (16|M0) r20.0<1>:ud acc0.0<1;1,0>:ud";
    check(body, |x| u32::from(x >= 10));
}

#[test]
fn the_most_negative_dword_keeps_its_sign() {
    let value = |x| i32::MIN + x as i32;
    let after =
        |line: &str| format!("add (16|M0) r12.0<1>:ud r10.0<1;1,0>:ud 0x80000000:ud\n{line}");
    let shift = "asr (16|M0) r20.0<1>:d -r12.0<1;1,0>:d 4:w";
    check(&after(shift), |x| (value(x).wrapping_neg() >> 4) as u32);
    let convert = "mov (16|M0) r20.0<1>:f (abs)r12.0<1;1,0>:d";
    check(&after(convert), |x| (value(x).wrapping_abs() as f32).to_bits());
    let saturate = "add (16|M0) (sat)r20.0<1>:d -r12.0<1;1,0>:d -5:w";
    check(&after(saturate), |x| value(x).wrapping_neg().saturating_sub(5) as u32);
    let widen = "mov (16|M0) r14.0<1>:q -r12.0<1;1,0>:d
                 mov (16|M0) r20.0<1>:d r14.1<2;1,0>:d";
    check(&after(widen), |x| (value(x).wrapping_neg() >> 31) as u32);
}

#[test]
fn a_condition_sets_a_flag_that_is_also_an_operand() {
    let body = "(W) mov (1|M0) f1.0<1>:ud 0x1234:ud
                and (16|M0) (ne)f1.1 r12.0<1>:d r10.0<1;1,0>:d 1:w
                mov (16|M0) r20.0<1>:ud f1.0<0;1,0>:ud
                (~f1.1) mov (16|M0) r20.0<1>:ud 0x5:uw";
    check(body, |x| if x % 2 == 1 { 0xaaaa_1234 } else { 5 });
}

const LOOP: &str = "
        mov (16|M0) r20.0<1>:d 0:w
        mov (16|M0) r12.0<1>:d r10.0<1;1,0>:d
        cmp (16|M0) (eq)f0.0 null<1>:d r12.0<1;1,0>:d 0:w
        (f0.0) goto (16|M0) done done
    again:
        call (16|M0) r30.0 step
        add (16|M0) (gt)f0.0 r12.0<1>:d r12.0<1;1,0>:d -1:w
        (f0.0) goto.b (16|M0) done again
    done:
        join (16|M0) last
    last:
        (W) jmpi store
    step:
        add (16|M0) r20.0<1>:d r20.0<1;1,0>:d r12.0<1;1,0>:d
        ret (16|M0) r30.0
    store:";

#[test]
fn lanes_loop_and_call_on_their_own() {
    check(LOOP, |x| x * (x + 1) / 2);
}

/// Before Gen11, compilers call a function by jumping to it and back.
#[test]
fn lanes_that_wait_stay_off_while_a_jump_is_past_their_place() {
    let body = "
            mov (16|M0) r20.0<1>:d 1:w
            and (16|M0) (ne)f0.0 null<1>:d r10.0<1;1,0>:d 1:w
            (f0.0) goto (16|M0) done done
            (W) jmpi far
        back:
            add (16|M0) r20.0<1>:d r20.0<1;1,0>:d 10:w
        done:
            join (16|M0) last
        last:
            add (16|M0) r20.0<1>:d r20.0<1;1,0>:d 100:w
            (W) jmpi store
        far:
            add (16|M0) r20.0<1>:d r20.0<1;1,0>:d 1000:w
            (W) jmpi back
        store:";
    check(body, |x| if x % 2 == 1 { 101 } else { 1111 });
}

#[test]
fn pauses_and_flushes_change_nothing() {
    let body = "(W) mov (1|M0) tm0.4<1>:ud 0x3E0:uw
                (W) mov (1|M0) null<1>:ud tm0.0<0;1,0>:ud
                (W) send.smpl (16|M0) r12 r0 null:0 0x0 0x021BF000
                mov (16|M0) r20.0<1>:d r10.0<1;1,0>:d";
    check(body, |x| x);
}

/// Each item adds its x to one word of local memory, and reads the sum behind a barrier.
const SUM: &str = "
    mov (16|M0) r12.0<1>:d 0:w
    (W) mov (16|M0) r14.0<1>:d 0:w
    send.slm (16|M0) null r12 r12:1 0x0 0x02000504
    (W) send.gtwy (1|M0) null r14 null:0 0x0 0x02000004
    (W) sync.bar 0x0
    send.slm (16|M0) null r12 r10:1 0x0 0x0200050C
    (W) send.gtwy (1|M0) null r14 null:0 0x0 0x02000004
    (W) sync.bar 0x0
    send.slm (16|M0) r20 r12 null:0 0x0 0x02100500";

#[test]
fn threads_share_local_memory_across_a_barrier() {
    check(SUM, |_| (0..ITEMS).sum());
}

#[test]
fn floats_round_as_the_control_register_says() {
    let sum = "mov (16|M0) r12.0<1>:f r10.0<1;1,0>:d
               add (16|M0) r12.0<1>:f r12.0<1;1,0>:f 0x4B800000:f
               mov (16|M0) r20.0<1>:d r12.0<1;1,0>:f";
    // From 2 to the 24th on, only even numbers are floats.
    check(sum, |x| ((1 << 24) + x) as f32 as u32);
    let towards_zero = format!("(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x30:uw\n{sum}");
    check(&towards_zero, |x| (1 << 24) + (x & !1));
}

#[test]
fn what_cannot_run_is_a_fault_that_names_it() {
    use FaultKind::{Barrier, Budget, Invalid, OutOfBounds, Unsupported};
    for (body, kind, cause) in [
        ("dpas.8x8 (16|M0) r20:f r20:f r30:hf r40.0:hf", Unsupported, "matrix unit"),
        ("send.smpl (16|M0) r20 r12 null:0 0x0 0x04428000", Unsupported, "gather4"),
        ("mov (1|M0) r20.0<1>:ud tm0.0<0;1,0>:ud", Unsupported, "`tm0`"),
        ("mov (1|M0) (ne)f0.0 null<1>:ud tm0.0<0;1,0>:ud", Unsupported, "`tm0`"),
        ("add (16|M0) r10.0<1>:d r10.0<1;1,0>:d 1:w", OutOfBounds, "a buffer that has 128"),
        ("(W) mov (1|M0) r4.3<1>:q 8:w", OutOfBounds, "nothing lies at the address 0x8"),
        ("mov (16|M0) r130.0<1>:d 0:w", OutOfBounds, "byte 0 of r130"),
        ("ret (16|M0) r0.7", Invalid, "not that of the last call"),
        ("(W) sync.bar 0x0", Barrier, "has not signalled"),
        ("again:\n(W) jmpi again", Budget, "budget"),
    ] {
        let Err(Failure::Fault(fault)) = run(body, false) else { panic!("{body} has no fault") };
        assert_eq!(fault.kind, kind, "{fault}");
        assert!(fault.message.contains(cause), "{fault}");
    }
}

#[test]
fn damaged_code_runs_alike_with_and_without_shortcuts() {
    let pictures = "send.smpl (16|M0) r24 r10 null:0 0x0 0x04438000
                    mad (16|M0) r24.0<1>:f r24.0<1;0>:f -r25.0<1;0>:f r26.0<1>:f
                    send.tgm (16|M0) null r10 r24:4 0x01000000 0x6400F506";
    let code = code(&storing(&[PRODUCT, SUM, pictures, LOOP].join("\n")));
    let translate = translator(code.len());
    let mut finished = 0;
    for bit in 0..8 * code.len() {
        let mut damaged = code.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        let program = translate(&damaged).unwrap();
        let [fast, traced] = [None, Some(Default::default())].map(|trace| {
            let mut launch = launch();
            launch.budget = 200;
            launch.trace = trace;
            (program.run(&mut launch), launch.surface(0).cloned(), launch.surface(3).cloned())
        });
        assert_eq!(fast, traced, "bit {bit}");
        finished += usize::from(fast.0.is_ok());
    }
    assert!(finished > code.len(), "only {finished} ran to their end");
}
