// Arithmetic on 16-bit floats. The oracles lack it, and round a float, which is exact enough.
#pragma OPENCL FP_CONTRACT OFF
#ifdef ORACLE
typedef float real;
real narrow(float x) {
    ushort bits;
    vstore_half(x, 0, (half *)&bits);
    return vload_half(0, (half *)&bits);
}
#else
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half real;
real narrow(float x) { return x; }
#endif
kernel void half_arith(global const float *a, global const float *b, global half *out) {
    uint i = get_global_id(0);
    real x = narrow(clamp(a[i], -200.0f, 200.0f)), y = narrow(clamp(b[i], -300.0f, 300.0f));
    real results[8] = {x + y, x * y, fabs(x) - y, fmax(x, y), floor(x), x < y ? -x : y,
                       (short)x, (int)i * 17};
    for (uint j = 0; j < 8; j++) vstore_half((float)results[j], 8 * i + j, out);
}
