// Division and roots of doubles of every size, and their conversions.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
ulong bits_of(double x) { return isnan(x) ? 1 : as_ulong(x); }

kernel void double_edges(global const ulong *a, global const ulong *b, global ulong *out) {
    uint i = get_global_id(0);
    double x = as_double(a[i]), y = as_double(b[i]), near = (long)b[i] * 0x1p-40;
    global ulong *o = out + 10 * i;
    o[0] = bits_of(x / y);
    o[1] = bits_of(y / x);
    o[2] = bits_of(1 / near);
    o[3] = bits_of(sqrt(x));
    o[4] = bits_of(sqrt(fabs(near)) / 3);
    o[5] = bits_of(floor(near) + rint(near * 3) + trunc(near * 5));
    o[6] = bits_of(convert_double_rtz(a[i]));
    o[7] = convert_int_sat(near * 512) ^ convert_long_sat_rte(near);
    o[8] = as_uint(convert_float_rtp(near));
    o[9] = bits_of(fmin(near, y)) + (x < y);
}
