/*!
[config]
name: checked_sum_of_chars

[test]
name: checked_sum_of_chars
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
arg_in: 1 buffer char[2] 100 100
!*/

// __builtin_add_overflow is clang's, and not OpenCL's. A driver may reject it with an error, but may
// not end the host's process. 100 + 100 does not fit in a char.
kernel void k(global int *out, global const char *in) {
  char sum;
  out[0] = __builtin_add_overflow(in[0], in[1], &sum);
}
