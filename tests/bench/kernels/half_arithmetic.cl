/*!
[config]
kernel_name: half_arithmetic
dimensions: 1
global_size: 65536 1 1
local_size: 256 1 1

[test]
name: a polynomial
arg_in: 0 buffer half[65536] repeat 0.1 0.7 0.4 1.0 0.3
arg_in: 1 buffer half[65536] repeat 0
!*/
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void half_arithmetic(global const half *in, global half *out) {
  half x = in[get_global_id(0)];
  out[get_global_id(0)] = (x * 0.3h + 1.5h) * x + x * x;
}
