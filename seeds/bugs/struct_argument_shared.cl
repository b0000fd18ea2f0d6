/*!
[config]
name: struct_argument_shared

[test]
name: struct_argument_shared
kernel_name: k
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0
arg_out: 0 buffer long[2] 5 5
arg_in: 1 long4 5 6 7 8
arg_in: 2 buffer long[4] 1 2 3 4
!*/

// A struct that is passed by value is private to each work-item. Here one sees what another stored.
typedef struct { long v[4]; } Box;
kernel void k(global long *out, Box box, global const Box *other) {
  long first = box.v[0];
  for (int i = 7; i--;)
    box = *other;
  out[get_global_id(0)] = first;
}
