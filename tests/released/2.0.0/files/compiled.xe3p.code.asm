(W)      and (1|M0)                acc0.0<1>:ud      r0.4<0;1,0>:uw    0xFF:uw
(W)      mov (1|M0)                s0.2<1>:uq        r0.7<0;1,0>:uq
(W)      mad (1|M0)                acc0.0<1>:ud      0x0:uw            acc0.0<0;0>:ud    0x40:uw
(W)      mov (16|M0)               r2.0<1>:ud        r1.0<1;1,0>:ud
(W)      add (1|M0)                r63.0<1>:ud       acc0.0<0;1,0>:ud  0x0:ud
(W)      sendg.ugm (1|M0)          r1       r63:1    null:0   s0.16    0x00281680 {A@1,$0} // load block of 64 bytes from memory; sends 1, gets 1
         nop
         nop
(W)      mov (1|M0)                s0.3<1>:uq        0x0:uq
(W)      mov (16|M0)               r4.0<1>:ud        r0.0<1;1,0>:ud
(W)      or (1|M0)                 cr0.0<1>:ud       cr0.0<0;1,0>:ud   0x400004C0:ud {A@1}
(W)      mul (1|M0)                r3.0<1>:d         r2.7<0;1,0>:d     r4.1<0;1,0>:d {A@1}
         mov (32|M0)               r38.0<2>:uw       r1.0<1;1,0>:uw {$0.dst}
         add3 (32|M0)              r8.0<1>:d         r3.0<0;0>:d       r38.0<4;2>:uw     r2.4<0>:d {I@1}
         cmp (32|M0)      (lt)f1.0 null<1>:ud        r8.0<1;1,0>:ud    r2.14<0;1,0>:ud {I@1}
         add (32|M0)               r5.0<1>:d         r3.0<0;1,0>:d     r38.0<2;1,0>:uw
(~f1.0)  goto (32|M0)              L960              L960
(W)      mov (1|M0)                s0.2<1>:q         r2.5<0;1,0>:q
         sendg.ugm (32|M0)         r10      r8:2     null:0   s0.16    0x100000001000 {I@1,$1} // load d32 from memory, by index; sends 2, gets 2
         and (32|M0)      (eq)f0.0 null<1>:d         r10.0<1;1,0>:d    1:w {$1.dst}
(f0.0)   goto (32|M0)              L656              L656
         and (32|M0)      (eq)f3.0 null<1>:d         r10.0<1;1,0>:d    2:w
(f3.0)   goto (32|M0)              L528              L528
         shr (32|M0)               r12.0<1>:ud       r10.0<1;1,0>:ud   22:w
(W)      mov (1|M0)                s0.2<1>:q         r2.5<0;1,0>:q
         and (32|M0)               r14.0<1>:d        r12.0<1;1,0>:d    1020:w {Compacted,I@2}
         sendg.ugm (32|M0)         r16      r14:2    null:0   s0.16    0x00001000 {I@1,$2} // load d32 from memory; sends 2, gets 2
         shl (32|M0)               acc0.0<1>:d       r8.0<1;1,0>:d     1:w {Compacted}
         and (32|M0)      (eq)f2.0 null<1>:d         r10.0<1;1,0>:d    4:w
(W)      mov (1|M0)                s0.3<1>:q         r2.6<0;1,0>:q {S@1}
         add (32|M0)               r18.0<1>:d        acc0.0<1;1,0>:d   1:w
         sendg.ugm (32|M0)         null     r18:2    r16:2    s0.24    0x100000001004 {I@1,$2} // store d32 to memory, by index; sends 2+2
(~f2.0)  goto (32|M0)              L528              L960
         goto (32|M0)              L528              L608
L528:
         join (32|M0)              L608
         shr (32|M0)               r20.0<1>:ud       r10.0<1;1,0>:ud   6:w
(W)      mov (1|M0)                s0.2<1>:q         r2.5<0;1,0>:q
         and (32|M0)               r22.0<1>:d        r20.0<1;1,0>:d    1020:w {Compacted,I@2}
         sendg.ugm (32|M0)         r25      r22:2    null:0   s0.16    0x00001000 {I@1,$3} // load d32 from memory; sends 2, gets 2
         add (32|M0)               r10.0<1>:d        r10.0<1;1,0>:d    r25.0<1;1,0>:d {Compacted,$3.dst}
L608:
         join (32|M0)              L656
         xor (32|M0)               r10.0<1>:d        r10.0<1;1,0>:d    21845:w {I@2}
         goto (32|M0)              L656              L896
L656:
         join (32|M0)              L896
         and (32|M0)               acc0.0<1>:d       r10.0<1;1,0>:d    6:w {I@3}
         cmp (32|M0)      (eq)f1.0 null<1>:d         acc0.0<1;1,0>:d   6:w
(~f1.0)  goto (32|M0)              L896              L896
         add3 (32|M0)              r27.0<1>:d        255:w             -r5.0<1;0>:d      -r2.4<0>:d
(W)      mov (1|M0)                s0.2<1>:q         r2.5<0;1,0>:q
         sendg.ugm (32|M0)         r29      r27:2    null:0   s0.16    0x100000001000 {I@1,$4} // load d32 from memory, by index; sends 2, gets 2
         cmp (32|M0)      (gt)f0.0 null<1>:ud        r29.0<1;1,0>:ud   r10.0<1;1,0>:ud {$4.dst}
(~f0.0)  goto (32|M0)              L896              L896
         shl (32|M0)               acc0.0<1>:d       r8.0<1;1,0>:d     2:w
         add (32|M0)               acc0.0<1>:d       acc0.0<1;1,0>:d   4:w
(W)      mov (1|M0)                s0.2<1>:q         r2.5<0;1,0>:q
         and (32|M0)               r31.0<1>:d        acc0.0<1;1,0>:d   1020:w
         sendg.ugm (32|M0)         r33      r31:2    null:0   s0.16    0x00001000 {I@1,$5} // load d32 from memory; sends 2, gets 2
         add (32|M0)               r10.0<1>:d        r33.0<1;1,0>:d    -r10.0<1;1,0>:d {$5.dst}
L896:
         join (32|M0)              L960
         shl (32|M0)               r35.0<1>:d        r8.0<1;1,0>:d     1:w
(W)      mov (1|M0)                s0.2<1>:q         r2.6<0;1,0>:q
         sendg.ugm (32|M0)         null     r35:2    r10:2    s0.16    0x100000001004 {I@1,$6} // store d32 to memory, by index; sends 2+2
L960:
         join (32|M0)              L976
L976:
(W)      sendg.gtwy (1|M0)         null     r0:1     null:0   0x00000000 {EOT,$7} // end of thread; sends 1
(W)      mov (16|M0)               null<1>:ud        0x7F332127:ud
(W)      mov (16|M0)               null<1>:ud        0x671DA78A:ud
(W)      mov (16|M0)               null<1>:ud        0x0:ud
(W)      mov (16|M0)               null<1>:ud        0x1:ud
         illegal
         illegal
         illegal
         illegal
         illegal
         illegal
         illegal
         illegal
         illegal
         illegal
