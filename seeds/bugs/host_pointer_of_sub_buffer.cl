/*!
[config]
name: host_pointer_of_sub_buffer

[test]
# route: use-host-ptr,origin=9+query,buffers
name: host_pointer_of_sub_buffer
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// OpenCL API, CL_MEM_HOST_PTR: for a sub-buffer of a buffer with CL_MEM_USE_HOST_PTR, it is "the
// host_ptr passed to clCreateBuffer [...] plus the origin value".
kernel void k(global int *out) {
  out[0] = 1;
}
