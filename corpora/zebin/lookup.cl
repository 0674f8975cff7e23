constant uint squares[8] = {0, 1, 4, 9, 16, 25, 36, 49};

kernel void lookup(global uint *values, uint rounds) {
    size_t at = get_global_id(0);
    uint value = values[at];
    for (uint round = 0; round < rounds; round++)
        value += squares[value & 7];
    values[at] = value;
}

// A name that YAML readers take for a number.
kernel void infinity(global uint *values, local uint *shared) {
    shared[get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = shared[0];
}
