L0:
(W)     mov (8|M0)               r127.0<1>:ud  0x0:ud
(W)     and (1|M0)               r127.2<1>:ud  r0.0<0;1,0>:ud    0xFFFFFFC0:ud
(W)     and (1|M0)               r127.0<1>:uw  r0.4<0;1,0>:uw    0xFF:uw
(W)     add (1|M0)               r127.2<1>:ud  r127.2<0;1,0>:ud  0x40:uw              {I@2}
(W)     mad (1|M0)               r127.2<1>:ud  r127.2<0;0>:ud    r127.0<0;0>:uw    0xC0:uw              {I@1}
(W)     mov (8|M0)               r7.0<1>:ud    r1.0<1;1,0>:ud
(W)     send.dc0 (8|M0)          r1       r127    null:0  0x0            0x024844FD           {A@1,$0} // wr:1h+0, rd:4; oword aligned block read x8
(W)     add (1|M0)               r127.2<1>:ud  r127.2<0;1,0>:ud  0x80:uw              {$0.src}
(W)     send.dc0 (8|M0)          r5       r127    null:0  0x0            0x022843FD           {A@1,$1} // wr:1h+0, rd:2; oword aligned block read x4
        nop
        nop
        nop
(W)     mov (8|M0)               r127.0<1>:ud  0x0:ud                              {$1.src}
(W)     and (1|M0)               r127.2<1>:ud  r0.0<0;1,0>:ud    0xFFFFFFC0:ud
(W)     send.dc0 (8|M0)          r8       r127    null:0  0x0            0x022843FD           {A@1,$2} // wr:1h+0, rd:2; oword aligned block read x4
(W)     mov (8|M0)               r3.0<1>:ud    r0.0<1;1,0>:ud                   {$0.dst}
(W)     or (1|M0)                cr0.0<1>:ud   cr0.0<0;1,0>:ud   0x4C0:uw              {A@1}
        sync.nop                             null                             {Compacted,A@1}
        sync.nop                             null                             {Compacted,$2.dst}
(W)     mul (1|M0)               acc0.0<1>:d   r9.0<0;1,0>:d     r3.2<0;1,0>:uw   {Compacted,A@1}
(W)     mach (1|M0)              r4.0<1>:d     r9.0<0;1,0>:d     r3.1<0;1,0>:d    {Compacted}
        shl (16|M0)              r16.0<1>:d    r1.0<1;1,0>:uw    2:w
        sync.nop                             null                             {Compacted,$1.dst}
        add3 (16|M0)             r5.0<1>:d     r4.0<0;0>:d       r1.0<1;0>:uw      r7.0<0>:d        {I@2}
        add3 (16|M16)            r10.0<1>:d    r4.0<0;0>:d       r2.0<1;0>:uw      r7.0<0>:d
        shl (16|M0)              r5.0<1>:d     r5.0<1;1,0>:d     2:w               {Compacted,I@2}
        shl (16|M16)             r10.0<1>:d    r10.0<1;1,0>:d    2:w               {Compacted,I@2}
        send.dc1 (16|M0)         r12      r5      null:0  0x0            0x04205E00           {A@2,$3} // wr:2+0, rd:2; untyped surface read with x
        send.dc1 (16|M16)        r14      r10     null:0  0x0            0x04205E00           {A@1,$4} // wr:2+0, rd:2; untyped surface read with x
        shl (16|M16)             r18.0<1>:d    r2.0<1;1,0>:uw    2:w
        send.dc1 (16|M0)         null     r16     r12:2   0x0            0x04025EFE           {$3} // wr:2+2, rd:0; untyped surface write with x
        send.dc1 (16|M16)        null     r18     r14:2   0x0            0x04025EFE           {A@1,$4} // wr:2+2, rd:0; untyped surface write with x
(W)     send.slm (1|M0)          r20      r3      null:0  0x0            0x0210011F           {$5} // wr:1+0, rd:1; fence.slm.none.group
(W)     mov (1|M0)               r21.2<1>:f    0.0:f                               {Compacted,$5.dst}
(W)     mov (2|M0)               r21.10<1>:ub  r3.11<0;1,0>:ub                  {F@1}
(W)     mov (8|M0)               null<1>:ud    r20.0<1;1,0>:ud
(W)     send.gtwy (1|M0)         null     r21     null:0  0x0            0x02000004           {A@2,$6} // wr:1+0, rd:0; signal barrier
(W)     sync.bar                             null
        cmp (16|M0)   (lt)f0.0   null<1>:w     r1.0<1;1,0>:uw    0x20:uw
        cmp (16|M16)  (lt)f0.0   null<1>:w     r2.0<1;1,0>:uw    0x20:uw
(~f0.0) goto (32|M0)                         L736                  L736
L592:
        add (16|M0)              r22.0<1>:d    r16.0<1;1,0>:d    128:w               {Compacted}
        add (16|M16)             r24.0<1>:d    r18.0<1;1,0>:d    128:w               {Compacted}
        send.dc1 (16|M0)         r30      r16     null:0  0x0            0x04205EFE           {$7} // wr:2+0, rd:2; untyped surface read with x
        send.dc1 (16|M16)        r32      r18     null:0  0x0            0x04205EFE           {$8} // wr:2+0, rd:2; untyped surface read with x
        send.dc1 (16|M0)         r26      r22     null:0  0x0            0x04205EFE           {A@2,$9} // wr:2+0, rd:2; untyped surface read with x
        send.dc1 (16|M16)        r28      r24     null:0  0x0            0x04205EFE           {A@1,$10} // wr:2+0, rd:2; untyped surface read with x
        sync.nop                             null                             {Compacted,$9.dst}
        add (16|M0)              r30.0<1>:d    r30.0<1;1,0>:d    r26.0<1;1,0>:d   {Compacted,$7.dst}
        sync.nop                             null                             {Compacted,$10.dst}
        add (16|M16)             r32.0<1>:d    r32.0<1;1,0>:d    r28.0<1;1,0>:d   {Compacted,$8.dst}
        send.dc1 (16|M0)         null     r16     r30:2   0x0            0x04025EFE           {A@2,$11} // wr:2+2, rd:0; untyped surface write with x
        send.dc1 (16|M16)        null     r18     r32:2   0x0            0x04025EFE           {A@1,$12} // wr:2+2, rd:0; untyped surface write with x
L736:
        join (32|M0)                         L752
L752:
(W)     send.slm (1|M0)          r34      r3      null:0  0x0            0x0210011F           {$13} // wr:1+0, rd:1; fence.slm.none.group
(W)     mov (1|M0)               r35.2<1>:f    0.0:f                               {Compacted,$13.dst}
(W)     mov (2|M0)               r35.10<1>:ub  r3.11<0;1,0>:ub                  {F@1}
(W)     mov (8|M0)               null<1>:ud    r34.0<1;1,0>:ud
(W)     send.gtwy (1|M0)         null     r35     null:0  0x0            0x02000004           {A@2,$14} // wr:1+0, rd:0; signal barrier
(W)     sync.bar                             null
        cmp (16|M0)   (lt)f1.0   null<1>:w     r1.0<1;1,0>:uw    0x10:uw
        cmp (16|M16)  (lt)f1.0   null<1>:w     r2.0<1;1,0>:uw    0x10:uw
(~f1.0) goto (32|M0)                         L1032                  L1032
L888:
        add (16|M0)              r36.0<1>:d    r16.0<1;1,0>:d    64:w               {Compacted}
        add (16|M16)             r38.0<1>:d    r18.0<1;1,0>:d    64:w               {Compacted}
        send.dc1 (16|M0)         r44      r16     null:0  0x0            0x04205EFE           {$15} // wr:2+0, rd:2; untyped surface read with x
        send.dc1 (16|M16)        r46      r18     null:0  0x0            0x04205EFE           {$0} // wr:2+0, rd:2; untyped surface read with x
        send.dc1 (16|M0)         r40      r36     null:0  0x0            0x04205EFE           {A@2,$1} // wr:2+0, rd:2; untyped surface read with x
        send.dc1 (16|M16)        r42      r38     null:0  0x0            0x04205EFE           {A@1,$2} // wr:2+0, rd:2; untyped surface read with x
        sync.nop                             null                             {Compacted,$1.dst}
        add (16|M0)              r44.0<1>:d    r44.0<1;1,0>:d    r40.0<1;1,0>:d   {Compacted,$15.dst}
        sync.nop                             null                             {Compacted,$2.dst}
        add (16|M16)             r46.0<1>:d    r46.0<1;1,0>:d    r42.0<1;1,0>:d   {Compacted,$0.dst}
        send.dc1 (16|M0)         null     r16     r44:2   0x0            0x04025EFE           {A@2,$5} // wr:2+2, rd:0; untyped surface write with x
        send.dc1 (16|M16)        null     r18     r46:2   0x0            0x04025EFE           {A@1,$7} // wr:2+2, rd:0; untyped surface write with x
L1032:
        join (32|M0)                         L1048
L1048:
(W)     send.slm (1|M0)          r48      r3      null:0  0x0            0x0210011F           {$8} // wr:1+0, rd:1; fence.slm.none.group
(W)     mov (1|M0)               r49.2<1>:f    0.0:f                               {Compacted,$8.dst}
(W)     mov (2|M0)               r49.10<1>:ub  r3.11<0;1,0>:ub                  {F@1}
(W)     mov (8|M0)               null<1>:ud    r48.0<1;1,0>:ud
(W)     send.gtwy (1|M0)         null     r49     null:0  0x0            0x02000004           {A@2,$9} // wr:1+0, rd:0; signal barrier
(W)     sync.bar                             null
        cmp (16|M0)   (lt)f0.0   null<1>:w     r1.0<1;1,0>:uw    0x8:uw
        cmp (16|M16)  (lt)f0.0   null<1>:w     r2.0<1;1,0>:uw    0x8:uw
(~f0.0) goto (32|M0)                         L1328                  L1328
L1184:
        add (16|M0)              r50.0<1>:d    r16.0<1;1,0>:d    32:w               {Compacted}
        add (16|M16)             r52.0<1>:d    r18.0<1;1,0>:d    32:w               {Compacted}
        send.dc1 (16|M0)         r58      r16     null:0  0x0            0x04205EFE           {$10} // wr:2+0, rd:2; untyped surface read with x
        send.dc1 (16|M16)        r60      r18     null:0  0x0            0x04205EFE           {$13} // wr:2+0, rd:2; untyped surface read with x
        send.dc1 (16|M0)         r54      r50     null:0  0x0            0x04205EFE           {A@2,$15} // wr:2+0, rd:2; untyped surface read with x
        send.dc1 (16|M16)        r56      r52     null:0  0x0            0x04205EFE           {A@1,$0} // wr:2+0, rd:2; untyped surface read with x
        sync.nop                             null                             {Compacted,$15.dst}
        add (16|M0)              r58.0<1>:d    r58.0<1;1,0>:d    r54.0<1;1,0>:d   {Compacted,$10.dst}
        sync.nop                             null                             {Compacted,$0.dst}
        add (16|M16)             r60.0<1>:d    r60.0<1;1,0>:d    r56.0<1;1,0>:d   {Compacted,$13.dst}
        send.dc1 (16|M0)         null     r16     r58:2   0x0            0x04025EFE           {A@2,$1} // wr:2+2, rd:0; untyped surface write with x
        send.dc1 (16|M16)        null     r18     r60:2   0x0            0x04025EFE           {A@1,$2} // wr:2+2, rd:0; untyped surface write with x
L1328:
        join (32|M0)                         L1344
L1344:
(W)     send.slm (1|M0)          r62      r3      null:0  0x0            0x0210011F           {$8} // wr:1+0, rd:1; fence.slm.none.group
(W)     mov (1|M0)               r63.2<1>:f    0.0:f                               {Compacted,$8.dst}
(W)     mov (2|M0)               r63.10<1>:ub  r3.11<0;1,0>:ub                  {F@1}
(W)     mov (8|M0)               null<1>:ud    r62.0<1;1,0>:ud
(W)     send.gtwy (1|M0)         null     r63     null:0  0x0            0x02000004           {A@2,$10} // wr:1+0, rd:0; signal barrier
(W)     sync.bar                             null
        cmp (16|M0)   (lt)f1.0   null<1>:w     r1.0<1;1,0>:uw    0x4:uw
        cmp (16|M16)  (lt)f1.0   null<1>:w     r2.0<1;1,0>:uw    0x4:uw
(~f1.0) goto (32|M0)                         L1624                  L1624
L1480:
        add (16|M0)              r64.0<1>:d    r16.0<1;1,0>:d    16:w               {Compacted}
        add (16|M16)             r66.0<1>:d    r18.0<1;1,0>:d    16:w               {Compacted}
        send.dc1 (16|M0)         r72      r16     null:0  0x0            0x04205EFE           {$13} // wr:2+0, rd:2; untyped surface read with x
        send.dc1 (16|M16)        r74      r18     null:0  0x0            0x04205EFE           {$15} // wr:2+0, rd:2; untyped surface read with x
        send.dc1 (16|M0)         r68      r64     null:0  0x0            0x04205EFE           {A@2,$0} // wr:2+0, rd:2; untyped surface read with x
        send.dc1 (16|M16)        r70      r66     null:0  0x0            0x04205EFE           {A@1,$8} // wr:2+0, rd:2; untyped surface read with x
        sync.nop                             null                             {Compacted,$0.dst}
        add (16|M0)              r72.0<1>:d    r72.0<1;1,0>:d    r68.0<1;1,0>:d   {Compacted,$13.dst}
        sync.nop                             null                             {Compacted,$8.dst}
        add (16|M16)             r74.0<1>:d    r74.0<1;1,0>:d    r70.0<1;1,0>:d   {Compacted,$15.dst}
        send.dc1 (16|M0)         null     r16     r72:2   0x0            0x04025EFE           {A@2,$13} // wr:2+2, rd:0; untyped surface write with x
        send.dc1 (16|M16)        null     r18     r74:2   0x0            0x04025EFE           {A@1,$15} // wr:2+2, rd:0; untyped surface write with x
L1624:
        join (32|M0)                         L1640
L1640:
(W)     send.slm (1|M0)          r76      r3      null:0  0x0            0x0210011F           {$0} // wr:1+0, rd:1; fence.slm.none.group
(W)     mov (1|M0)               r77.2<1>:f    0.0:f                               {Compacted,$0.dst}
(W)     mov (2|M0)               r77.10<1>:ub  r3.11<0;1,0>:ub                  {F@1}
(W)     mov (8|M0)               null<1>:ud    r76.0<1;1,0>:ud
(W)     send.gtwy (1|M0)         null     r77     null:0  0x0            0x02000004           {A@2,$8} // wr:1+0, rd:0; signal barrier
(W)     sync.bar                             null
        cmp (16|M0)   (lt)f0.0   null<1>:w     r1.0<1;1,0>:uw    0x2:uw
        cmp (16|M16)  (lt)f0.0   null<1>:w     r2.0<1;1,0>:uw    0x2:uw
(~f0.0) goto (32|M0)                         L1856                  L1856
L1776:
        send.dc1 (16|M0)         r78      r16     null:0  0x0            0x04405AFE           {$0} // wr:2+0, rd:4; untyped surface read with xz
        send.dc1 (16|M16)        r82      r18     null:0  0x0            0x04405AFE           {$3} // wr:2+0, rd:4; untyped surface read with xz
        add (16|M0)              r86.0<1>:d    r78.0<1;1,0>:d    r80.0<1;1,0>:d   {Compacted,$0.dst}
        add (16|M16)             r88.0<1>:d    r82.0<1;1,0>:d    r84.0<1;1,0>:d   {Compacted,$3.dst}
        send.dc1 (16|M0)         null     r16     r86:2   0x0            0x04025EFE           {A@2,$0} // wr:2+2, rd:0; untyped surface write with x
        send.dc1 (16|M16)        null     r18     r88:2   0x0            0x04025EFE           {A@1,$4} // wr:2+2, rd:0; untyped surface write with x
L1856:
        join (32|M0)                         L1872
L1872:
(W)     send.slm (1|M0)          r90      r3      null:0  0x0            0x0210011F           {$6} // wr:1+0, rd:1; fence.slm.none.group
(W)     mov (1|M0)               r91.2<1>:f    0.0:f                               {Compacted,$6.dst}
(W)     mov (2|M0)               r91.10<1>:ub  r3.11<0;1,0>:ub                  {F@1}
(W)     mov (8|M0)               null<1>:ud    r90.0<1;1,0>:ud
(W)     send.gtwy (1|M0)         null     r91     null:0  0x0            0x02000004           {A@2,$11} // wr:1+0, rd:0; signal barrier
(W)     sync.bar                             null
        cmp (16|M0)   (eq)f0.0   null<1>:w     r1.0<1;1,0>:w     0:w
        cmp (16|M16)  (eq)f0.0   null<1>:w     r2.0<1;1,0>:w     0:w
(~f0.0) goto (32|M0)                         L2088                  L2088
L2008:
        send.dc1 (16|M0)         r92      r16     null:0  0x0            0x04405CFE           {$12} // wr:2+0, rd:4; untyped surface read with xy
        send.dc1 (16|M16)        r96      r18     null:0  0x0            0x04405CFE           {$14} // wr:2+0, rd:4; untyped surface read with xy
        add (16|M0)              r100.0<1>:d   r92.0<1;1,0>:d    r94.0<1;1,0>:d   {Compacted,$12.dst}
        add (16|M16)             r102.0<1>:d   r96.0<1;1,0>:d    r98.0<1;1,0>:d   {Compacted,$14.dst}
        send.dc1 (16|M0)         null     r16     r100:2  0x0            0x04025EFE           {A@2,$5} // wr:2+2, rd:0; untyped surface write with x
        send.dc1 (16|M16)        null     r18     r102:2  0x0            0x04025EFE           {A@1,$7} // wr:2+2, rd:0; untyped surface write with x
L2088:
        join (32|M0)                         L2104
L2104:
(~f0.0) goto (32|M0)                         L2240                  L2240
L2120:
(W)     mov (1|M0)               r104.0<1>:ud  0x0:uw
(W)     mov (1|M0)               f1.0<1>:ud    0x0:uw
(W)     send.dc0 (1|M0)          r8       r104    null:0  0x0            0x021108FE           {A@2,$9} // wr:1+0, rd:1; byte gathering read 32b
        cmp (32|M0)   (eq)f1.0   null<1>:uw    r4.2<0;1,0>:uw    r4.2<0;1,0>:uw
(W)     cbit (1|M0)              r4.2<1>:ud    f1.0<0;1,0>:ud                   {Compacted}
(W)     mov (2|M0)               r106.0<1>:ud  r8.2<1;1,0>:ud                   {$9.dst}
(W)     mul (1|M0)               r108.0<1>:d   r8.0<0;1,0>:d     r4.4<0;1,0>:uw   {I@2}
(W)     send.dc1 (1|M0)          null     r106    r108:1  0x0            0x040487FF           {A@1,$1} // wr:2+1, rd:0; untyped a64 atomic int32 integer add
L2240:
        join (32|M0)                         L2256
L2256:
(W)     mov (8|M0)               r127.0<1>:f   r3.0<1;1,0>:f                    {Compacted}
(W)     send.ugm (1|M0)          r105     r3      null:0  0x0            0x0214031F           {$2} // wr:1+0, rd:1; fence.ugm.none.local
(W)     mov (8|M0)               null<1>:ud    r105.0<1;1,0>:ud                 {$2.dst}
(W)     send.gtwy (8|M0)         null     r127    null:0  0x0            0x02000010           {EOT,A@1} // wr:1+0, rd:0; end of thread
L2312:
        nop
