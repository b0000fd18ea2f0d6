/*!
[config]
kernel_name: collectives
build_options: -cl-std=CL2.0
dimensions: 1
global_size: 65536 1 1
local_size: 256 1 1

[test]
name: a .sim file cannot hold build options
arg_in: 0 buffer uint[65536] repeat 3 1 4 1 5
arg_in: 1 buffer uint[65536] repeat 0
!*/
kernel void collectives(global const uint *in, global uint *out) {
  uint x = in[get_global_id(0)];
  out[get_global_id(0)] =
      work_group_scan_exclusive_add(x) + work_group_reduce_max(x) + work_group_broadcast(x, 3);
}
