/*!
[config]
name: depth_of_2d_image

[test]
# route: query,images
name: depth_of_2d_image
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
arg_in: 1 image float4 repeat 0 image_type 2d image_width 2 image_height 2 image_channel_order RGBA image_channel_data_type FLOAT
!*/

// OpenCL API, CL_IMAGE_DEPTH: it is 0 for a 2D image.
kernel void k(global int *out, read_only image2d_t image) {
  out[0] = 1;
}
