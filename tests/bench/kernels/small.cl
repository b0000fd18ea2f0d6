// So little work that bench_campaign measures the cost of a case itself.
kernel void small(global const int *in, global int *out, int n) {
  size_t i = get_global_id(0);
  out[i] = (in[i] ^ n) >> 1;
}
