// The kernels of self_test.c. Each CHECK runs as one work-item, with `one` set to 1. The first
// comment after its name says what must come of it: a fault on that line, the value of *out,
// "inexact" or "caveat".
#define CHECK(name) kernel void name(global int *out, int one)

typedef struct {
  uchar a;
  short b[2][3];
  union {
    char c;
    ulong d;
  };
  float3 e;
} Record;

kernel __attribute__((reqd_work_group_size(2, 3, 4))) void
parameters(global const Record *restrict records, constant ushort4 *table, local char *scratch,
           read_only image2d_t image, Record value) {}

CHECK(signed_built_ins) {
  *out = max(-one, one) + (max((uint)-one, (uint)one) >> 30); // 4
}

CHECK(struct_layout) {
  Record record = {1, {{2, 3, 4}, {5, 6, 7}}, {8}, (float3)(9)}, copy;
  copy = record;
  *out = copy.b[one][one] * 100 + copy.c * 10 + (int)((char *)&copy.e - (char *)&copy); // 712
}

CHECK(switch_cases) {
  int sum = 0;
  for (int i = 0; i < 9; i++)
    switch (i * one) {
    case 7: sum += 1000; break;
    case 2: sum += 100; break;
    case 4:
    case 5: sum += i * 10; break;
    default: sum++;
    }
  *out = sum; // 1195
}

CHECK(vector_lanes) {
  int4 lanes = 3;
  lanes.zx = (int2)(one, 2);
  *out = lanes.x * 100 + lanes.y * 10 + lanes.z; // 231
}

CHECK(atomics_of_version_2) {
  atomic_fetch_add_explicit((global atomic_int *)out, one, memory_order_seq_cst); // 1
}

CHECK(constant_division) {
  *out = as_int(1.0f / 3.0f); // inexact
}

CHECK(contraction) {
  float factor = 1.0f + 0x1p-23f * one, product = factor * factor;
  *out = as_int(product - (1.0f + 0x1p-22f)); // inexact
}

CHECK(signed_vector_overflow) {
  *out = ((int2)INT_MAX + (int2)one).x; // caveat
}

CHECK(constant_padding) {
  constant struct {
    char first;
    int second;
  } pair = {1, 2};
  *out = ((constant char *)&pair)[one]; // inexact
}

CHECK(union_padding) {
  union {
    char narrow;
    int wide;
  } given = {one};
  *out = given.wide; // inexact
}

CHECK(signed_overflow) {
  *out = INT_MAX + one; // signed overflow
}

CHECK(constant_overflow) {
  int folded[2] = {INT_MAX + 1, 2}; // signed overflow
}

CHECK(unsequenced_effects) {
  *out = one++ + one++; // unsequenced modification
}

CHECK(array_bounds) {
  int rows[2][2] = {{1, 2}, {3, 4}};
  *out = rows[0][one + 1]; // index out of range
}

CHECK(lifetimes) {
  int *pointer;
  {
    int inner = one;
    pointer = &inner;
  }
  *out = *pointer; // access outside a lifetime
}

CHECK(aliasing_tags) {
  float number = one;
  *out = *(int *)&number; // incompatible type
}

CHECK(pointer_tags) {
  global int *pointer = out;
  *out = (int)*(size_t *)&pointer; // incompatible type
}

CHECK(alignment) {
  int pair[2] = {one, one};
  *out = *(int *)((char *)pair + one); // misaligned access
}

CHECK(bool_range) {
  char two = one + one;
  *out = ((union { char bits; bool truth; }){two}).truth; // invalid bool
}

CHECK(uninitialised_argument) {
  int never;
  *out = abs(never); // uninitialised value
}

void store_twice(global int *restrict first, global int *second);
CHECK(restrict_parameters) {
  store_twice(out, out);
}
void store_twice(global int *restrict first, global int *second) {
  *first = 1;
  *second = 2; // restrict violation
}
