// The builtins whose results are exact.
kernel void exact_math(global const float *a, global const float *b, global float *out) {
    uint i = get_global_id(0);
    float x = a[i], y = b[i], whole;
    int exponent;
    global float *o = out + 14 * i;
    o[0] = fmod(x, y);
    o[1] = remainder(x, y);
    o[2] = frexp(x, &exponent);
    o[3] = exponent + ilogb(y);
    o[4] = ldexp(x, (int)i - 128);
    o[5] = modf(x, &whole);
    o[6] = whole;
    o[7] = nextafter(x, y);
    o[8] = fdim(x, y);
    o[9] = maxmag(x, y);
    o[10] = logb(x) + sign(y) + step(x, y);
    o[11] = fract(fabs(x), &whole);
    o[12] = select(x, y, signbit(x));
    o[13] = x * 0x1p-120f;
}
