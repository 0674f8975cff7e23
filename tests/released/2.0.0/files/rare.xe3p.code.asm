         sendg.smpl (32|M0)        r30      r10:2    r8:2     s0.16    s0.24    0x000007D8 {I@1,$0} // sample_lz from surface ?, sampler 0; sends 2+2, gets 8
         add3 (16|M0)              r4.0<1>:d         -3:w              r6.0<4;2>:w       r7.1<0>:d
         bdpas.8x8 (16|M0)         r20:f             r20:f             r30:bf8           r40.0:bf8         r50.16:ub         r51.8:ub {$1}
