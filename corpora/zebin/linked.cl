// With IGC_FunctionControl=4 these are called by address, so they have symbols and relocations.
__attribute__((noinline)) int twice(int value) { return 2 * value; }
__attribute__((noinline)) int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

kernel void linked(global int *values) {
    size_t at = get_global_id(0);
    values[at] = twice(fibonacci(values[at]));
}
