/*!
[config]
name: struct_param_not_copied

[test]
name: struct_param_not_copied
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer int[2] repeat 77
arg_in: 1 int 2
arg_out: 0 buffer int[2] 53 3
!*/

// A callee changes its by-value struct parameter; the caller's struct must stay as it was.
typedef struct { int a[6]; } box;
int bump(box b, int at) { b.a[at] += 50; return b.a[at]; }
kernel void k(global int *out, int at) {
  box mine = {{1, 2, 3, 4, 5, 6}};
  out[0] = bump(mine, at);
  out[1] = mine.a[at];
}
