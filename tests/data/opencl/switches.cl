// A switch in a loop that each lane leaves at its own time, by `break`, `continue` or `goto`.
kernel void switches(global const uint *a, global uint *out) {
    uint i = get_global_id(0), x = a[i];
    for (uint round = 0; round < (i & 15); round++) {
        switch (x % 11) {
        case 0: x += a[x >> 24];
        case 1: x ^= x << 7; break;
        case 2: x++; continue;
        case 3: while (x & 3) x = x * 3 + 1 >> 1; break;
        case 5: if (x & 64) goto done;
        case 8: do x -= a[round]; while (x % 5 > 2 && ++round < 20); break;
        case 9: if (round > 9) return;
        default: x = x * 69069 + round;
        }
        x += 12345;
    }
    x = ~x;
done:
    out[i] = x;
}
