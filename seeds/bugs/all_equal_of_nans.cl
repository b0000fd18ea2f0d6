/*!
[config]
name: all_equal_of_nans
require_device_extensions: cl_khr_subgroup_non_uniform_vote
build_options: -cl-std=CL3.0

[test]
name: all_equal_of_nans
kernel_name: k
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0
arg_out: 0 buffer int[1] 0
arg_in: 1 float nan
!*/

// "Built-in Sub-Group Non-Uniform Vote Functions": floats are compared by an ordered test, by
// which two NaNs differ.
kernel void k(global int *out, float nan) {
  int are_equal = sub_group_non_uniform_all_equal(nan);
  if (get_local_id(0) == 0) out[0] = get_sub_group_size() > 1 && are_equal;
}
