/*!
[config]
name: 2

[test]
name: 2
kernel_name: flag_cells
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0
arg_in: 0 buffer uint[16] repeat 0
arg_in: 1 uint 3
arg_in: 2 int 3
!*/

void flag(global uint *cells, int cell, int last) {
  if (cell > 0) {
    cells[cell] = 9;
    if (cell < last)
      cells[cell + 8] = 11;
  }
}

kernel void flag_cells(global uint *cells, uint mode, int last) {
  if (mode == 3) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    flag(cells, get_local_id(0), last);
  }
}
