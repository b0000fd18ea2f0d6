/*!
[config]
name: unreached_barrier_in_else

[test]
name: unreached_barrier_in_else
kernel_name: k
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer int[2] 1 0
arg_in: 1 int 1
!*/

// OpenCL C, "Synchronization Functions": all work-items must enter a conditional that holds a
// barrier only "if any work-item in the work-group enters the conditional statement and executes
// the barrier". Here none executes it.
kernel void k(global int *out, int n) {
  if (get_global_id(0)) {
    n = 0;
  } else if (n == 7) {
    barrier(CLK_LOCAL_MEM_FENCE);
    n = 2;
  }
  out[get_global_id(0)] = n;
}
