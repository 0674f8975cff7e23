// Vectors of each length: loads that are not aligned, swizzles and indices that differ by lane.
kernel void vectors(global const uint *a, global const uint *b, global uint *out) {
    uint i = get_global_id(0);
    uint16 x = vload16(i, a);
    uint8 y = vload8(0, b + 3 * i);
    uchar16 bytes = vload16(0, (global const uchar *)a + 5 * i + 1);
    short3 three = vload3(i, (global const short *)b);
    global uint *o = out + 32 * i;
    vstore16(x.sfedcba9876543210 + shuffle(y, x), 0, o);
    vstore8(select(x.even, y, x.odd > y), 2, o);
    vstore4(as_uint4(shuffle2(bytes, as_uchar16(y.lo), as_uchar16(x.s0123))), 6, o);
    vstore3(three.zxy * (short)3, 0, (global short *)(o + 28) + 1);
    vstore3(bytes.s159 >> (uchar)1, 0, (global uchar *)(o + 30) + 1);
    o[31] = any(as_int4(y.hi)) | all(as_char2(bytes.s01)) << 1;
}
