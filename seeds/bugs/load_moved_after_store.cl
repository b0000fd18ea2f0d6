/*!
[config]
name: load_moved_after_store

[test]
name: load_moved_after_store
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 7
arg_in: 1 buffer uchar[1] 7
arg_out: 1 buffer uchar[1] 13
arg_out: 2 buffer ushort[4] repeat 0
!*/

// The load comes before the store to the same byte.
kernel void k(global uint *out, global uchar *bytes, global ushort *zeros) {
  uint acc = 1;
  long first = bytes[get_global_id(0)];
  bytes[0] = 13;
  acc = first;
  for (int i = 0; i < 4; i++)
    zeros[i] = 0;
  out[0] = acc;
}
