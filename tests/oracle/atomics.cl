/*!
[config]
name: atomics

[test]
name: contended sums have one total
kernel_name: count
global_size: 600
local_size: 100
arg_in: 0 buffer int[1] repeat 0
arg_out: 0 buffer int[1] 600

[test]
name: but unknown returns, for the first too
kernel_name: tickets
global_size: 2
local_size: 2
arg_in: 0 buffer int[3] repeat 0
arg_out: 0 buffer int[3] 0 0 2
# known: 0 unknown unknown exact

[test]
name: alone, a work-item sees its own order
kernel_name: tickets
arg_in: 0 buffer int[3] repeat 0
arg_out: 0 buffer int[3] 0 0 1

[test]
name: mixed operations do not commute
kernel_name: mixed
global_size: 2
local_size: 2
arg_in: 0 buffer int[1] repeat 0
arg_out: 0 buffer int[1] 0
# known: 0 unknown

[test]
name: unless a barrier parts them
kernel_name: parted
global_size: 2
local_size: 2
arg_in: 0 buffer int[1] repeat 0
arg_out: 0 buffer int[1] 7

[test]
name: which two groups never are
kernel_name: parted
global_size: 2
local_size: 1
arg_in: 0 buffer int[1] repeat 0
arg_out: 0 buffer int[1] 0
# known: 0 unknown

[test]
name: exchanges of one value agree
kernel_name: exchange
global_size: 3
local_size: 3
arg_in: 0 buffer int[4] repeat 0
arg_out: 0 buffer int[4] 5 0 0 0
# known: 0 exact unknown exact exact

[test]
name: an atomic races with a plain access
kernel_name: plain
global_size: 2
local_size: 2
arg_in: 0 buffer int[4] repeat 0
# fault: data race

[test]
name: a local counter
kernel_name: local_count
global_size: 6
local_size: 3
arg_out: 0 buffer int[2] 3 3

[test]
name: waiting for another work-item is undecided
kernel_name: lock
global_size: 2
local_size: 2
arg_in: 0 buffer int[1] repeat 0
# fault: depends on the order of atomics
# message: waits for another work-item
!*/

kernel void count(global int *out) { atomic_inc(out); }

kernel void tickets(global int *out) { out[get_global_id(0)] = atomic_inc(out + 2); }

kernel void mixed(global int *out) {
  if (get_global_id(0) == 0)
    atomic_add(out, 3);
  atomic_max(out, 2);
}

kernel void parted(global int *out) {
  atomic_add(out, 3);
  barrier(CLK_GLOBAL_MEM_FENCE);
  atomic_max(out, 7);
}

kernel void exchange(global int *out) {
  atomic_xchg(out, 5);
  atomic_xchg(out + 1, get_global_id(0));
}

kernel void plain(global int *out) {
  atomic_inc(out);
  out[1 + get_global_id(0)] = *out;
}

kernel void local_count(global int *out) {
  local int n;
  if (!get_local_id(0))
    n = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&n);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!get_local_id(0))
    out[get_group_id(0)] = atomic_add(&n, 0);
}

kernel void lock(global int *out) {
  while (atomic_cmpxchg(out, 0, 1))
    ;
  atomic_xchg(out, 0);
}
