/*!
[config]
name: fill_pattern_of_three_bytes

[test]
# route: api-fill-pattern-size
name: fill_pattern_of_three_bytes
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// After the launch, a buffer is filled with a pattern of three bytes. clEnqueueFillBuffer must return
// CL_INVALID_VALUE for a size that is no power of two.
kernel void k(global int *out) {
  out[0] = 1;
}
