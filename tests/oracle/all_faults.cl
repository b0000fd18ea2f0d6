/*!
[config]
name: lists of all a launch's faults
global_size: 8
local_size: 4

[test]
name: faults of several kinds, each once
kernel_name: several
arg_in: 0 buffer int[8] repeat 2147483647
arg_in: 1 buffer int[8] repeat 0
# fault: out-of-bounds access
# faults: out-of-bounds access: in[ID + 1]: none; signed overflow: in[ID] + 1: none; uninitialised value: abs(unset): none

[test]
name: what a failed read gives causes no more
kernel_name: chained
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
# fault: out-of-bounds access
# faults: out-of-bounds access: in[ID + 1]: none

[test]
name: an index that also leaves its array is one fault
kernel_name: index
arg_in: 0 buffer int[8] repeat 0
# fault: index out of range
# message: `cells`
# faults: index out of range: cells[get_local_id(0) + 1]: none

[test]
name: a missing fence has a repair, and hides nothing
kernel_name: unfenced
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
# fault: data race
# faults: data race: data[ID ^ 1]: fences; out-of-bounds access: out[ID + value]: none

[test]
name: no fence orders two groups
kernel_name: across
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
# fault: data race
# faults: data race: data[ID ^ 4]: none

[test]
name: a read that comes too early is a race, and not also uninitialised
kernel_name: early
arg_in: 0 buffer int[8] repeat 0
# fault: data race
# faults: data race: cells[get_local_id(0)] =: none

[test]
name: stores of the same bits have a repair, and others none
kernel_name: flags
arg_in: 0 buffer int[2] repeat 0
# fault: data race
# faults: data race: out[0] = 1: same-bits; data race: out[1] = ID: none

[test]
name: so has restrict
kernel_name: twice
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
# alias: 1 0
# fault: restrict violation
# faults: restrict violation: out[ID] = in[ID]: restrict; uninitialised value: if (unset): none

[test]
name: what a divergent barrier should have ordered is no further race
kernel_name: diverging
arg_in: 0 buffer int[8] repeat 0
# fault: divergent barrier
# faults: divergent barrier: barrier: none; out-of-bounds access: out[8]: none
!*/

#define ID get_global_id(0)

kernel void several(global const int *in, global int *out) {
  int unset, next = in[ID + 1];
  int sum = in[ID] + 1;
  if (ID > 100)
    unset = 1;
  int size = abs(unset);
  if (unset)
    size++;
  out[ID] = next ^ sum ^ size;
}

kernel void chained(global const int *in, global int *out) {
  int next = in[ID + 1];
  if (next)
    out[100] = 1;
  out[ID + next] = in[next];
}

kernel void index(global int *out) {
  local int cells[4];
  cells[get_local_id(0) + 1] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ID] = abs(cells[get_local_id(0)]);
}

kernel void unfenced(global int *data, global int *out) {
  data[ID] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  int value = data[ID ^ 1];
  out[ID + value] = 1;
}

kernel void across(global int *data, global int *out) {
  data[ID] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ID] = data[ID ^ 4];
}

kernel void early(global int *out) {
  local int cells[4];
  out[ID] = abs(cells[get_local_id(0) ^ 1]);
  cells[get_local_id(0)] = ID;
}

kernel void flags(global int *out) {
  out[0] = 1;
  out[1] = ID;
}

kernel void twice(global const int *restrict in, global int *out) {
  int unset;
  out[ID] = in[ID] + 1;
  if (unset)
    out[ID] = 0;
}

kernel void diverging(global int *out) {
  local int cells[4];
  cells[get_local_id(0)] = ID;
  if (get_local_id(0))
    barrier(CLK_LOCAL_MEM_FENCE);
  out[ID] = cells[0];
  out[8] = 0;
}
