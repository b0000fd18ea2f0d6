/*!
[config]
name: two_objects_linked

[test]
# route: link,second=1
name: two_objects_linked
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer int[1] 1
arg_out: 0 buffer int[1] 2
!*/

// Two sources are compiled for one device with the same options, and share no name. So clLinkProgram
// has nothing to refuse. This one has a signed sum, and the other none.
kernel void k(global int *out) {
  out[0] += 1;
}
