/*!
[config]
name: nan_written_to_unorm

[test]
name: nan_written_to_unorm
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 image uchar4 0 0 0 0 image_type 2d image_width 1 image_height 1 image_channel_order RGBA image_channel_data_type UNORM_INT8
arg_in: 1 buffer float4[1] nan nan nan nan
!*/

// "Converting Floating-Point Values to Normalized Integer Channel Data Types": the conversion is
// convert_uchar_sat(f * 255.0f), and only its rounding mode is the driver's choice. By
// "Out-of-Range Behavior and Saturated Conversions", NaN is converted to zero. That is required from
// OpenCL 3.1 on. Earlier versions say "should", so on their devices it is only recommended.
kernel void k(write_only image2d_t image, global const float4 *in) {
  write_imagef(image, (int2)(0, 0), in[0]);
}
