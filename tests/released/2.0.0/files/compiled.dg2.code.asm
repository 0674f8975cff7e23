(W)      mov (8|M0)                r127.0<1>:ud      0x0:ud
(W)      and (1|M0)                r127.2<1>:ud      r0.0<0;1,0>:ud    0xFFFFFFC0:ud
(W)      and (1|M0)                r127.0<1>:uw      r0.4<0;1,0>:uw    0xFF:uw
(W)      add (1|M0)                r127.2<1>:ud      r127.2<0;1,0>:ud  0x20:ud {I@2}
(W)      add (1|M0)                r127.2<1>:ud      r127.2<0;1,0>:ud  0x0:ud {I@1}
(W)      mad (1|M0)                r127.2<1>:ud      r127.2<0;0>:ud    r127.0<0;0>:uw    0xC0:uw {I@1}
(W)      mov (8|M0)                r7.0<1>:ud        r1.0<1;1,0>:ud
(W)      send.dc0 (8|M0)           r1       r127     null:0   0x0      0x024844FD {A@1,$0} // load block of 128 bytes from surface 253; sends 1, gets 4
(W)      add (1|M0)                r127.2<1>:ud      r127.2<0;1,0>:ud  0x80:uw {$0.src}
(W)      send.dc0 (8|M0)           r5       r127     null:0   0x0      0x022843FD {A@1,$1} // load block of 64 bytes from surface 253; sends 1, gets 2
         nop
         nop
(W)      mov (8|M0)                r127.0<1>:ud      0x0:ud {$1.src}
(W)      and (1|M0)                r127.2<1>:ud      r0.0<0;1,0>:ud    0xFFFFFFC0:ud
(W)      add (1|M0)                r127.2<1>:ud      r127.2<0;1,0>:ud  0x0:ud {I@1}
(W)      send.dc0 (8|M0)           r8       r127     null:0   0x0      0x021842FD {A@1,$2} // load block of 32 bytes from surface 253; sends 1, gets 1
(W)      mov (8|M0)                r3.0<1>:ud        r0.0<1;1,0>:ud {$0.dst}
(W)      or (1|M0)                 cr0.0<1>:ud       cr0.0<0;1,0>:ud   0x4C0:uw {A@1}
(W)      mul (1|M0)                acc0.0<1>:d       r7.3<0;1,0>:d     r3.2<0;1,0>:uw {A@1}
(W)      mach (1|M0)               r4.0<1>:d         r7.3<0;1,0>:d     r3.1<0;1,0>:d
         sync.nop                  null {Compacted,$1.dst}
         add3 (16|M0)              r5.0<1>:d         r4.0<0;0>:d       r1.0<1;0>:uw      r7.0<0>:d {I@1}
         add3 (16|M16)             r9.0<1>:d         r4.0<0;0>:d       r2.0<1;0>:uw      r7.0<0>:d
         sync.nop                  null {Compacted,$2.dst}
         cmp (16|M0)      (lt)f1.0 null<1>:d         r5.0<1;1,0>:ud    r8.2<0;1,0>:ud {I@2}
         cmp (16|M16)     (lt)f1.0 null<1>:d         r9.0<1;1,0>:ud    r8.2<0;1,0>:ud {I@2}
(~f1.0)  goto (32|M0)              L1360             L1360
(W)      mov (1|M0)                a0.0<1>:ud        r8.3<0;1,0>:d {A@1}
         shl (16|M0)               r11.0<1>:d        r5.0<1;1,0>:d     2:w {Compacted}
         shl (16|M16)              r13.0<1>:d        r9.0<1;1,0>:d     2:w {Compacted}
         send.ugm (16|M0)          r15      r11      null:0   a0.0     0x24280500 {ExBSO,A@2,$3} // load d32 from bindless surface; sends 2, gets 2
         send.ugm (16|M16)         r17      r13      null:0   a0.0     0x24280500 {ExBSO,A@1,$4} // load d32 from bindless surface; sends 2, gets 2
         and (16|M0)      (eq)f0.0 null<1>:d         r15.0<1;1,0>:d    1:w {Compacted,$3.dst}
         and (16|M16)     (eq)f0.0 null<1>:d         r17.0<1;1,0>:d    1:w {$4.dst}
(f0.0)   goto (32|M0)              L992              L992
         and (16|M0)      (eq)f1.0 null<1>:d         r15.0<1;1,0>:d    2:w
         and (16|M16)     (eq)f1.0 null<1>:d         r17.0<1;1,0>:d    2:w
(f1.0)   goto (32|M0)              L800              L800
         shr (16|M0)               r19.0<1>:ud       r15.0<1;1,0>:ud   22:w
         shr (16|M16)              r21.0<1>:ud       r17.0<1;1,0>:ud   22:w
(W)      mov (1|M0)                a0.0<1>:ud        r8.3<0;1,0>:d {A@1}
         and (16|M0)               r19.0<1>:d        r19.0<1;1,0>:d    1020:w {Compacted,I@3}
         and (16|M16)              r21.0<1>:d        r21.0<1;1,0>:d    1020:w {Compacted,I@3}
         send.ugm (16|M0)          r23      r19      null:0   a0.0     0x24280500 {ExBSO,A@2,$5} // load d32 from bindless surface; sends 2, gets 2
         send.ugm (16|M16)         r25      r21      null:0   a0.0     0x24280500 {ExBSO,A@1,$6} // load d32 from bindless surface; sends 2, gets 2
         shl (16|M0)               r27.0<1>:d        r5.0<1;1,0>:d     3:w {Compacted}
         shl (16|M16)              r29.0<1>:d        r9.0<1;1,0>:d     3:w {Compacted}
         and (16|M0)      (eq)f0.0 null<1>:d         r15.0<1;1,0>:d    4:w {Compacted}
         and (16|M16)     (eq)f0.0 null<1>:d         r17.0<1;1,0>:d    4:w
(W)      mov (1|M0)                a0.0<1>:ud        r8.4<0;1,0>:d {A@1}
         add (16|M0)               r27.0<1>:d        r27.0<1;1,0>:d    4:w {Compacted,I@5}
         add (16|M16)              r29.0<1>:d        r29.0<1;1,0>:d    4:w {Compacted,I@5}
         send.ugm (16|M0)          null     r27      r23:2    a0.0     0x240E0504 {ExBSO,A@2,$5} // store d32 to bindless surface; sends 2+2
         send.ugm (16|M16)         null     r29      r25:2    a0.0     0x240E0504 {ExBSO,A@1,$6} // store d32 to bindless surface; sends 2+2
(~f0.0)  goto (32|M0)              L800              L1360
         goto (32|M0)              L800              L928
L800:
         join (32|M0)              L928
         shr (16|M0)               r31.0<1>:ud       r15.0<1;1,0>:ud   6:w
         shr (16|M16)              r33.0<1>:ud       r17.0<1;1,0>:ud   6:w
(W)      mov (1|M0)                a0.0<1>:ud        r8.3<0;1,0>:d {A@1}
         and (16|M0)               r31.0<1>:d        r31.0<1;1,0>:d    1020:w {Compacted,I@3}
         and (16|M16)              r33.0<1>:d        r33.0<1;1,0>:d    1020:w {Compacted,I@3}
         send.ugm (16|M0)          r35      r31      null:0   a0.0     0x24280500 {ExBSO,A@2,$7} // load d32 from bindless surface; sends 2, gets 2
         send.ugm (16|M16)         r37      r33      null:0   a0.0     0x24280500 {ExBSO,A@1,$8} // load d32 from bindless surface; sends 2, gets 2
         add (16|M0)               r15.0<1>:d        r15.0<1;1,0>:d    r35.0<1;1,0>:d {Compacted,$7.dst}
         add (16|M16)              r17.0<1>:d        r17.0<1;1,0>:d    r37.0<1;1,0>:d {Compacted,$8.dst}
L928:
         join (32|M0)              L992
         xor (16|M0)               r15.0<1>:d        r15.0<1;1,0>:d    21845:w {I@3}
         xor (16|M16)              r17.0<1>:d        r17.0<1;1,0>:d    21845:w {I@3}
         goto (32|M0)              L992              L1280
L992:
         join (32|M0)              L1280
         and (16|M0)               r39.0<1>:d        r15.0<1;1,0>:d    6:w {Compacted,I@4}
         and (16|M16)              r41.0<1>:d        r17.0<1;1,0>:d    6:w {Compacted,I@4}
         cmp (16|M0)      (eq)f1.0 null<1>:d         r39.0<1;1,0>:d    6:w {I@2}
         cmp (16|M16)     (eq)f1.0 null<1>:d         r41.0<1;1,0>:d    6:w {I@2}
(~f1.0)  goto (32|M0)              L1280             L1280
(W)      mov (1|M0)                a0.0<1>:ud        r8.3<0;1,0>:d {A@1}
         add (16|M0)               r43.0<1>:d        -r11.0<1;1,0>:d   1020:w {Compacted}
         add (16|M16)              r45.0<1>:d        -r13.0<1;1,0>:d   1020:w {Compacted}
         send.ugm (16|M0)          r47      r43      null:0   a0.0     0x24280500 {ExBSO,A@2,$9} // load d32 from bindless surface; sends 2, gets 2
         send.ugm (16|M16)         r49      r45      null:0   a0.0     0x24280500 {ExBSO,A@1,$10} // load d32 from bindless surface; sends 2, gets 2
         cmp (16|M0)      (gt)f0.0 null<1>:d         r47.0<1;1,0>:ud   r15.0<1;1,0>:ud {$9.dst}
         cmp (16|M16)     (gt)f0.0 null<1>:d         r49.0<1;1,0>:ud   r17.0<1;1,0>:ud {$10.dst}
(~f0.0)  goto (32|M0)              L1280             L1280
         add (16|M0)               r51.0<1>:d        r11.0<1;1,0>:d    4:w {Compacted}
         add (16|M16)              r53.0<1>:d        r13.0<1;1,0>:d    4:w {Compacted}
(W)      mov (1|M0)                a0.0<1>:ud        r8.3<0;1,0>:d {A@1}
         and (16|M0)               r51.0<1>:d        r51.0<1;1,0>:d    1020:w {Compacted,I@3}
         and (16|M16)              r53.0<1>:d        r53.0<1;1,0>:d    1020:w {Compacted,I@3}
         send.ugm (16|M0)          r55      r51      null:0   a0.0     0x24280500 {ExBSO,A@2,$11} // load d32 from bindless surface; sends 2, gets 2
         send.ugm (16|M16)         r57      r53      null:0   a0.0     0x24280500 {ExBSO,A@1,$12} // load d32 from bindless surface; sends 2, gets 2
         add (16|M0)               r15.0<1>:d        r55.0<1;1,0>:d    -r15.0<1;1,0>:d {Compacted,$11.dst}
         add (16|M16)              r17.0<1>:d        r57.0<1;1,0>:d    -r17.0<1;1,0>:d {Compacted,$12.dst}
L1280:
         join (32|M0)              L1360
(W)      mov (1|M0)                a0.0<1>:ud        r8.4<0;1,0>:d {A@1}
         shl (16|M0)               r59.0<1>:d        r5.0<1;1,0>:d     3:w {Compacted}
         shl (16|M16)              r61.0<1>:d        r9.0<1;1,0>:d     3:w {Compacted}
         send.ugm (16|M0)          null     r59      r15:2    a0.0     0x240E0504 {ExBSO,A@2,$13} // store d32 to bindless surface; sends 2+2
         send.ugm (16|M16)         null     r61      r17:2    a0.0     0x240E0504 {ExBSO,A@1,$14} // store d32 to bindless surface; sends 2+2
L1360:
         join (32|M0)              L1376
L1376:
(W)      mov (8|M0)                r127.0<1>:f       r3.0<1;1,0>:f {Compacted}
(W)      send.gtwy (1|M0)          null     r127     null:0   0x0      0x02000010 {EOT,A@1} // end of thread; sends 1
         nop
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
         illegal
         //.byte 0x00 0x00 0x00 0x00 0x00 0x00 0x00 0x00 // padding
