(W)      mov (1|M0)   s0.0<1>:uq  r2.1<0;1,0>:uq
         sendgx.ugm (16|M0)  r300  r3:2  null:0  s0.0  0x29404 {A@1,$0}
         add (16|M0)  r256.0<1>:d  r300.0<1;1,0>:d  r4.0<1;1,0>:d {$0.dst}
         shfl.idx4 (16|M0)  r5.0<1>:ud  r6.0<1;1,0>:ud  r7.0<1;1,0>:ud
(W)      sendg.gtwy (1|M0)  null  r127:1  null:0  0x0 {EOT,$1}
