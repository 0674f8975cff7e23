(W)      mov (8|M0)                r3.0<1>:ud        r0.0<1;1,0>:ud
(W)      or (1|M0)                 cr0.0<1>:ud       cr0.0<0;1,0>:ud   0x4C0:uw {Switch}
(W)      mul (1|M0)                r4.0<1>:d         r8.5<0;1,0>:d     r3.1<0;1,0>:d
         add (16|M0)               r5.0<1>:d         r4.0<0;1,0>:d     r1.0<16;16,1>:uw
         add (16|M16)              r9.0<1>:d         r4.0<0;1,0>:d     r2.0<16;16,1>:uw
         add (16|M0)               r11.0<1>:d        r5.0<8;8,1>:d     r7.0<0;1,0>:d {Compacted}
         add (16|M16)              r13.0<1>:d        r9.0<8;8,1>:d     r7.0<0;1,0>:d
         cmp (16|M0)      (lt)f1.0 null<1>:d         r11.0<8;8,1>:ud   r8.4<0;1,0>:ud
         cmp (16|M16)     (lt)f1.0 null<1>:d         r13.0<8;8,1>:ud   r8.4<0;1,0>:ud
(f1.0)   if (32|M0)                L1288             L1288
         shl (16|M0)               r15.0<1>:d        r11.0<8;8,1>:d    2:w
         shl (16|M16)              r17.0<1>:d        r13.0<8;8,1>:d    2:w
         send (16|M0)              r19:w    r15      0xC      0x04205E00 // load d32.x from surface 0; sends 2, gets 2
         send (16|M16)             r21:w    r17      0xC      0x04205E00 // load d32.x from surface 0; sends 2, gets 2
         and (16|M0)      (eq)f0.0 null<1>:d         r19.0<8;8,1>:d    1:w
         and (16|M16)     (eq)f0.0 null<1>:d         r21.0<8;8,1>:d    1:w
(~f0.0)  goto (32|M0)              L800              L800
         and (16|M0)      (eq)f1.0 null<1>:d         r19.0<8;8,1>:d    2:w
         and (16|M16)     (eq)f1.0 null<1>:d         r21.0<8;8,1>:d    2:w
(~f1.0)  goto (32|M0)              L584              L584
         shr (16|M0)               r23.0<1>:d        r19.0<8;8,1>:ud   22:w
         shr (16|M16)              r25.0<1>:d        r21.0<8;8,1>:ud   22:w
         shl (16|M0)               r31.0<1>:d        r11.0<8;8,1>:d    3:w
         shl (16|M16)              r33.0<1>:d        r13.0<8;8,1>:d    3:w
         and (16|M0)               r23.0<1>:d        r23.0<8;8,1>:d    1020:w
         and (16|M16)              r25.0<1>:d        r25.0<8;8,1>:d    1020:w
         add (16|M0)               r31.0<1>:d        r31.0<8;8,1>:d    4:w
         add (16|M16)              r33.0<1>:d        r33.0<8;8,1>:d    4:w
         send (16|M0)              r27:w    r23      0xC      0x04205E00 // load d32.x from surface 0; sends 2, gets 2
         and (16|M0)      (eq)f0.0 null<1>:d         r19.0<8;8,1>:d    4:w
         send (16|M16)             r29:w    r25      0xC      0x04205E00 // load d32.x from surface 0; sends 2, gets 2
         and (16|M16)     (eq)f0.0 null<1>:d         r21.0<8;8,1>:d    4:w
         sends (16|M0)             null:w   r31      r27      0x8C     0x04025E01 // store d32.x to surface 1; sends 2+2
         sends (16|M16)            null:w   r33      r29      0x8C     0x04025E01 // store d32.x to surface 1; sends 2+2
(f0.0)   goto (32|M0)              L584              L1272
(W)      mov (1|M0)                f1.0<1>:ud        0x0:uw
(f1.0)   goto (32|M0)              L584              L720
L584:
         join (32|M0)              L720
         shr (16|M0)               r35.0<1>:d        r19.0<8;8,1>:ud   6:w
         shr (16|M16)              r37.0<1>:d        r21.0<8;8,1>:ud   6:w
         and (16|M0)               r35.0<1>:d        r35.0<8;8,1>:d    1020:w
         and (16|M16)              r37.0<1>:d        r37.0<8;8,1>:d    1020:w
         send (16|M0)              r39:w    r35      0xC      0x04205E00 // load d32.x from surface 0; sends 2, gets 2
         send (16|M16)             r41:w    r37      0xC      0x04205E00 // load d32.x from surface 0; sends 2, gets 2
         add (16|M0)               r19.0<1>:d        r19.0<8;8,1>:d    r39.0<8;8,1>:d {Compacted}
         add (16|M16)              r21.0<1>:d        r21.0<8;8,1>:d    r41.0<8;8,1>:d
L720:
         join (32|M0)              L800
(W)      mov (1|M0)                f0.0<1>:ud        0x0:uw
         xor (16|M0)               r19.0<1>:d        r19.0<8;8,1>:d    21845:w
         xor (16|M16)              r21.0<1>:d        r21.0<8;8,1>:d    21845:w
(f0.0)   goto (32|M0)              L800              L1192
L800:
         join (32|M0)              L1192
         and (16|M0)               r43.0<1>:d        r19.0<8;8,1>:d    6:w
         and (16|M16)              r45.0<1>:d        r21.0<8;8,1>:d    6:w
         cmp (16|M0)      (eq)f1.0 null<1>:d         r43.0<8;8,1>:d    6:w
         cmp (16|M16)     (eq)f1.0 null<1>:d         r45.0<8;8,1>:d    6:w
(f1.0)   if (32|M0)                L1176             L1176
         mul (16|M0)               r47.0<1>:d        r11.0<8;8,1>:d    -4:w
         mul (16|M16)              r49.0<1>:d        r13.0<8;8,1>:d    -4:w
         add (16|M0)               r47.0<1>:d        r47.0<8;8,1>:d    1020:w
         add (16|M16)              r49.0<1>:d        r49.0<8;8,1>:d    1020:w
         send (16|M0)              r51:w    r47      0xC      0x04205E00 // load d32.x from surface 0; sends 2, gets 2
         send (16|M16)             r53:w    r49      0xC      0x04205E00 // load d32.x from surface 0; sends 2, gets 2
         cmp (16|M0)      (gt)f0.0 null<1>:d         r51.0<8;8,1>:ud   r19.0<8;8,1>:ud
         cmp (16|M16)     (gt)f0.0 null<1>:d         r53.0<8;8,1>:ud   r21.0<8;8,1>:ud
(f0.0)   if (32|M0)                L1160             L1160
         add (16|M0)               r55.0<1>:d        r15.0<8;8,1>:d    4:w
         add (16|M16)              r57.0<1>:d        r17.0<8;8,1>:d    4:w
         and (16|M0)               r55.0<1>:d        r55.0<8;8,1>:d    1020:w
         and (16|M16)              r57.0<1>:d        r57.0<8;8,1>:d    1020:w
         send (16|M0)              r59:w    r55      0xC      0x04205E00 // load d32.x from surface 0; sends 2, gets 2
         send (16|M16)             r61:w    r57      0xC      0x04205E00 // load d32.x from surface 0; sends 2, gets 2
         add (16|M0)               r19.0<1>:d        r59.0<8;8,1>:d    -r19.0<8;8,1>:d {Compacted}
         add (16|M16)              r21.0<1>:d        r61.0<8;8,1>:d    -r21.0<8;8,1>:d
L1160:
         endif (32|M0)             L1176
L1176:
         endif (32|M0)             L1192
L1192:
         join (32|M0)              L1272
         shl (16|M0)               r63.0<1>:d        r11.0<8;8,1>:d    3:w
         shl (16|M16)              r65.0<1>:d        r13.0<8;8,1>:d    3:w
         sends (16|M0)             null:w   r63      r19      0x8C     0x04025E01 // store d32.x to surface 1; sends 2+2
         sends (16|M16)            null:w   r65      r21      0x8C     0x04025E01 // store d32.x to surface 1; sends 2+2
L1272:
         join (32|M0)              L1272
L1288:
         endif (32|M0)             L1304
L1304:
(W)      mov (8|M0)                r127.0<1>:ud      r3.0<8;8,1>:ud {Compacted}
(W)      send (8|M0)               null     r127     0x27     0x02000010 {EOT} // end of thread; sends 1
         illegal
         illegal
         illegal
         illegal
         illegal
         illegal
         illegal
         illegal
         illegal
