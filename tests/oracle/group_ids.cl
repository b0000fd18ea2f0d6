/*!
[config]
name: the id that a group function takes a value from
build_options: -cl-std=CL3.0
# sub_group_size: 2

[test]
name: a broadcast from the last work-item
kernel_name: broadcast
global_size: 2
local_size: 2
arg_in: 1 int 1
arg_out: 0 buffer int[2] 1 1

[test]
name: and from one that does not exist
kernel_name: broadcast
global_size: 2
local_size: 2
arg_in: 0 buffer int[2] repeat 0
arg_in: 1 int 2
# fault: index out of range

[test]
name: a shuffle from one that does not exist
kernel_name: shuffle_down
global_size: 2
local_size: 2
arg_out: 0 buffer int[2] 1 0
# known: 0 exact unknown
!*/

kernel void broadcast(global int *out, int from) {
  out[get_local_id(0)] = work_group_broadcast((int)get_local_id(0), from);
}

// The reference device does not list cl_khr_subgroup_shuffle_relative.
int __attribute__((overloadable)) sub_group_shuffle_down(int value, uint distance);

kernel void shuffle_down(global int *out) {
  out[get_local_id(0)] = sub_group_shuffle_down((int)get_local_id(0), 1);
}
