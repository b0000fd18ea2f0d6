/*!
[config]
name: sub_buffer_of_sub_buffer

[test]
# route: api-nested-sub-buffer
name: sub_buffer_of_sub_buffer
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// After the launch, a sub-buffer is made of another. clCreateSubBuffer must return
// CL_INVALID_MEM_OBJECT if its buffer "is a sub-buffer object".
kernel void k(global int *out) {
  out[0] = 1;
}
