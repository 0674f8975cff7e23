         madm (4|M0)               r2.mme0:df        r3.nomme:df       r4.mme1:df        -r5.mme2:df
         sendsc (8|M0)             null     r2       r4       0x105    0x02031400 // render target write; sends 1+4
