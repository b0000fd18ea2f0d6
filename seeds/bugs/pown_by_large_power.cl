/*!
[config]
name: pown_by_large_power

[test]
name: pown_by_large_power
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer float[1] 0x1.d125eap-20 tolerance 16 ulp
arg_in: 1 float 0x1.b385d2p-1
arg_in: 2 int 82
!*/

// "Relative Error as ULPs": pown is within 16 ULP. Repeated squaring doubles the error at each step.
kernel void k(global float *out, float x, int n) {
  out[0] = pown(x, n);
}
