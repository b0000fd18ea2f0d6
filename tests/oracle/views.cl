/*!
[config]
name: arguments that point inside a buffer
global_size: 2
local_size: 2

[test]
name: the kernel may reach before its pointer, and the output is the whole buffer
kernel_name: backwards
arg_in: 0 buffer int[4] 1 2 3 4
# offset: 8
arg_out: 0 buffer int[4] 1 2 11 12

[test]
name: but not before the buffer
kernel_name: backwards
arg_in: 0 buffer int[4] 1 2 3 4
# offset: 4
# fault: out-of-bounds access
# message: at byte -4

[test]
name: the offset bears on alignment
kernel_name: backwards
arg_in: 0 buffer int[5] repeat 0
# offset: 10
# fault: misaligned access

[test]
name: restrict views of one buffer may lie apart
kernel_name: views
arg_in: 0 buffer int[10] 0 0 1 2 3 4 5 6 7 8
arg_in: 1 buffer int[1] 0
arg_in: 2 buffer int[1] 0
arg_in: 3 buffer int[1] 0
arg_in: 4 buffer int[1] 0
# alias: 1 0
# alias: 2 0
# alias: 3 0
# alias: 4 0
# offset: 0 8 16 24 32
arg_out: 0 buffer int[10] 16 20 1 2 3 4 5 6 7 8

[test]
name: or overlap where nothing changes
kernel_name: views
arg_in: 0 buffer int[4] 0 0 1 2
arg_in: 1 buffer int[1] 0
arg_in: 2 buffer int[1] 0
arg_in: 3 buffer int[1] 0
arg_in: 4 buffer int[1] 0
# alias: 1 0
# alias: 2 0
# alias: 3 0
# alias: 4 0
# offset: 0 8 8 8 8
arg_out: 0 buffer int[4] 4 8 1 2

[test]
name: or be interleaved
kernel_name: strided
arg_in: 0 buffer int[4] 0 1 0 2
arg_in: 1 buffer int[1] 0
# alias: 1 0
# offset: 0 4
arg_out: 0 buffer int[4] 1 1 2 2

[test]
name: but may not share what changes
kernel_name: strided
arg_in: 0 buffer int[6] repeat 0
arg_in: 1 buffer int[1] 0
# alias: 1 0
# offset: 0 8
# fault: restrict violation
!*/

#define ID get_global_id(0)

kernel void backwards(global int *p) { p[ID] = p[(int)ID - 2] + 10; }

kernel void views(global int *restrict out, global const int *restrict a,
                  global const int *restrict b, global const int *restrict c,
                  global const int *restrict d) {
  out[ID] = a[ID] + b[ID] + c[ID] + d[ID];
}

kernel void strided(global int *restrict out, global const int *restrict in) {
  int value = in[2 * ID];
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[2 * ID] = value;
}
