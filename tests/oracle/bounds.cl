/*!
[config]
name: bounds, alignment and lifetimes

[test]
name: the last element is in bounds
kernel_name: ids
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] 0 1 2 3

[test]
name: one work-item too many
kernel_name: ids
global_size: 5
local_size: 5
arg_in: 0 buffer int[4] repeat 0
# fault: out-of-bounds access
# message: work-item (4, 0, 0) writes 4 bytes at byte 16 of `out`

[test]
name: a null buffer
kernel_name: through_null
arg_in: 0 buffer int[1] NULL
# fault: null pointer

[test]
name: a negative index
kernel_name: before
global_size: 4
local_size: 4
arg_in: 0 buffer int[4] repeat 0
# fault: out-of-bounds access
# at: out[i - 1]

[test]
name: a pointer may stray and come back
kernel_name: stray
global_size: 2
local_size: 2
arg_out: 0 buffer int[2] 7 7

[test]
name: each dimension of an array counts
kernel_name: rows
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 3
# fault: index out of range
# at: grid[0][n]

[test]
name: a member array ends before the next member
kernel_name: member
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 2
# fault: index out of range

[test]
name: the address past an array may be taken
kernel_name: past
arg_out: 0 buffer int[1] 3
arg_in: 1 int 3

[test]
name: reading a vector out of range is unknown
kernel_name: vector_read
arg_out: 0 buffer int[1] 0
arg_in: 1 int 4
# known: 0 unknown

[test]
name: reading a vector in range
kernel_name: vector_read
arg_out: 0 buffer int[1] 3
arg_in: 1 int 2

[test]
name: writing a vector out of range
kernel_name: vector_write
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 4
# fault: index out of range

[test]
name: a vector at an odd element
kernel_name: odd_vector
global_size: 2
local_size: 2
arg_in: 0 buffer int[8] repeat 0
# fault: misaligned access

[test]
name: vstore needs only the element aligned
kernel_name: odd_vstore
global_size: 2
local_size: 2
arg_in: 0 buffer int[5] repeat 0
arg_out: 0 buffer int[5] 0 1 1 1 1

[test]
name: a variable after its block
kernel_name: dangling
global_size: 2
local_size: 2
arg_in: 0 buffer int[4] repeat 0
# fault: access outside a lifetime
# at: *kept;

[test]
name: a parameter after its call
kernel_name: returned
arg_in: 0 buffer int[1] repeat 0
# fault: access outside a lifetime

[test]
name: lanes may use different buffers
kernel_name: either
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] 1 2 1 2
arg_in: 1 buffer int[1] repeat 1
arg_in: 2 buffer int[1] repeat 2

[test]
name: local memory has its given size
kernel_name: local_size
global_size: 4
local_size: 4
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 buffer int[3] NULL
# fault: out-of-bounds access
# message: `scratch`

[test]
name: a pointer from a member array may go to its last element
kernel_name: member_pointer
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 int 1
arg_in: 2 int 1
arg_out: 0 buffer int[4] 9 9 3 3
global_size: 2
local_size: 2

[test]
name: but not on to the next member
kernel_name: member_pointer
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 int 2
arg_in: 2 int 1
# fault: index out of range
# at: p[here] = 9

[test]
name: nor, in a function, back to the one before
kernel_name: member_pointer
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 int 1
arg_in: 2 int -1
# fault: index out of range
# at: return array[at]
global_size: 2
local_size: 2

[test]
name: a pointer that is kept from an earlier trip belongs to its own array
kernel_name: kept_member
arg_out: 0 buffer int[1] 2
!*/

kernel void through_null(global int *out) { *out = 1; }

kernel void ids(global int *out) { out[get_global_id(0)] = get_global_id(0); }

kernel void before(global int *out) {
  int i = get_global_id(0);
  out[i - 1] = 1;
}

kernel void stray(global int *out) {
  global int *far = out + 1000;
  far[(int)get_global_id(0) - 1000] = 7;
}

kernel void rows(global int *out, int n) {
  int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
  *out = grid[0][n];
}

kernel void member(global int *out, int n) {
  struct {
    int a[2], b;
  } s = {{1, 2}, 3};
  *out = s.a[n];
}

kernel void past(global int *out, int n) {
  int a[3];
  *out = &a[n] - a;
}

kernel void vector_read(global int *out, int n) {
  int4 v = (int4)(1, 2, 3, 4);
  *out = v[n];
}

kernel void vector_write(global int *out, int n) {
  int4 v = 0;
  v[n] = 1;
  *out = v.x;
}

kernel void odd_vector(global int *out) { ((global int2 *)(out + 1))[get_global_id(0)] = 1; }

kernel void odd_vstore(global int *out) { vstore2((int2)1, get_global_id(0), out + 1); }

kernel void dangling(global int *out) {
  int *kept;
  {
    int inner = 1;
    kept = &inner;
  }
  out[get_global_id(0)] = *kept;
}

int *address_of(int parameter) { return &parameter; }
kernel void returned(global int *out) { *out = *address_of(1); }

kernel void either(global int *out, global int *a, global int *b) {
  out[get_global_id(0)] = *(get_global_id(0) & 1 ? b : a);
}

kernel void local_size(global int *out, local int *scratch) { scratch[get_local_id(0)] = 1; }

int element_of(const int *array, int at) { return array[at]; }

kernel void member_pointer(global int *out, int here, int there) {
  struct {
    int before, array[2], after;
  } s = {0, {1, 2}, 3};
  int *p = s.array;
  if (here)
    p[here] = 9;
  out[get_global_id(0)] = element_of(s.array, there);
  out[get_global_id(0) + 2] = ((uchar *)p)[8];
}

kernel void kept_member(global int *out) {
  struct {
    int array[2], after;
  } all[2] = {{{1, 2}, 3}, {{4, 5}, 6}};
  int *first;
  for (int i = 0; i < 2; i++) {
    int *array = all[i].array;
    if (i == 0)
      first = array;
  }
  *out = first[1];
}
