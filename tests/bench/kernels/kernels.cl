// The kinds of kernel on which bench_oracle compares the oracle with Oclgrind.

kernel void streaming(global const float *x, global const float *y, global float *out, float a) {
  size_t i = get_global_id(0);
  out[i] = a * x[i] + y[i];
}

// A tree reduction through local memory.
kernel void barriers(global const uint *in, global uint *out) {
  local uint partial[256];
  uint lid = get_local_id(0);
  partial[lid] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint half_size = get_local_size(0) / 2; half_size > 0; half_size /= 2) {
    if (lid < half_size)
      partial[lid] += partial[lid + half_size];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (lid == 0)
    out[get_group_id(0)] = partial[0];
}

// A matrix product: every sum may be fused, so it carries a range.
kernel void float_loop(global const float *a, global const float *b, global float *c, int n) {
  int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

// Collatz sequences, whose lengths differ widely between neighbours.
kernel void divergent(global const uint *in, global uint *out) {
  uint x = in[get_global_id(0)], steps = 0;
  while (x > 1) {
    if (x & 1)
      x = 3 * x + 1;
    else
      x >>= 1;
    steps++;
  }
  out[get_global_id(0)] = steps;
}

kernel void maths(global const float *in, global float *out) {
  float x = in[get_global_id(0)];
  out[get_global_id(0)] = exp(-x) * sin(x) + sqrt(x) / log(x + 2.0f);
}

// A blur of bytes.
kernel void sub_word(global const uchar *in, global uchar *out) {
  size_t i = get_global_id(0);
  out[i] = (in[i] + 2 * in[i + 1] + in[i + 2] + 2) >> 2;
}
