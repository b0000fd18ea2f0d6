/*!
[config]
name: 2

[test]
name: 2
kernel_name: flag_cells
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer short[8] repeat 0
arg_in: 1 uint 3
arg_in: 2 uint 3
!*/

void flag(global short *cells, uint cell, uint last) {
  if (cell != 0) {
    cells[2 * cell] = 9;
    if (cell < last)
      cells[2 * cell + 1] = 11;
  }
}

kernel void flag_cells(global short *cells, uint mode, uint last) {
  if (mode == 3) {
    barrier(CLK_LOCAL_MEM_FENCE);
    flag(cells, get_local_id(0), last);
  }
}
