/*!
[config]
name: pown_to_subnormal

[test]
name: pown_to_subnormal
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer float[1] 0x1p-128 tolerance 16 ulp
arg_in: 1 float 2
arg_in: 2 int -128
!*/

// "Relative Error as ULPs": pown is within 16 ULP. Only a device without CL_FP_DENORM may flush
// this result to zero.
kernel void k(global float *out, float x, int n) {
  out[0] = pown(x, n);
}
