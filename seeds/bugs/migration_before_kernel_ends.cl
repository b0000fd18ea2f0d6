/*!
[config]
name: migration_before_kernel_ends

[test]
# route: write-read,extra=300000,migrate+two-queues
name: migration_before_kernel_ends
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// The kernel runs on one queue. On another, the buffer is then migrated to the host and read; each
// command has the one before it in its wait list. So the read must see the store. It is a race, and some
// runs pass.
kernel void k(global int *out) {
  out[0] = 1;
}
