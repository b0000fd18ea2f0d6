/*!
[config]
name: OpenCL C 2.0
build_options: -cl-std=CL2.0

[test]
name: generic pointers keep their space
# caveats: other-address-space
kernel_name: generic_pointers
arg_out: 0 buffer int[4] 1 0 1 9

[test]
name: program-scope variables start afresh
kernel_name: program_scope
arg_out: 0 buffer int[2] 8 2

[test]
name: the last group may be smaller
kernel_name: ragged
global_size: 5
local_size: 3
arg_out: 0 buffer int[5] 33 33 33 23 23

[test]
name: C11 atomics
kernel_name: c11
global_size: 4
local_size: 2
arg_in: 0 buffer int[2] repeat 0
arg_out: 0 buffer int[2] 6 15

[test]
name: compare and exchange writes back what it found
kernel_name: exchange
arg_in: 0 buffer int[3] repeat 4
arg_out: 0 buffer int[3] 9 0 1

[test]
name: a scope must hold all that contend
kernel_name: scoped
global_size: 4
local_size: 2
arg_in: 0 buffer int[1] repeat 0
# fault: data race
# message: memory scope

[test]
name: as it does for one group
kernel_name: scoped
global_size: 4
local_size: 4
arg_in: 0 buffer int[1] repeat 0
arg_out: 0 buffer int[1] 4

[test]
name: work-group collectives
kernel_name: collectives
global_size: 6
local_size: 3
arg_out: 0 buffer int[6] 3001 3011 3131 12034 12374 12824

[test]
name: a true vote is any number but zero
kernel_name: votes
global_size: 2
local_size: 2
arg_out: 0 buffer int[6] 0 1 0 0 1 0
# known: 0 unknown exact exact

[test]
name: floats are summed in any order
kernel_name: float_sum
global_size: 3
local_size: 3
arg_out: 0 buffer float[3] 3 3 3
arg_in: 1 float 1

[test]
name: which shows where it rounds
kernel_name: float_sum
global_size: 3
local_size: 3
arg_out: 0 buffer float[3] 0x1p24 0x1p24 0x1p24
arg_in: 1 float 0x1p24
# known: 0 bounded
# allows: 0 0 0x1.000002p24

[test]
name: sub-groups have the size that the target gives
kernel_name: sub_groups
global_size: 3
local_size: 3
arg_out: 0 buffer int[3] 21 21 112
# sub_group_size: 2

[test]
name: without it they are undecided
kernel_name: sub_groups
global_size: 3
local_size: 3
arg_in: 0 buffer int[4] repeat 0
# fault: depends on the driver's choice

[test]
name: a sub-group barrier orders its own work-items
kernel_name: sub_barrier
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] 1 0 3 2
arg_in: 1 int 1
# sub_group_size: 2

[test]
name: and no others
kernel_name: sub_barrier
global_size: 4
local_size: 4
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 int 2
# sub_group_size: 2
# fault: data race

[test]
name: device-side enqueue is named
kernel_name: enqueue
arg_in: 0 buffer int[1] repeat 0
# fault: unsupported
# message: device-side enqueue

[test]
name: a sub-group barrier does not order an earlier read by another sub-group
kernel_name: reads_first
global_size: 4
local_size: 4
arg_in: 0 buffer int[5] repeat 0
# sub_group_size: 2
# fault: data race

[test]
name: the scope of each that contends counts
kernel_name: two_scopes
global_size: 4
local_size: 4
arg_in: 0 buffer int[1] repeat 0
# sub_group_size: 2
# fault: data race
# message: memory scope

[test]
name: an atomic is not for private memory
kernel_name: private_atomic
arg_in: 0 buffer int[1] repeat 0
# fault: incompatible type
!*/

#pragma OPENCL EXTENSION cl_khr_subgroups : enable

void describe(global int *out, int *p) { *out = to_global(p) != 0; }
kernel void generic_pointers(global int *out) {
  int mine = 9, *p = &mine;
  describe(out, out), describe(out + 1, p);
  out[2] = to_private(p) == &mine, out[3] = *p;
}

global int counter = 7, pair[2] = {1, 2};
global int *global second = &pair[1];
kernel void program_scope(global int *out) { out[0] = ++counter, out[1] = *second; }

kernel void ragged(global int *out) {
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_linear_id()] = get_local_size(0) * 10 + get_enqueued_local_size(0);
}

kernel void c11(global atomic_int *out) {
  atomic_fetch_add(out, (int)get_global_id(0));
  atomic_fetch_or_explicit(out + 1, 1 << get_global_id(0), memory_order_relaxed);
}

kernel void exchange(global int *out) {
  int expected = 1;
  out[1] = atomic_compare_exchange_strong((global atomic_int *)out, &expected, 9);
  out[2] = atomic_compare_exchange_strong((global atomic_int *)out, &expected, 9);
}

kernel void scoped(global atomic_int *out) {
  atomic_fetch_add_explicit(out, 1, memory_order_relaxed, memory_scope_work_group);
}

kernel void collectives(global int *out) {
  int id = get_global_id(0);
  out[id] = work_group_reduce_add(id) * 1000 + work_group_scan_exclusive_add(id) * 100 +
      work_group_scan_inclusive_add(id) * 10 + work_group_broadcast(id, 1);
}

kernel void votes(global int *out) {
  int id = get_local_id(0), any = work_group_any(id);
  vstore3((int3)(any, any ? 1 : 2, work_group_all(id)), id, out);
}

kernel void float_sum(global float *out, float x) {
  out[get_local_id(0)] = work_group_reduce_add(get_local_id(0) ? 1.0f : x);
}

kernel void sub_groups(global int *out) {
  out[get_local_id(0)] = get_sub_group_id() * 100 + get_sub_group_size() * 10 +
      sub_group_reduce_add((int)get_local_id(0));
}

kernel void sub_barrier(global int *out, int partner) {
  local int ids[4];
  ids[get_local_id(0)] = get_local_id(0);
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  out[get_local_id(0)] = ids[get_local_id(0) ^ partner];
}

kernel void enqueue(global int *out) { *out = enqueue_marker(get_default_queue(), 0, 0, 0); }

kernel void reads_first(global int *out) {
  out[1 + get_local_id(0)] = *out;
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 3)
    *out = 1;
}

kernel void two_scopes(global atomic_int *out) {
  if (get_sub_group_id() == 0)
    atomic_fetch_add_explicit(out, 1, memory_order_relaxed, memory_scope_sub_group);
  if (get_sub_group_id() == 1)
    atomic_fetch_add_explicit(out, 1, memory_order_relaxed, memory_scope_work_group);
}

kernel void private_atomic(global int *out) {
  int own = 1;
  *out = atomic_load((atomic_int *)&own);
}
