/*!
[config]
# caveats: clang-maths
name: clang's __builtin_*_overflow

[test]
name: ulong and ulong to ulong
kernel_name: ulong_ulong_ulong
global_size: 8
local_size: 8
arg_in: 0 buffer ulong[8] 3 2 18446744073709551615 18446744073709551615 0 0 18446744073709551615 4294967296
arg_in: 1 buffer ulong[8] 2 3 1 18446744073709551615 1 18446744073709551615 1 2147483648
arg_out: 2 buffer ulong[8] 2 18446744073709551612 1 18446744073709551615 18446744073709551614 18446744073709551614 1 9223372041149743104
arg_out: 3 buffer int[8] 0 2 1 5 2 2 1 0

[test]
name: long and long to long
kernel_name: long_long_long
global_size: 8
local_size: 8
arg_in: 0 buffer long[8] 3 2 9223372036854775807 9223372036854775807 -9223372036854775808 -9223372036854775808 -1 4294967296
arg_in: 1 buffer long[8] 2 3 1 9223372036854775807 1 9223372036854775807 1 2147483648
arg_out: 2 buffer long[8] 2 -4 -9223372036854775807 -1 9223372036854775806 9223372036854775806 1 -9223372032559808512
arg_out: 3 buffer int[8] 0 0 1 5 2 6 0 4

[test]
name: int and int to int
kernel_name: int_int_int
global_size: 8
local_size: 8
arg_in: 0 buffer int[8] 3 2 2147483647 2147483647 -2147483648 -2147483648 -1 65536
arg_in: 1 buffer int[8] 2 3 1 2147483647 1 2147483647 1 32768
arg_out: 2 buffer int[8] 2 -4 -2147483647 -1 2147483646 2147483646 1 -2147418112
arg_out: 3 buffer int[8] 0 0 1 5 2 6 0 4

[test]
name: uchar and uchar to uchar
kernel_name: uchar_uchar_uchar
global_size: 8
local_size: 8
arg_in: 0 buffer uchar[8] 3 2 255 255 0 0 255 16
arg_in: 1 buffer uchar[8] 2 3 1 255 1 255 1 8
arg_out: 2 buffer uchar[8] 2 252 1 255 254 254 1 144
arg_out: 3 buffer int[8] 0 2 1 5 2 2 1 0

[test]
name: int and uint to int
kernel_name: int_uint_int
global_size: 8
local_size: 8
arg_in: 0 buffer int[8] 3 2 2147483647 2147483647 -2147483648 -2147483648 -1 65536
arg_in: 1 buffer uint[8] 2 3 1 4294967295 1 4294967295 1 32768
arg_out: 2 buffer int[8] 2 -4 -2147483647 2147483647 2147483646 2147483646 1 -2147418112
arg_out: 3 buffer int[8] 0 0 1 5 2 6 0 4

[test]
name: int and int to uint
kernel_name: int_int_uint
global_size: 8
local_size: 8
arg_in: 0 buffer int[8] 3 2 2147483647 2147483647 -2147483648 -2147483648 -1 65536
arg_in: 1 buffer int[8] 2 3 1 2147483647 1 2147483647 1 32768
arg_out: 2 buffer uint[8] 2 4294967292 2147483649 4294967295 2147483646 2147483646 1 2147549184
arg_out: 3 buffer int[8] 0 2 0 4 7 7 6 0

[test]
name: char and uchar to char
kernel_name: char_uchar_char
global_size: 8
local_size: 8
arg_in: 0 buffer char[8] 3 2 127 127 -128 -128 -1 16
arg_in: 1 buffer uchar[8] 2 3 1 255 1 255 1 8
arg_out: 2 buffer char[8] 2 -4 -127 127 126 126 1 -112
arg_out: 3 buffer int[8] 0 0 1 5 2 6 0 4

[test]
name: short and ushort to ushort
kernel_name: short_ushort_ushort
global_size: 8
local_size: 8
arg_in: 0 buffer short[8] 3 2 32767 32767 -32768 -32768 -1 256
arg_in: 1 buffer ushort[8] 2 3 1 65535 1 65535 1 128
arg_out: 2 buffer ushort[8] 2 65532 32769 32767 32766 32766 1 33024
arg_out: 3 buffer int[8] 0 2 0 7 7 6 6 0

[test]
name: long and ulong to ulong
kernel_name: long_ulong_ulong
global_size: 8
local_size: 8
arg_in: 0 buffer long[8] 3 2 9223372036854775807 9223372036854775807 -9223372036854775808 -9223372036854775808 -1 4294967296
arg_in: 1 buffer ulong[8] 2 3 1 18446744073709551615 1 18446744073709551615 1 2147483648
arg_out: 2 buffer ulong[8] 2 18446744073709551612 9223372036854775809 9223372036854775807 9223372036854775806 9223372036854775806 1 9223372041149743104
arg_out: 3 buffer int[8] 0 2 0 7 7 6 6 0

[test]
name: ulong and ulong to long
kernel_name: ulong_ulong_long
global_size: 8
local_size: 8
arg_in: 0 buffer ulong[8] 3 2 18446744073709551615 18446744073709551615 0 0 18446744073709551615 4294967296
arg_in: 1 buffer ulong[8] 2 3 1 18446744073709551615 1 18446744073709551615 1 2147483648
arg_out: 2 buffer long[8] 2 -4 1 -1 -2 -2 1 -9223372032559808512
arg_out: 3 buffer int[8] 0 0 7 5 0 3 7 4

[test]
name: ulong and ulong to char
kernel_name: ulong_ulong_char
global_size: 8
local_size: 8
arg_in: 0 buffer ulong[8] 3 2 18446744073709551615 18446744073709551615 0 0 18446744073709551615 4294967296
arg_in: 1 buffer ulong[8] 2 3 1 18446744073709551615 1 18446744073709551615 1 2147483648
arg_out: 2 buffer char[8] 2 -4 1 -1 -2 -2 1 0
arg_out: 3 buffer int[8] 0 0 7 5 0 3 7 7

[test]
name: int and int to short
kernel_name: int_int_short
global_size: 8
local_size: 8
arg_in: 0 buffer int[8] 3 2 2147483647 2147483647 -2147483648 -2147483648 -1 65536
arg_in: 1 buffer int[8] 2 3 1 2147483647 1 2147483647 1 32768
arg_out: 2 buffer short[8] 2 -4 1 -1 -2 -2 1 0
arg_out: 3 buffer int[8] 0 0 7 5 7 6 0 7

[test]
name: constant operands of 65 bits
kernel_name: constants
arg_out: 0 buffer int[3] 0 1 0
arg_in: 1 long -1

[test]
name: an overflow that is asked about is no fault, even beside a trap
kernel_name: beside_trap
arg_out: 0 buffer int[2] 1 2147483646
arg_in: 1 int 2147483647

[test]
name: other uses of such widths are not supported
kernel_name: bit_int
arg_in: 0 buffer int[1] repeat 0
# fault: unsupported
!*/

// Bits 0, 1 and 2 of a flag are the overflow of the sum, the difference and the product.
#define CHECKED(A, B, R)                                                                           \
  kernel void A##_##B##_##R(global A *a, global B *b, global R *out, global int *flags) {          \
    size_t i = get_global_id(0);                                                                   \
    R sum, difference, product;                                                                    \
    flags[i] = __builtin_add_overflow(a[i], b[i], &sum) +                                          \
               2 * __builtin_sub_overflow(a[i], b[i], &difference) +                               \
               4 * __builtin_mul_overflow(a[i], b[i], &product);                                   \
    out[i] = sum ^ difference ^ product;                                                           \
  }

CHECKED(ulong, ulong, ulong)
CHECKED(long, long, long)
CHECKED(int, int, int)
CHECKED(uchar, uchar, uchar)
CHECKED(int, uint, int)
CHECKED(int, int, uint)
CHECKED(char, uchar, char)
CHECKED(short, ushort, ushort)
CHECKED(long, ulong, ulong)
CHECKED(ulong, ulong, long)
CHECKED(ulong, ulong, char)
CHECKED(int, int, short)

kernel void constants(global int *out, long x) {
  ulong result;
  out[0] = __builtin_add_overflow(x, ULONG_MAX, &result);
  out[1] = __builtin_add_overflow(x, -1L, &result);
  out[2] = __builtin_sub_overflow((ulong)x + 2, -1L, &result);
}

kernel void beside_trap(global int *out, int x) {
  int sum;
  out[0] = __builtin_sadd_overflow(x, 1, &sum);
  out[1] = x - 1;
}

kernel void bit_int(global int *out) { *out = (_BitInt(33))*out / 2; }
