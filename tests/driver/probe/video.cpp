// Video processing through libva. This is what joins fragments, and what uses the VP loader.
#include <va/va.h>

#include <cstdio>
#include <cstring>

#include "probe.h"

namespace {

VASurfaceID create_surface(VADisplay display, const char* description) {
    char fourcc[5] = {};
    unsigned width = 0;
    unsigned height = 0;
    if (sscanf(description, "%4s:%ux%u", fourcc, &width, &height) != 3) {
        conclude("a surface is FOURCC:WIDTHxHEIGHT");
    }
    VASurfaceAttrib format = {};
    format.type = VASurfaceAttribPixelFormat;
    format.flags = VA_SURFACE_ATTRIB_SETTABLE;
    format.value.type = VAGenericValueTypeInteger;
    memcpy(&format.value.value.i, fourcc, 4);
    const unsigned family = strchr(fourcc, 'G') ? VA_RT_FORMAT_RGB32 : VA_RT_FORMAT_YUV420;
    VASurfaceID surface;
    MUST(vaCreateSurfaces(display, family, width, height, &surface, 1, &format, 1));
    return surface;
}

VAContextID begin_picture(VADisplay display, const char* description) {
    VASurfaceID target = create_surface(display, description);
    VAConfigID config;
    VAContextID context;
    MUST(vaCreateConfig(display, VAProfileNone, VAEntrypointVideoProc, nullptr, 0, &config));
    MUST(vaCreateContext(display, config, 0, 0, 0, &target, 1, &context));
    MUST(vaBeginPicture(display, context, target));
    return context;
}

void add_layer(VADisplay display, VAContextID context, VAProcPipelineParameterBuffer layer) {
    const VABufferType type = VAProcPipelineParameterBufferType;
    VABufferID buffer;
    MUST(vaCreateBuffer(display, context, type, sizeof layer, 1, &layer, &buffer));
    MUST(vaRenderPicture(display, context, &buffer, 1));
}

}  // namespace

// Fixed-function hardware may scale a single layer. A second, translucent one needs a kernel.
void blend(VADisplay display, const char* target, int source_count, char** sources) {
    static const VABlendState translucent = {VA_BLEND_GLOBAL_ALPHA, 0.5f, 0, 1};
    const VAContextID context = begin_picture(display, target);
    for (int i = 0; i < source_count; i++) {
        VAProcPipelineParameterBuffer layer = {};
        layer.surface = create_surface(display, sources[i]);
        layer.blend_state = i == 0 ? nullptr : &translucent;
        add_layer(display, context, layer);
    }
    MUST(vaEndPicture(display, context));
}

void denoise(VADisplay display) {
    const char* frame = "NV12:320x240";
    const VAContextID context = begin_picture(display, frame);
    VAProcFilterParameterBufferHVSNoiseReduction settings = {};
    settings.type = VAProcFilterHVSNoiseReduction;
    settings.qp = 28;
    settings.strength = 8;
    settings.mode = VA_PROC_HVS_DENOISE_MANUAL;
    const VABufferType type = VAProcFilterParameterBufferType;
    VABufferID filter;
    MUST(vaCreateBuffer(display, context, type, sizeof settings, 1, &settings, &filter));

    VAProcPipelineParameterBuffer layer = {};
    layer.surface = create_surface(display, frame);
    layer.filters = &filter;
    layer.num_filters = 1;
    add_layer(display, context, layer);
    MUST(vaEndPicture(display, context));
}
