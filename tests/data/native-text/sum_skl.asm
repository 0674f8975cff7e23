L0:
(W)     mov (8|M0)               r3.0<1>:ud    r0.0<1;1,0>:ud
(W)     or (1|M0)                cr0.0<1>:ud   cr0.0<0;1,0>:ud   0x4C0:uw              {Switch}
(W)     mul (1|M0)               r4.0<1>:d     r8.4<0;1,0>:d     r3.1<0;1,0>:d
        shl (16|M0)              r15.0<1>:d    r1.0<16;16,1>:uw  2:w
        shl (16|M16)             r17.0<1>:d    r2.0<16;16,1>:uw  2:w
        add (16|M0)              r5.0<1>:d     r4.0<0;1,0>:d     r1.0<16;16,1>:uw
        add (16|M16)             r9.0<1>:d     r4.0<0;1,0>:d     r2.0<16;16,1>:uw
        add (16|M0)              r5.0<1>:d     r5.0<8;8,1>:d     r7.0<0;1,0>:d    {Compacted}
        add (16|M16)             r9.0<1>:d     r9.0<8;8,1>:d     r7.0<0;1,0>:d
        shl (16|M0)              r5.0<1>:d     r5.0<8;8,1>:d     2:w
        shl (16|M16)             r9.0<1>:d     r9.0<8;8,1>:d     2:w
        send (16|M0)             r11:w    r5      0xC            0x04205E00           // wr:2+0, rd:2; hdc.dc1; untyped surface read with x
        send (16|M16)            r13:w    r9      0xC            0x04205E00           // wr:2+0, rd:2; hdc.dc1; untyped surface read with x
        sends (16|M0)            null:w   r15     r11     0x8C            0x04025EFE           // wr:2+2, rd:0; hdc.dc1; untyped surface write with x
        sends (16|M16)           null:w   r17     r13     0x8C            0x04025EFE           // wr:2+2, rd:0; hdc.dc1; untyped surface write with x
(W)     and (8|M0)               r19.0<1>:ud   r3.2<0;1,0>:ud    0x8F000000:ud
(W)     mov (1|M0)               n0.0<1>:ud    0x0:ud                              {Switch}
(W)     send (1|M0)              null     r19     0x3            0x02000004           // wr:1+0, rd:0; gateway; signal barrier
(W)     wait                                 n0.0<0;1,0>:ud
        cmp (16|M0)   (lt)f0.0   null<1>:w     r1.0<16;16,1>:uw  0x20:uw
        cmp (16|M16)  (lt)f0.0   null<1>:w     r2.0<16;16,1>:uw  0x20:uw
(f0.0)  if (32|M0)                           L496                  L496
L344:
        add (16|M0)              r20.0<1>:d    r15.0<8;8,1>:d    128:w
        add (16|M16)             r22.0<1>:d    r17.0<8;8,1>:d    128:w
        send (16|M0)             r28:w    r15     0xC            0x04205EFE           // wr:2+0, rd:2; hdc.dc1; untyped surface read with x
        send (16|M16)            r30:w    r17     0xC            0x04205EFE           // wr:2+0, rd:2; hdc.dc1; untyped surface read with x
        send (16|M0)             r24:w    r20     0xC            0x04205EFE           // wr:2+0, rd:2; hdc.dc1; untyped surface read with x
        send (16|M16)            r26:w    r22     0xC            0x04205EFE           // wr:2+0, rd:2; hdc.dc1; untyped surface read with x
        add (16|M0)              r28.0<1>:d    r28.0<8;8,1>:d    r24.0<8;8,1>:d   {Compacted}
        add (16|M16)             r30.0<1>:d    r30.0<8;8,1>:d    r26.0<8;8,1>:d
        sends (16|M0)            null:w   r15     r28     0x8C            0x04025EFE           // wr:2+2, rd:0; hdc.dc1; untyped surface write with x
        sends (16|M16)           null:w   r17     r30     0x8C            0x04025EFE           // wr:2+2, rd:0; hdc.dc1; untyped surface write with x
L496:
        endif (32|M0)                        L512
L512:
(W)     and (8|M0)               r32.0<1>:ud   r3.2<0;1,0>:ud    0x8F000000:ud
(W)     mov (1|M0)               n0.0<1>:ud    0x0:ud                              {Switch}
(W)     send (1|M0)              null     r32     0x3            0x02000004           // wr:1+0, rd:0; gateway; signal barrier
(W)     wait                                 n0.0<0;1,0>:ud
        cmp (16|M0)   (lt)f1.0   null<1>:w     r1.0<16;16,1>:uw  0x10:uw
        cmp (16|M16)  (lt)f1.0   null<1>:w     r2.0<16;16,1>:uw  0x10:uw
(f1.0)  if (32|M0)                           L776                  L776
L624:
        add (16|M0)              r33.0<1>:d    r15.0<8;8,1>:d    64:w
        add (16|M16)             r35.0<1>:d    r17.0<8;8,1>:d    64:w
        send (16|M0)             r41:w    r15     0xC            0x04205EFE           // wr:2+0, rd:2; hdc.dc1; untyped surface read with x
        send (16|M16)            r43:w    r17     0xC            0x04205EFE           // wr:2+0, rd:2; hdc.dc1; untyped surface read with x
        send (16|M0)             r37:w    r33     0xC            0x04205EFE           // wr:2+0, rd:2; hdc.dc1; untyped surface read with x
        send (16|M16)            r39:w    r35     0xC            0x04205EFE           // wr:2+0, rd:2; hdc.dc1; untyped surface read with x
        add (16|M0)              r41.0<1>:d    r41.0<8;8,1>:d    r37.0<8;8,1>:d   {Compacted}
        add (16|M16)             r43.0<1>:d    r43.0<8;8,1>:d    r39.0<8;8,1>:d
        sends (16|M0)            null:w   r15     r41     0x8C            0x04025EFE           // wr:2+2, rd:0; hdc.dc1; untyped surface write with x
        sends (16|M16)           null:w   r17     r43     0x8C            0x04025EFE           // wr:2+2, rd:0; hdc.dc1; untyped surface write with x
L776:
        endif (32|M0)                        L792
L792:
(W)     and (8|M0)               r45.0<1>:ud   r3.2<0;1,0>:ud    0x8F000000:ud
(W)     mov (1|M0)               n0.0<1>:ud    0x0:ud                              {Switch}
(W)     send (1|M0)              null     r45     0x3            0x02000004           // wr:1+0, rd:0; gateway; signal barrier
(W)     wait                                 n0.0<0;1,0>:ud
        cmp (16|M0)   (lt)f0.0   null<1>:w     r1.0<16;16,1>:uw  0x8:uw
        cmp (16|M16)  (lt)f0.0   null<1>:w     r2.0<16;16,1>:uw  0x8:uw
(f0.0)  if (32|M0)                           L1056                  L1056
L904:
        add (16|M0)              r46.0<1>:d    r15.0<8;8,1>:d    32:w
        add (16|M16)             r48.0<1>:d    r17.0<8;8,1>:d    32:w
        send (16|M0)             r54:w    r15     0xC            0x04205EFE           // wr:2+0, rd:2; hdc.dc1; untyped surface read with x
        send (16|M16)            r56:w    r17     0xC            0x04205EFE           // wr:2+0, rd:2; hdc.dc1; untyped surface read with x
        send (16|M0)             r50:w    r46     0xC            0x04205EFE           // wr:2+0, rd:2; hdc.dc1; untyped surface read with x
        send (16|M16)            r52:w    r48     0xC            0x04205EFE           // wr:2+0, rd:2; hdc.dc1; untyped surface read with x
        add (16|M0)              r54.0<1>:d    r54.0<8;8,1>:d    r50.0<8;8,1>:d   {Compacted}
        add (16|M16)             r56.0<1>:d    r56.0<8;8,1>:d    r52.0<8;8,1>:d
        sends (16|M0)            null:w   r15     r54     0x8C            0x04025EFE           // wr:2+2, rd:0; hdc.dc1; untyped surface write with x
        sends (16|M16)           null:w   r17     r56     0x8C            0x04025EFE           // wr:2+2, rd:0; hdc.dc1; untyped surface write with x
L1056:
        endif (32|M0)                        L1072
L1072:
(W)     and (8|M0)               r58.0<1>:ud   r3.2<0;1,0>:ud    0x8F000000:ud
(W)     mov (1|M0)               n0.0<1>:ud    0x0:ud                              {Switch}
(W)     send (1|M0)              null     r58     0x3            0x02000004           // wr:1+0, rd:0; gateway; signal barrier
(W)     wait                                 n0.0<0;1,0>:ud
        cmp (16|M0)   (lt)f1.0   null<1>:w     r1.0<16;16,1>:uw  0x4:uw
        cmp (16|M16)  (lt)f1.0   null<1>:w     r2.0<16;16,1>:uw  0x4:uw
(f1.0)  if (32|M0)                           L1336                  L1336
L1184:
        add (16|M0)              r59.0<1>:d    r15.0<8;8,1>:d    16:w
        add (16|M16)             r61.0<1>:d    r17.0<8;8,1>:d    16:w
        send (16|M0)             r67:w    r15     0xC            0x04205EFE           // wr:2+0, rd:2; hdc.dc1; untyped surface read with x
        send (16|M16)            r69:w    r17     0xC            0x04205EFE           // wr:2+0, rd:2; hdc.dc1; untyped surface read with x
        send (16|M0)             r63:w    r59     0xC            0x04205EFE           // wr:2+0, rd:2; hdc.dc1; untyped surface read with x
        send (16|M16)            r65:w    r61     0xC            0x04205EFE           // wr:2+0, rd:2; hdc.dc1; untyped surface read with x
        add (16|M0)              r67.0<1>:d    r67.0<8;8,1>:d    r63.0<8;8,1>:d   {Compacted}
        add (16|M16)             r69.0<1>:d    r69.0<8;8,1>:d    r65.0<8;8,1>:d
        sends (16|M0)            null:w   r15     r67     0x8C            0x04025EFE           // wr:2+2, rd:0; hdc.dc1; untyped surface write with x
        sends (16|M16)           null:w   r17     r69     0x8C            0x04025EFE           // wr:2+2, rd:0; hdc.dc1; untyped surface write with x
L1336:
        endif (32|M0)                        L1352
L1352:
(W)     and (8|M0)               r71.0<1>:ud   r3.2<0;1,0>:ud    0x8F000000:ud
(W)     mov (1|M0)               n0.0<1>:ud    0x0:ud                              {Switch}
(W)     send (1|M0)              null     r71     0x3            0x02000004           // wr:1+0, rd:0; gateway; signal barrier
(W)     wait                                 n0.0<0;1,0>:ud
        cmp (16|M0)   (lt)f0.0   null<1>:w     r1.0<16;16,1>:uw  0x2:uw
        cmp (16|M16)  (lt)f0.0   null<1>:w     r2.0<16;16,1>:uw  0x2:uw
(f0.0)  if (32|M0)                           L1552                  L1552
L1464:
        send (16|M0)             r72:w    r15     0xC            0x04405AFE           // wr:2+0, rd:4; hdc.dc1; untyped surface read with xz
        send (16|M16)            r76:w    r17     0xC            0x04405AFE           // wr:2+0, rd:4; hdc.dc1; untyped surface read with xz
        add (16|M0)              r80.0<1>:d    r72.0<8;8,1>:d    r74.0<8;8,1>:d   {Compacted}
        add (16|M16)             r82.0<1>:d    r76.0<8;8,1>:d    r78.0<8;8,1>:d
        sends (16|M0)            null:w   r15     r80     0x8C            0x04025EFE           // wr:2+2, rd:0; hdc.dc1; untyped surface write with x
        sends (16|M16)           null:w   r17     r82     0x8C            0x04025EFE           // wr:2+2, rd:0; hdc.dc1; untyped surface write with x
L1552:
        endif (32|M0)                        L1568
L1568:
(W)     and (8|M0)               r84.0<1>:ud   r3.2<0;1,0>:ud    0x8F000000:ud
(W)     mov (1|M0)               n0.0<1>:ud    0x0:ud                              {Switch}
(W)     send (1|M0)              null     r84     0x3            0x02000004           // wr:1+0, rd:0; gateway; signal barrier
(W)     wait                                 n0.0<0;1,0>:ud
        cmp (16|M0)   (eq)f0.0   null<1>:w     r1.0<16;16,1>:w   0:w               {Compacted}
        cmp (16|M16)  (eq)f0.0   null<1>:w     r2.0<16;16,1>:w   0:w
(f0.0)  if (32|M0)                           L1760                  L1760
L1672:
        send (16|M0)             r85:w    r15     0xC            0x04405CFE           // wr:2+0, rd:4; hdc.dc1; untyped surface read with xy
        send (16|M16)            r89:w    r17     0xC            0x04405CFE           // wr:2+0, rd:4; hdc.dc1; untyped surface read with xy
        add (16|M0)              r93.0<1>:d    r85.0<8;8,1>:d    r87.0<8;8,1>:d   {Compacted}
        add (16|M16)             r95.0<1>:d    r89.0<8;8,1>:d    r91.0<8;8,1>:d
        sends (16|M0)            null:w   r15     r93     0x8C            0x04025EFE           // wr:2+2, rd:0; hdc.dc1; untyped surface write with x
        sends (16|M16)           null:w   r17     r95     0x8C            0x04025EFE           // wr:2+2, rd:0; hdc.dc1; untyped surface write with x
L1760:
        endif (32|M0)                        L1776
L1776:
(f0.0)  if (32|M0)                           L1912                  L1912
L1792:
(W)     mov (1|M0)               r97.0<1>:ud   0x0:uw
(W)     mov (1|M0)               f1.0<1>:ud    0x0:uw
        cmp (32|M0)   (eq)f1.0   null<1>:uw    r4.2<0;1,0>:uw    r4.2<0;1,0>:uw
(W)     mov (1|M0)               r98.0<1>:uq   r8.1<0;1,0>:uq
(W)     send (1|M0)              r8       r97     0xA            0x021108FE           // wr:1+0, rd:1; hdc.dc0; byte gathering read 32b
(W)     cbit (1|M0)              r4.2<1>:ud    f1.0<0;1,0>:ud                   {Compacted}
(W)     mul (1|M0)               r100.0<1>:d   r8.0<0;1,0>:d     r4.4<0;1,0>:uw
(W)     sends (1|M0)             null:ud  r98     r100    0x4C            0x040487FF           // wr:2+1, rd:0; hdc.dc1; untyped a64 atomic int32 integer add
L1912:
        endif (32|M0)                        L1928
L1928:
(W)     mov (8|M0)               r127.0<1>:ud  r3.0<8;8,1>:ud                   {Compacted}
(W)     send (8|M0)              null     r127    0x27            0x02000010           {EOT} // wr:1+0, rd:0; spawner; end of thread
L1952:
