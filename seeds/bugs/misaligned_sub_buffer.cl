/*!
[config]
name: misaligned_sub_buffer

[test]
# route: api-misaligned-sub-buffer
name: misaligned_sub_buffer
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// After the launch, a sub-buffer is made at byte 1. clCreateSubBuffer must return
// CL_MISALIGNED_SUB_BUFFER_OFFSET, as no device has CL_DEVICE_MEM_BASE_ADDR_ALIGN of one byte.
kernel void k(global int *out) {
  out[0] = 1;
}
