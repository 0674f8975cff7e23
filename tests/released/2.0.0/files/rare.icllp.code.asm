         math.invm (8|M0) (eo)f0.0 r8.mme0:f         r2.nomme:f        r3.mme7:f
         send (8|M0)               r3:w     r2       0xA      0x02180200 // load block of 32 bytes from surface 0, by index; sends 1, gets 1
L32:
         call (8|M0)               r9.0              L32
