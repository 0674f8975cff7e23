(W)      mov (16|M0)               r127.0<1>:ud      0x0:ud
(W)      and (1|M0)                r127.2<1>:ud      r0.0<0;1,0>:ud    0xFFFFFFC0:ud
(W)      and (1|M0)                r127.0<1>:uw      r0.4<0;1,0>:uw    0xFF:uw
(W)      add (1|M0)                r127.2<1>:ud      r127.2<0;1,0>:ud  0x20:ud {I@2}
(W)      add (1|M0)                r127.2<1>:ud      r127.2<0;1,0>:ud  0x0:ud {I@1}
(W)      mad (1|M0)                r127.0<1>:ud      r127.2<0;0>:ud    r127.0<0;0>:uw    0x40:uw {I@1}
(W)      mov (8|M0)                r2.0<1>:ud        r1.0<1;1,0>:ud
(W)      send.ugm (1|M0)           r1       r127     null:0   0xFF000000 0x6219D500 {A@1,$0} // load block of 64 bytes from surface 255; sends 1, gets 1
(W)      and (1|M0)                r127.0<1>:ud      r0.0<0;1,0>:ud    0xFFFFFFC0:ud {$0.src}
(W)      add (1|M0)                r127.0<1>:ud      r127.0<0;1,0>:ud  0x0:ud {I@1}
(W)      send.ugm (1|M0)           r3       r127     null:0   0xFF000000 0x6219C500 {I@1,$1} // load block of 32 bytes from surface 255; sends 1, gets 1
(W)      mov (16|M0)               r4.0<1>:ud        r0.0<1;1,0>:ud
(W)      or (1|M0)                 cr0.0<1>:ud       cr0.0<0;1,0>:ud   0x400004C0:ud {A@1}
(W)      mul (1|M0)                acc0.0<1>:d       r2.3<0;1,0>:d     r4.2<0;1,0>:uw {A@1}
(W)      macl (1|M0)               r5.0<1>:d         r2.3<0;1,0>:d     r4.1<0;1,0>:d
         add3 (32|M0)              r9.0<1>:d         r5.0<0;0>:d       r1.0<1;0>:uw      r2.0<0>:d {@1,$0.dst}
         cmp (32|M0)      (lt)f1.0 null<1>:ud        r9.0<1;1,0>:ud    r3.2<0;1,0>:ud {@1,$1.dst}
         add (32|M0)               r7.0<1>:d         r5.0<0;1,0>:d     r1.0<1;1,0>:uw
(~f1.0)  goto (32|M0)              L1264             L1264
         mov (16|M0)               r73.0<2>:ud       r9.0<1;1,0>:ud {Compacted}
         mov (16|M16)              r75.0<2>:ud       r10.0<1;1,0>:ud {Compacted}
         shl (16|M0)               r101.0<1>:q       r73.0<2;1,0>:ud   2:w {I@2}
         shl (16|M16)              r103.0<1>:q       r75.0<2;1,0>:ud   2:w {I@2}
         add (16|M0)               r11.0<1>:q        r101.0<1;1,0>:q   r2.3<0;1,0>:q {Compacted,I@2}
         add (16|M16)              r13.0<1>:q        r103.0<1;1,0>:q   r2.3<0;1,0>:q {Compacted,I@2}
         send.ugm (32|M0)          r15      r11      null:0   0x0      0x08200580 {I@1,$2} // load d32 from memory, a64; sends 4, gets 2
         and (32|M0)      (eq)f0.0 null<1>:d         r15.0<1;1,0>:d    1:w {$2.dst}
(f0.0)   goto (32|M0)              L864              L864
         and (32|M0)      (eq)f3.0 null<1>:d         r15.0<1;1,0>:d    2:w
(f3.0)   goto (32|M0)              L688              L688
         shr (32|M0)               r17.0<1>:ud       r15.0<1;1,0>:ud   22:w
         and (32|M0)               r19.0<1>:d        r17.0<1;1,0>:d    1020:w {Compacted,I@1}
         mov (16|M0)               r77.0<2>:ud       r19.0<1;1,0>:ud {Compacted,I@1}
         mov (16|M16)              r79.0<2>:ud       r20.0<1;1,0>:ud
         add (16|M0)               r21.0<1>:q        r2.3<0;1,0>:q     r77.0<2;1,0>:ud {I@2}
         add (16|M16)              r23.0<1>:q        r2.3<0;1,0>:q     r79.0<2;1,0>:ud {I@2}
         send.ugm (32|M0)          r25      r21      null:0   0x0      0x08200580 {I@1,$3} // load d32 from memory, a64; sends 4, gets 2
         shl (32|M0)               r27.0<1>:d        r9.0<1;1,0>:d     1:w {Compacted}
         add (32|M0)               r29.0<1>:d        r27.0<1;1,0>:d    1:w {Compacted,I@1}
         mov (16|M0)               r81.0<2>:ud       r29.0<1;1,0>:ud {Compacted,I@1}
         mov (16|M16)              r83.0<2>:ud       r30.0<1;1,0>:ud {Compacted}
         shl (16|M0)               r105.0<1>:q       r81.0<2;1,0>:ud   2:w {I@2}
         shl (16|M16)              r107.0<1>:q       r83.0<2;1,0>:ud   2:w {I@2}
         and (32|M0)      (eq)f2.0 null<1>:d         r15.0<1;1,0>:d    4:w
         add (16|M0)               r31.0<1>:q        r105.0<1;1,0>:q   r3.0<0;1,0>:q {Compacted,I@3}
         add (16|M16)              r33.0<1>:q        r107.0<1;1,0>:q   r3.0<0;1,0>:q {Compacted,I@3}
         send.ugm (32|M0)          null     r31      r25:2    0x0      0x08000584 {I@1,$3} // store d32 to memory, a64; sends 4+2
(~f2.0)  goto (32|M0)              L688              L1264
         goto (32|M0)              L688              L816
L688:
         join (32|M0)              L816
         shr (32|M0)               r35.0<1>:ud       r15.0<1;1,0>:ud   6:w
         and (32|M0)               r37.0<1>:d        r35.0<1;1,0>:d    1020:w {Compacted,I@1}
         mov (16|M0)               r85.0<2>:ud       r37.0<1;1,0>:ud {Compacted,I@1}
         mov (16|M16)              r87.0<2>:ud       r38.0<1;1,0>:ud
         add (16|M0)               r39.0<1>:q        r2.3<0;1,0>:q     r85.0<2;1,0>:ud {I@2}
         add (16|M16)              r41.0<1>:q        r2.3<0;1,0>:q     r87.0<2;1,0>:ud {I@2}
         send.ugm (32|M0)          r43      r39      null:0   0x0      0x08200580 {I@1,$4} // load d32 from memory, a64; sends 4, gets 2
         add (32|M0)               r15.0<1>:d        r15.0<1;1,0>:d    r43.0<1;1,0>:d {$4.dst}
L816:
         join (32|M0)              L864
         xor (32|M0)               r15.0<1>:d        r15.0<1;1,0>:d    21845:w {I@2}
         goto (32|M0)              L864              L1152
L864:
         join (32|M0)              L1152
         and (32|M0)               r45.0<1>:d        r15.0<1;1,0>:d    6:w {I@3}
         cmp (32|M0)      (eq)f1.0 null<1>:d         r45.0<1;1,0>:d    6:w {I@1}
(~f1.0)  goto (32|M0)              L1152             L1152
         add3 (32|M0)              r47.0<1>:d        255:w             -r7.0<1;0>:d      -r2.0<0>:d
         mov (16|M0)               r89.0<2>:ud       r47.0<1;1,0>:ud {Compacted,I@1}
         mov (16|M16)              r91.0<2>:ud       r48.0<1;1,0>:ud {Compacted}
         shl (16|M0)               r109.0<1>:q       r89.0<2;1,0>:ud   2:w {I@2}
         shl (16|M16)              r111.0<1>:q       r91.0<2;1,0>:ud   2:w {I@2}
         add (16|M0)               r49.0<1>:q        r109.0<1;1,0>:q   r2.3<0;1,0>:q {Compacted,I@2}
         add (16|M16)              r51.0<1>:q        r111.0<1;1,0>:q   r2.3<0;1,0>:q {Compacted,I@2}
         send.ugm (32|M0)          r53      r49      null:0   0x0      0x08200580 {I@1,$5} // load d32 from memory, a64; sends 4, gets 2
         cmp (32|M0)      (gt)f0.0 null<1>:ud        r53.0<1;1,0>:ud   r15.0<1;1,0>:ud {$5.dst}
(~f0.0)  goto (32|M0)              L1152             L1152
         shl (32|M0)               r55.0<1>:d        r9.0<1;1,0>:d     2:w {Compacted}
         add (32|M0)               r57.0<1>:d        r55.0<1;1,0>:d    4:w {Compacted,I@1}
         and (32|M0)               r59.0<1>:d        r57.0<1;1,0>:d    1020:w {Compacted,I@1}
         mov (16|M0)               r93.0<2>:ud       r59.0<1;1,0>:ud {Compacted,I@1}
         mov (16|M16)              r95.0<2>:ud       r60.0<1;1,0>:ud {Compacted}
         add (16|M0)               r61.0<1>:q        r2.3<0;1,0>:q     r93.0<2;1,0>:ud {I@2}
         add (16|M16)              r63.0<1>:q        r2.3<0;1,0>:q     r95.0<2;1,0>:ud {I@2}
         send.ugm (32|M0)          r65      r61      null:0   0x0      0x08200580 {I@1,$6} // load d32 from memory, a64; sends 4, gets 2
         add (32|M0)               r15.0<1>:d        r65.0<1;1,0>:d    -r15.0<1;1,0>:d {Compacted,$6.dst}
L1152:
         join (32|M0)              L1264
         shl (32|M0)               r67.0<1>:d        r9.0<1;1,0>:d     1:w {Compacted}
         mov (16|M0)               r97.0<2>:ud       r67.0<1;1,0>:ud {Compacted,I@1}
         mov (16|M16)              r99.0<2>:ud       r68.0<1;1,0>:ud
         shl (16|M0)               r113.0<1>:q       r97.0<2;1,0>:ud   2:w {I@2}
         shl (16|M16)              r115.0<1>:q       r99.0<2;1,0>:ud   2:w {I@2}
         add (16|M0)               r69.0<1>:q        r113.0<1;1,0>:q   r3.0<0;1,0>:q {Compacted,I@2}
         add (16|M16)              r71.0<1>:q        r115.0<1;1,0>:q   r3.0<0;1,0>:q {Compacted,I@2}
         send.ugm (32|M0)          null     r69      r15:2    0x0      0x08000584 {I@1,$7} // store d32 to memory, a64; sends 4+2
L1264:
         join (32|M0)              L1280
L1280:
(W)      mov (16|M0)               r127.0<1>:f       r4.0<1;1,0>:f
(W)      send.gtwy (1|M0)          null     r127     null:0   0x0      0x02000010 {EOT,F@1,$8} // end of thread; sends 1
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
