/*!
[config]
name: partly_initialised_bytes

[test]
name: partly_initialised_bytes
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 0
arg_in: 1 uint 2
!*/

// The rest of the array is zero.
kernel void k(global uint *out, uint n) {
  uchar bytes[3] = {1};
  out[0] = bytes[n];
}
