/*!
[config]
name: 1

[test]
name: 1
kernel_name: fetch
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer int4[1] repeat 0
arg_in: 1 image char 5 image_type 2d image_width 1 image_height 1 image_channel_order R image_channel_data_type SIGNED_INT8
!*/

kernel void fetch(global int4 *out, read_only image2d_t image) {
  const sampler_t sampler =
      CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  out[0] = read_imagei(image, sampler, (int2)(0, 0));
}
