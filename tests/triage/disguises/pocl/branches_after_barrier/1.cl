/*!
[config]
name: 1

[test]
name: 1
kernel_name: mark
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0
arg_in: 0 buffer int[16] repeat 77
arg_in: 1 int 1
arg_in: 2 int 5
!*/

kernel void mark(global int *out, int on, int limit) {
  int me = get_local_id(0);
  if (on) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (me > 0) {
      out[me] = 1;
      if (me < limit)
        out[me + 8] = 2;
    }
  }
}
