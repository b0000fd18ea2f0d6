/*!
[config]
name: struct_with_wide_vectors

[test]
name: struct_with_wide_vectors
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint[1] 3
arg_in: 1 uint 3
!*/

// A struct with an array of 16-component vectors is initialised.
typedef struct { uint n; int16 wide[2]; uint rest[4]; } Record;
kernel void k(global uint *out, uint n) {
  Record record = {n, {(int16)(5), (int16)(7)}, {n, 1}};
  out[0] = record.n;
}
