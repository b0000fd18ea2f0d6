/*!
[config]
name: clang_round_of_one_half

[test]
name: clang_round_of_one_half
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer float[1] 1
arg_in: 1 float 0.5
!*/

// C99 7.12.9.6: roundf rounds halfway cases away from zero. This function is clang's, so no
// specification of OpenCL covers it.
kernel void k(global float *out, float x) {
  out[0] = __builtin_roundf(x);
}
