/*!
[config]
name: atomic_in_nested_switch

[test]
name: atomic_in_nested_switch
kernel_name: k
dimensions: 1
global_size: 5 0 0
local_size: 5 0 0
arg_in: 0 uint 625
arg_in: 1 buffer uint[1] 0
arg_out: 1 buffer uint[1] 4294967295
!*/

// 625 & 3 is 1, so the last work-item subtracts.
kernel void k(uint n, global uint *cell) {
  switch (get_local_id(0)) {
  case 4:
    switch (n & 3u) {
    case 1: atomic_sub(cell, 1);
    case 2: { uint unused = 0; }
    }
  }
}
