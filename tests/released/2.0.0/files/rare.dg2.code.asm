         send.ugm (16|M0)          r10      r2       r4:2     a0.2     0x04280500 {ExBSO,A@1,$4} // load d32 from memory; sends 2+2, gets 2
         dpas.8x4 (8|M0)           r20:f             null:f            r30:bf            r40.0:bf {$1}
         mov (8|M0)                r255.0<1>:d       r128.0<1;1,0>:d
