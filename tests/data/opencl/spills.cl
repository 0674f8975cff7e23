// More live values than there are registers.
#ifndef ORACLE
__attribute__((intel_reqd_sub_group_size(32)))
#endif
kernel void spills(global const uint *a, global uint *out) {
    uint i = get_global_id(0);
    uint16 p = vload16(i, a), q = vload16(i + 1, a), r = vload16(i + 2, a), s = vload16(i + 3, a);
    uint16 t = vload16(i + 4, a);
    for (uint round = 0; round < (a[i] & 3) + 1; round++) {
        p += q.s123456789abcdef0;
        q ^= r >> 3;
        r -= s;
        s += t << 1;
        t ^= p;
    }
    vstore16(p + q + r + s + t, i, out);
}
