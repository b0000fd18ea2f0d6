/*!
[config]
name: branches and indices on inexact values
global_size: 4
local_size: 4

[test]
name: a branch costs only what depends on it
kernel_name: branch
arg_in: 0 buffer float[4] 20 40 60 40
arg_in: 1 buffer int[12] repeat 9
arg_out: 1 buffer int[12] 1 5 9  0 5 0  2 5 7  0 5 0
# known: 1 exact exact exact  unknown exact unknown

[test]
name: floats from both ways are bounded
kernel_name: clamped
arg_in: 0 buffer float[4] 20 40 60 40
arg_out: 1 buffer float[4] 0.5 1 1 1
# known: 1 bounded bounded exact bounded
# forbids: 1 1 1.0000002

[test]
name: each way has its own private memory
kernel_name: own_memory
arg_in: 0 buffer float[4] 20 40 60 40
arg_out: 1 buffer int[8] 13 1  13 0  13 3  13 0
# known: 1 exact exact exact unknown

[test]
name: what follows a return may not happen
kernel_name: returning
arg_in: 0 buffer float[4] 20 40 60 40
arg_in: 1 buffer int[8] repeat 9
arg_out: 1 buffer int[8] 1 9  1 0  1 2  1 0
# known: 1 exact exact exact unknown

[test]
name: a loop with a bound is unrolled, also through a break out of a scope
kernel_name: bounded_loop
arg_in: 0 buffer float[4] 20 40 60 40
arg_out: 1 buffer int[8] 20 7  0 7  0 7  0 7
# known: 1 exact exact unknown exact

[test]
name: one without is seen to end only in some executions
kernel_name: open_loop
arg_in: 0 buffer float[4] 20 40 60 40
arg_out: 1 buffer int[8] 0 7  0 7  0 7  0 7
# known: 1 unknown exact
# caveats: some-executions

[test]
name: one that ends only if the division is exact is undecided
kernel_name: endless
arg_in: 0 buffer float[4] repeat 40
# step_budget: 1000000
# fault: step budget spent

[test]
name: an index picks among neighbours
kernel_name: lookup
arg_in: 0 buffer float[4] 60 80 100 120
arg_in: 1 buffer int[4] 5 6 6 8
arg_out: 2 buffer int[4] 6 6 6 0
# known: 2 exact exact exact unknown

[test]
name: a legal error that reads out of bounds is the kernel's fault
kernel_name: lookup
arg_in: 0 buffer float[4] 60 80 100 160
arg_in: 1 buffer int[4] 5 6 6 8
arg_in: 2 buffer int[4] repeat 0
# fault: out-of-bounds access
# message: work-item (3, 0, 0)

[test]
name: and the message names the function
kernel_name: root
arg_in: 0 buffer float[4] 5 4 6 7
arg_in: 1 buffer int[4] repeat 0
# fault: out-of-bounds access
# message: if the result of `sqrt` on line
# at: out[row - 2]

[test]
name: a test keeps an index in bounds
kernel_name: guarded
arg_in: 0 buffer float[4] 20 40 120 200
arg_in: 1 buffer int[2] 5 5
arg_out: 2 buffer int[4] 5 5 5 5

[test]
name: and so does clamp, even for a quotient by zero
kernel_name: clamped_quotient
arg_in: 0 buffer int[4] 1 0 8 0
arg_in: 1 buffer int[3] 4 4 4
arg_out: 2 buffer int[4] 4 4 4 4
# caveats: division

[test]
name: a store may go to either place
kernel_name: scatter
arg_in: 0 buffer float[4] 20 80 140 180
arg_in: 1 buffer int[6] repeat 9
arg_out: 1 buffer int[6] 1 0 0 1 1 9
# known: 1 exact unknown unknown exact exact exact

[test]
name: and may so race
kernel_name: scatter
arg_in: 0 buffer float[4] 60 80 140 180
arg_in: 1 buffer int[6] repeat 9
# fault: data race
# message: as low as OpenCL allows

[test]
name: a histogram loses only the bins in doubt
kernel_name: histogram
arg_in: 0 buffer float[4] 20 80 140 140
arg_in: 1 buffer int[5] repeat 0
arg_out: 1 buffer int[5] 1 0 0 2 0
# known: 1 exact unknown unknown exact exact

[test]
name: a fault on a way that no execution takes is none
kernel_name: correlated
arg_in: 0 buffer float[4] 20 40 60 40
arg_in: 1 buffer int[4] repeat 3
arg_out: 1 buffer int[4] 3 0 1 0
# known: 1 exact unknown
# caveats: some-executions

[test]
name: but a stray write that cannot be ruled out is undecided
kernel_name: contradiction
arg_in: 0 buffer float[4] repeat 40
arg_in: 1 buffer int[4] repeat 3
# fault: branch on an inexact value
# message: cannot be ruled out: out-of-bounds access

[test]
name: a barrier that only some may reach diverges
kernel_name: meeting
arg_in: 0 buffer float[4] 60 40 60 60
arg_in: 1 buffer int[4] repeat 3
# fault: divergent barrier

[test]
name: one that all reach or none does not
kernel_name: meeting
arg_in: 0 buffer float[4] repeat 40
arg_out: 1 buffer int[4] repeat 4
# caveats: some-executions

[test]
name: a native function may pick an index
kernel_name: native_index
arg_in: 0 buffer float[4] 2 3 5 6
arg_in: 1 buffer int[4] 5 6 7 8
arg_out: 2 buffer int[8] 0 1  0 1  0 1  0 1
# known: 2 unknown exact
# caveats: some-executions

[test]
name: an index that nothing settles names its source
kernel_name: address_index
arg_in: 0 buffer int[4] repeat 0
# fault: address from an inexact value
# message: is left to the driver
!*/

#define ID get_global_id(0)

kernel void branch(global const float *x, global int *out) {
  int kind = 1, same = 5;
  if (x[ID] / 40.f >= 1) {
    kind = 2;
    same = kind + 3;
    out[3 * ID + 2] = 7;
  }
  out[3 * ID] = kind;
  out[3 * ID + 1] = same;
}

kernel void clamped(global const float *x, global float *out) {
  float y = x[ID] / 40.f;
  if (y > 1)
    y = 1;
  out[ID] = y;
}

kernel void own_memory(global const float *x, global int *out) {
  int cells[2] = {1, 10}, sum;
  if (x[ID] / 40.f >= 1) {
    cells[0] += 2;
    sum = cells[0] + cells[1];
  } else {
    sum = cells[0] + cells[1] + 2;
  }
  out[2 * ID] = sum;
  out[2 * ID + 1] = cells[0];
}

kernel void returning(global const float *x, global int *out) {
  out[2 * ID] = 1;
  if (x[ID] / 40.f < 1)
    return;
  out[2 * ID + 1] = 2;
}

kernel void bounded_loop(global const float *x, global int *out) {
  int i;
  for (i = 0; i < 20; i++) {
    float parts[2] = {x[ID], 40};
    if (parts[0] / parts[1] >= 1)
      break;
  }
  out[2 * ID] = i;
  out[2 * ID + 1] = 7;
}

kernel void open_loop(global const float *x, global int *out) {
  int trips = 0;
  for (float y = native_sqrt(x[ID]); y > 1; y *= 0.5f)
    trips++;
  out[2 * ID] = trips;
  out[2 * ID + 1] = 7;
}

kernel void endless(global const float *x) {
  while (x[ID] / 40.f != 1)
    ;
}

kernel void lookup(global const float *x, global const int *table, global int *out) {
  out[ID] = table[(int)floor(x[ID] / 40.f)];
}

kernel void root(global const float *x, global int *out) {
  float half_of = x[ID] / 2;
  int row = sqrt(x[ID]);
  out[ID] = half_of < 9 ? 0 : 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (out[row - 2])
    out[ID] = 1;
}

kernel void guarded(global const float *x, global const int *table, global int *out) {
  int i = x[ID] / 40.f - 1, value = 5;
  if (i >= 0 && i < 2)
    value = table[i];
  out[ID] = value;
}

kernel void clamped_quotient(global const int *d, global const int *table, global int *out) {
  out[ID] = table[clamp(8 / d[ID], 0, 2)];
}

kernel void scatter(global const float *x, global int *out) { out[convert_int(x[ID] / 40.f)] = 1; }

kernel void histogram(global const float *x, global int *bins) {
  atomic_inc(&bins[(int)(x[ID] / 40.f)]);
}

kernel void correlated(global const float *x, global int *out) {
  bool is_large = x[ID] / 40.f >= 1;
  int value;
  if (is_large)
    value = -1;
  out[ID] = 3;
  if (is_large)
    out[ID] = abs(value);
}

kernel void contradiction(global const float *x, global int *out) {
  if (x[ID] / 40.f > 1 && x[ID] / 40.f < 1)
    out[100] = 1;
}

kernel void meeting(global const float *x, global int *out) {
  if (x[ID] / 40.f >= 1)
    barrier(CLK_LOCAL_MEM_FENCE);
  out[ID] = 4;
}

kernel void native_index(global const float *x, global const int *table, global int *out) {
  out[2 * ID] = table[(int)native_sqrt(x[ID])];
  out[2 * ID + 1] = 1;
}

kernel void address_index(global int *out) { out[ID] = out[(size_t)out >> 12 & 7]; }
