// Branches after a barrier that only some launches reach. CPU drivers turn a work-group into loops
// between its barriers, and have to copy whatever lies on both sides of one.
// PoCL 3.1 and 7.1 get this wrong: the whole group follows its first work-item.
kernel void mark_followers(global int *marks, int enabled, int limit) {
  int id = get_local_id(0);
  if (enabled) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (id > 0) {
      marks[2 * get_global_id(0)] = id;
      if (id < limit)
        marks[2 * get_global_id(0) + 1] = limit;
    }
  }
}
