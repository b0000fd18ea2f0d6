/*!
[config]
name: ballot_bit_count
require_device_extensions: cl_khr_subgroup_ballot
build_options: -cl-std=CL3.0

[test]
name: ballot_bit_count
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 1
arg_in: 1 buffer uint4[1] 1 0 0 0
!*/

// "Built-in Sub-Group Ballot Functions": a device that lists cl_khr_subgroup_ballot has all of them.
kernel void k(global uint *out, global const uint4 *in) {
  out[0] = sub_group_ballot_bit_count(in[0]);
}
