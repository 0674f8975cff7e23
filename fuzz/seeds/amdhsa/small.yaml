---
amdhsa.version: [1, 2]
amdhsa.target: 'amdgcn-amd-amdhsa--gfx1100'
amdhsa.kernels:
  - .name: k  # a comment
    .symbol: "k.kd"
    .kernarg_segment_size: 0x10
    .kernarg_segment_align: 8
    .args:
      - {.name: a, .size: 8, .offset: 0, .value_kind: global_buffer}
      - .name: !str n
        .size: 4
        .offset: 8
        .is_const: true
    .note: |
      text
...
