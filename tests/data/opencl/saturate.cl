// Saturating arithmetic on 8, 16 and 32 bits.
kernel void saturate(global const uint *a, global const uint *b, global uint *out) {
    uint i = get_global_id(0), x = a[i], y = b[i];
    global uint *o = out + 12 * i;
    o[0] = add_sat(x, y);
    o[1] = add_sat((int)x, (int)y);
    o[2] = sub_sat(x, y);
    o[3] = sub_sat((int)x, (int)y);
    o[4] = mad_sat((int)x >> 12, (int)y >> 14, (int)x);
    o[5] = as_uint(add_sat(as_char4(x), as_char4(y)));
    o[6] = as_uint(sub_sat(as_uchar4(x), as_uchar4(y)));
    o[7] = as_uint(mad_sat(as_short2(x), as_short2(y) >> (short)13, as_short2(y)));
    o[8] = as_uint(convert_uchar4_sat((int4)((int)x >> 22, (int)y >> 22, x, y)));
    o[9] = as_uint(convert_short2_sat((uint2)(x >> 16, y)));
    o[10] = as_uint(abs(as_char4(x)) + abs_diff(as_uchar4(x), as_uchar4(y)));
    o[11] = as_uint(mul_hi(as_short2(x), as_short2(y))) ^ as_uint(rhadd(as_char4(x), as_char4(y)));
}
