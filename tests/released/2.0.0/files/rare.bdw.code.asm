(W)      send (8|M0)               r3       r2:f     0xC      a0.0 {Compacted} // a message that is chosen at run time
         mov (1|M0)                r2.1<1>:df        -1.5:df
         madm (4|M0)               r2.mme0:df        r3.nomme:df       r4.mme1:df        -r5.mme2:df
         math.iqot (8|M0)          r2.0<1>:d         r3.0<8;8,1>:d     7:d
         math.inv (8|M0)           r2.0<1>:f         -r3.0<8;8,1>:f
