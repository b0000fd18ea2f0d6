/*!
[config]
name: ballot_in_branch
require_device_extensions: cl_khr_subgroup_ballot
build_options: -cl-std=CL3.0

[test]
name: ballot_in_branch
kernel_name: k
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0
arg_out: 0 buffer uint[4] 9 0 0 0
arg_in: 0 buffer uint[4] repeat 9
arg_in: 1 buffer uint[4] 0 1 2 3
!*/

// "Built-in Sub-Group Ballot Functions" "need not be encountered by all work items in a sub-group".
// No predicate is true, so no bit is set.
kernel void k(global uint *out, global const uint *in) {
  uint id = get_local_id(0);
  if (in[id])
    out[id] = sub_group_ballot(in[id] > 3).x;
}
