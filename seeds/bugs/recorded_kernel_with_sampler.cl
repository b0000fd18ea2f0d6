/*!
[config]
name: recorded_kernel_with_sampler

[test]
# route: command-buffer,replays=0
name: recorded_kernel_with_sampler
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
arg_in: 1 sampler normalized_coords 0 addressing_mode none filter_mode nearest
!*/

// clCommandNDRangeKernelKHR takes any kernel that clEnqueueNDRangeKernel takes, and the sampler
// outlives the command buffer.
kernel void k(global int *out, sampler_t sampler) {
  out[0] = 1;
}
