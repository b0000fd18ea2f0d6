/*!
[config]
name: 1

[test]
name: 1
kernel_name: fuse
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer long[1] 0
arg_in: 1 buffer long[3] 0 -1 -30
!*/

kernel void fuse(global long *out, global const long *in) { out[0] = mad_sat(in[0], in[1], in[2]); }
