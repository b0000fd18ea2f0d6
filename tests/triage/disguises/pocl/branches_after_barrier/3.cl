/*!
[config]
name: 3

[test]
name: 3
kernel_name: smooth_edges
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0
arg_in: 0 buffer float[8] repeat 0
arg_in: 1 buffer float[8] repeat 0
arg_in: 2 buffer float[8] 1 4 9 16 25 36 49 64
arg_in: 3 int 1
arg_in: 4 int 6
!*/

kernel void smooth_edges(global float *left, global float *right, global const float *signal,
                         int is_enabled, int width) {
  local float tile[8];
  int x = get_local_id(0);
  tile[x] = fmax(signal[x], 2.0f);
  if (is_enabled) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x > 0) {
      left[x] = tile[x - 1] + tile[x];
      if (x < width)
        right[x] = tile[x + 1] - tile[x];
    }
  }
}
