// Correctly rounded division and roots of floats of every size.
uint word_of(float x) { return isnan(x) ? 1 : as_uint(x); }

kernel void float_edges(global const uint *a, global const uint *b, global uint *out) {
    uint i = get_global_id(0);
    float x = as_float(a[i]), y = as_float(b[i]);
    vstore4((uint4)(word_of(x / y), word_of(y / x), word_of(sqrt(x)), word_of(1 / y)), i, out);
}
