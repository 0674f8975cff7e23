// Samplers of each kind, which the program declares. Every place is the centre of a pixel.
kernel void samplers(read_only image2d_t source, global uint *out) {
    const sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    const sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    const sampler_t repeat = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
    const sampler_t mirror = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;
    int2 at = (int2)(get_global_id(0), get_global_id(1)), pixel = at * (int2)(1, 2) - 3;
    float2 place = (convert_float2(pixel * 3) + 0.5f) / convert_float2(get_image_dim(source));
    global uchar *o = (global uchar *)(out + 4 * (16 * at.y + at.x));
    vstore4(convert_uchar4(read_imageui(source, edge, pixel)), 0, o);
    vstore4(convert_uchar4(read_imageui(source, border, pixel)), 1, o);
    vstore4(convert_uchar4(read_imageui(source, repeat, place)), 2, o);
    vstore4(convert_uchar4(read_imageui(source, mirror, place)), 3, o);
}
