// A pointer that is global, local or private, by lane.
#ifndef ORACLE
__attribute__((noinline)) void bump(uint *place, uint by) { *place = *place * 3 + by; }
#endif

kernel void generic_pointers(global const uint *a, global uint *out) {
    local uint shared[64];
    uint i = get_global_id(0), x = a[i], own[2] = {i, x};
    shared[i & 63] = ~x;
#ifdef ORACLE
    if (x % 3 == 0) out[2 * i] = out[2 * i] * 3 + x;
    if (x % 3 == 1) shared[i & 63] = ~x * 3 + x;
    if (x % 3 == 2) own[i & 1] = own[i & 1] * 3 + x;
#else
    uint *place = x % 3 == 0 ? (uint *)(out + 2 * i)
        : x % 3 == 1 ? (uint *)(shared + (i & 63)) : own + (i & 1);
    bump(place, x);
#endif
    out[2 * i + 1] = shared[i & 63] ^ own[0] ^ own[1];
}
