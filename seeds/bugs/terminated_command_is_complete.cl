/*!
[config]
name: terminated_command_is_complete

[test]
# route: api-user-event-fails-later
name: terminated_command_is_complete
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// After the launch, a read waits for a user event that is then set to -1. That "causes all enqueued
// commands that wait on this user event to be terminated", and such a command has a negative status.
kernel void k(global int *out) {
  out[0] = 1;
}
