//! PNG files, in and out.

use std::io::Cursor;

use png::BitDepth::{self, Eight, One, Sixteen};
use png::ColorType::{self, Grayscale, GrayscaleAlpha, Indexed, Rgb, Rgba};

use super::sandbox;
use crate::sandbox::Sandbox;

/// White, black, red, green and blue, with the values that BT.601 gives them in 8 and in 10 bits.
const COLOURS: [([u8; 3], [u8; 3], [u16; 3]); 5] = [
    ([255, 255, 255], [235, 128, 128], [940, 512, 512]),
    ([0, 0, 0], [16, 128, 128], [64, 512, 512]),
    ([255, 0, 0], [81, 90, 240], [326, 361, 960]),
    ([0, 255, 0], [145, 54, 34], [578, 215, 137]),
    ([0, 0, 255], [41, 240, 110], [164, 960, 439]),
];

/// A picture of 2 by 2.
fn png(colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 2);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == Indexed {
        encoder.set_palette(&[255, 255, 255, 0, 0, 0][..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

fn samples(file: &[u8]) -> (ColorType, Vec<u8>) {
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut data = vec![0; reader.output_buffer_size().unwrap()];
    (reader.next_frame(&mut data).unwrap().color_type, data)
}

fn command(surface: &str, to: &str) -> String {
    format!(
        "isakit run old.isa --threads 1x1 --arg 0={surface} --arg 1=gray:8x2 --arg 2=0 --save 0={to}"
    )
}

/// Loads a file into a surface that the kernel only reads, and saves that.
fn convert(sandbox: &Sandbox, shape: &str, (from, bytes): (&str, &[u8]), to: &str) -> Vec<u8> {
    sandbox.write(from, bytes);
    sandbox.ok(&command(&format!("{shape}:{from}"), to));
    sandbox.read(to)
}

#[test]
fn every_kind_of_png_gives_the_same_pixels() {
    let sandbox = sandbox();
    let levels = [0, 255, 255, 0];
    for file in [
        png(Grayscale, Eight, &levels),
        png(Grayscale, One, &[0x40, 0x80]),
        png(Grayscale, Sixteen, levels.map(|it| [it; 2]).as_flattened()),
        png(GrayscaleAlpha, Eight, levels.map(|it| [it, 255]).as_flattened()),
        png(Indexed, Eight, &[1, 0, 0, 1]),
        png(Rgb, Eight, levels.map(|it| [it; 3]).as_flattened()),
        png(Rgb, Sixteen, levels.map(|it| [it; 6]).as_flattened()),
    ] {
        assert_eq!(convert(&sandbox, "gray:2x2", ("in.PNG", &file), "out.raw"), levels);
        let rgba = levels.map(|it| [it, it, it, 255]).concat();
        assert_eq!(convert(&sandbox, "rgba:2x2", ("in.png", &file), "out.raw"), rgba);
    }
}

#[test]
fn gray_and_rgba_lose_nothing() {
    let sandbox = sandbox();
    let bytes = Vec::from_iter(0..=255);
    for (shape, colour) in [("gray:32x8", Grayscale), ("rgba:16x4", Rgba)] {
        let file = convert(&sandbox, shape, ("in.raw", &bytes), "out.png");
        assert_eq!(samples(&file), (colour, bytes.clone()));
        assert_eq!(convert(&sandbox, shape, ("in.png", &file), "out.raw"), bytes);
    }
}

#[test]
fn yuv_is_bt601_in_the_limited_range() {
    let sandbox = sandbox();
    for (rgb, [y, u, v], [y10, u10, v10]) in COLOURS {
        let file = png(Rgb, Eight, &rgb.repeat(4));
        let p010 = [y10, y10, y10, y10, u10, v10].map(|it| (it << 6).to_le_bytes()).concat();
        for (shape, raw, step) in [("nv12:2x2", vec![y, y, y, y, u, v], 1), ("p010:2x2", p010, 2)] {
            assert_eq!(convert(&sandbox, shape, ("in.png", &file), "out.raw"), raw);
            let (_, shown) = samples(&convert(&sandbox, shape, ("in.raw", &raw), "out.png"));
            assert_eq!(shown.len(), 12 * step);
            let mut pairs = shown.iter().step_by(step).zip(rgb.repeat(4));
            assert!(pairs.all(|(a, b)| a.abs_diff(b) <= 1), "{shape}: {shown:?} for {rgb:?}");
        }
    }
}

#[test]
fn each_block_of_four_pixels_has_its_own_chroma() {
    let sandbox = sandbox();
    let block = |index: usize| COLOURS[1 + index / 8 * 2 + index % 4 / 2];
    let luma = (0..16).map(|index| block(index).1[0]);
    let raw = Vec::from_iter(luma.chain(COLOURS[1..].iter().flat_map(|it| [it.1[1], it.1[2]])));
    let file = convert(&sandbox, "nv12:4x4", ("in.raw", &raw), "out.png");
    let mut pairs = samples(&file).1.into_iter().zip((0..16).flat_map(|index| block(index).0));
    assert!(pairs.all(|(a, b)| a.abs_diff(b) <= 1));
    assert_eq!(convert(&sandbox, "nv12:4x4", ("in.png", &file), "out.raw"), raw);

    let red_over_blue = png(Rgb, Eight, &[2, 2, 4, 4].map(|index| COLOURS[index].0).concat());
    let mixed = convert(&sandbox, "nv12:2x2", ("in.png", &red_over_blue), "out.raw");
    assert_eq!(mixed, [81, 81, 41, 41, 165, 175]);
}

#[test]
fn a_png_that_does_not_fit_is_refused() {
    let sandbox = sandbox();
    let file = png(Grayscale, Eight, &[0; 4]);
    sandbox.write("in.png", &file);
    sandbox.write("cut.png", &file[..45]);
    sandbox.ok("cp in.raw raw.png");
    for (surface, to, cause) in [
        ("gray:4x2:in.png", "out.raw", "in.png: the picture is 2x2, not 4x2"),
        ("gray:2x2:cut.png", "out.raw", "cut.png: cannot read it as a PNG"),
        ("gray:16x4:raw.png", "out.raw", "raw.png: cannot read it as a PNG"),
        ("buffer:4:in.png", "out.raw", "a buffer is no picture"),
        ("buffer:4", "out.png", "a buffer is no picture"),
    ] {
        sandbox.refuses(&command(surface, to), cause);
    }
}

#[test]
fn a_header_alone_takes_no_memory() {
    let sandbox = sandbox();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 16384, 16384);
    encoder.set_color(Rgba);
    encoder.set_depth(Sixteen);
    encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0x78, 0x9c]).unwrap();
    sandbox.write("huge.png", file);
    for (surface, cause) in [
        ("gray:16384x16384:huge.png", "too short for a picture of its size"),
        ("buffer:1000000000", "there is no memory"),
    ] {
        sandbox.refuses(&format!("ulimit -v 800000; {}", command(surface, "out.raw")), cause);
    }
}

#[test]
fn an_interlaced_png_gives_its_rows_in_order() {
    let sandbox = sandbox();
    let mut header = png::Info::with_size(2, 2);
    header.interlaced = true;
    // One stored block with Adam7's passes 1, 6 and 7, each behind its filter, and the checksum.
    let data = [0x78, 1, 1, 7, 0, !7, !0, 0, 1, 0, 2, 0, 3, 4, 0, 31, 0, 11];
    let mut file = Vec::new();
    let encoder = png::Encoder::with_info(&mut file, header).unwrap();
    encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &data).unwrap();
    assert_eq!(convert(&sandbox, "gray:2x2", ("in.png", &file), "out.raw"), [1, 2, 3, 4]);
}
