/*!
[config]
name: rectangle_copied_to_sub_buffer

[test]
# route: rect,in,by-copy,origin=1
name: rectangle_copied_to_sub_buffer
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// clEnqueueCopyBufferRect copies four bytes from a buffer to a sub-buffer of another. The origin of the
// sub-buffer is aligned, and the region lies inside both.
kernel void k(global int *out) {
  out[0] = 1;
}
