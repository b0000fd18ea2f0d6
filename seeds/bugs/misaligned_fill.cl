/*!
[config]
name: misaligned_fill

[test]
# route: api-misaligned-fill
name: misaligned_fill
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// After the launch, a pattern of four bytes is filled in from byte 2. clEnqueueFillBuffer must return
// CL_INVALID_VALUE for an offset that is no multiple of the pattern's size.
kernel void k(global int *out) {
  out[0] = 1;
}
