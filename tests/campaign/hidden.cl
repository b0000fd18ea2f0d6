// Faults that only rare inputs show. The oracle never sees PLANT, so no coverage leads to them.
#define KERNEL __attribute__((reqd_work_group_size(4, 1, 1))) kernel void
#ifdef PLANT
#define WHEN(condition) (condition)
#else
#define WHEN(condition) 0
#endif

KERNEL magic_word(global uint *out, global const uint *in, uint key) {
  size_t id = get_global_id(0);
  out[id] = in[id] * 3 + key + WHEN(key == 0x5eed1234u);
}

KERNEL magic_long(global ulong *out, global const uint *in, ulong key) {
  size_t id = get_global_id(0);
  out[id] = (in[id] ^ key) + WHEN(key == 0x0123456789abcdefUL);
}

KERNEL related_elements(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  out[id] = in[id] + WHEN(in[5] > 9 && in[2] == in[5] * 3 + 77777);
}

KERNEL sign_of_zero(global float *out, global const float *left, global const float *right) {
  size_t id = get_global_id(0);
  float sum = left[id] + right[id];
  out[id] = WHEN(sum == 0) ? 0 : sum;
}
