/*!
[config]
name: 3

[test]
name: 3
kernel_name: weigh_rows
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0
arg_in: 0 buffer uint[8] repeat 0
arg_in: 1 buffer int[8] 5 -3 8 1 -9 4 7 -2
arg_in: 2 buffer float[8] repeat 0
!*/

kernel void weigh_rows(global uint *weights, global const int *bias, global float *scaled) {
  local int staged[8];
  uint row = get_global_id(0);
  staged[row] = clamp(bias[row], -4, 4);
  scaled[row] = fabs((float)bias[row]) * 0.5f;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint weight = 3;
  for (uint column = 0; column < (row & 7u) + 1; column += 2) {
    for (int tap = 0; tap < 2; tap++)
      weight *= 7u;
  }
  weights[row] = weight + abs(staged[7 - row]);
}
