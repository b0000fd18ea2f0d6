/*!
[config]
dimensions: 1
global_size: 1 0 0

[test]
name: a union's bytes beyond the member that is given are not known
kernel_name: union_tails
arg_out: 0 buffer int[6] 0 0 0 0 0 0
arg_in: 1 int 1
# known: 0 unknown

[test]
name: nor is the padding of an initialised struct
kernel_name: struct_gaps
arg_out: 0 buffer int[5] 0 0 0 0 0
arg_in: 1 int 1
# known: 0 unknown

[test]
name: members that look like padding keep their zeros
kernel_name: zero_members
arg_out: 0 buffer int[9] 0 0 0 0 0 0 0 0 0
arg_in: 1 int 1
!*/

typedef union { char narrow; int wide; } Either;
typedef struct { char first; int second; short third; } Gapped;
typedef struct { Either either; char bytes[3]; long last; } Nested;
typedef union { struct { char head; char tail[3]; } parts; int whole; } Parts;

constant Either constant_either = {1};
constant Nested constant_nested[2] = {{{1}, {0}, 2}, {{0}, {0}, 3}};
constant Gapped constant_gapped = {0, 2, 3};
constant Parts constant_parts = {{1}};

kernel void union_tails(global int *out, int one) {
  Either fixed = {1}, computed = {one};
  Nested nested = {{1}, {0}, 2};
  out[0] = fixed.wide;
  out[1] = computed.wide;
  out[2] = nested.either.wide;
  out[3] = constant_either.wide;
  out[4] = constant_nested[0].either.wide;
  out[5] = constant_nested[one].either.wide;
}

kernel void struct_gaps(global int *out, int one) {
  Gapped fixed = {1, 2, 3}, computed = {one, 2, 3};
  out[0] = ((char *)&fixed)[1];
  out[1] = ((char *)&fixed)[11];
  out[2] = ((char *)&computed)[3];
  out[3] = ((constant char *)&constant_gapped)[2];
  out[4] = ((constant char *)&constant_nested[one])[7];
}

kernel void zero_members(global int *out, int one) {
  Nested fixed = {{1}, {0}, 2}, computed = {{one}};
  Gapped gapped = {0, 2, 3};
  Parts parts = {{1}};
  char cleared[4] = {one, one, one, one};
  __builtin_memset((void *)cleared + one, 0, 3);
  out[0] = fixed.bytes[2];
  out[1] = computed.bytes[0];
  out[2] = gapped.first;
  out[3] = parts.whole >> 8;
  out[4] = constant_nested[one].bytes[1];
  out[5] = constant_nested[one].either.narrow;
  out[6] = constant_gapped.first;
  out[7] = constant_parts.whole >> 8;
  out[8] = cleared[2];
}
