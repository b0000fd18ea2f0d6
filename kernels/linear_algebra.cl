// Float sums whose order is fixed, indirect addressing, and a tile in local memory.

// `row_starts` must not decrease, and `columns` index `vector`: the search works that out.
kernel void sparse_product(global const int *row_starts, global const int *columns,
                           global const float *entries, global const float *vector,
                           global float *product) {
  size_t row = get_global_id(0);
  float sum = 0;
  for (int i = row_starts[row]; i < row_starts[row + 1]; i++)
    sum += entries[i] * vector[columns[i]];
  product[row] = sum;
}

#define TILE 4

__attribute__((reqd_work_group_size(TILE, TILE, 1)))
kernel void tiled_product(global const float *left, global const float *right, global float *product,
                          uint tiles) {
  local float left_tile[TILE][TILE], right_tile[TILE][TILE];
  size_t x = get_local_id(0), y = get_local_id(1);
  size_t column = get_global_id(0), row = get_global_id(1), width = get_global_size(0);
  float sum = 0;
  for (uint tile = 0; tile < tiles; tile++) {
    left_tile[y][x] = left[(row * tiles + tile) * TILE + x];
    right_tile[y][x] = right[(tile * TILE + y) * width + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < TILE; i++)
      sum += left_tile[y][i] * right_tile[i][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  product[row * width + column] = sum;
}
