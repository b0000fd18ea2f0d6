/*!
[config]
name: trips_from_loaded_bytes

[test]
name: trips_from_loaded_bytes
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 0xfffffffd
arg_in: 1 buffer uchar[4] 0 0 2 0
!*/

// The loop makes three trips.
kernel void k(global uint *out, global uchar *in) {
  uint left = 0;
  for (int i = 0; i < (vload2(1, &in[0]).lo & 15) + 1; i++) left -= 1;
  out[0] = left;
}
