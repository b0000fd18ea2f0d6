/*!
[config]
name: user_event_set_running

[test]
# route: api-user-event-status
name: user_event_set_running
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// After the launch, a user event is set to CL_RUNNING. clSetUserEventStatus must return
// CL_INVALID_VALUE for a status that is neither CL_COMPLETE nor negative.
kernel void k(global int *out) {
  out[0] = 1;
}
