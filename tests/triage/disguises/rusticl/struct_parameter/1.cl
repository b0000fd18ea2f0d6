/*!
[config]
name: 1

[test]
name: 1
kernel_name: count
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[1] 0
arg_in: 1 uint 7
!*/

typedef struct {
  uint count;
} Counter;

void bump(Counter copy) { copy.count += 1; }

kernel void count(global uint *out, uint start) {
  Counter own = {start};
  bump(own);
  out[0] = own.count;
}
