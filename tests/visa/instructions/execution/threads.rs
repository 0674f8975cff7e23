//! Threads that work together, on any number of cores.

use isakit::run::{Grid, ThreadId};

use super::kernel::Kernel;

const CORES: [usize; 3] = [1, 2, 7];
const THREADS: u32 = 1200;

#[track_caller]
fn check_on_any_cores(grid: Grid, code: &str, expected: impl Iterator<Item = u32>) {
    let expected: Vec<String> = expected.map(|value| value.to_string()).collect();
    let mut kernel = Kernel::new(&format!("mem:ud 0*{}; o:ud; v:ud; x:ud", expected.len()), code);
    for cores in CORES {
        (kernel.launch.grid, kernel.launch.cores) = (grid, cores);
        assert_eq!(
            kernel.compare(&format!("mem:ud {}", expected.join(" "))),
            Ok(()),
            "{cores} cores"
        );
    }
}

/// Threads 0 and 3 of a group meet at barrier 0, and threads 1 and 2 at barrier 1.
const BARRIER_FOR_EACH_PAIR: &str =
    "shr (M1, 1) >v @o 1:ud; xor (M1, 1) >v @v @o; and (M1, 1) >v @v 1:ud
    nbarrier.signal @v 2:ub; nbarrier.wait @v";

#[test]
fn independent_threads() {
    let code = "mad (M1, 1) >o @%thread_y 40:uw @%thread_x; mul (M1, 1) >v @o @o; scatter.4 (M1, 1) mem 0:ud o.0 v.0";
    check_on_any_cores(Grid::threads(40, 30), code, (0..THREADS).map(|index| index * index));
}

#[test]
fn the_last_thread_to_write_a_place_wins() {
    let code = "mov (M1, 1) >v @%thread_x; scatter.4 (M1, 1) mem 0:ud o.0 v.0";
    check_on_any_cores(Grid::threads(THREADS, 1), code, [THREADS - 1].into_iter());
}

#[test]
fn a_thread_sees_what_those_that_it_waits_for_wrote() {
    let code = "wait 0x0:ub; mov (M1, 1) >o @%thread_x; gather.4 (M1, 1) mem 0:ud o.0 v.0; add (M1, 1) >v @v @o
        scatter.4 (M1, 1) mem 1:ud o.0 v.0; fence_global.E";
    let sums = (0..=THREADS).map(|count| (0..count).sum());
    check_on_any_cores(Grid::threads(THREADS, 1), code, sums);
}

#[test]
fn atomic_operations_happen_in_the_order_of_the_threads() {
    let code = "dword_atomic.inc (M1, 1) mem o.0 %null.0 %null.0 v.0; mov (M1, 1) >x @%thread_x
        scatter.4 (M1, 1) mem 1:ud x.0 v.0";
    check_on_any_cores(Grid::threads(THREADS, 1), code, [THREADS].into_iter().chain(0..THREADS));
}

#[test]
fn a_group_shares_local_memory_across_a_barrier() {
    for barrier in [
        "barrier",
        "sbarrier.signal; sbarrier.wait",
        "sbarrier.signal; sbarrier.wait; barrier",
        "nbarrier.signal 31:ub 4:ub; nbarrier.wait 31:ub; barrier",
        BARRIER_FOR_EACH_PAIR,
    ] {
        let code = format!(
            "mov (M1, 1) >x @%thread_x; and (M1, 1) >o @x 3:ud; scatter.4 (M1, 1) %slm 0:ud o.0 x.0; {barrier}
             xor (M1, 1) >o @o 3:ud; gather.4 (M1, 1) %slm 0:ud o.0 v.0; scatter.4 (M1, 1) mem 0:ud x.0 v.0"
        );
        check_on_any_cores(
            Grid::groups([THREADS / 4, 1], [4, 1]),
            &code,
            (0..THREADS).map(|x| x ^ 3),
        );
    }
}

#[test]
fn the_first_fault_is_reported_and_later_threads_leave_no_trace() {
    let code = "mov (M1, 1) >o @%thread_x; cmp.eq (M1, 1) p @o 700:ud; cmp.eq (M1, 1) q @o 1100:ud; or (M1, 1) p p q
        (p) ifcall (M1_NM, 1) @o 0 0; scatter.4 (M1, 1) mem 0:ud o.0 v.0";
    for cores in CORES {
        let mut kernel = Kernel::new(&format!("mem:ud 0*{THREADS}; o:ud; v:ud 0xffffffff"), code);
        (kernel.launch.grid, kernel.launch.cores) = (Grid::threads(THREADS, 1), cores);
        assert_eq!(kernel.fault().thread, ThreadId { x: 700, y: 0 });
        assert_eq!(
            kernel.launch.surface(0).unwrap().bytes(),
            [vec![0xff; 4 * 700], vec![0; 4 * 500]].concat()
        );
    }
}
