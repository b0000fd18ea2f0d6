/*!
[config]
kernel_name: image
dimensions: 2
global_size: 128 128 1
local_size: 16 16 1

[test]
name: a .sim file cannot hold an image
arg_in: 0 image float4 repeat 0.1 0.7 0.4 1.0 0.3 image_type 2d image_width 128 image_height 128 \
        image_channel_order RGBA image_channel_data_type FLOAT
arg_in: 1 buffer float4[16384] repeat 0
!*/
kernel void image(read_only image2d_t in, global float4 *out) {
  const sampler_t nearest =
      CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = read_imagef(in, nearest, at + (int2)(-1, 0)) + read_imagef(in, nearest, at) +
               read_imagef(in, nearest, at + (int2)(1, 0));
  out[at.y * get_global_size(0) + at.x] = sum * 0.25f;
}
