/*!
[config]
name: sub_buffer_past_end

[test]
# route: api-sub-buffer-past-end
name: sub_buffer_past_end
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// After the launch, a sub-buffer of 64 KiB is made in the middle of a buffer of that size.
// clCreateSubBuffer must return CL_INVALID_VALUE for a region that is out of bounds.
kernel void k(global int *out) {
  out[0] = 1;
}
