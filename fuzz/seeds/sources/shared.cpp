constexpr unsigned kernel_size = 84;
static const uint8_t other[kernel_size] = {1, 2};
DECLARE(kernel, 84);
alignas(16) static const uint8_t kernel[kernel_size + 0] __attribute__((used)) = {
    67, 73, 83, 65, 3, 6, 1, 0, 1, 107, 31, 0, 0, 0, 53, 0, 0, 0, 63, 0,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 107, 0, 109, 0,
    1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 0, 0, 1, 0,
    0, 0, 0, 0, 0, 0, 0, 7, 0, 0, 0, 46, 0, 0, 0, 0, 0, 48, 0, 0,
    52, 0, 0, 0
};
