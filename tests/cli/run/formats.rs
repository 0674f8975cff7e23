//! Pictures of more than 8 bits, through the sampler, typed stores and PNG files.

use serde_json::json;

use super::json;
use super::raw::scaler;
use crate::sandbox::Sandbox;

/// The kernel copies one pixel.
const COPY: &str = "isakit run copy.cpp --global 1 --local 1 --arg step=0 --arg out=buffer:4";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("copy.cpp", scaler(1));
    sandbox
}

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn packed([red, green, blue, alpha]: [u32; 4]) -> Vec<u8> {
    (red | green << 10 | blue << 20 | alpha << 30).to_le_bytes().to_vec()
}

#[test]
fn a_pixel_keeps_its_value_from_one_format_to_another() {
    let sandbox = sandbox();
    for (from, pixel, to, expected) in [
        ("rgba", vec![0, 51, 255, 85], "rgba16", words(&[0, 0x3333, 0xffff, 0x5555])),
        ("rgba", vec![0, 51, 255, 85], "rgb10a2", packed([0, 205, 1023, 1])),
        ("rgb10a2", packed([341, 1023, 0, 2]), "rgba", vec![85, 255, 0, 170]),
        ("rg16", words(&[0x1234, 0xfedc]), "rgba16", words(&[0x1234, 0xfedc, 0, 0xffff])),
        ("gray16", words(&[0x8080]), "gray", vec![128]),
        // Halves: 0.5, -2, 4 and a NaN.
        ("rgba16f", words(&[0x3800, 0xc000, 0x4400, 0x7e00]), "rgba", vec![128, 0, 255, 0]),
        ("gray16f", words(&[0xc000]), "rgba32f", floats(&[-2.0, 0.0, 0.0, 1.0])),
        ("gray32f", floats(&[1000.0]), "gray16f", words(&[0x63d0])),
    ] {
        sandbox.write("in", pixel);
        sandbox.ok(&format!(
            "{COPY} --arg source={from}:1x1:in --arg target={to}:1x1 --save target=out"
        ));
        assert_eq!(sandbox.read("out"), expected, "{from} to {to}");
    }
}

#[test]
fn a_png_holds_all_of_their_bits() {
    let sandbox = sandbox();
    for (format, pixel) in [
        ("GRAY16", words(&[0x1235])),
        ("rgba16", words(&[1, 0x8001, 0xfffe, 0x4321])),
        ("rgb10a2", packed([1, 513, 1022, 2])),
        ("rgba16f", words(&[0x3800, 0x3555, 0, 0x3c00])),
    ] {
        sandbox.write("in", &pixel);
        let command = format!("{COPY} --arg target={format}:1x1 --arg source={format}:1x1");
        sandbox
            .ok(&format!("{command}:in --save target=a.png && {command}:a.png --save target=out"));
        assert_eq!(sandbox.read("out"), pixel, "{format}");
    }
    let command = format!("{COPY} --arg target=rg16:1x1 --save target=b.png");
    sandbox.refuses(&command, "no PNG has the two channels of rg16");
}

#[test]
fn they_are_compared_in_their_own_units() {
    let sandbox = sandbox();
    sandbox.write("a", packed([100, 200, 300, 3]));
    sandbox.write("b", packed([100, 203, 300, 3]));
    let command = format!(
        "{COPY} --against copy.cpp --arg source=rgb10a2:1x1:a --against-arg source=rgb10a2:1x1:b"
    );
    let line = json(&sandbox, 1, &format!("{command} --arg target=rgb10a2:1x1 --tolerance 2"));
    let first = &line["surfaces"][2]["differences"][0]["first"][0];
    assert_eq!(first["against"], json!([100, 203, 300, 3]));
    sandbox.ok(&format!("{command} --arg target=rgb10a2:1x1 --tolerance 3"));
    sandbox.exits(1, &format!("{command} --arg target=rgba32f:1x1 --tolerance 0.0029"));
    sandbox.ok(&format!("{command} --arg target=rgba32f:1x1 --tolerance 0.003"));
}
