top:
(W)      mov (8|M0)   r2.0<1>:ud  r0.0<8;8,1>:ud {Compacted}
         mov (8|M0)   r17.0<1>.xz:ud  r3.0<4;4,1>.wzyx:ud {Align16}
         mad (8|M0)   (sat)r4.0<1>:f  -r5.0<2;1>:f  (abs)r6.1<0;0>:f  r7.0<1>:f
         madm (4|M0)  r8.mme1:df  r9.nomme:df  r10.mme0:df  r11.mme2:df
         cmp (16|M0)  (lt)f0.1  null<1>:w  r[a0.2,-16]<1,0>:w  (1 << 4 | 3):w
(~f0.1)  if (16|M0)   other  done
         math.pow (8|M0)  r12.0<1>:f  r4.0<8;8,1>:f  0x1.8p1:f
         else (16|M0) done  done
other:
         sends (8|M0) null:ud  r2  r12  0x4A  0x020A0201
done:
         endif (16|M0)  end
(W&f0.0) jmpi top
end:
(W)      send (8|M0)  null  r112  0x27  0x02000010 {EOT}
         .inline_inst 0x0 0x0 0x0 0x7D
//.byte 0x60 0x00 0x00
