(W)      add (1|M0)   a0.0<1>:ud  r1.0<0;1,0>:ud  0x02190000:ud
(W)      send.dc1 (8|M0)  r4  r2  null  0x0  a0.0 {@1,$0}
loop:
         math.inv (8|M0)  r5.0<1>:f  r4.0<8;8,1>:f {$1}
         sync.allwr  ($0,$1)
         mad (8|M0)   r6.0<1>:hf  0.5:hf  r5.0<8;1>:hf  r4.0<1>:hf
(W)      call (1|M0)  r100.0  helper
(f1.0.any8h) while (8|M0)  loop
(W)      send.ts (8|M0)  null  r127  null  0x0  0x02000010 {EOT,@1}
helper:
         mov (8|M0)   r7.0<1>:uw  0x76543210:uv
(W)      ret (1|M0)   r100.0 {@1}
