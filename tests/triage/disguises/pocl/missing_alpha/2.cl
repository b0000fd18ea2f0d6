/*!
[config]
name: 2

[test]
name: 2
kernel_name: opacity
dimensions: 1
global_size: 2 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[2] repeat 7
arg_in: 1 image ushort 5 6 image_type 2d image_width 2 image_height 1 image_channel_order R image_channel_data_type UNSIGNED_INT16
!*/

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

uint alpha_at(read_only image2d_t mask, int x) { return read_imageui(mask, nearest, (int2)(x, 0)).w; }

kernel void opacity(global uint *alphas, read_only image2d_t mask) {
  alphas[get_global_id(0)] = alpha_at(mask, get_global_id(0));
}
