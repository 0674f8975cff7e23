//! The standards' curves, and the driver's tone mapping from HDR10 to sRGB.

pub type Rgb = [f64; 3];

pub const BT2020_TO_BT709: [Rgb; 3] = [
    [1.660490, -0.587639, -0.072852],
    [-0.124550, 1.132899, -0.008348],
    [-0.018151, -0.100579, 1.118730],
];

/// The constants of SMPTE ST 2084.
pub const PQ_C: [f64; 3] = [3424.0 / 4096.0, 2413.0 / 128.0, 2392.0 / 128.0];
pub const PQ_M: [f64; 2] = [2610.0 / 16384.0, 2523.0 / 32.0];

/// The shares of red, green and blue in the brightness that is mapped.
pub const WEIGHTS: Rgb = [0.25, 0.625, 0.125];

/// The corners of a curve from light, where 1 is 10,000 nits, to that of an SDR display.
pub type Curve = [(f64, f64); 6];

pub const CURVE: Curve =
    [(0.0, 0.0), (0.03125, 0.7), (0.09375, 0.9), (0.125, 0.95), (0.21875, 0.99), (0.40625, 1.0)];

pub fn dot(a: Rgb, b: Rgb) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn light_of_pq(signal: f64) -> f64 {
    let power = signal.clamp(0.0, 1.0).powf(1.0 / PQ_M[1]);
    ((power - PQ_C[0]).max(0.0) / (PQ_C[1] - PQ_C[2] * power)).powf(1.0 / PQ_M[0])
}

pub fn srgb_of_light(light: f64) -> f64 {
    let light = light.clamp(0.0, 1.0);
    if light < 0.0031308 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

pub fn to_bt709(light: Rgb) -> Rgb {
    BT2020_TO_BT709.map(|row| dot(row, light))
}

/// The slope and the intercept of each piece.
pub fn pieces(curve: Curve) -> impl Iterator<Item = [f64; 2]> {
    (0..5).map(move |piece| {
        let (x, y) = curve[piece];
        let (next_x, next_y) = curve[piece + 1];
        let slope = (next_y - y) / (next_x - x);
        [slope, y - slope * x]
    })
}

pub fn map_tones(light: Rgb, curve: Curve) -> Rgb {
    let brightness = dot(WEIGHTS, light);
    if brightness <= 0.0 {
        return [0.0; 3];
    }
    // The curve bends only downwards, so it is the lowest of its lines.
    let mapped = pieces(curve).map(|[slope, start]| start + slope * brightness).fold(1.0, f64::min);
    light.map(|colour| (colour * mapped / brightness).min(1.0))
}
