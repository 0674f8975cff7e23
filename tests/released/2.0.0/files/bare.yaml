---
# No kernels.
amdhsa.version: [1, 2]
amdhsa.kernels: []
...
