(W)      mov (1|M0)   a0.2<1>:ud  r1.3<0;1,0>:ud {A@1}
         send.ugm (16|M0)  r8  r4  null:0  0x0  0x04100580 {I@1,$3}
         bfn.(s0&~s1|s2) (16|M0)  r9.0<1>:ud  r8.0<1;0>:ud  r5.0<1;0>:ud  r6.0<1>:ud {$3.dst}
         dpas.8x8 (16|M0)  r20:f  r20:f  r30:bf  r40.0:bf {$4}
(f0.0)   goto (16|M0) joined  joined
         mov (16|M0)  r10.0<1>:df  -qnan(0x5):df {L@2}
joined:
         join (16|M0) end
end:
         send.ugm (16|M0)  null  r4  r9:1  a0.2  0x42000504 {A@1,$5}
(W)      send.gtwy (1|M0)  null  r127  null:0  0x0  0x02000010 {EOT,F@1}
