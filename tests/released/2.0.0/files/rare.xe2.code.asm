         mov (16|M0)               r4.0<1>:f         0.5:f {Compacted,F@1}
         bfn.0xCA (32|M0)          r4.0<1>:ud        r2.0<1;0>:ud      r6.0<0;0>:ud      0x12:uw
         macl (16|M0)              r4.0<1>:d         r2.0<1;1,0>:d     r3.0<1;1,0>:d
         srnd (16|M0)              r4.0<2>:hf        r2.0<1;1,0>:f     r3.0<1;1,0>:f
         send.ugm (16|M0)          r8       r4       null:0   0x0      0x04100580 {$3} // load d32 from memory, a64; sends 2, gets 1
         send.ugm (16|M0)          r8       r4       r6:2     0x0      0x04100580 {$3} // load d32 from memory, a64; sends 2+2, gets 1
