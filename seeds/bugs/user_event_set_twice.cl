/*!
[config]
name: user_event_set_twice

[test]
# route: api-user-event-set-twice
name: user_event_set_twice
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// After the launch, a user event is completed twice. The second clSetUserEventStatus must return
// CL_INVALID_OPERATION.
kernel void k(global int *out) {
  out[0] = 1;
}
