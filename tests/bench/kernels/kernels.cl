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

// Halves in memory, and floats between.
kernel void half_storage(global const half *in, global half *out) {
  size_t i = get_global_id(0);
  vstore_half(0.75f * vload_half(i, in) + 0.25f * vload_half(i + 1, in), i, out);
}

kernel void double_maths(global const double *in, global double *out) {
  double x = in[get_global_id(0)];
  out[get_global_id(0)] = exp(-x) * sin(x) + sqrt(x) / log(x + 2.0);
}

// A histogram, first of each group and then of all.
kernel void atomics(global const uint *in, global uint *bins) {
  local uint own[256];
  uint lid = get_local_id(0);
  own[lid] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&own[in[get_global_id(0)] * 2654435761u >> 24]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&bins[lid], own[lid]);
}

typedef struct {
  float position[3], velocity[3];
  int kind, age;
} Particle;

kernel void struct_copies(global const Particle *in, global Particle *out) {
  Particle particle = in[get_global_id(0)];
  particle.position[0] += particle.velocity[0];
  particle.age++;
  out[get_global_id(0)] = particle;
}

// As in a simulation: the pull of all bodies on each, a tile at a time.
kernel void bodies(global const float4 *bodies, global float4 *pulls) {
  local float4 tile[64];
  float4 own = bodies[get_global_id(0)];
  float4 pull = 0;
  for (uint start = 0; start < get_global_size(0); start += 64) {
    tile[get_local_id(0)] = bodies[start + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < 64; i++) {
      float4 way = tile[i] - own;
      float nearness = rsqrt(way.x * way.x + way.y * way.y + way.z * way.z + 0.01f);
      pull += way * (tile[i].w * nearness * nearness * nearness);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  pulls[get_global_id(0)] = pull;
}

// As in a video filter: sharpens a frame, and then corrects its gamma.
kernel void video(global const uchar4 *in, global uchar4 *out, float amount) {
  int x = get_global_id(0), y = get_global_id(1);
  int width = get_global_size(0), height = get_global_size(1);
  float4 blurred = 0, centre = convert_float4(in[y * width + x]);
  for (int j = -1; j <= 1; j++)
    for (int i = -1; i <= 1; i++)
      blurred += convert_float4(in[clamp(y + j, 0, height - 1) * width + clamp(x + i, 0, width - 1)]);
  float4 sharp = clamp((centre + amount * (centre - blurred / 9)) / 255, 0.001f, 0.999f);
  out[y * width + x] = convert_uchar4_sat_rte(255 * pow(sharp, 0.8f));
}
