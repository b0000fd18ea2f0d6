/*!
[config]
name: size_of_enqueue_capabilities

[test]
# route: query,device=2048
name: size_of_enqueue_capabilities
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// OpenCL API, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES: its type is a cl_bitfield, which has 8 bytes.
kernel void k(global int *out) {
  out[0] = 1;
}
