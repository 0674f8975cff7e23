// Division of every width, by variables and by constants.
kernel void divide(global const uint *a, global const uint *b, global uint *out) {
    uint i = get_global_id(0), x = a[i], y = b[i] >> (i & 31) | 1;
    int z = (int)b[255 - i] >> (i & 31);
    if (z == 0 || z == -1) z = 7;
    global uint *o = out + 8 * i;
    o[0] = x / y;
    o[1] = ~x % y;
    o[2] = (int)x / z;
    o[3] = (int)(x + i) % z;
    o[4] = x / 7 + (int)x / -10 + (int)y % 12;
    o[5] = as_uint(as_uchar4(x) / (as_uchar4(y) | (uchar)1));
    o[6] = as_uint(as_short2(x) % (as_short2(y) & (short)0x3fff | (short)2));
    o[7] = (char)x / ((char)y & ~2 | 1);
}
