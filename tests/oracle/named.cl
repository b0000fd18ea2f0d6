/*!
[config]
name: constants whose numbers are the driver's
build_options: -cl-std=CL2.0

[test]
name: their numbers are unknown
kernel_name: stores
arg_out: 0 buffer int[8] repeat 0
arg_in: 1 image float4 1 2 3 4 image_type 2d image_width 1 image_height 1 image_channel_order RGBA image_channel_data_type FLOAT
# known: 0 unknown

[test]
name: they may be compared with each other
kernel_name: compares
arg_out: 0 buffer int[5] 1 0 2 0 1
arg_in: 1 image float4 1 2 3 4 image_type 2d image_width 1 image_height 1 image_channel_order RGBA image_channel_data_type FLOAT

[test]
name: two kinds joined, or one as a float, are unknown too
kernel_name: folded
arg_out: 0 buffer int[2] repeat 0
# known: 0 unknown

[test]
name: but not with a number
kernel_name: with_number
arg_in: 0 buffer int[1] 0
arg_in: 1 image float4 1 2 3 4 image_type 2d image_width 1 image_height 1 image_channel_order RGBA image_channel_data_type FLOAT
# known: 0 unknown

[test]
name: flags may be kept in memory and joined later
kernel_name: joins
global_size: 2
local_size: 2
arg_out: 0 buffer int[4] 0 1 1 0
arg_in: 1 int 1

[test]
name: and order only what they name
kernel_name: joins
global_size: 2
local_size: 2
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 int 0
# fault: data race

[test]
name: a sampler that is a number means something else on each driver
kernel_name: numbered_sampler
arg_in: 0 buffer float[1] 0
arg_in: 1 image float4 1 2 3 4 image_type 2d image_width 1 image_height 1 image_channel_order RGBA image_channel_data_type FLOAT
# fault: depends on the driver's choice
!*/

constant int filter = CLK_FILTER_LINEAR;
constant uint fences[] = {CLK_LOCAL_MEM_FENCE, CLK_GLOBAL_MEM_FENCE};

kernel void stores(global int *out, read_only image2d_t in) {
  out[0] = CLK_FILTER_NEAREST;
  out[1] = CLK_LOCAL_MEM_FENCE | CLK_IMAGE_MEM_FENCE;
  out[2] = get_image_channel_order(in);
  out[3] = get_image_channel_data_type(in);
  out[4] = CLK_NORMALIZED_COORDS_FALSE;
  out[5] = memory_order_seq_cst;
  out[6] = memory_scope_device;
  out[7] = filter;
}

kernel void compares(global int *out, read_only image2d_t in) {
  out[0] = get_image_channel_order(in) == CLK_RGBA;
  out[1] = get_image_channel_data_type(in) != CLK_FLOAT;
  switch (get_image_channel_data_type(in)) {
  case CLK_UNORM_SHORT_565: out[2] = 1; break;
  case CLK_FLOAT: out[2] = 2;
  }
  out[3] = (CLK_LOCAL_MEM_FENCE & CLK_GLOBAL_MEM_FENCE) != 0;
  out[4] = (CLK_GLOBAL_MEM_FENCE & CLK_GLOBAL_MEM_FENCE) != 0;
}

kernel void folded(global int *out) {
  float number = CLK_RGBA;
  out[0] = CLK_ADDRESS_REPEAT | CLK_GLOBAL_MEM_FENCE;
  out[1] = as_int(number);
}

kernel void with_number(global int *out, read_only image2d_t in) {
  if (get_image_channel_order(in) == 0x10b5)
    *out = 1;
}

kernel void joins(global int *out, int which) {
  int id = get_local_id(0);
  cl_mem_fence_flags flags[2] = {0};
  flags[id] |= fences[which];
  out[id] = id;
  barrier(flags[id] | CLK_LOCAL_MEM_FENCE);
  out[2 + id] = out[1 - id];
}

kernel void numbered_sampler(global float *out, read_only image2d_t in) {
  const sampler_t edge = 0x12;
  *out = read_imagef(in, edge, (int2)0).x;
}
