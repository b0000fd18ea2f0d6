/*!
[config]
name: images

[test]
name: a sampler clamps
kernel_name: clamped
global_size: 3
local_size: 3
arg_out: 0 buffer float[3] 1 5 5
arg_in: 1 image float4 1 2 3 4 5 6 7 8 image_type 2d image_width 2 image_height 1 image_channel_order RGBA image_channel_data_type FLOAT

[test]
name: without one, coordinates must be inside
kernel_name: plain
global_size: 3
local_size: 3
arg_in: 0 buffer float[3] repeat 0
arg_in: 1 image float4 1 2 3 4 5 6 7 8 image_type 2d image_width 2 image_height 1 image_channel_order RGBA image_channel_data_type FLOAT
# fault: invalid image access
# message: work-item (2, 0, 0)

[test]
name: two work-items write one pixel
kernel_name: one_pixel
global_size: 2
local_size: 2
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 image float4 1 2 3 4 5 6 7 8 image_type 2d image_width 2 image_height 1 image_channel_order RGBA image_channel_data_type FLOAT
# fault: data race

[test]
name: its extent
kernel_name: extent
arg_out: 0 buffer int[2] 2 1
arg_in: 1 image float4 1 2 3 4 5 6 7 8 image_type 2d image_width 2 image_height 1 image_channel_order RGBA image_channel_data_type FLOAT

[test]
name: a sampler names its filter
kernel_name: no_filter
arg_in: 0 buffer float[1] 0
arg_in: 1 image float4 1 2 3 4 5 6 7 8 image_type 2d image_width 2 image_height 1 image_channel_order RGBA image_channel_data_type FLOAT
# fault: invalid image access
# message: one filter
!*/

kernel void clamped(global float *out, read_only image2d_t in) {
  const sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  out[get_global_id(0)] = read_imagef(in, edge, (int2)(get_global_id(0), 0)).x;
}

kernel void plain(global float *out, read_only image2d_t in) {
  out[get_global_id(0)] = read_imagef(in, (int2)(get_global_id(0), 0)).x;
}

kernel void one_pixel(global int *out, write_only image2d_t to) {
  write_imagef(to, (int2)0, (float4)1);
}

kernel void extent(global int *out, read_only image2d_t in) { vstore2(get_image_dim(in), 0, out); }

kernel void no_filter(global float *out, read_only image2d_t in) {
  const sampler_t incomplete = CLK_ADDRESS_CLAMP;
  *out = read_imagef(in, incomplete, (int2)0).x;
}
