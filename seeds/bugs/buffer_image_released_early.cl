/*!
[config]
name: buffer_image_released_early

[test]
# route: release,inputs,delay
name: buffer_image_released_early
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 8
arg_in: 1 image uint4 0 0 0 0 image_type 1d_buffer image_width 1 image_channel_order RGBA image_channel_data_type UNSIGNED_INT32
arg_in: 2 image uint4 0 0 0 0 image_type 1d_buffer image_width 1 image_channel_order RGBA image_channel_data_type UNSIGNED_INT32
arg_in: 3 image uint4 0 0 0 0 image_type 1d_buffer image_width 1 image_channel_order RGBA image_channel_data_type UNSIGNED_INT32
arg_in: 4 image uint4 0 0 0 0 image_type 1d_buffer image_width 1 image_channel_order RGBA image_channel_data_type UNSIGNED_INT32
arg_in: 5 image uint4 0 0 0 0 image_type 1d_buffer image_width 1 image_channel_order RGBA image_channel_data_type UNSIGNED_INT32
arg_in: 6 image uint4 0 0 0 0 image_type 1d_buffer image_width 1 image_channel_order RGBA image_channel_data_type UNSIGNED_INT32
arg_in: 7 image uint4 0 0 0 0 image_type 1d_buffer image_width 1 image_channel_order RGBA image_channel_data_type UNSIGNED_INT32
arg_in: 8 image uint4 0 0 0 0 image_type 1d_buffer image_width 1 image_channel_order RGBA image_channel_data_type UNSIGNED_INT32
!*/

// OpenCL API, clReleaseMemObject: a memory object is deleted only after "commands queued for
// execution on a command-queue(s) that use memobj have finished". There are eight images because
// glibc's malloc leaves the first seven freed blocks of a size as they are, which hides the fault.
kernel void k(global int *out, image1d_buffer_t a, image1d_buffer_t b, image1d_buffer_t c,
              image1d_buffer_t d, image1d_buffer_t e, image1d_buffer_t f, image1d_buffer_t g,
              image1d_buffer_t h) {
  out[0] = get_image_width(a) + get_image_width(b) + get_image_width(c) + get_image_width(d) +
           get_image_width(e) + get_image_width(f) + get_image_width(g) + get_image_width(h);
}
