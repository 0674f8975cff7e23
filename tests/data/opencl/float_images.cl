// Images of floats, one of which goes through a function. The blend is never near a tie.
float4 between(read_only image2d_t image, float2 place) {
    const sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    return read_imagef(image, linear, place);
}

kernel void float_images(read_only image2d_t source, write_only image2d_t target) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(target, at, between(source, convert_float2(at.yx) + 1.0f) + 0.125f / 255);
}
