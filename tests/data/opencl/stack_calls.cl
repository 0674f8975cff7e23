// Recursion needs a stack, and a callee finds its ids through the implicit arguments.
typedef struct { uint sum, parts[5]; } Tally;

#define WALK(name, inner)                                                                 \
    __attribute__((noinline)) uint name(uint x, uint depth, private Tally *tally) {       \
        tally->parts[x % 5] += x + get_local_id(0) + get_num_groups(0) + get_global_id(0); \
        if (depth == 0 || (x & 7) == 0) return x;                                         \
        uint left = inner(x >> 3, depth - 1, tally);                                      \
        return left * 3 + inner(x * 7 + left, depth / 2, tally);                          \
    }

// The oracles cannot recurse.
#ifdef ORACLE
uint walk0(uint x, uint depth, private Tally *tally) { return 0; }
WALK(walk1, walk0) WALK(walk2, walk1) WALK(walk3, walk2) WALK(walk, walk3)
#else
WALK(walk, walk)
#endif

kernel void stack_calls(global const uint *a, global uint *out) {
    uint i = get_global_id(0);
    Tally tally = {0};
    out[2 * i] = walk(a[i], i & 3, &tally);
    out[2 * i + 1] = tally.parts[i % 5];
}
