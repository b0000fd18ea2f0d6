/*!
[config]
name: pown_of_minus_one

[test]
name: pown_of_minus_one
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer float[1] 1
arg_in: 1 buffer float[1] -1
arg_in: 2 buffer int[1] 0
!*/

// "Additional Requirements Beyond C99 TC2": pown(x, 0) is 1 for any x.
kernel void k(global float *out, global const float *x, global const int *n) {
  out[0] = pown(x[0], n[0]);
}
