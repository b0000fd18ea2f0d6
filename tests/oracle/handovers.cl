/*!
[config]
name: release and acquire
build_options: -cl-std=CL3.0

[test]
name: a flag that is released and acquired
kernel_name: flag
global_size: 8
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 0
arg_in: 4 int 4
arg_in: 5 int 1
arg_in: 6 int 1
arg_in: 7 int 1
# caveats: some-executions

[test]
name: a taker that comes before its giver in the source
kernel_name: taker_first
global_size: 4
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 1
# caveats: some-executions

[test]
name: and the same with no release
kernel_name: taker_first
global_size: 4
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 0
# fault: data race
# message: `data`

[test]
name: a flag that is read just after a barrier, in a loop
kernel_name: after_barrier
global_size: 4
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 1
# caveats: some-executions

[test]
name: and that flag with no acquire
kernel_name: after_barrier
global_size: 4
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 0
# fault: data race
# message: `data`

[test]
name: a lock that is only tried
kernel_name: tried_lock
global_size: 4
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 1
# caveats: some-executions

[test]
name: and that lock with no acquire
kernel_name: tried_lock
global_size: 4
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 0
# fault: data race
# message: `data`

[test]
name: a store that does not release
kernel_name: flag
global_size: 8
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 0
arg_in: 4 int 4
arg_in: 5 int 0
arg_in: 6 int 1
arg_in: 7 int 1
# fault: data race
# message: `data`

[test]
name: a load that does not acquire
kernel_name: flag
global_size: 8
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 0
arg_in: 4 int 4
arg_in: 5 int 1
arg_in: 6 int 0
arg_in: 7 int 1
# fault: data race
# message: `data`

[test]
name: a scope that leaves out the taker
kernel_name: flag
global_size: 8
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 0
arg_in: 4 int 4
arg_in: 5 int 1
arg_in: 6 int 1
arg_in: 7 int 0
# fault: data race
# message: `data`

[test]
name: but is enough within a group
kernel_name: flag
global_size: 8
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 0
arg_in: 4 int 1
arg_in: 5 int 1
arg_in: 6 int 1
arg_in: 7 int 0
# caveats: some-executions

[test]
name: the giver is in a later group
kernel_name: flag
global_size: 8
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 4
arg_in: 4 int 0
arg_in: 5 int 1
arg_in: 6 int 1
arg_in: 7 int 1
# caveats: some-executions

[test]
name: and does not release
kernel_name: flag
global_size: 8
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 4
arg_in: 4 int 0
arg_in: 5 int 0
arg_in: 6 int 1
arg_in: 7 int 1
# fault: data race
# message: `data`

[test]
name: what is written after the release is not handed over
kernel_name: late
global_size: 8
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
# fault: data race
# message: `data`

[test]
name: fences around relaxed atomics
kernel_name: fenced
global_size: 8
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 1
# caveats: some-executions

[test]
name: a fence of the other memory
kernel_name: fenced
global_size: 8
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 0
# fault: data race
# message: `data`

[test]
name: mem_fence reaches a group
kernel_name: legacy
global_size: 4
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
# caveats: some-executions

[test]
name: and no further
kernel_name: legacy
global_size: 8
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
# fault: data race
# message: `data`

[test]
name: the last group to count sees what all work-items wrote
kernel_name: last
global_size: 8
local_size: 2
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 1
# caveats: some-executions

[test]
name: but not if they count without order
kernel_name: last
global_size: 8
local_size: 2
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 0
# fault: data race
# message: `data`

[test]
name: the last reader may write
kernel_name: readers
global_size: 8
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 1
# caveats: some-executions

[test]
name: unless one of the others does not release
kernel_name: readers
global_size: 8
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 0
# fault: data race
# message: `data`

[test]
name: an increment goes on with a release sequence
kernel_name: sequence
global_size: 3
local_size: 3
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 0
# caveats: some-executions

[test]
name: another's store ends it
kernel_name: sequence
global_size: 3
local_size: 3
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 1
# fault: data race
# message: `data`

[test]
name: a wait for the flag
kernel_name: waits
global_size: 8
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 1
# caveats: some-executions

[test]
name: a wait that acquires nothing
kernel_name: waits
global_size: 8
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
arg_in: 3 int 0
# fault: data race
# message: `data`

[test]
name: a global flag orders no local memory
kernel_name: other_space
global_size: 4
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
# fault: data race
# message: `shared`

[test]
name: two scopes are not inclusive before OpenCL 3.1
kernel_name: two_scopes
global_size: 4
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
# fault: data race
# message: `data`
!*/

#define BUFFERS global int *data, global atomic_int *flags, global int *out
#define ID get_global_id(0)
#define IF(is_on, order) (is_on ? memory_order_##order : memory_order_relaxed)

kernel void flag(BUFFERS, int giver, int taker, int releases, int acquires, int is_wide) {
  memory_scope scope = is_wide ? memory_scope_device : memory_scope_work_group;
  if (ID == giver) {
    *data = 1;
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, IF(releases, release), scope);
    atomic_store_explicit(flags, 1, memory_order_relaxed);
  }
  if (ID == taker && atomic_load_explicit(flags, memory_order_relaxed)) {
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, IF(acquires, acquire), scope);
    *out = *data;
  }
}

kernel void late(BUFFERS) {
  if (ID == 0) {
    atomic_store(flags, 1);
    *data = 1;
  } else if (atomic_load(flags)) {
    out[ID] = *data;
  }
}

kernel void fenced(BUFFERS, int is_global) {
  data[ID] = 1;
  work_group_barrier(is_global ? CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE, memory_scope_device);
  if (ID == 0)
    atomic_store_explicit(flags, 1, memory_order_relaxed);
  if (ID == 4 && atomic_load_explicit(flags, memory_order_acquire))
    *out = data[3];
}

kernel void legacy(BUFFERS) {
  data[ID] = 1;
  write_mem_fence(CLK_GLOBAL_MEM_FENCE);
  if (atomic_inc((global int *)flags) == get_global_size(0) - 1) {
    read_mem_fence(CLK_GLOBAL_MEM_FENCE);
    *out = data[0] + data[1];
  }
}

kernel void last(BUFFERS, int orders) {
  local int is_last;
  data[ID] = ID;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0)
    is_last = atomic_fetch_add_explicit(flags, 1, IF(orders, acq_rel)) == get_num_groups(0) - 1;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (int i = 0; is_last && i < get_global_size(0); i++)
    out[get_local_id(0)] ^= data[i];
}

kernel void readers(BUFFERS, int all_release) {
  out[ID] = *data;
  if (atomic_fetch_add_explicit(flags, 1, IF((all_release || ID != 2), acq_rel)) == 7)
    *data = 1;
}

kernel void sequence(BUFFERS, int stores) {
  if (ID == 0) {
    *data = 1;
    atomic_store_explicit(flags, 1, memory_order_release);
  }
  if (ID == 1 && atomic_load_explicit(flags, memory_order_relaxed)) {
    if (stores)
      atomic_store_explicit(flags, 2, memory_order_relaxed);
    else
      atomic_fetch_add_explicit(flags, 1, memory_order_relaxed);
  }
  if (ID == 2 && atomic_load_explicit(flags, memory_order_acquire) == 2)
    *out = *data;
}

kernel void waits(BUFFERS, int acquires) {
  if (ID == 0) {
    *data = 1;
    atomic_store_explicit(flags, 1, memory_order_release);
  }
  while (!atomic_load_explicit(flags, IF(acquires, acquire)))
    ;
  out[ID] = *data;
}

kernel void other_space(BUFFERS) {
  local int shared;
  if (ID == 0) {
    shared = 1;
    atomic_store_explicit(flags, 1, memory_order_release);
  } else if (atomic_load_explicit(flags, memory_order_acquire)) {
    out[ID] = shared;
  }
}

kernel void two_scopes(global int *data, global atomic_int *flags, global int *out) {
  if (get_global_id(0) == 0) {
    *data = 1;
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
    atomic_store_explicit(flags, 1, memory_order_relaxed, memory_scope_work_group);
  } else if (atomic_load_explicit(flags, memory_order_acquire, memory_scope_work_group)) {
    out[get_global_id(0)] = *data;
  }
}

kernel void taker_first(BUFFERS, int releases) {
  if (ID == 1 && atomic_load_explicit(flags, memory_order_acquire))
    *out = *data;
  if (ID == 2) {
    *data = 1;
    atomic_store_explicit(flags, 1, IF(releases, release));
  }
}

// Each work-item must keep its own `own` and `i` while the others take their turns.
kernel void after_barrier(BUFFERS, int acquires) {
  memory_order order = IF(acquires, acquire);
  for (int i = 0; i < 2; i++) {
    int own = ID + 4 * i;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[own] = 1;
    if (atomic_load_explicit(flags + i, order, memory_scope_device))
      out[own] = data[i];
    if (own == 4) {
      data[i] = 1;
      atomic_store_explicit(flags + i, 1, memory_order_release);
    }
  }
}

kernel void tried_lock(BUFFERS, int acquires) {
  if (!atomic_exchange_explicit(flags, 1, IF(acquires, acquire))) {
    ++*data;
    atomic_store_explicit(flags, 0, memory_order_release);
  }
}
