/*!
[config]
name: barriers and control flow

[test]
name: some work-items skip a barrier
kernel_name: below
global_size: 4
local_size: 4
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 int 3
# fault: divergent barrier
# message: without work-item (3, 0, 0)

[test]
name: whole groups may
kernel_name: below
global_size: 4
local_size: 2
arg_out: 0 buffer int[4] 1 1 1 1
arg_in: 1 int 2

[test]
name: a work-item that has returned is missing
kernel_name: early
global_size: 2
local_size: 2
arg_in: 0 buffer int[4] repeat 0
# fault: divergent barrier

[test]
name: two barriers are not one
kernel_name: two_calls
global_size: 2
local_size: 2
arg_in: 0 buffer int[4] repeat 0
# fault: divergent barrier

[test]
name: nor are two iterations
kernel_name: iterations
global_size: 2
local_size: 2
arg_in: 0 buffer int[4] repeat 0
# fault: divergent barrier

[test]
name: even on the way out of the loop
kernel_name: way_out
global_size: 2
local_size: 2
arg_in: 0 buffer int[4] repeat 0
# fault: divergent barrier

[test]
name: flags must agree
kernel_name: flags
global_size: 2
local_size: 2
arg_in: 0 buffer int[4] repeat 0
# fault: arguments differ within a group

[test]
name: work-items meet again after continue, break and switch
kernel_name: meet
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] 33 6 15 27

[test]
name: goto makes loops too
kernel_name: jumps
global_size: 3
local_size: 3
arg_out: 0 buffer int[3] 1 1 2

[test]
name: a jump into a loop is not supported
kernel_name: into_loop
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 1
# fault: unsupported
# message: irreducible

[test]
name: variables may swap in a loop
kernel_name: swap
global_size: 3
local_size: 3
arg_out: 0 buffer int[3] 1 2 1

[test]
name: an endless loop spends the budget
kernel_name: endless
arg_in: 0 buffer int[1] repeat 0
# step_budget: 100000
# fault: step budget spent

[test]
name: the driver may choose a local size that nothing sees
kernel_name: blind
global_size: 3
local_size: NULL
arg_out: 0 buffer int[3] 0 1 2

[test]
name: but no other
kernel_name: below
global_size: 4
local_size: NULL
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 int 4
# fault: depends on the driver's choice

[test]
name: ids follow the offset in three dimensions
kernel_name: ids
dimensions: 3
global_size: 2 1 2
local_size: 1 1 2
global_offset: 1 2 3
arg_out: 0 buffer int[4] 12300 22301 12410 22411
!*/

kernel void below(global int *out, int n) {
  if (get_global_id(0) < n)
    barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = 1;
}

kernel void early(global int *out) {
  if (get_local_id(0))
    return;
  barrier(CLK_LOCAL_MEM_FENCE);
}

void wait(void) { barrier(CLK_LOCAL_MEM_FENCE); }
kernel void two_calls(global int *out) {
  if (get_local_id(0))
    wait();
  else
    wait();
}

kernel void iterations(global int *out) {
  for (int i = 0; i < 2; i++)
    if (i == get_local_id(0))
      barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void way_out(global int *out) {
  for (int i = 0; i < 2; i++)
    if (i == get_local_id(0)) {
      barrier(CLK_LOCAL_MEM_FENCE);
      break;
    }
}

kernel void flags(global int *out) { barrier(get_local_id(0) + 1); }

kernel void meet(global int *out) {
  int id = get_local_id(0), sum = 0;
  for (int round = 0; round < 3; round++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0;; i++) {
      int step = i + 1;
      if (i == id)
        break;
      if (i == 0)
        continue;
      sum += step;
    }
    switch (id) {
    case 0: sum += 10; break;
    case 3: sum += 1;
    case 2: sum += 1;
    case 1: sum += 2; continue;
    }
    sum++;
  }
  out[id] = sum;
}

kernel void jumps(global int *out) {
  int i = 0;
again:
  if (++i < get_local_id(0))
    goto again;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_local_id(0)] = i;
}

kernel void into_loop(global int *out, int n) {
  if (n)
    goto inside;
  while (n < 3) {
    n++;
  inside:
    n++;
  }
  *out = n;
}

kernel void swap(global int *out) {
  int a = 1, b = 2;
  for (int i = 0; i < get_local_id(0); i++) {
    int t = a;
    a = b, b = t;
  }
  out[get_local_id(0)] = a;
}

kernel void endless(global int *out) {
  while (!*out)
    ;
}

kernel void blind(global int *out) { out[get_global_id(0)] = get_global_id(0); }

kernel void ids(global int *out) {
  out[get_local_id(2) * 2 + get_group_id(0)] = get_global_id(0) * 10000 + get_global_id(1) * 1000 +
      get_global_id(2) * 100 + get_local_id(2) * 10 + get_group_id(0) + get_global_id(7);
}
