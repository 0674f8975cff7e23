// The probe's commands. A verdict is one line on standard output: `ok`, or what failed.
#pragma once

#include <va/va.h>

// Prints a verdict and ends the process. A teardown would wait for work that is never done.
[[noreturn]] void conclude(const char* verdict);

// Ends the process with the verdict `CALL=STATUS` unless the status is 0.
void must_succeed(int status, const char* call);
#define MUST(call) must_succeed(call, #call)

// Launches every kernel of the objects that standard input lists, with a verdict for each object.
void launch_objects(VADisplay display);

// Fills a surface, with a kernel of the driver's own pGPUInit_kernel_isa_*.
void fill_surface(VADisplay display);

// Draws each source over the target. All are given as FOURCC:WIDTHxHEIGHT.
void blend(VADisplay display, const char* target, int source_count, char** sources);

// Denoises a frame on DG2 or MTL, with the kernel of the driver's own IGVPHVS_DENOISE_XE_HPG.
void denoise(VADisplay display);
