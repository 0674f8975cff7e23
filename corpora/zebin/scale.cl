kernel void scale(global const float *source, global float *target, float factor) {
    size_t at = get_global_id(0);
    target[at] = source[at] * factor;
}
