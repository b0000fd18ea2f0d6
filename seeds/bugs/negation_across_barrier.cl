/*!
[config]
name: negation_across_barrier

[test]
name: negation_across_barrier
kernel_name: k
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer float[2] -3 -4
arg_in: 1 buffer short[2] 3 4
!*/

// A negated float lives across a barrier.
kernel void k(global float *out, global const short *in) {
  uint i = get_global_id(0);
  float value = -(float)in[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = value;
}
