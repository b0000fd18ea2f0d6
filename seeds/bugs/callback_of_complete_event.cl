/*!
[config]
name: callback_of_complete_event

[test]
# route: events,callback
name: callback_of_complete_event
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// The command has ended when clSetEventCallback is called. A callback is for a status "equal to or past"
// its own, and "all callbacks registered for an event object must be called before the event object is
// destroyed".
kernel void k(global int *out) {
  out[0] = 1;
}
