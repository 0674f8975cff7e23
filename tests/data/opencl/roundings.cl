// Conversions between floats and integers, in each direction of rounding.
kernel void roundings(global const float *a, global const ulong *b, global uint *out) {
    uint i = get_global_id(0);
    float x = isnan(a[i]) ? 0.25f : a[i], large = x * 0x1p24f;
    long y = (long)b[i] >> (i & 31);
    global uint *o = out + 20 * i;
    o[0] = convert_int_sat(large);
    o[1] = convert_int_sat_rte(x);
    o[2] = convert_int_sat_rtp(x);
    o[3] = convert_int_sat(floor(x));
    o[4] = convert_uint_sat_rte(large);
    o[5] = convert_uchar_sat_rte(x) | convert_char_sat(x) << 8;
    o[6] = convert_ushort_sat_rtp(x) | convert_short_sat_rte(x) << 16;
    o[7] = as_uint(convert_float((int)y));
    o[8] = as_uint(convert_float_rtz((int)y));
    o[9] = as_uint(convert_float_rtp((uint)y));
    o[10] = as_uint(convert_float_rtn((int)y));
    o[11] = as_uint(convert_float(y));
    o[12] = as_uint(convert_float((ulong)y));
    o[13] = as_uint(convert_float_rtz(y));
    vstore2(as_uint2(convert_long_sat(large)), 7, o);
    vstore2(as_uint2(convert_ulong_sat_rte(x)), 8, o);
    o[18] = (int)round(clamp(x, -1e6f, 1e6f));
    o[19] = as_uint((float)(uchar)y + (short)y);
}
