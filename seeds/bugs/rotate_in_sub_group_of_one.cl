/*!
[config]
name: rotate_in_sub_group_of_one
require_device_extensions: cl_khr_subgroup_rotate
build_options: -cl-std=CL3.0

[test]
name: rotate_in_sub_group_of_one
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 7
arg_in: 1 buffer uint[1] 7
!*/

// "Built-in Sub-Group Rotation Functions": a rotation by 0 gives each work-item its own value.
kernel void k(global uint *out, global const uint *in) {
  out[0] = sub_group_rotate(in[0], 0);
}
