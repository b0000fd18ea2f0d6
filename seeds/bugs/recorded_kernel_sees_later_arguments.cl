/*!
[config]
name: recorded_kernel_sees_later_arguments

[test]
# route: command-buffer,spoil
name: recorded_kernel_sees_later_arguments
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// The kernel is recorded into a command buffer, which is finalized, and then gets another buffer for
// `out`. Without cl_khr_command_buffer_mutable_dispatch, a recorded command's "kernel arguments cannot
// be modified between executions" (OpenCL API, clCommandNDRangeKernelKHR).
kernel void k(global int *out) {
  out[0] = 1;
}
