/*!
[config]
name: what C99 and OpenCL leave open about pointers
build_options: -cl-std=CL3.0

[test]
name: a private address is of no use to another work-item
kernel_name: shared
global_size: 4
local_size: 4
arg_in: 0 buffer int[4] repeat 0
# fault: access to another's private memory
# message: (1, 0, 0)

[test]
name: but its owner may keep it in local memory
kernel_name: kept
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] 0 1 2 3
arg_in: 1 int 0

[test]
name: where a neighbour's is not its own
kernel_name: kept
global_size: 4
local_size: 4
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 int 1
# fault: access to another's private memory

[test]
name: also inside a struct that is copied
kernel_name: in_struct
global_size: 4
local_size: 4
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 int 1
# fault: access to another's private memory

[test]
name: which leaves its own usable
kernel_name: in_struct
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] 0 1 2 3
arg_in: 1 int 0

[test]
name: and through global memory, as an integer
kernel_name: as_integer
global_size: 4
local_size: 4
arg_in: 0 buffer ulong[4] repeat 0
# fault: access to another's private memory

[test]
name: and through a broadcast
kernel_name: broadcast
global_size: 4
local_size: 4
arg_in: 0 buffer int[4] repeat 0
# fault: access to another's private memory

[test]
name: a global address may be shared
kernel_name: shared_global
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] 0 1 2 3

[test]
name: string literals may share bytes that are equal
kernel_name: literals
arg_out: 0 buffer int[6] 0 0 0 0 3 1
# known: 0 unknown unknown unknown exact exact exact

[test]
name: a comparison that clang folds is not trusted
kernel_name: folded_literals
arg_in: 0 buffer int[1] repeat 0
# fault: depends on the driver's choice

[test]
name: only a constant zero is a null pointer
kernel_name: zero
arg_out: 0 buffer int[5] 0 1 1 1 0
arg_in: 1 int 0
# known: 0 unknown exact exact exact unknown

[test]
name: a pointer to a variable that has ended compares in any way
kernel_name: dangling
arg_out: 0 buffer int[2] 0 0
# known: 0 exact unknown

[test]
name: and so do pointers into two address spaces
kernel_name: two_spaces
arg_out: 0 buffer int[2] 0 0
# known: 0 unknown exact

[test]
name: to_local of a global pointer is null, with a caveat
kernel_name: cast
arg_out: 0 buffer int[2] 1 0
# caveats: other-address-space

[test]
name: and unknown if that is distrusted
kernel_name: cast
arg_out: 0 buffer int[2] 1 0
# caveats: other-address-space
# distrusted: other-address-space
# known: 0 unknown exact

[test]
name: null for a parameter that promises elements
kernel_name: promised
arg_in: 0 buffer int[1] repeat 0
# fault: invalid argument

[test]
name: the order and distance of two objects, and part of an address, are unknown
kernel_name: two_objects
arg_out: 0 buffer int[4] 0 0 0 1
# known: 0 unknown unknown unknown exact
!*/

kernel void shared(global int *out) {
  int x = get_global_id(0);
  private int *local p;
  if (x == 0)
    p = &x;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = *p;
}

kernel void kept(global int *out, int distance) {
  int x = get_local_id(0);
  private int *local all[4];
  all[x] = &x;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[x] = *all[x ^ distance];
}

typedef struct {
  int tag;
  private int *p;
} Holder;

kernel void in_struct(global int *out, int distance) {
  int x = get_local_id(0);
  local Holder all[4];
  Holder mine = {1, &x};
  all[x] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  Holder got = all[x ^ distance];
  out[x] = *got.p;
}

kernel void as_integer(global ulong *slots) {
  int x = get_local_id(0);
  slots[x] = (ulong)&x;
  barrier(CLK_GLOBAL_MEM_FENCE);
  *(private int *)slots[0] = 1;
}

kernel void broadcast(global int *out) {
  int x = get_local_id(0);
  out[x] = *(private int *)work_group_broadcast((ulong)&x, 0);
}

kernel void shared_global(global int *out) {
  global int *local p;
  if (get_local_id(0) == 0)
    p = out;
  barrier(CLK_LOCAL_MEM_FENCE);
  p[get_local_id(0)] = get_local_id(0);
}

constant char named[] = "xyz";

kernel void literals(global int *out) {
  constant char *p = "abc", *tail = "bc", *twin = "abc", *like_named = "xyz";
  out[0] = p + 1 == tail;
  out[1] = p == twin;
  out[2] = like_named == named;
  out[3] = p == tail;
  constant char *end = p;
  while (*end)
    end++;
  out[4] = end - p;
  out[5] = end == p + 3;
}

kernel void folded_literals(global int *out) { *out = "same" == "same"; }

kernel void zero(global int *out, int zero) {
  local int *made = (local int *)(size_t)zero, *null = 0;
  Holder zeroed[8] = {0};
  out[0] = made == 0;
  out[1] = null == 0;
  out[2] = (local int *)(size_t)null == 0;
  out[3] = zeroed[zero].p == 0;
  union {
    size_t number;
    local int *pointer;
  } pun = {zero};
  out[4] = pun.pointer == 0;
}

kernel void dangling(global int *out) {
  int b = 0, *p;
  {
    int a = 0;
    p = &a;
    out[0] = p == &b;
  }
  int c = 0;
  out[1] = p == &c;
}

kernel void two_spaces(global int *out) {
  int mine[2], *p = mine, *q = out;
  out[0] = p == q;
  out[1] = p == mine + 1;
}

kernel void cast(global int *out) {
  int *p = out;
  out[0] = to_local(p) == 0;
  out[1] = to_global(p) == 0;
}

int unused(int elements[static 2]) { return 1; }
kernel void promised(global int *out) { *out = unused(0); }

kernel void two_objects(global int *out) {
  int a[2], b[2];
  out[0] = a < b;
  out[1] = (size_t)a - (size_t)b;
  out[2] = (short)(size_t)a;
  out[3] = a < a + 1;
}
