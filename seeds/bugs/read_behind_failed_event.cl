/*!
[config]
name: read_behind_failed_event

[test]
# route: api-user-event-failed-before
name: read_behind_failed_event
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// After the launch, a blocking read waits for a user event whose status is -1. clEnqueueReadBuffer must
// then return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST.
kernel void k(global int *out) {
  out[0] = 1;
}
