/*!
[config]
name: data races

[test]
name: two work-items store the same bits
kernel_name: same
global_size: 2
local_size: 2
arg_in: 0 buffer int[1] repeat 0
# fault: data race
# message: work-item (0, 0, 0) writes

[test]
name: which may be allowed
kernel_name: same
global_size: 4
local_size: 2
arg_out: 0 buffer int[1] 1
# benign_races: true
# caveats: benign-race

[test]
name: but different bits may not
kernel_name: different
global_size: 2
local_size: 2
arg_in: 0 buffer int[1] repeat 0
# benign_races: true
# fault: data race

[test]
name: a read before another's write
kernel_name: shift
global_size: 4
local_size: 4
arg_in: 0 buffer int[8] repeat 0
# fault: data race

[test]
name: a barrier orders a group
kernel_name: rotate_ids
global_size: 4
local_size: 4
arg_in: 0 buffer int[4] 0 0 0 0
arg_out: 0 buffer int[4] 1 2 3 0
arg_in: 1 uint 2

[test]
name: only for the spaces that it names
kernel_name: rotate_ids
global_size: 4
local_size: 4
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 uint 1
# fault: data race
# at: int next

[test]
name: and never two groups
kernel_name: rotate_ids
global_size: 4
local_size: 2
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 uint 3
# fault: data race
# message: nothing to order two groups

[test]
name: groups that are far apart race too
kernel_name: far_apart
global_size: 2048
local_size: 64
arg_in: 0 buffer int[2048] repeat 0
# fault: data race
# message: another group

[test]
name: an earlier reader is not forgotten
kernel_name: last_reader
global_size: 4
local_size: 4
arg_in: 0 buffer int[1] repeat 0
# fault: data race

[test]
name: nor is a reader of another group
kernel_name: other_group_read
global_size: 4
local_size: 2
arg_in: 0 buffer int[1] repeat 0
# fault: data race

[test]
name: neighbouring bytes do not race
kernel_name: bytes
global_size: 4
local_size: 4
arg_in: 0 buffer uchar[4] repeat 0
arg_out: 0 buffer uchar[4] 0 1 2 3

[test]
name: a byte races with its word
kernel_name: byte_of_word
global_size: 2
local_size: 2
arg_in: 0 buffer int[4] repeat 0
# fault: data race

[test]
name: a component stands for its whole vector
kernel_name: components
global_size: 2
local_size: 2
arg_in: 0 buffer int2[1] repeat 0
# fault: data race

[test]
name: each group has its own local memory
kernel_name: own_local
global_size: 6
local_size: 2
arg_out: 0 buffer int[6] 0 0 1 1 2 2

[test]
name: a loop needs a barrier after its reads too
kernel_name: one_barrier
global_size: 8
local_size: 4
arg_in: 0 buffer int[8] repeat 0
# fault: data race
# at: ring[id] =

[test]
name: two arguments may be one buffer
kernel_name: two_names
global_size: 4
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
# alias: 1 0
# fault: data race

[test]
name: a struct copy is an access
kernel_name: struct_copy
global_size: 2
local_size: 2
arg_in: 0 buffer int[4] repeat 0
# fault: data race
!*/

kernel void same(global int *out) { *out = 1; }

kernel void different(global int *out) { *out = get_global_id(0); }

kernel void shift(global int *out) { out[get_global_id(0)] = out[get_global_id(0) + 1]; }

kernel void rotate_ids(global int *out, uint flags) {
  size_t i = get_global_id(0);
  out[i] = i;
  barrier(flags);
  int next = out[(i + 1) % get_global_size(0)];
  barrier(flags);
  out[i] = next;
}

kernel void far_apart(global int *out) { out[get_global_id(0) % 2047] = 1; }

kernel void last_reader(global int *out) {
  int seen = *out;
  if (get_global_id(0) == 3)
    *out = seen + 1;
}

kernel void other_group_read(global int *out) {
  int seen = *out;
  barrier(CLK_GLOBAL_MEM_FENCE);
  seen += *out;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_global_id(0) == 3)
    *out = seen;
}

kernel void bytes(global uchar *out) { out[get_global_id(0)] = get_global_id(0); }

kernel void byte_of_word(global int *out) {
  out[get_global_id(0)] = 0;
  if (get_global_id(0) == 0)
    ((global char *)out)[7] = 1;
}

kernel void components(global int2 *out) {
  if (get_global_id(0))
    out->x = 1;
  else
    out->y = 2;
}

kernel void own_local(global int *out) {
  local int shared;
  if (get_local_id(0) == 0)
    shared = get_group_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = shared;
}

kernel void one_barrier(global int *out) {
  local int ring[4];
  int id = get_local_id(0), value = id;
  for (int i = 0; i < 2; i++) {
    ring[id] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = ring[id ^ 1];
  }
  out[get_global_id(0)] = value;
}

kernel void two_names(global int *out, global const int *in) {
  out[get_global_id(0)] = in[get_global_id(0) + 1];
}

typedef struct {
  int a, b;
} Pair;
kernel void struct_copy(global Pair *pairs) { pairs[get_global_id(0)] = pairs[0]; }
