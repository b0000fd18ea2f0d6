/*!
[config]
name: images, samplers, events and the built-ins that have instructions of their own
global_size: 2
local_size: 2

[test]
kernel_name: images
arg_in: 0 image float4 1 2 3 4 5 6 7 8 image_type 2d image_width 2 image_height 1 image_channel_order RGBA image_channel_data_type FLOAT
arg_in: 1 buffer float[2] repeat 0

[test]
kernel_name: copies
arg_in: 0 buffer int[4] 1 2 3 4

[test]
kernel_name: builtins
arg_in: 0 buffer int4[2] -7 300 2 9 100000 -3 0 1
arg_in: 1 buffer float4[2] 0.5 -2.5 inf 3 1e9 0 -0.25 7
!*/

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void images(read_only image2d_t in, global float *out) {
  int i = get_global_id(0);
  out[i] = read_imagef(in, nearest, (int2)(3 * i, 0)).y + 10 * get_image_width(in) +
           100 * (get_image_channel_order(in) == CLK_RGBA);
}

kernel void copies(global int *p) {
  local int tile[2];
  event_t event = async_work_group_strided_copy(tile, p, 2, 2, 0);
  wait_group_events(1, &event);
  barrier(CLK_GLOBAL_MEM_FENCE);
  p[get_global_id(0)] = tile[1 - get_local_id(0)];
}

kernel void builtins(global int4 *n, global float4 *x) {
  int i = get_global_id(0);
  int4 exponents;
  float4 fractions = frexp(x[i], &exponents);
  n[i] = convert_int4(convert_uchar4_sat(n[i])) + mul_hi(n[i], n[i].wzyx) + isinf(x[i]) +
         as_int4(popcount(as_uint4(n[i]))) + any(n[i]) + convert_int4_sat_rtn(x[i]) / 4;
  x[i] = shuffle(fractions, (uint4)(3, 0, 1, 1)) + dot(x[i].xy, x[i].xy) + vload4(0, (float[]){1, 2, 3, 4});
}
