// 64-bit integers, which some GPUs lack.
kernel void longs(global const ulong *a, global const ulong *b, global ulong *out) {
    uint i = get_global_id(0);
    ulong x = a[i], y = b[i];
    global ulong *o = out + 14 * i;
    o[0] = x + y;
    o[1] = x - y;
    o[2] = x * (y + 3);
    o[3] = mul_hi(x, y);
    o[4] = mad_hi(~x, y, x) + hadd((long)x, (long)y);
    o[5] = x << i ^ y >> i;
    o[6] = (long)x >> y;
    o[7] = rotate(x, y);
    o[8] = clz(x >> i) | popcount(y) << 8 | (x < y) << 16 | ((long)x >= (long)y) << 17;
    o[9] = min(x, y) ^ max((long)x, (long)y);
    o[10] = add_sat((long)x, (long)y) ^ sub_sat(x, y);
    o[11] = (long)(int)x * (int)y + abs((long)y);
    o[12] = upsample(convert_int_sat((long)x >> i), convert_uint_sat((long)y >> i));
    o[13] = x / 1000003 + (long)y % 77;
}
