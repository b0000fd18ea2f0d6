/*!
[config]
name: small_printf_buffer

[test]
# route: query,device=11233
name: small_printf_buffer
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// OpenCL API, CL_DEVICE_PRINTF_BUFFER_SIZE: "The minimum value for the FULL profile is 1 MB."
kernel void k(global int *out) {
  out[0] = 1;
}
