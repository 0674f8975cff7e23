//! The kernels for Xe3P and the driver's history, from the clone of it that `ISAKIT_HISTORY` names.

mod commits;
mod hdr_render;

use std::env;
use std::process::Command;

use super::{Builds, converters, luts, scalers};
use crate::sandbox::Sandbox;

const XE3P_COMMIT: &str = "857fb6d50";

fn source(commit: &str, path: &str) -> Vec<u8> {
    let clone = env::var_os("ISAKIT_HISTORY").expect("ISAKIT_HISTORY names a clone of the driver");
    let object = format!("{commit}:media_softlet/agnostic/Xe_R/{path}");
    let output = Command::new("git").arg("-C").arg(clone).args(["show", &object]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

pub(super) fn xe3p_source(kernel: &str) -> Vec<u8> {
    source(XE3P_COMMIT, &format!("Xe3P_LPG_base/vp/kernel/igvp{kernel}_xe3p.cpp"))
}

#[test]
#[ignore = "needs a clone of the media driver"]
fn the_builds_for_xe3p_match_those_for_xe2_and_the_references() {
    let builds = Builds { sandbox: Sandbox::new(), is_xe3p: true };
    converters::check(&builds);
    scalers::check(&builds);
    luts::check(&builds);
}
