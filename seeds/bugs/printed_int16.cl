/*!
[config]
name: printed_int16

[test]
name: printed_int16
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
arg_in: 1 buffer int16[1] 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16
!*/

// "printf Format String": each component of a vector is converted, with commas between them.
kernel void k(global int *out, global const int16 *in) {
  for (int i = 0; i < get_global_size(0); i++)
    printf("%v16hld\n", in[i]);
  out[0] = 1;
}
