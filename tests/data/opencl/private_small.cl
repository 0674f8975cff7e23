// A private array that stays in registers, with an index for each lane, in groups of an odd size.
kernel void private_small(global const uint *a, global uint *out) {
    uint i = get_global_id(0), x = a[i], words[6];
    uchar bytes[12];
    for (uint j = 0; j < 12; j++) bytes[j] = words[j / 2] = a[i + j];
    for (uint j = 0; j < 5; j++) {
        words[x % 6] += bytes[x % 12];
        bytes[(x >> 8) % 12] ^= x;
        x = x * 9 + words[(x >> 4) % 6];
    }
    out[i] = x;
}
