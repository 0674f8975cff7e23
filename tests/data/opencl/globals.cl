// Variables of the program, and tables that hold addresses.
constant uint evens[4] = {2, 4, 6, 8}, odds[4] = {1, 3, 5, 7};
#ifndef ORACLE
constant uint *constant tables[2] = {evens, odds + 1};
#endif
global uint counter = 1000;
global uint slots[64];

kernel void globals(global const uint *a, global uint *out) {
    uint i = get_global_id(0), x = a[i];
    slots[i] += x;
    atomic_add(&counter, x & 255);
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[2 * i] = slots[63 - i] + counter;
#ifdef ORACLE
    constant uint *table = x & 1 ? odds + 1 : evens;
#else
    constant uint *table = tables[x & 1];
#endif
    out[2 * i + 1] = table[(x >> 1) % 3] + "isakit"[x % 7];
}
