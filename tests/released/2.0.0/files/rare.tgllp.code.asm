         and (16|M16)              r4.0<1>:ud        ~r2.0<1;1,0>:ud   0xFF:uw {@2,$3.dst}
         sync.allwr                ($1,$15)
