/*!
[config]
kernel_name: k
global_size: 8 0 0
local_size: 8 0 0

[test]
name: first
arg_in: 0 buffer long16[8] repeat 1
arg_in: 1 buffer long16[240] repeat 0

[test]
name: again
arg_in: 0 buffer long16[8] repeat 2
arg_in: 1 buffer long16[240] repeat 0
!*/

// llvmpipe takes seconds to compile these stores.
#define ROW(i) out[id * 30 + i] = in[id] + i;
#define ROWS(i) ROW(i) ROW(i + 1) ROW(i + 2) ROW(i + 3) ROW(i + 4) ROW(i + 5)
kernel void k(global long16 *in, global long16 *out) {
  size_t id = get_global_id(0);
  ROWS(0) ROWS(6) ROWS(12) ROWS(18) ROWS(24)
}
