/*!
[config]
name: 2

[test]
name: 2
kernel_name: advance
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 ulong 5
arg_in: 2 int 0
!*/

union Counter {
  ulong wide;
  ushort parts[4];
};

kernel void advance(global int *seen, union Counter counter, int part) {
  counter.wide += 3;
  seen[get_global_id(0)] = counter.parts[part];
}
