/*!
[config]
name: checked_product_of_zeros

[test]
name: checked_product_of_zeros
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 0
arg_in: 1 buffer uchar[2] 0 0
!*/

// __builtin_mul_overflow is clang's, and not OpenCL's. A driver that accepts it must give clang's
// result, and 0 * 0 does not overflow.
kernel void k(global int *out, global const uchar *in) {
  uchar product;
  out[0] = __builtin_mul_overflow(in[0], in[1], &product);
}
