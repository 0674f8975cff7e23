//! Real commits, each of which does what its message says.

use serde_json::json;

use super::super::scalers::{common_layer, common_target};
use super::super::{arguments, luts};
use super::source;
use crate::run::json;
use crate::sandbox::Sandbox;

const COMPARE: &str = "isakit run new.cpp --against old.cpp";
const COMMON: &str = "Xe2_HPG/vp/kernel/igvpfc_common_xe2.cpp";
const COMMON_INPUTS: &str =
    "LAYERNUMBER=1 IMAGEPARAM0=buffer:156:layer OUTPUTPARAM=buffer:80:target INPUT0PL0=rgba:32x16";

fn around(commit: &str, path: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("old.cpp", source(&format!("{commit}^"), path));
    sandbox.write("new.cpp", source(commit, path));
    sandbox
}

/// The old kernel wrote YUY2 as single bytes, and a surface is at most 16,384 wide.
#[test]
#[ignore = "needs a clone of the media driver"]
fn packed_422_was_not_written_past_8192_pixels() {
    let sandbox = around("0db803660", COMMON);
    let size = [8320, 2];
    sandbox.write("layer", common_layer(size, [0, 1, 2, 3], [1.0, 0.0]));
    sandbox.write("target", common_target(size, [0, 1, 0, 1], true));
    sandbox.write("old_target", common_target(size, [0, 1, 3, 0], true));
    let command = format!(
        "{COMPARE} --global 8320x2 --local 128x2 {} --arg OUTPUTPL0=rg:8320x2 \
         --against-arg OUTPUTPARAM=buffer:80:old_target --against-arg OUTPUTPL0=gray:16384x2",
        arguments(COMMON_INPUTS)
    );
    let difference = &json(&sandbox, 1, &command)["surfaces"][1]["differences"][0];
    assert_eq!(difference["box"], json!({"left": 8192, "top": 0, "right": 8319, "bottom": 1}));
    assert_eq!(difference["count"], 2 * 128);
}

#[test]
#[ignore = "needs a clone of the media driver"]
fn converted_colours_were_not_clamped() {
    let sandbox = around("a584e987e", COMMON);
    sandbox.write("layer", common_layer([48, 40], [0, 1, 2, 3], [1.5, -0.25]));
    sandbox.write("target", common_target([48, 40], [0, 1, 2, 3], false));
    let inputs = arguments(COMMON_INPUTS);
    let command =
        format!("{COMPARE} --global 128x40 --local 128x2 {inputs} --arg OUTPUTPL0=rgba32f:48x40");
    let line = json(&sandbox, 1, &command);
    for pixel in line["surfaces"][1]["differences"][0]["first"].as_array().unwrap() {
        for channel in 0..4 {
            let old = pixel["against"][channel].as_f64().unwrap();
            assert_eq!(pixel["value"][channel], old.clamp(0.0, 1.0));
        }
    }
}

#[test]
#[ignore = "needs a clone of the media driver"]
fn a_new_compiler_and_moved_arguments_leave_the_table_as_it_was() {
    for (commit, path) in [
        ("857fb6d50", "Xe3P_LPG_base/vp/kernel/igvp3dlut_xe3p.cpp"),
        ("9741b50fd", "Xe2_HPG/vp/kernel/igvp3dlut_xe2.cpp"),
    ] {
        let sandbox = around(commit, path);
        sandbox.write("coefficients", luts::coefficients(true));
        let command = format!("{COMPARE} {}", luts::flags(9, 2));
        assert_eq!(json(&sandbox, 2, &command)["verdict"], "not-run");
        sandbox.ok(&format!("{command} --allow-unreached"));
    }
}
