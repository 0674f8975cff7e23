// What the lanes of a thread do together. The oracles lack it, and read the input again.
#ifndef ORACLE
__attribute__((intel_reqd_sub_group_size(16)))
#endif
kernel void sub_groups(global const uint *a, global uint *out) {
    uint i = get_global_id(0), x = a[i], lane = i & 15;
    global const uint *row = a + i - lane;
    global uint *o = out + 9 * i;
#ifdef ORACLE
    o[0] = o[1] = o[6] = 0;
    o[2] = INT_MIN;
    for (uint j = 0; j < 16; j++) {
        o[0] += row[j];
        if (j <= lane) o[1] += row[j];
        if (j < lane) o[2] = max((int)o[2], (int)row[j]);
        o[6] |= row[j] % 23 == 0;
    }
    o[3] = row[5];
    o[4] = row[x & 15] + row[lane ^ 6];
    o[5] = lane + 3 < 16 ? row[lane + 3] : ~row[lane - 13];
    o[7] = lane | (i >> 4 & 3) << 8 | 16 << 16 | 4 << 24;
    o[8] = row[lane] - row[lane + 16];
    out[1152 + i] = x;
#else
    o[0] = sub_group_reduce_add(x);
    o[1] = sub_group_scan_inclusive_add(x);
    o[2] = sub_group_scan_exclusive_max((int)x);
    o[3] = sub_group_broadcast(x, 5);
    o[4] = intel_sub_group_shuffle(x, x & 15) + intel_sub_group_shuffle_xor(x, 6);
    o[5] = intel_sub_group_shuffle_down(x, ~x, 3);
    o[6] = sub_group_any(x % 23 == 0) != 0;
    o[7] = get_sub_group_local_id() | get_sub_group_id() << 8 | get_sub_group_size() << 16
        | get_num_sub_groups() << 24;
    uint2 pair = intel_sub_group_block_read2(row);
    o[8] = pair.x - pair.y;
    intel_sub_group_block_write(out + 1152 + i - lane, x);
#endif
}
