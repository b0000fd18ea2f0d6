// Work-groups that cooperate through local memory, for any group size.

kernel void sum_groups(global const uint *values, global uint *sums, local uint *partial, uint count) {
  size_t id = get_local_id(0);
  uint sum = 0;
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0))
    sum += values[i];
  partial[id] = sum;
  for (size_t active = get_local_size(0); active > 1;) {
    size_t half_way = (active + 1) / 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id + half_way < active)
      partial[id] += partial[id + half_way];
    active = half_way;
  }
  if (id == 0)
    sums[get_group_id(0)] = partial[0];
}

kernel void running_maximum(global int *values, local int *shared) {
  size_t id = get_local_id(0);
  int mine = values[get_global_id(0)];
  for (size_t distance = 1; distance < get_local_size(0); distance *= 2) {
    shared[id] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id >= distance)
      mine = max(mine, shared[id - distance]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  values[get_global_id(0)] = mine;
}

kernel void histogram(global const uchar *bytes, global uint *counts) {
  local uint bins[16];
  for (size_t bin = get_local_id(0); bin < 16; bin += get_local_size(0))
    bins[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&bins[bytes[get_global_id(0)] % 16]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t bin = get_local_id(0); bin < 16; bin += get_local_size(0))
    atomic_add(&counts[bin], bins[bin]);
}
