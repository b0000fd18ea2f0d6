/*!
[config]
name: 3

[test]
name: 3
kernel_name: box_sum
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0
arg_in: 0 buffer int[2] repeat 0
arg_in: 1 image int 1 2 3 4 image_type 2d image_width 2 image_height 2 image_channel_order R image_channel_data_type SIGNED_INT32
arg_in: 2 int 40
!*/

kernel void box_sum(global int *sums, read_only image2d_t heights, int ceiling) {
  const sampler_t edge =
      CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  int x = get_global_id(0);
  int4 total = 0;
  for (int y = 0; y < get_image_height(heights); y++)
    total += read_imagei(heights, edge, (int2)(x, y));
  if (x > 0)
    total.x = mad24(total.x, 2, 1);
  sums[x] = min(total.x + total.y + total.z + total.w, ceiling);
}
