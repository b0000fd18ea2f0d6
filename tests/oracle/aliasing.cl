/*!
[config]
name: types and restrict

[test]
name: a float read as an int
kernel_name: punned
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 float 1
# fault: incompatible type
# message: reads an int from `x`, where a float was stored

[test]
name: through a union it may be
kernel_name: united
arg_out: 0 buffer int[1] 1065353216
arg_in: 1 float 1

[test]
name: and as bytes, or with the other sign
kernel_name: bytes
arg_out: 0 buffer int[2] 63 -1
arg_in: 1 float 1

[test]
name: what the host wrote has no type
kernel_name: from_host
global_size: 2
local_size: 2
arg_in: 0 buffer int[2] repeat 1065353216
arg_out: 0 buffer int[2] 1 1

[test]
name: other bytes may have other types
kernel_name: side_by_side
global_size: 2
local_size: 2
arg_in: 0 buffer int[4] repeat 0
arg_out: 0 buffer int[4] 1 1 1065353216 1065353216

[test]
name: a restrict argument and its alias
kernel_name: arguments
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 buffer int[4] repeat 0
arg_in: 2 int 0
# alias: 1 0
# fault: restrict violation

[test]
name: may use different bytes
kernel_name: arguments
arg_in: 0 buffer int[4] repeat 0
arg_out: 0 buffer int[4] 1 0 0 0
arg_in: 1 buffer int[4] repeat 0
arg_in: 2 int 1
# alias: 1 0

[test]
name: a restrict parameter
kernel_name: parameters
global_size: 2
local_size: 2
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 int 0
# fault: restrict violation

[test]
name: binds only during its call
kernel_name: parameters
global_size: 2
local_size: 2
arg_in: 0 buffer int[4] repeat 0
arg_out: 0 buffer int[4] 1 2 1 2
arg_in: 1 int 1

[test]
name: pointers survive in memory
kernel_name: in_struct
global_size: 2
local_size: 2
arg_out: 0 buffer int[2] 5 6

[test]
name: each work-item has its own copy of a struct argument
kernel_name: by_value
global_size: 2
local_size: 2
arg_out: 0 buffer int[2] 3 4
arg_in: 1 int2 1 2

[test]
name: a buffer that is also a constant argument is not written
kernel_name: also_constant
arg_in: 0 buffer int[2] repeat 0
arg_in: 1 buffer int[2] repeat 0
# alias: 1 0
# fault: write to constant memory

[test]
name: a local restrict pointer
kernel_name: local_restrict
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 int 0
# fault: restrict violation
# at: out[other] = 2

[test]
name: binds only its own bytes, and only in its block
kernel_name: local_restrict
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 int 2
arg_out: 0 buffer int[4] 4 3 2 0
!*/

kernel void punned(global int *out, float x) { *out = *(int *)&x; }

kernel void united(global int *out, float x) {
  union {
    float f;
    int i;
  } u;
  u.f = x;
  *out = u.i;
}

kernel void bytes(global int *out, float x) {
  uint n = -1;
  out[0] = ((uchar *)&x)[3], out[1] = *(int *)&n;
}

kernel void from_host(global int *out) {
  out[get_global_id(0)] = ((global float *)out)[get_global_id(0)];
}

kernel void side_by_side(global int *out) {
  size_t i = get_global_id(0);
  out[i] = 1;
  ((global float *)out)[i + 2] = out[i];
}

kernel void arguments(global int *restrict out, global const int *in, int n) { out[0] = in[n] + 1; }

void add(global int *restrict to, global int *restrict from) { *to += *from + 1; }
kernel void parameters(global int *out, int n) {
  out += get_global_id(0) * 2;
  add(out, out + n);
  add(out + n, out);
}

typedef struct {
  global int *to;
  constant int *from;
} Move;
constant int table[] = {5, 6};
void move(Move m) { *m.to = *m.from; }
kernel void in_struct(global int *out) {
  Move m = {out + get_global_id(0), &table[get_global_id(0)]};
  move(m);
}

typedef struct {
  int a, b;
} Pair;
kernel void by_value(global int *out, Pair p) {
  p.a += get_global_id(0);
  out[get_global_id(0)] = p.a + p.b;
}

kernel void also_constant(global int *out, constant int *in) {
  out[0] = 1;
  out[1] = in[0];
}

kernel void local_restrict(global int *out, int other) {
  {
    global int *restrict p = out;
    *p++ = 1;
    *p = 3;
    p = out;
    *p = 1;
    out[other] = 2;
  }
  global int *p = out;
  *p += 1;
  out[0] += 2;
}
