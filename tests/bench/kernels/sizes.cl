// Kernels of the kinds that applications launch on whole frames and large matrices.
#define X get_global_id(0)
#define Y get_global_id(1)
#define WIDTH get_global_size(0)

constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void blur_image(read_only image2d_t in, write_only image2d_t out) {
  int2 at = {X, Y};
  float4 sum = 0;
  for (int y = -1; y <= 1; y++)
    for (int x = -1; x <= 1; x++)
      sum += read_imagef(in, edge, at + (int2)(x, y));
  write_imagef(out, at, sum / 9);
}

kernel void gamma_in_place(global uchar *frame) {
  for (size_t i = 4 * (Y * WIDTH + X), end = i + 3; i < end; i++)
    frame[i] = convert_uchar_sat(255 * sqrt(frame[i] / 255.f));
}

kernel void tone_floats(global const float4 *in, global float4 *out) {
  float4 colour = in[Y * WIDTH + X];
  out[Y * WIDTH + X] = colour / (1 + fabs(colour));
}

kernel void chequer(global const uchar4 *in, global uchar4 *out) {
  if (((int)floor(X / 40.f) + (int)floor(Y / 40.f)) % 2)
    out[Y * WIDTH + X] = in[Y * WIDTH + X];
  else
    out[Y * WIDTH + X] = 0;
}

kernel void list_bright(global const uchar4 *in, global uint *list) {
  if (in[Y * WIDTH + X].x > 200)
    list[1 + atomic_inc(list)] = Y * WIDTH + X;
}

kernel void sgemm_naive(global const float *restrict a, global const float *restrict b,
                        global float *restrict c) {
  float sum = 0;
  for (size_t k = 0; k < WIDTH; k++)
    sum += a[Y * WIDTH + k] * b[k * WIDTH + X];
  c[Y * WIDTH + X] = sum;
}

kernel void sgemm_tiled(global const float *restrict a, global const float *restrict b,
                        global float *restrict c) {
  local float left[16][16], right[16][16];
  int x = get_local_id(0), y = get_local_id(1);
  float sum = 0;
  for (int start = 0; start < WIDTH; start += 16) {
    left[y][x] = a[Y * WIDTH + start + x];
    right[y][x] = b[(start + y) * WIDTH + X];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; k++)
      sum += left[y][k] * right[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[Y * WIDTH + X] = sum;
}
