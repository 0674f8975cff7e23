// Structures, small numbers and vectors as arguments.
typedef struct { char tag; int scale; ushort table[9]; long offset; } Settings;
typedef struct __attribute__((packed)) { uchar low; uint middle; ushort high; } Packed;

kernel void structs(global const uint *a, global uint *out, Settings s, char c, short h, ulong l,
                    uint4 v) {
    uint i = get_global_id(0);
    Packed p = ((global const Packed *)a)[i];
    global uint *o = out + 8 * i;
    o[0] = s.tag + (uint)s.scale * p.low;
    o[1] = s.table[p.high % 9];
    o[2] = (s.offset ^ l) >> i;
    o[3] = c * h + v.x + v.w * p.middle;
    p.middle += v.z;
    *(global Packed *)(o + 5) = p;
}
