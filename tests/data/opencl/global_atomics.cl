// Atomics on global memory, whose results do not depend on the order.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
kernel void global_atomics(global const uint *a, global uint *out, global ulong *wide) {
    uint i = get_global_id(0), x = a[i];
    atomic_add(out + (x & 3), x);
    atomic_sub(out + 4, i);
    atomic_dec(out + 5 + (x >> 31));
    atomic_min((global int *)out + 7, (int)x);
    atomic_max(out + 8, x);
    atomic_and(out + 9, ~(1u << (x & 15)));
    atomic_or(out + 10, 1u << (x & 7));
    atomic_xor(out + 11 + (i & 1), x);
    if (i < 8) out[24 + i] = atomic_xchg(out + 16 + i, x);
    uint seen = out[13], old;
    if (i % 16 == 0) {
        do {
            old = seen;
            seen = atomic_cmpxchg(out + 13, old, old * (x | 1));
        } while (seen != old);
    }
    atom_add(wide + (x & 7), (ulong)x << 13);
}
