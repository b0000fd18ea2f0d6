/*!
[config]
name: the alignment of structs

[test]
name: a struct may be copied to an aligned place
kernel_name: assigns
arg_in: 0 buffer int[3] repeat 0
arg_out: 0 buffer int[3] 0 1 2
arg_in: 1 int 4

[test]
name: and to no other
kernel_name: assigns
arg_in: 0 buffer int[3] repeat 0
arg_in: 1 int 2
# fault: misaligned access

[test]
name: nor from one
kernel_name: fetches
arg_in: 0 buffer int[3] repeat 0
arg_in: 1 int 2
# fault: misaligned access

[test]
name: a parameter is aligned as its members are, not as its size is
kernel_name: passes
arg_in: 0 buffer int[1] 0
# fault: misaligned access

[test]
name: and so is a local argument
kernel_name: shares
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[2] NULL
# fault: misaligned access

[test]
name: a vector at a sum with a local array of scalars
kernel_name: vector_at_sum
global_size: 1 0 0
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
# fault: misaligned access

[test]
name: a vector at a constant sum
kernel_name: vector_at_constant_sum
global_size: 1 0 0
arg_in: 0 buffer int[1] 0
# fault: misaligned access

[test]
name: a struct at a sum with an array of bytes, unless it is packed
kernel_name: struct_at_sum
global_size: 1 0 0
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
# fault: misaligned access
# at: (Aligned *)
!*/

typedef struct {
  int a, b;
} Pair;

kernel void assigns(global char *out, int at) {
  Pair pair = {1, 2};
  *(global Pair *)(out + at) = pair;
}

kernel void fetches(global char *out, int at) {
  Pair pair = *(global Pair *)(out + at);
  *out = pair.a;
}

int second(Pair pair) {
  int2 *both = (int2 *)&pair;
  return both->y;
}

kernel void passes(global int *out) {
  Pair pair = {1, 2};
  *out = second(pair);
}

kernel void shares(global int *out, local Pair *pairs) {
  *(local int2 *)pairs = 1;
  *out = pairs->b;
}

kernel void vector_at_sum(global int *out, int one) {
  local int tile[8] __attribute__((aligned(16)));
  *(local int4 *)(tile + one) = 0;
}

kernel void vector_at_constant_sum(global int *out) {
  local int tile[8] __attribute__((aligned(16)));
  *(local int4 *)(tile + 1) = 0;
}

typedef struct { int first; } Aligned;
typedef struct __attribute__((packed)) { char tag; int first; } Unaligned;

kernel void struct_at_sum(global int *out, int one) {
  char bytes[8] __attribute__((aligned(4)));
  ((Unaligned *)(bytes + one + one))->first = 1;
  ((Aligned *)(bytes + one))->first = 1;
}
