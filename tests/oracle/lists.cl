/*!
[config]
name: kernels whose paths depend on the order of atomics
global_size: 8
local_size: 4

[test]
name: a list's count and the room after it are checked
kernel_name: append
arg_in: 0 buffer int[8] 1 0 1 0 0 1 0 0
arg_in: 1 buffer int[1] 1
arg_out: 1 buffer int[1] 4
arg_in: 2 buffer int[6] repeat 9
arg_out: 2 buffer int[6] 9 0 0 0 9 9
# known: 2 exact unknown unknown unknown exact exact
# caveats: some-executions

[test]
name: a long one too
kernel_name: append
global_size: 2000
local_size: 100
arg_in: 0 buffer int[2000] repeat 1 0
arg_in: 1 buffer int[1] 0
arg_out: 1 buffer int[1] 1000
arg_in: 2 buffer int[1001] repeat 9
# allows: 2 999 0
# forbids: 2 1000 0
# caveats: some-executions

[test]
name: a list that overflows is undefined
kernel_name: append
arg_in: 0 buffer int[8] repeat 1
arg_in: 1 buffer int[1] 0
arg_in: 2 buffer int[7] repeat 9
# fault: out-of-bounds access
# message: in one legal order of the atomics

[test]
name: unless the kernel tests for that
kernel_name: capped
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 8
arg_in: 1 buffer int[8] repeat 9
arg_out: 1 buffer int[8] 0 0 0 0 0 0 9 9
# known: 1 unknown unknown unknown unknown unknown unknown exact exact
# caveats: some-executions

[test]
name: a group may gather its entries first
kernel_name: two_levels
arg_in: 0 buffer int[1] 0
arg_out: 0 buffer int[1] 8
arg_in: 1 buffer int[12] repeat 9
arg_out: 1 buffer int[12] repeat 9
# known: 1 unknown unknown unknown unknown unknown unknown unknown unknown exact exact exact exact
# caveats: some-executions

[test]
name: what is read back from a list is unknown
kernel_name: read_back
global_size: 4
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[4] repeat 9
arg_out: 2 buffer int[4] repeat 0
# known: 2 unknown
# caveats: some-executions

[test]
name: entries that overlap race
kernel_name: overlapping
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[9] repeat 9
# fault: data race

[test]
name: the first to come may store alone
kernel_name: elected
arg_in: 0 buffer int[3] 0 9 9
arg_out: 0 buffer int[3] 8 0 9
# known: 0 exact unknown exact
# caveats: some-executions

[test]
name: a hash table is filled by probing
kernel_name: probe
arg_in: 0 buffer int[16] repeat 0
arg_in: 1 buffer int[1] 0
arg_out: 2 buffer int[8] repeat 1
# caveats: some-executions

[test]
name: a queue of work is drained
kernel_name: drain
arg_in: 0 buffer uint[1] 0
arg_in: 1 buffer int[24] repeat 9
# allows: 1 19 0
# forbids: 1 20 0
# caveats: some-executions
!*/

#define ID get_global_id(0)

kernel void append(global const int *wanted, global int *count, global int *list) {
  if (wanted[ID])
    list[atomic_inc(count)] = ID;
}

typedef struct {
  int id, square;
} Entry;

kernel void capped(global uint *count, global int *list) {
  Entry entry = {ID, ID * ID};
  uint place = atomic_inc(count);
  if (place < 3)
    ((global Entry *)list)[place] = entry;
}

kernel void two_levels(global int *count, global int *list) {
  local int own_count, base;
  if (get_local_id(0) == 0)
    own_count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  int place = atomic_inc(&own_count);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0)
    base = atomic_add(count, own_count);
  barrier(CLK_LOCAL_MEM_FENCE);
  list[base + place] = ID;
}

kernel void read_back(global int *count, global int *list, global int *out) {
  list[atomic_inc(count)] = ID;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[ID] = list[ID];
}

kernel void overlapping(global int *count, global int *list) {
  int place = atomic_inc(count);
  list[place] = 1;
  list[place + 1] = 2;
}

kernel void elected(global int *words) {
  if (atomic_inc(words) == 0)
    words[1] = ID;
}

kernel void probe(global int *keys, global int *count, global int *done) {
  int key = ID + 1, slot = key % 3;
  while (atomic_cmpxchg(&keys[slot], 0, key) != 0)
    slot = (slot + 1) % 16;
  atomic_inc(count);
  done[ID] = 1;
}

kernel void drain(global uint *next, global int *out) {
  for (uint job = atomic_inc(next); job < 20; job = atomic_inc(next))
    out[job] = job;
}
