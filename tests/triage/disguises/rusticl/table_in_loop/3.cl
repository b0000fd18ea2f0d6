/*!
[config]
name: 3

[test]
name: 3
kernel_name: quantise
dimensions: 1
global_size: 4 0 0
local_size: 2 0 0
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 buffer int[4] 900 -40 77 1200
!*/

constant int steps[9] = {1, 16, 11, 10, 24, 40, 51, 61, 12};

kernel void quantise(global int *levels, global const int *coefficients) {
  size_t band = get_global_id(0);
  int magnitude = abs_diff(coefficients[band], 8), chosen;
  uint rung = 1;
  do
    chosen = steps[rung];
  while (++rung < (band & 7));
  if (magnitude > 1000)
    magnitude = 1000;
  levels[band] = hadd(magnitude, 3) + chosen;
}
