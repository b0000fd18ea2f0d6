/*!
[config]
name: saturated_long_to_short

[test]
name: saturated_long_to_short
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer long[1] 0
!*/

// Zero is in range.
kernel void k(global long *out) {
  int i = get_global_id(0);
  out[0] = convert_short_sat((long)i);
}
