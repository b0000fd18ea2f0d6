/*!
[config]
name: the format and the arguments of printf

[test]
name: valid conversions
kernel_name: valid
global_size: 2
local_size: 2
arg_out: 0 buffer int[2] 1 1

[test]
name: %s of null
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 buffer char[2] 97 0
arg_in: 2 int 0
# fault: invalid printf
# message: needs a string literal

[test]
name: %s of array
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 buffer char[2] 97 0
arg_in: 2 int 1
# fault: invalid printf
# message: needs a string literal

[test]
name: %s of given
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 buffer char[2] 97 0
arg_in: 2 int 2
# fault: invalid printf
# message: needs a string literal

[test]
name: %d %d of 1
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 buffer char[2] 97 0
arg_in: 2 int 3
# fault: invalid printf
# message: has no argument

[test]
name: %d of 1L
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 buffer char[2] 97 0
arg_in: 2 int 4
# fault: invalid printf
# message: does not suit

[test]
name: %f of 1
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 buffer char[2] 97 0
arg_in: 2 int 5
# fault: invalid printf
# message: does not suit

[test]
name: %v4hld of (int2)1
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 buffer char[2] 97 0
arg_in: 2 int 6
# fault: invalid printf
# message: does not suit

[test]
name: %v2hx of (int2)1
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 buffer char[2] 97 0
arg_in: 2 int 7
# fault: invalid printf
# message: does not suit

[test]
name: %v2d of (int2)1
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 buffer char[2] 97 0
arg_in: 2 int 8
# fault: invalid printf
# message: not a conversion

[test]
name: %*d of 1, 1
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 buffer char[2] 97 0
arg_in: 2 int 9
# fault: invalid printf
# message: not a conversion

[test]
name: %lld of 1L
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 buffer char[2] 97 0
arg_in: 2 int 10
# fault: invalid printf
# message: not a conversion

[test]
name: %zu of sizeof(int)
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 buffer char[2] 97 0
arg_in: 2 int 11
# fault: invalid printf
# message: not a conversion

[test]
name: %lf of 1.0
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 buffer char[2] 97 0
arg_in: 2 int 12
# fault: invalid printf
# message: not a conversion

[test]
name: %hld of 1
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 buffer char[2] 97 0
arg_in: 2 int 13
# fault: invalid printf
# message: not a conversion

[test]
name: %n of out
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 buffer char[2] 97 0
arg_in: 2 int 14
# fault: invalid printf
# message: not a conversion

[test]
name: %#d of 1
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 buffer char[2] 97 0
arg_in: 2 int 15
# fault: invalid printf
# message: not a conversion

[test]
name: %05s of "a"
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 buffer char[2] 97 0
arg_in: 2 int 16
# fault: invalid printf
# message: not a conversion

[test]
name: %.2c of 'a'
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 buffer char[2] 97 0
arg_in: 2 int 17
# fault: invalid printf
# message: not a conversion

[test]
name: %5% of 1
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 buffer char[2] 97 0
arg_in: 2 int 18
# fault: invalid printf
# message: not a conversion

[test]
name: a format from the host
kernel_name: invalid
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 buffer char[2] 97 0
arg_in: 2 int 19
# fault: invalid printf
# message: no string of the program

[test]
name: each work-item's string counts
kernel_name: one_null
global_size: 2
local_size: 2
arg_in: 0 buffer int[2] repeat 0
# fault: invalid printf
# message: (1, 0, 0)

[test]
name: a line that clang warns of
kernel_name: warned
arg_in: 0 buffer int[1] repeat 0
# fault: invalid printf
!*/

constant char array[] = "%d";

kernel void valid(global int *out) {
  size_t i = get_global_id(0);
  printf("%% %-+5d %#08x %hhu %hd %lu %c %p\n", 1, 2, (uchar)3, (short)4, 5UL, 'a', out);
  printf("% .3f %#g %.2s %s\n", 1.0f, 2.0, "abc", i ? "yes" : "no");
  printf("%v4hhu %v2hd %v3hlx %v16lu\n", (uchar4)1, (short2)2, (uint3)3, (ulong16)4);
  printf("%2.2v4hlf %v2lg\n", (float4)1, (double2)2);
  printf(array, 1);
  out[i] = 1;
}

// clang does not check a format that is in a variable.
#define PRINT(text, ...)                                                                           \
  format = text;                                                                                   \
  printf(format, __VA_ARGS__);                                                                     \
  break

kernel void invalid(global int *out, constant char *given, int which) {
  constant char *format, *null = 0;
  switch (which) {
  case 0: PRINT("%s", null);
  case 1: PRINT("%s", array);
  case 2: PRINT("%s", given);
  case 3: PRINT("%d %d", 1);
  case 4: PRINT("%d", 1L);
  case 5: PRINT("%f", 1);
  case 6: PRINT("%v4hld", (int2)1);
  case 7: PRINT("%v2hx", (int2)1);
  case 8: PRINT("%v2d", (int2)1);
  case 9: PRINT("%*d", 1, 1);
  case 10: PRINT("%lld", 1L);
  case 11: PRINT("%zu", sizeof(int));
  case 12: PRINT("%lf", 1.0);
  case 13: PRINT("%hld", 1);
  case 14: PRINT("%n", out);
  case 15: PRINT("%#d", 1);
  case 16: PRINT("%05s", "a");
  case 17: PRINT("%.2c", 'a');
  case 18: PRINT("%5%", 1);
  default: PRINT(given, 1);
  }
}

kernel void one_null(global int *out) { printf("%s", get_global_id(0) ? (constant char *)0 : "a"); }

kernel void warned(global int *out) { printf("%d", 1.0f); }
