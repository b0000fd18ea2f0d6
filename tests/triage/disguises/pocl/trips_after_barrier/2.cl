/*!
[config]
name: 2

[test]
name: 2
kernel_name: digest
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0
arg_in: 0 buffer uint[8] repeat 0
arg_in: 1 uint 17
!*/

uint stir(uint state, uint rounds) {
  uint done = 0;
  while (done < rounds) {
    for (int half_round = 0; half_round < 2; half_round++)
      state = state * 33u + 5u;
    done += 2;
  }
  return state;
}

kernel void digest(global uint *digests, uint salt) {
  uint me = get_global_id(0);
  barrier(CLK_GLOBAL_MEM_FENCE);
  digests[me] = stir(salt, (me & 7u) + 1);
}
