/*!
[config]
name: log_of_float8

[test]
name: log_of_float8
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer float8[1] repeat -0x1.f01ea80000000p-4 tolerance 3 ulp
arg_in: 1 buffer float8[1] repeat 0x1.c597f6p-1
!*/

// "Relative Error as ULPs": log is within 3 ULP.
kernel void k(global float8 *out, global const float8 *in) {
  out[0] = log(in[0]);
}
