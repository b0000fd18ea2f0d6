/*!
[config]
name: rules that the specification does not plainly require

[test]
name: a saturated NaN is 0
kernel_name: saturate
global_size: 2
local_size: 2
arg_out: 0 buffer int[4] 0 2 0 3
arg_in: 1 buffer float[4] nan 2.5 nan 3
# caveats: saturated-nan

[test]
name: and unknown if that is distrusted
kernel_name: saturate
global_size: 2
local_size: 2
arg_out: 0 buffer int[4] 0 2 0 3
arg_in: 1 buffer float[4] nan 2.5 nan 3
# caveats: saturated-nan
# distrusted: saturated-nan
# known: 0 unknown exact

[test]
name: without a NaN there is no caveat
kernel_name: saturate
arg_out: 0 buffer int[2] 2147483647 2
arg_in: 1 buffer float[2] inf 2.5

[test]
name: a NaN is written to a normalised image as 0
kernel_name: write
arg_out: 0 image uchar4 0 0 255 255 image_type 2d image_width 1 image_height 1 image_channel_order RGBA image_channel_data_type UNORM_INT8
arg_in: 1 float4 nan 0 1 1
# caveats: saturated-nan

[test]
name: and unknown if that is distrusted
kernel_name: write
arg_out: 0 image uchar4 0 0 255 255 image_type 2d image_width 1 image_height 1 image_channel_order RGBA image_channel_data_type UNORM_INT8
arg_in: 1 float4 nan 0 1 1
# caveats: saturated-nan
# distrusted: saturated-nan
# known: 0 unknown exact exact exact

[test]
name: an sRGB image is written closely
kernel_name: write
arg_out: 0 image uchar4 0 0 255 255 image_type 2d image_width 1 image_height 1 image_channel_order sRGBA image_channel_data_type UNORM_INT8
arg_in: 1 float4 0 0 1 1
# caveats: srgb-write

[test]
name: and unknown if that is distrusted
kernel_name: write
arg_out: 0 image uchar4 0 0 255 255 image_type 2d image_width 1 image_height 1 image_channel_order sRGBA image_channel_data_type UNORM_INT8
arg_in: 1 float4 0 0 1 1
# caveats: srgb-write
# distrusted: srgb-write
# known: 0 unknown unknown unknown exact

[test]
name: a normalised coordinate finds its texel
kernel_name: sample
global_size: 2
local_size: 2
arg_in: 0 image float4 1 1 1 1 2 2 2 2 image_type 2d image_width 2 image_height 1 image_channel_order RGBA image_channel_data_type FLOAT
arg_out: 1 buffer float[2] 1 2
# caveats: sampling-precision

[test]
name: and unknown if that is distrusted
kernel_name: sample
global_size: 2
local_size: 2
arg_in: 0 image float4 1 1 1 1 2 2 2 2 image_type 2d image_width 2 image_height 1 image_channel_order RGBA image_channel_data_type FLOAT
arg_out: 1 buffer float[2] 1 2
# caveats: sampling-precision
# distrusted: sampling-precision
# known: 1 unknown

[test]
name: signed vectors wrap
kernel_name: wrap
global_size: 2
local_size: 2
arg_in: 0 buffer int[4] 2147483647 1 2147483647 2
arg_out: 0 buffer int[4] -2147483648 2 -2147483648 3
# caveats: vector-overflow

[test]
name: and unknown if that is distrusted
kernel_name: wrap
global_size: 2
local_size: 2
arg_in: 0 buffer int[4] 2147483647 1 2147483647 2
arg_out: 0 buffer int[4] -2147483648 2 -2147483648 3
# caveats: vector-overflow
# distrusted: vector-overflow
# known: 0 unknown exact

[test]
name: as_ keeps the order of bytes
kernel_name: reshape
arg_out: 0 buffer uint[2] 2 131073
arg_in: 1 int 131073
# caveats: reshaped-bits

[test]
name: and unknown if that is distrusted
kernel_name: reshape
arg_out: 0 buffer uint[2] 2 131073
arg_in: 1 int 131073
# caveats: reshaped-bits
# distrusted: reshaped-bits
# known: 0 unknown exact

[test]
name: mad of doubles is fused or not
kernel_name: double_mad
arg_out: 0 buffer double[1] 6
arg_in: 1 double 2
# caveats: double-mad

[test]
name: and unknown if that is distrusted
kernel_name: double_mad
arg_out: 0 buffer double[1] 6
arg_in: 1 double 2
# caveats: double-mad
# distrusted: double-mad
# known: 0 unknown

[test]
name: a float is judged after rounding
kernel_name: round_up
global_size: 2
local_size: 2
arg_out: 0 buffer uchar[2] 0 1
arg_in: 1 buffer float[2] -0.5 0.5
# caveats: rounded-into-range

[test]
name: and unknown if that is distrusted
kernel_name: round_up
global_size: 2
local_size: 2
arg_out: 0 buffer uchar[2] 0 1
arg_in: 1 buffer float[2] -0.5 0.5
# caveats: rounded-into-range
# distrusted: rounded-into-range
# known: 0 unknown exact

[test]
name: the sum of mad24 wraps
kernel_name: multiply_add
global_size: 2
local_size: 2
arg_out: 0 buffer int[2] -2147483648 10
arg_in: 1 buffer int[6] 1 1 2147483647 2 3 4
# caveats: built-in-overflow

[test]
name: and is unknown if that is distrusted
kernel_name: multiply_add
global_size: 2
local_size: 2
arg_out: 0 buffer int[2] -2147483648 10
arg_in: 1 buffer int[6] 1 1 2147483647 2 3 4
# caveats: built-in-overflow
# distrusted: built-in-overflow
# known: 0 unknown exact

[test]
name: the product of mul24 wraps
kernel_name: multiply
global_size: 2
local_size: 2
arg_out: 0 buffer int[2] -2147483648 6
arg_in: 1 buffer int[6] 4194304 512 0 2 3 0
# caveats: built-in-overflow

[test]
name: and is unknown if that is distrusted
kernel_name: multiply
global_size: 2
local_size: 2
arg_out: 0 buffer int[2] -2147483648 6
arg_in: 1 buffer int[6] 4194304 512 0 2 3 0
# caveats: built-in-overflow
# distrusted: built-in-overflow
# known: 0 unknown exact

[test]
name: the sum of mad_hi wraps
kernel_name: high_add
global_size: 2
local_size: 2
arg_out: 0 buffer int[2] -2147483648 5
arg_in: 1 buffer int[6] 65536 65536 2147483647 65536 65536 4
# caveats: built-in-overflow

[test]
name: and is unknown if that is distrusted
kernel_name: high_add
global_size: 2
local_size: 2
arg_out: 0 buffer int[2] -2147483648 5
arg_in: 1 buffer int[6] 65536 65536 2147483647 65536 65536 4
# caveats: built-in-overflow
# distrusted: built-in-overflow
# known: 0 unknown exact

[test]
name: unsigned ones wrap by definition, and signed ones that fit need no caveat
kernel_name: fitting
arg_out: 0 buffer uint[4] 0 0 4294967291 4294967293
arg_in: 1 uint 4294967295
arg_in: 2 int -3

[test]
name: rsqrt(-0) is minus infinity
kernel_name: root
global_size: 2
local_size: 2
arg_in: 0 buffer float[2] -0.0 0
arg_out: 0 buffer float[2] -inf inf
# caveats: rsqrt-of-negative-zero

[test]
name: and unknown if that is distrusted
kernel_name: root
global_size: 2
local_size: 2
arg_in: 0 buffer float[2] -0.0 0
arg_out: 0 buffer float[2] -inf inf
# caveats: rsqrt-of-negative-zero
# distrusted: rsqrt-of-negative-zero
# known: 0 unknown exact

[test]
name: a large private array puts the whole case in doubt
kernel_name: large
arg_out: 0 buffer int[1] 7
# caveats: large-private-memory

[test]
name: and so does a smaller one in a large group
kernel_name: smaller
global_size: 1024
local_size: 1024
arg_out: 0 buffer int[1024] repeat 7
# caveats: large-private-memory

[test]
name: but not in a small group
kernel_name: smaller
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] repeat 7
!*/

kernel void saturate(global int2 *out, global float2 *in) {
  out[get_global_id(0)] = convert_int2_sat(in[get_global_id(0)]);
}

kernel void write(write_only image2d_t image, float4 colour) {
  write_imagef(image, (int2)0, colour);
}

constant sampler_t normalised = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
kernel void sample(read_only image2d_t image, global float *out) {
  size_t i = get_global_id(0);
  out[i] = read_imagef(image, normalised, (float2)(i ? 0.75f : 0.25f, 0.5f)).x;
}

kernel void wrap(global int2 *out) { out[get_global_id(0)] += 1; }

kernel void reshape(global uint *out, int x) {
  out[0] = as_ushort2(x).y;
  out[1] = as_uint(x);
}

kernel void double_mad(global double *out, double x) { *out = mad(x, x, x); }

kernel void round_up(global uchar *out, global float *in) {
  out[get_global_id(0)] = convert_uchar_rtp(in[get_global_id(0)]);
}

#define OF_TRIPLES(name, call)                                                                     \
  kernel void name(global int *out, global int *in) {                                              \
    int3 x = vload3(get_global_id(0), in);                                                         \
    out[get_global_id(0)] = call;                                                                  \
  }
OF_TRIPLES(multiply, mul24(x.x, x.y))
OF_TRIPLES(multiply_add, mad24(x.x, x.y, x.z))
OF_TRIPLES(high_add, mad_hi(x.x, x.y, x.z))

kernel void fitting(global uint *out, uint greatest, int small) {
  out[0] = mad24(1u, 1u, greatest);
  out[1] = mad_hi(65536u, 65536u, greatest);
  out[2] = mad24(small, 2, 1);
  out[3] = mad_hi(small, 2, -2);
}

kernel void root(global float *x) { x[get_global_id(0)] = rsqrt(x[get_global_id(0)]); }

#define WITH_ARRAY(name, length)                                                                   \
  kernel void name(global int *out) {                                                              \
    int array[length];                                                                             \
    array[get_global_id(0)] = 7;                                                                   \
    out[get_global_id(0)] = array[get_global_id(0)];                                               \
  }
WITH_ARRAY(large, 1000000)
WITH_ARRAY(smaller, 1024)
