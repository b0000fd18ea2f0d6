/*!
[config]
name: 1

[test]
name: 1
kernel_name: powers
dimensions: 1
global_size: 3 0 0
local_size: 3 0 0
arg_in: 0 buffer uint[3] repeat 0
!*/

kernel void powers(global uint *out) {
  uint gid = get_global_id(0), power = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = 0; i < (gid & 7u) + 1; i += 2)
    for (int j = 0; j < 2; j++)
      power *= 31u;
  out[gid] = power;
}
