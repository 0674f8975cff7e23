// One work item, which asks for no id and so has only scalar code.
kernel void single(global const uchar *a, global ulong *out) {
    ulong hash = 14695981039346656037ul;
    uint remainder = ~0u;
    float sum = 0;
    for (int i = 0; i < 16; i++) {
        hash = (hash ^ a[i]) * 1099511628211ul;
        remainder = (remainder ^ a[i]) >> 1 ^ (remainder & 1 ? 0xedb88320 : 0);
        sum += a[i];
    }
    out[0] = hash;
    out[1] = remainder;
    out[2] = sum;
    out[3] = hash / (remainder | 1);
}
