/*!
[config]
name: fract_of_negative_infinity

[test]
name: fract_of_negative_infinity
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer float[1] -inf
arg_out: 1 buffer float[1] -0.0
!*/

// "Additional Requirements Beyond C99 TC2": fract(-infinity, iptr) returns -0.
kernel void k(global const float *in, global float *out) {
  float whole;
  out[0] = fract(in[0], &whole);
}
