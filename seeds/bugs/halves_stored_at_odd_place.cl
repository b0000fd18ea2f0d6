/*!
[config]
name: halves_stored_at_odd_place

[test]
name: halves_stored_at_odd_place
kernel_name: k
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0
arg_in: 0 buffer ushort[65] repeat 1
arg_out: 0 buffer ushort[65] 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
arg_in: 1 int 1
!*/

// "Vector Data Load and Store Functions": the address of vstore_half8 need only be aligned to 16
// bits.
kernel void k(global ushort *out, int one) {
  for (int i = 0; i < one; i++)
    vstore_half8((float8)(0), get_global_id(0), (global half *)out + one + i);
}
