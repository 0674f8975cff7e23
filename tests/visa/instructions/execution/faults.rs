//! What stops a thread, and how it is reported.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use isakit::run::FaultKind::{self, *};
use isakit::run::{Failure, Grid, Observer, Step, ThreadId};

use super::kernel::Kernel;

const GIVEN: &str = "a:ud 2; r:ud; mem:ud 0*8; pic:ub 0*8";

/// The kind, a part of the message, and code whose last instruction is at fault.
#[rustfmt::skip]
const FAULTS: &[(FaultKind, &str, &str)] = &[
    (OutOfBounds, "reads 4 bytes outside a variable of 256 bytes, at offset 256 of `a`", "mov (M1, 8) >r a(7,1)<1;1,0>"),
    (OutOfBounds, "writes 4 bytes outside a variable of 256 bytes, at offset 256 of `r`", "add (M1, 8) r(7,0)<2> $a 1:ud"),
    (OutOfBounds, "offset -4", "addr_add (M1_NM, 1) A0(0)<1> &a 0:uw; mov (M1, 1) >r r[A0(0),-4]<0;1,0>:ud"),
    (OutOfBounds, "never set", "mov (M1, 1) >r r[A0(0),0]<0;1,0>:ud"),
    (OutOfBounds, "writes 64 bytes", "oword_ld (4) mem 0:ud r.224"),
    (OutOfBounds, "offset 1024 of local memory", "oword_st (1) %slm 64:ud a.0"),
    (Unwritten, "offset 4 of `x`", ".decl x v_type=G type=ud num_elts=2; mov (M1, 1) >x 1:ud; mov (M1, 2) >r $x"),
    (Unwritten, "offset 10 of `x`", ".decl x v_type=G type=uw num_elts=8; add (M1, 1) >r @a x(0,5)<0;1,0>"),
    (Unwritten, "offset 0 of `x`", ".decl x v_type=G type=ud num_elts=4; oword_st (1) mem 0:ud x.0"),
    (Unwritten, "local memory", "oword_st (1) %slm 0:ud a.0; oword_ld (2) %slm 0:ud r.0"),
    (Barrier, "never reaches", "barrier"),
    (Barrier, "has not signalled", "sbarrier.wait"),
    (Barrier, "has not signalled", "nbarrier.wait 1:ub"),
    (Barrier, "too few threads", "nbarrier.signal 1:ub 9:ub; nbarrier.wait 1:ub"),
    (Invalid, "below 32", "nbarrier.signal 32:ub 1:ub"),
    (Budget, "budget", "again:; jmp (M1, 1) again"),
    (CallDepth, "nested", "again:; call (M1_NM, 1) again"),
    (Unsupported, "`raw_send`", "raw_send (M1, 8) 0x2 1 1 0x0:ud a.0 r.0"),
    (Unsupported, "`%hw_id`", "mov (M1, 1) >r @%hw_id"),
    (Unsupported, "`bti`", "lsc_load.ugm (M1, 1) r:d32 flat[a]:a64"),
    (Unsupported, "`%hw_id`", ".decl h v_type=G type=ud num_elts=1 alias=<%hw_id, 0>; mov (M1, 1) >r @h"),
    (OutOfBounds, "never set", "addr_add (M1_NM, 1) A0(0)<1> &a 0:uw; mov (M1_NM, 1) A0(0)<1> 0:uw; mov (M1, 1) >r r[A0(0),0]<0;1,0>:ud"),
    (Invalid, "2 labels", "x:; switchjmp (M1, 1) @a (x, x)"),
    (Invalid, "no function", "ifcall (M1, 8) @a 0 0"),
    (Invalid, "needs a picture", "media_ld (4,1) mem 0 0:ud 0:ud r.0"),
    (Invalid, "needs a buffer", "oword_ld (1) pic 0:ud r.0"),
    (Invalid, "no plane 1", "media_ld (4,1) pic 1 0:ud 0:ud r.0"),
    (Invalid, "multiple of 4", "oword_ld_unaligned (1) mem 2:ud r.0"),
    (Invalid, "multiple of 4", "dword_atomic.inc (M1, 1) mem a.0 %null.0 %null.0 %null.0"),
    (Invalid, "is null", "dword_atomic.add (M1, 1) mem r.0 %null.0 %null.0 %null.0"),
    (Invalid, "execution size of 1", "sad2 (M1, 1) >r $a $a"),
];

#[test]
fn each_fault_names_its_thread_instruction_and_line() {
    for &(kind, message, code) in FAULTS {
        let (before, last) = code.rsplit_once("; ").unwrap_or(("", code));
        let code = format!(
            "FILE \"k.cpp\"; LOC 7; cmp.ne (M1, 1) p @%thread_x 2:uw; (p) jmp (M1, 1) end
             {before}; LOC 42; {last}; LOC 43; end:"
        );
        let mut kernel = Kernel::new(GIVEN, &code);
        kernel.launch.grid = Grid::groups([1, 1], [4, 1]);
        (kernel.launch.budget, kernel.launch.check_unwritten) = (1000, kind == Unwritten);
        let fault = kernel.fault();
        assert_eq!((fault.kind, fault.thread), (kind, ThreadId { x: 2, y: 0 }), "{fault}");
        assert!(fault.message.contains(message), "{fault}");
        assert!(fault.location.text.contains(last.split(' ').next().unwrap()), "{fault}");
        assert!(fault.to_string().ends_with("k.cpp:42"), "{fault}");
    }
}

#[test]
fn what_does_not_run_is_no_fault() {
    let code = ".decl x v_type=G type=ud num_elts=4; setp (M1_NM, 8) p 0x1:uw; mov (M1, 1) >x 5:ud
        (p) mov (M1, 8) >r $x; jmp (M1, 1) end; raw_send (M1, 8) 0x2 1 1 0x0:ud a.0 r.0; end:";
    let mut kernel = Kernel::new(GIVEN, code);
    kernel.launch.check_unwritten = true;
    kernel.compare("r:ud 5 0").unwrap();
    let obstacles = kernel.program.obstacles();
    assert_eq!(
        Vec::from_iter(obstacles.iter().map(|it| (it.kind, it.location.index))),
        [(Unsupported, 5)]
    );
}

/// A part of the message, and code that no launch can get through.
#[rustfmt::skip]
const OBSTACLES: &[(&str, &str)] = &[
    ("never set to one", ".decl t v_type=T num_elts=1; movs (M1_NM, 1) t(0) 0:ud; oword_st (1) t 0:ud a.0"),
    ("never set to one", ".decl t v_type=T num_elts=1; movs (M1_NM, 1) t(0) 1:ud; oword_st (1) t 0:ud a.0"),
    ("never set to one", ".decl t v_type=T num_elts=1; gather_scaled.4 (M1, 1) t 0:ud a.0 r.0"),
    ("constant `bti`", "lsc_load.ugm (M1, 1) r:d32 bti(1)[a]:a32"),
    ("at offset 256 of `a`", "mov (M1, 8) >r a(7,1)<1;1,0>"),
    ("writes 64 bytes", "oword_ld (4) mem 0:ud r.224"),
    ("reads 4 bytes", "media_st (4,9) pic 0 0:ud 0:ud r.224"),
    ("writes 4 bytes", "gather_scaled.4 (M1, 16) mem 0:ud a.0 r.224"),
    ("takes floats", "sqrt (M1, 1) >r @a"),
    ("no path leads to a `ret`", "again:; jmp (M1, 1) again"),
];

#[test]
fn what_no_launch_gets_through_is_an_obstacle() {
    for (message, code) in OBSTACLES {
        let mut kernel = Kernel::new(GIVEN, code);
        let obstacles = kernel.program.obstacles();
        assert!(obstacles.len() == 1 && obstacles[0].message.contains(message), "{obstacles:?}");
        kernel.launch.budget = 100;
        assert_eq!(kernel.fault().location, obstacles[0].location, "{code}");
    }
}

#[test]
fn a_group_shares_a_budget_of_work() {
    // The messages have no lane on, so they are quick, though they count as slow.
    let code = "again:; (p) lsc_load.slm (M1, 32) r:d32x64 flat[a]:a32; barrier; jmp (M1, 1) again";
    let mut kernel = Kernel::new(GIVEN, code);
    kernel.launch.grid = Grid::groups([1, 1], [32, 32]);
    let fault = kernel.fault();
    assert_eq!((fault.kind, fault.message.contains("its group")), (Budget, true), "{fault}");
}

#[test]
fn the_recursion_of_a_whole_group_is_bounded() {
    // One thread may save 100 times 4 KiB, but 1,024 of them would hold 400 MiB at the barrier.
    let code = "mov (M1, 1) >%arg 100:ud; fcall (M1_NM, 1) deep 1 0; mov (M1, 1) >r 1:ud ---
        .global_function \"deep\"; .decl large v_type=G type=ud num_elts=1023; .decl more v_type=P num_elts=1
        .function \"entry\"; add (M1, 1) >%arg @%arg -1:d; cmp.ne (M1, 1) more @%arg 0:ud
        (more) fcall (M1_NM, 1) deep 1 0; barrier; fret (M1_NM, 1)";
    let mut kernel = Kernel::new("r:ud", code);
    kernel.compare("r:ud 1").unwrap();
    kernel.launch.grid = Grid::groups([1, 1], [32, 32]);
    let fault = kernel.fault();
    assert_eq!((fault.kind, fault.message.contains("memory")), (CallDepth, true));
}

#[test]
fn code_must_end_in_a_return() {
    let fault = Kernel::new("", "call (M1_NM, 1) s --- .function \"s\"").fault();
    assert_eq!((fault.kind, fault.location.text.as_str()), (Invalid, "the end of the code"));
}

#[test]
fn no_thread_starts_after_the_stop_flag_is_set() {
    struct Stopper(Arc<AtomicBool>);
    impl Observer for Stopper {
        fn step(&mut self, _: Step) {
            self.0.store(true, Ordering::Relaxed);
        }
    }
    let mut kernel = Kernel::new("a:ub 7*16; mem:ub 0*32", "oword_st (1) mem @%thread_x a.0");
    let (launch, flag) = (&mut kernel.launch, Arc::default());
    (launch.grid, launch.trace) = (Grid::threads(2, 1), Some(ThreadId::default()));
    launch.stop = Some(Arc::clone(&flag));
    assert_eq!(kernel.program.run_observed(launch, &mut Stopper(flag)), Err(Failure::Stopped));
    assert_eq!(launch.surface(1).unwrap().bytes(), [[7; 16], [0; 16]].concat());
}

#[test]
fn a_trace_shows_what_one_thread_wrote() {
    struct Steps(Vec<String>);
    impl Observer for Steps {
        fn step(&mut self, Step { location, written, .. }: Step) {
            self.0.push(format!("{} {}", location.index, written.join(" ")));
        }
    }
    let code = "add (M1, 2) >r $a @%thread_x; cmp.lt (M1, 2) p $r 0:w; (p) mov (M1, 2) >f $r; oword_ld (1) mem 0:ud a.0";
    let mut kernel = Kernel::new("a:w -5 5; r:w; f:f; mem:ub 1 2", code);
    (kernel.launch.grid, kernel.launch.trace) =
        (Grid::threads(3, 2), Some(ThreadId { x: 2, y: 1 }));
    let mut steps = Steps(Vec::new());
    kernel.program.run_observed(&mut kernel.launch, &mut steps).unwrap();
    assert_eq!(steps.0[..4], ["1 -3 7", "2 1 0", "3 -3.0 _", "4 01020000000000000000000000000000"]);
    // Six stores save the variables, and a `ret` follows.
    assert_eq!(steps.0.len(), 4 + 7);
}
