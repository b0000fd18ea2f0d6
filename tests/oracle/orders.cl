/*!
[config]
name: memory orders, scopes and fence flags
build_options: -cl-std=CL3.0

[test]
name: those that are allowed
kernel_name: valid
arg_in: 0 buffer int[1] repeat 0
arg_out: 0 buffer int[1] 5

[test]
name: a store that acquires
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 0
# fault: invalid argument
# at: atomic_store_explicit(p, 1, 

[test]
name: or does both
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 1
# fault: invalid argument
# at: atomic_store_explicit(p, 1, 

[test]
name: a load that releases
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 2
# fault: invalid argument
# at: atomic_load_explicit(p, memo

[test]
name: a flag cleared with an acquire
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 3
# fault: invalid argument
# at: atomic_flag_clear_explicit((

[test]
name: an order in a variable
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 4
# fault: invalid argument
# at: atomic_load_explicit(p, whic

[test]
name: a number that is no order
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 5
# fault: invalid argument
# at: atomic_exchange_explicit(p, 

[test]
name: a failure that releases
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 6
# fault: invalid argument
# at: atomic_compare_exchange_stro

[test]
name: a failure stronger than the success
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 7
# fault: invalid argument
# at: atomic_compare_exchange_weak

[test]
name: an atomic of one work-item's scope
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 8
# fault: invalid argument
# at: atomic_fetch_add_explicit(p,

[test]
name: a fence of nothing
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 9
# fault: invalid argument
# at: atomic_work_item_fence(0, me

[test]
name: a work-item's fence of more than images
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 10
# fault: invalid argument
# at: atomic_work_item_fence(CLK_G

[test]
name: an image barrier beyond the group
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 11
# fault: invalid argument
# at: work_group_barrier(CLK_IMAGE

[test]
name: a barrier with unknown flags
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 12
# fault: invalid argument
# at: barrier(64)

[test]
name: two scopes race before OpenCL 3.1
kernel_name: mixed
global_size: 4
local_size: 4
arg_in: 0 buffer int[1] repeat 0
# fault: data race
# message: needs OpenCL 3.1

[test]
name: unless a barrier parts them
kernel_name: parted
global_size: 4
local_size: 4
arg_in: 0 buffer int[1] repeat 0
arg_out: 0 buffer int[1] 8

[test]
name: the atomics of OpenCL C 1.x go with any scope
kernel_name: legacy
global_size: 4
local_size: 4
arg_in: 0 buffer int[1] repeat 0
arg_out: 0 buffer int[1] 8
!*/

kernel void valid(global atomic_int *p) {
  int seen = 2;
  atomic_store_explicit(p, 1, memory_order_release, memory_scope_device);
  atomic_load_explicit(p, memory_order_acquire);
  atomic_fetch_add_explicit(p, 1, memory_order_acq_rel, memory_scope_work_group);
  atomic_compare_exchange_strong_explicit(p, &seen, 5, memory_order_acq_rel, memory_order_acquire);
  atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
  work_group_barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE, memory_scope_device);
  work_group_barrier(CLK_IMAGE_MEM_FENCE, memory_scope_work_group);
  barrier(0);
}

kernel void invalid(global atomic_int *p, int which) {
  int seen = 0;
  if (which == 0)
    atomic_store_explicit(p, 1, memory_order_acquire);
  if (which == 1)
    atomic_store_explicit(p, 1, memory_order_acq_rel, memory_scope_work_group);
  if (which == 2)
    atomic_load_explicit(p, memory_order_release);
  if (which == 3)
    atomic_flag_clear_explicit((global atomic_flag *)p, memory_order_acquire);
  if (which == 4)
    atomic_load_explicit(p, which ? memory_order_acq_rel : memory_order_relaxed);
  if (which == 5)
    atomic_exchange_explicit(p, 1, (memory_order)1);
  if (which == 6)
    atomic_compare_exchange_strong_explicit(p, &seen, 1, memory_order_seq_cst, memory_order_release);
  if (which == 7)
    atomic_compare_exchange_weak_explicit(p, &seen, 1, memory_order_relaxed, memory_order_acquire);
  if (which == 8)
    atomic_fetch_add_explicit(p, 1, memory_order_relaxed, memory_scope_work_item);
  if (which == 9)
    atomic_work_item_fence(0, memory_order_acq_rel, memory_scope_work_group);
  if (which == 10)
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
  if (which == 11)
    work_group_barrier(CLK_IMAGE_MEM_FENCE, memory_scope_device);
  if (which == 12)
    barrier(64);
}

kernel void mixed(global atomic_int *p) {
  if (get_global_id(0) & 1)
    atomic_fetch_add_explicit(p, 1, memory_order_relaxed, memory_scope_work_group);
  else
    atomic_fetch_add_explicit(p, 1, memory_order_relaxed, memory_scope_device);
}

kernel void parted(global atomic_int *p) {
  atomic_fetch_add_explicit(p, 1, memory_order_relaxed, memory_scope_work_group);
  barrier(CLK_GLOBAL_MEM_FENCE);
  atomic_fetch_add(p, 1);
}

kernel void legacy(global atomic_int *p) {
  atomic_fetch_add_explicit(p, 1, memory_order_relaxed, memory_scope_work_group);
  atomic_inc((global int *)p);
}
