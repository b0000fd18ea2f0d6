/*!
[config]
name: printed_after_3_vector

[test]
name: printed_after_3_vector
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
arg_in: 1 buffer int[4] 1 2 3 4
!*/

// "printf Format String": v3 takes one vector of three components. So the text is "1,2,3 4".
kernel void k(global int *out, global const int *in) {
  printf("%v3hld %d\n", vload3(0, in), in[3]);
  out[0] = 1;
}
