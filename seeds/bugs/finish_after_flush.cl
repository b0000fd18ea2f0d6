/*!
[config]
name: finish_after_flush

[test]
# route: events,finish
name: finish_after_flush
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// The queue is flushed while a command waits for a user event. clFinish "does not return until all
// previously queued commands in command_queue have been processed and completed".
kernel void k(global int *out) {
  out[0] = 1;
}
