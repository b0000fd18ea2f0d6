/*!
[config]
name: sincos_beside_large_lane

[test]
name: sincos_beside_large_lane
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer float2[1] 0.420547793 0x1p-20 tolerance 4 ulp
arg_in: 1 buffer float2[1] 10000000 0x1p-20
!*/

// "Relative Error as ULPs": sincos is within 4 ULP. A large lane must not spoil a small one.
kernel void k(global float2 *out, global const float2 *in) {
  float2 cosine;
  out[0] = sincos(in[0], &cosine);
}
