/*!
[config]
name: 2

[test]
name: 2
kernel_name: axpy
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer long2[1] -5 -6
arg_in: 1 buffer long2[1] -3 -4
arg_in: 2 long 0
!*/

#define ACCUMULATE(sum, a, x) sum = mad_sat(a, x, sum)

kernel void axpy(global long2 *y, global const long2 *x, long factor) {
  size_t i = get_global_id(0);
  ACCUMULATE(y[i], (long2)(factor), x[i]);
}
