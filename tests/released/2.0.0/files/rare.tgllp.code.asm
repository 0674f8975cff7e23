         and (16|M16)              r4.0<1>:ud        ~r2.0<1;1,0>:ud   0xFF:uw {@2,$3.dst}
         sync.allwr                ($1,$15)
L32:
(f0.0)   if (8|M0)                 L32               L32
L48:
(f0.0)   while (8|M0)              L48
         send.dc0 (8|M0)           r30      r11      null     0x0      0x02100000 {$2} // load block of 16 bytes from surface 0, by index; sends 1, gets 1
         add (16|M0)               r2.0<1>:d         r3.0<1;1,0>:d     -3:w {Compacted}
         add (8|M0)                r2.0<1>:d         r3.0<1;1,0>:d     -3:w {Compacted}
