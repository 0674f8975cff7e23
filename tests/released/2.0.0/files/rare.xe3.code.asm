         send.ugm (1|M0)           r9       r[s0.8]  0x0      0x0220C500 {$2} // load block of 32 bytes from memory; sends 1, gets 2
         macl (16|M0)              r4.0<1>:d         r2.0<1;1,0>:d     r3.0<1;1,0>:d
         srnd (16|M0)              r4.0<2>:hf        r2.0<1;1,0>:f     r3.0<1;1,0>:f
