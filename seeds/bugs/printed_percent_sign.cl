/*!
[config]
name: printed_percent_sign

[test]
name: printed_percent_sign
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// "printf Format String": %% writes one percent sign.
kernel void k(global int *out) {
  printf("100%%\n");
  out[0] = 1;
}
