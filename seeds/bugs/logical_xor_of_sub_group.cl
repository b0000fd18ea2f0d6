/*!
[config]
name: logical_xor_of_sub_group
require_device_extensions: cl_khr_subgroup_non_uniform_arithmetic
build_options: -cl-std=CL3.0

[test]
name: logical_xor_of_sub_group
kernel_name: k
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0
arg_out: 0 buffer int[4] repeat 0
arg_in: 1 buffer int[4] 1 2 0 0
!*/

// cl_khr_subgroup_non_uniform_arithmetic: "a non-zero predicate argument or return value is
// logically true". Two predicates are true, so their logical xor is false. The scans fail alike.
kernel void k(global int *out, global const int *in) {
  int id = get_local_id(0);
  out[id] = sub_group_non_uniform_reduce_logical_xor(in[id]) != 0;
}
