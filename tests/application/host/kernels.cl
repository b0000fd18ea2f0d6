// The kernels of application.c. A test defines PLANT behind its back, to make the driver wrong.
#ifdef PLANT
#define OFF 1
#else
#define OFF 0
#endif
#define ID get_global_id(0)
#define ADDS(name) kernel void name(global uint *to, global const uint *from) { to[ID] += from[ID] + OFF; }

ADDS(hidden_from_host)
ADDS(one_buffer_twice)
ADDS(in_sub_buffers)
ADDS(in_overlapping_views)
ADDS(in_shared_memory)
ADDS(behind_user_event)
ADDS(from_callback)
ADDS(from_threads)
ADDS(from_child)
ADDS(repeated)
ADDS(past_sub_buffer)
ADDS(against_flags)

kernel void with_zeros(global uint *to, global uint *null, ulong zero, local ulong *one, constant uint *table) {
  if (!get_local_id(0))
    *one = zero + table[1];
  barrier(CLK_LOCAL_MEM_FENCE);
  to[ID] = (null ? 100 : 0) + (uint)*one + OFF;
}

kernel void with_image(global uint *to, read_only image2d_t from, sampler_t sampler) {
  to[ID] = read_imageui(from, sampler, (int2)(ID, 1)).y + OFF;
}

kernel void sees_local_size(global uint *to, global const uint *from) {
  to[ID] = from[get_group_id(0)] + 1000 * OFF;
}

kernel void unchecked(global float *to, global const uint *from) {
  to[ID] = native_exp(from[ID] * 0.01f);
}

kernel void lacks_fence(global uint *to, global const uint *from) {
  to[ID] = from[ID] + OFF;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (to[ID ^ 1] != from[ID ^ 1] + OFF)
    to[ID] = 0;
}

kernel void two_problems(global uint *restrict to, global uint *from) {
  local uint never_set[4];
  to[ID] = 1;
  if (from[ID] + never_set[ID % 4] > 7)
    to[ID] = 2;
}

kernel void fifth_is_wild(global uint *to, ulong index) {
  to[ID + index] = 1;
}

kernel void spins(volatile global uint *to, global const uint *from) {
  while (from[0] != 12345)
    to[ID]++;
}
