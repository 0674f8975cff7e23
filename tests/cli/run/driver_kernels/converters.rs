//! The five kernels that split and join planes.

use super::{Builds, arguments};

const LAUNCH: &str = "--global 32x16 --local 16x2";
const PIXELS: usize = 32 * 16;

fn interleaved(planes: &[&[u8]]) -> Vec<u8> {
    (0..planes[0].len()).flat_map(|at| planes.iter().map(move |plane| plane[at])).collect()
}

pub(super) fn check(builds: &Builds) {
    check_subsampled(builds);
    check_444(builds);
}

fn check_subsampled(builds: &Builds) {
    let y = builds.noise("y", PIXELS);
    let u = builds.noise("u", PIXELS / 4);
    let v = builds.noise("v", PIXELS / 4);
    let uv = interleaved(&[&u, &v]);
    builds.sandbox.write("uv", &uv);

    let inputs = arguments(
        "WIDTH=32 HEIGHT=16 LUMAINDEX=0 CHROMAINDEXS=0,4,2,3 INPUT0PLY=gray:32x16:y \
         INPUT0PL1=gray:16x8:u INPUT0PL2=gray:16x8:v OUTPUTPLY=gray:32x16 OUTPUTPLUV=rg:16x8",
    );
    let joined =
        builds.run("fc_420PL3_input", &format!("{LAUNCH} {inputs}"), ["OUTPUTPLY", "OUTPUTPLUV"]);
    assert_eq!(joined, [&y[..], &uv]);

    let inputs = arguments(
        "WIDTH=32 HEIGHT=16 LUMAINDEX=0 UPLINDEX=0 VPLINDEX=1 INPUTPLY=gray:32x16:y \
         INPUTPLUV=rg:16x8:uv OUTPUTPLY=gray:32x16 OUTPUTPLU=gray:16x8 OUTPUTPLV=gray:16x8",
    );
    let outputs = ["OUTPUTPLY", "OUTPUTPLU", "OUTPUTPLV"];
    let split = builds.run("fc_420PL3_output", &format!("{LAUNCH} {inputs}"), outputs);
    assert_eq!(split, [&y[..], &u, &v]);

    // The chroma of 422H has half the width and all rows.
    let u = builds.noise("u", PIXELS / 2);
    let v = builds.noise("v", PIXELS / 2);
    let inputs = arguments(
        "WIDTHUV=16 HEIGHTUV=16 INPUTINDEX=0 OUTPUTINDEX=1,2,3,3 INPUTPLANE0=gray:32x16:y \
         INPUTPLANE1=gray:16x16:u INPUTPLANE2=gray:16x16:v OUTPUTPLANE0=gray:32x16 \
         OUTPUTPLANE1=rg:16x16",
    );
    let outputs = ["OUTPUTPLANE0", "OUTPUTPLANE1"];
    let joined = builds.run("fc_422HV_input", &format!("{LAUNCH} {inputs}"), outputs);
    assert_eq!(joined, [y, interleaved(&[&u, &v])]);
}

fn check_444(builds: &Builds) {
    let planes = ["r", "g", "b"].map(|name| builds.noise(name, PIXELS));
    let inputs = arguments(
        "INPUTINDEX=0,1,2,3 OUTPUTINDEX=0,1,2,3 PLANEINDEX=0 INPUTPLANE0=gray:32x16:r \
         INPUTPLANE1=gray:32x16:g INPUTPLANE2=gray:32x16:b OUTPUTPLANE=rgba:32x16",
    );
    let [joined] = builds.run("fc_444PL3_input", &format!("{LAUNCH} {inputs}"), ["OUTPUTPLANE"]);
    assert_eq!(joined, interleaved(&[&planes[0], &planes[1], &planes[2], &[255; PIXELS]]));

    builds.sandbox.write("rgba", joined);
    let inputs = arguments(
        "INPUTINDEX=0,1,2,3 OUTPUTINDEX=0,1,2,3 INPUTPLANE0=rgba:32x16:rgba \
         OUTPUTPLANE0=gray:32x16 OUTPUTPLANE1=gray:32x16 OUTPUTPLANE2=gray:32x16",
    );
    let outputs = ["OUTPUTPLANE0", "OUTPUTPLANE1", "OUTPUTPLANE2"];
    assert_eq!(builds.run("fc_444PL3_output", &format!("{LAUNCH} {inputs}"), outputs), planes);
}
