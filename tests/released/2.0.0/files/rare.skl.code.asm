(W&~f1.0.any4h) add (8|M8) (lt)f1.0 (sat)r[a0.2,-32]<2>:w r[a0.0,4]<1,0>:ub -7:w {NoDDChk}
         sends (16|M0)             null     r112     r4       0xAC     0x040A02FD {EOT} // unknown message; sends 2+2
         mad (1|M0)                r10.3<1>:f        r2.1<0;0>:f       r3.7<0;0>:f       r4.0<0>:f
         madm (4|M0)               r2.mme0:df        r3.nomme:df       r4.mme1:df        -r5.mme2:df
         send (16|M0)              r3       r2:hf    0x2      a0.0 {NoSrcDepSet} // a message that is chosen at run time
         sendsc (8|M0)             null     r2       r4       a0.2     0x02031400 // a message that is chosen at run time
         lzd (8|M0)                (sat)r2.0<1>:ud   -r3.0<8;8,1>:d
         mov (8|M0)                r2.0<1>:ud        mme4.0<1;1,0>:ud
         mov (8|M0)                r2.0<1>:ud        mme7.0<1;1,0>:ud
         mov (8|M0)                mme7.0<1>:ud      r2.0<1;1,0>:ud
         mad (8|M0)                r2.0<1>:f         r3.0<2;1>:hf      r4.0<2;1>:f       r5.0<1>:hf
         mov (1|M0)                r2.0<1>:uq        sp.0<0;1,0>:uq
         add (8|M0)                r2.0<1>:f         r3.0<8;8,1>:f     r4.1<0;1,0>:f {Compacted}
         add (8|M0)                r2.0<1>:f         r3.0<8;8,1>:f     r4.2<0;1,0>:f {Compacted}
         mov (8|M0)                r2.0<1>:ud        r3.0<8;8,1>:ud {Compacted}
         mov (8|M0)                r2.0<1>:ud        0x5:ud {Compacted}
         mad (8|M0)                r2.0<1>:f         r3.0<2;1>:f       r4.0<2;1>:hf      r5.0<1>:f
