/*!
[config]
name: printed_negative_chars

[test]
name: printed_negative_chars
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
arg_in: 1 buffer char2[1] -3 4
!*/

// "printf Format String": d is a signed conversion, and hh makes it one of a charn. So the text is
// "-3,4".
kernel void k(global int *out, global const char2 *in) {
  printf("%v2hhd\n", in[0]);
  out[0] = 1;
}
