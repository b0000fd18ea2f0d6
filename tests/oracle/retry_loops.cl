/*!
[config]
name: loops that retry a compare-and-exchange
build_options: -cl-std=CL3.0

[test]
name: a float sum by one work-item is exact
kernel_name: total
arg_in: 0 buffer float[1] 2
arg_in: 1 buffer float[1] 1
arg_out: 1 buffer float[1] 3
arg_out: 2 buffer int[1] 5

[test]
name: by many it is defined, and the other outputs are exact
kernel_name: total
global_size: 600
local_size: 100
arg_in: 0 buffer float[600] repeat 2
arg_in: 1 buffer float[1] 1
arg_out: 1 buffer float[1] 0
# known: 1 unknown
arg_out: 2 buffer int[600] repeat 5

[test]
name: a word that only one work-item uses stays exact
kernel_name: bins
global_size: 4
local_size: 4
arg_in: 0 buffer int[4] 0 1 0 2
arg_in: 1 buffer float[3] repeat 0
arg_out: 1 buffer float[3] 0 1 1
# known: 1 unknown exact exact

[test]
name: a race beside the loop is found
kernel_name: racing
global_size: 4
local_size: 4
arg_in: 0 buffer float[2] repeat 0
# fault: data race
# at: sum[1] = 1

[test]
name: a volatile read may give the first guess
kernel_name: volatile_guess
global_size: 8
local_size: 4
arg_in: 0 buffer float[1] 1
arg_out: 0 buffer float[1] 0
# known: 0 unknown
arg_out: 1 buffer int[8] repeat 5
# caveats: volatile-read

[test]
name: or each guess
kernel_name: volatile_reread
global_size: 8
local_size: 4
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 0
# known: 0 unknown
# caveats: volatile-read

[test]
name: it still races with a plain store
kernel_name: volatile_beside_store
global_size: 8
local_size: 4
arg_in: 0 buffer uint[2] 0 0
# fault: data race

[test]
name: and so does a volatile read of other memory
kernel_name: volatile_elsewhere
global_size: 8
local_size: 4
arg_in: 0 buffer uint[1] 0
arg_in: 1 buffer uint[1] 0
# fault: data race

[test]
name: and one on the way to a second trip
kernel_name: plain_reread
global_size: 4
local_size: 4
arg_in: 0 buffer uint[1] repeat 0
# fault: data race

[test]
name: the number of trips is unknown
kernel_name: counted
global_size: 2
local_size: 2
arg_in: 0 buffer uint[1] repeat 0
arg_out: 1 buffer int[4] 0 3 0 3
# known: 1 unknown exact

[test]
name: with unions
kernel_name: unions
global_size: 8
local_size: 4
arg_in: 0 buffer uint[2] 0 7
arg_out: 0 buffer uint[2] 0 7
# known: 0 unknown exact

[test]
name: with a break
kernel_name: breaking
global_size: 8
local_size: 4
arg_in: 0 buffer uint[2] 0 7
arg_out: 0 buffer uint[2] 0 7
# known: 0 unknown exact

[test]
name: with a flag
kernel_name: flagged
global_size: 8
local_size: 4
arg_in: 0 buffer uint[2] 0 7
arg_out: 0 buffer uint[2] 0 7
# known: 0 unknown exact

[test]
name: a maximum, which may not swap at all
kernel_name: maximum
global_size: 8
local_size: 4
arg_in: 0 buffer uint[2] 0 7
arg_out: 0 buffer uint[2] 0 7
# known: 0 unknown exact

[test]
name: and one that returns
kernel_name: returning
global_size: 8
local_size: 4
arg_in: 0 buffer uint[2] 0 7
arg_out: 0 buffer uint[2] 0 7
# known: 0 unknown exact

[test]
name: the strong form of OpenCL C 2.0
kernel_name: strong
global_size: 8
local_size: 4
arg_in: 0 buffer uint[2] 0 7
arg_out: 0 buffer uint[2] 0 7
# known: 0 unknown exact

[test]
name: the weak form
kernel_name: weak
global_size: 8
local_size: 4
arg_in: 0 buffer uint[2] 0 7
arg_out: 0 buffer uint[2] 0 7
# known: 0 unknown exact

[test]
name: which may fail with no rival
kernel_name: weak
global_size: 1
local_size: 1
arg_in: 0 buffer uint[2] 0 7
arg_out: 0 buffer uint[2] 0 7
# known: 0 unknown exact

[test]
name: in local memory
kernel_name: in_local
global_size: 8
local_size: 4
arg_out: 0 buffer float[2] 0 0
# known: 0 unknown

[test]
name: a lock that tests first may never end
kernel_name: test_then_set
global_size: 2
local_size: 2
arg_in: 0 buffer uint[4] repeat 0
# fault: depends on the order of atomics

[test]
name: nor one that expects a clear bit
kernel_name: bit_lock
global_size: 2
local_size: 2
arg_in: 0 buffer uint[4] repeat 0
# fault: depends on the order of atomics

[test]
name: nor a loop that never learns the value
kernel_name: stale
global_size: 2
local_size: 2
arg_in: 0 buffer uint[4] repeat 0
# fault: depends on the order of atomics

[test]
name: one that compares floats, which may be NaN, is seen to end in one order
kernel_name: float_test
global_size: 2
local_size: 2
arg_in: 0 buffer uint[4] repeat 0
# caveats: some-executions

[test]
name: and so is one with another effect
kernel_name: side_effect
global_size: 2
local_size: 2
arg_in: 0 buffer uint[4] repeat 0
# caveats: some-executions
!*/

void add_to(volatile global float *p, float x) {
  uint seen = atomic_or((volatile global uint *)p, 0), want;
  do {
    want = seen;
    seen = atomic_cmpxchg((volatile global uint *)p, want, as_uint(as_float(want) + x));
  } while (seen != want);
}

kernel void total(global const float *x, global float *sum, global int *out) {
  add_to(sum, x[get_global_id(0)]);
  out[get_global_id(0)] = 5;
}

kernel void bins(global const int *bin, global float *sums) {
  add_to(sums + bin[get_global_id(0)], 1);
}

kernel void racing(global float *sum) {
  add_to(sum, 1);
  sum[1] = 1;
}

kernel void plain_reread(global uint *p) {
  uint old = 0;
  while (atomic_cmpxchg(p, old, old + 1) != old)
    old = *p;
}

kernel void volatile_guess(volatile global float *p, global int *out) {
  volatile global uint *word = (volatile global uint *)p;
  uint seen = as_uint(*p), want;
  do {
    want = seen;
    seen = atomic_cmpxchg(word, want, as_uint(as_float(want) + 1));
  } while (seen != want);
  out[get_global_id(0)] = 5;
}

kernel void volatile_reread(volatile global uint *p) {
  uint old;
  do
    old = p[get_global_id(0) / 100];
  while (atomic_cmpxchg(&p[get_global_id(0) / 100], old, old + 1) != old);
}

kernel void volatile_beside_store(volatile global uint *p) {
  atomic_cmpxchg(p, p[1], 1);
  if (!get_global_id(0))
    p[1] = 2;
}

kernel void volatile_elsewhere(volatile global uint *p, volatile global uint *q) {
  atomic_cmpxchg(p, *q, 1);
  atomic_inc(q);
}

kernel void counted(global uint *p, global int *out) {
  uint seen = 0, want;
  int trips = 0, same;
  do {
    want = seen;
    trips++;
    same = 3;
    seen = atomic_cmpxchg(p, want, want + 1);
  } while (seen != want);
  out[2 * get_global_id(0)] = trips;
  out[2 * get_global_id(0) + 1] = same;
}

kernel void unions(global uint *p) {
  union {
    uint u;
    float f;
  } old, new;
  do {
    old.u = atomic_add(&p[get_global_id(0) / 100], 0);
    new.f = old.f + 1;
  } while (atomic_cmpxchg(&p[get_global_id(0) / 100], old.u, new.u) != old.u);
}

kernel void breaking(global uint *p) {
  uint old = atomic_cmpxchg(p, 0, 0);
  for (;;) {
    uint seen = atomic_cmpxchg(p, old, old * 3 + 1);
    if (seen == old)
      break;
    old = seen;
  }
}

kernel void flagged(global uint *p) {
  uint old = 0;
  bool done = false;
  while (!done) {
    uint seen = atomic_cmpxchg(p, old, old > 9 ? 0 : old + 1);
    done = seen == old;
    old = seen;
  }
}

kernel void maximum(global uint *p) {
  uint x = get_global_id(0), old = atomic_or(p, 0), seen;
  while (old < x && (seen = atomic_cmpxchg(p, old, x)) != old)
    old = seen;
}

void raise_to(global uint *p, uint x) {
  uint seen = atomic_or(p, 0), old;
  do {
    old = seen;
    if (old >= x)
      return;
    seen = atomic_cmpxchg(p, old, x);
  } while (seen != old);
}
kernel void returning(global uint *p) { raise_to(p, get_global_id(0)); }

kernel void strong(global atomic_uint *p) {
  uint expected = atomic_load(p);
  while (!atomic_compare_exchange_strong(p, &expected, expected + 1))
    ;
}

kernel void weak(global atomic_uint *p) {
  uint expected = atomic_load(p), desired;
  do
    desired = expected + 1;
  while (!atomic_compare_exchange_weak(p, &expected, desired));
}

kernel void in_local(global float *out) {
  local uint sum;
  if (get_local_id(0) == 0)
    sum = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < 3; i++) {
    uint seen = 0, want;
    do {
      want = seen;
      seen = atomic_cmpxchg(&sum, want, as_uint(as_float(want) + i));
    } while (seen != want);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0)
    out[get_group_id(0)] = as_float(sum);
}

kernel void test_then_set(global uint *p) {
  uint old;
  do
    old = atomic_or(p, 0);
  while (old != 0 || atomic_cmpxchg(p, old, 1) != old);
}

kernel void bit_lock(global uint *p) {
  uint old;
  do
    old = atomic_or(p, 0) & ~1;
  while (atomic_cmpxchg(p, old, old | 1) != old);
}

kernel void stale(global uint *p) {
  uint old = atomic_or(p, 0);
  while (atomic_cmpxchg(p, old, old + 1) != old)
    ;
}

kernel void float_test(global uint *p) {
  uint seen = 0, want;
  do {
    want = seen;
    seen = atomic_cmpxchg(p, want, want + 1);
  } while (as_float(seen) != as_float(want));
}

kernel void side_effect(global uint *p) {
  uint seen = 0, want;
  do {
    want = seen;
    atomic_inc(p + 1);
    seen = atomic_cmpxchg(p, want, want + 1);
  } while (seen != want);
}
