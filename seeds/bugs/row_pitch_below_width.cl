/*!
[config]
name: row_pitch_below_width

[test]
# route: api-short-row-pitch
name: row_pitch_below_width
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// After the launch, rows of 16 bytes are read with a row pitch of 8. clEnqueueReadBufferRect must return
// CL_INVALID_VALUE if the pitch "is not equal to zero and is less than region[0]".
kernel void k(global int *out) {
  out[0] = 1;
}
