/*!
[config]
kernel_name: image_write
dimensions: 2
global_size: 256 256 1
local_size: 16 16 1

[test]
name: a .sim file cannot hold an image
arg_in: 0 buffer float4[65536] repeat 0.1 0.7 0.4 1.0 0.3
arg_in: 1 image float4 repeat 0 image_type 2d image_width 256 image_height 256 \
        image_channel_order RGBA image_channel_data_type FLOAT
!*/
kernel void image_write(global const float4 *in, write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, in[at.y * get_global_size(0) + at.x] * 0.5f);
}
