// Local memory that the launch sizes, beside some that the kernel does.
kernel void local_arguments(global const uint *a, global uint *out, local uchar *bytes,
                            local ulong *wide) {
    local ushort tile[8][9];
    uint x = get_local_id(0), y = get_local_id(1), place = 8 * y + x;
    uint i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    tile[y][x] = a[i];
    bytes[place + 3] = a[i] >> 16;
    wide[place] = (ulong)a[i] * a[511 - i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tile[x][y] + bytes[66 - place] + (wide[place ^ 21] >> 20);
}
