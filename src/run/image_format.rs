//! OpenCL's numbers for the format of a picture, which a kernel can ask for.

use super::interface::Channels;
use super::number::Number;
use super::shape::Plane;

const CL_R: usize = 0x10b0;
const CL_RG: usize = 0x10b2;
const CL_RGBA: usize = 0x10b5;

const CL_UNORM_INT8: usize = 0x10d2;
const CL_UNORM_INT16: usize = 0x10d3;
const CL_SIGNED_INT8: usize = 0x10d7;
const CL_SIGNED_INT16: usize = 0x10d8;
const CL_UNSIGNED_INT8: usize = 0x10da;
const CL_UNSIGNED_INT16: usize = 0x10db;
const CL_HALF_FLOAT: usize = 0x10dd;
const CL_FLOAT: usize = 0x10de;
const CL_UNORM_INT_101010_2: usize = 0x10e0;

impl Plane {
    pub fn channel_order(&self) -> usize {
        match self.samples {
            1 => CL_R,
            2 => CL_RG,
            _ => CL_RGBA,
        }
    }

    pub fn channel_type(&self, channels: Channels) -> usize {
        match (self.number, channels) {
            _ if self.is_packed => CL_UNORM_INT_101010_2,
            (Number::F16, _) => CL_HALF_FLOAT,
            (Number::F32, _) => CL_FLOAT,
            (Number::U8, Channels::Normalised) => CL_UNORM_INT8,
            (Number::U8, Channels::Signed) => CL_SIGNED_INT8,
            (Number::U8, Channels::Unsigned) => CL_UNSIGNED_INT8,
            (_, Channels::Normalised) => CL_UNORM_INT16,
            (_, Channels::Signed) => CL_SIGNED_INT16,
            (_, Channels::Unsigned) => CL_UNSIGNED_INT16,
        }
    }
}
