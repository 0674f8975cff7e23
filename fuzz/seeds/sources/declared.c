#define KERNEL_LENGTH 84
extern const unsigned char kernel[84];
extern const unsigned char kernel[KERNEL_LENGTH];
#ifdef WITH_KERNEL
const unsigned char kernel[84] = {
    67, 73, 83, 65, 3, 6, 1, 0, 1, 107, 31, 0, 0, 0, 53, 0, 0, 0, 63, 0,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 107, 0, 109, 0,
    1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 0, 0, 1, 0,
    0, 0, 0, 0, 0, 0, 0, 7, 0, 0, 0, 46, 0, 0, 0, 0, 0, 48, 0, 0,
    52, 0, 0, 0
};
#else
const unsigned char kernel[84] = {0};
#endif
void load(void) { LoadProgram((void *)kernel, 84, program); memcpy(copy, kernel, 84); }
