//! `isakit scan` on a 450 MB library, beside a plain read of the same file. Both are whole processes.

mod common;

use std::fs::File;
use std::io::Write;
use std::process::Command;

const SIZE: u64 = 450_000_000;

fn main() {
    // Copies of a real driver, so that the mix of code, data and objects is real.
    let driver = std::fs::read(common::driver_path()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("large.so");
    let mut file = File::create(&library).unwrap();
    (0..SIZE.div_ceil(driver.len() as u64)).for_each(|_| file.write_all(&driver).unwrap());
    file.set_len(SIZE).unwrap();
    file.sync_all().unwrap();

    let read = common::measure(Command::new("cat").arg(&library), 10);
    let scan =
        common::measure(Command::new(common::program()).args(["scan", "--json"]).arg(&library), 10);
    println!(
        "cat   {read}\nscan  {scan}, {:.2} times the read",
        scan.time.div_duration_f64(read.time)
    );
}
