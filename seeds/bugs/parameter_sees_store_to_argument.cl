/*!
[config]
name: parameter_sees_store_to_argument

[test]
name: parameter_sees_store_to_argument
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 7
arg_in: 1 buffer long[1] 7
!*/

// C99 6.5.2.2: a parameter is assigned its argument's value at the call, so a later store to the
// argument does not reach it.
typedef struct { long value; } Box;
int overwrite(long *original, Box copy) {
  *original = 1;
  return copy.value;
}
kernel void k(global uint *out, global Box *in) {
  Box own = in[0];
  out[0] = overwrite(&own.value, own);
}
