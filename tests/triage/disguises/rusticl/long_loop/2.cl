/*!
[config]
name: 2

[test]
name: 2
kernel_name: skip_ahead
dimensions: 1
global_size: 2 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[2] 1 2
arg_in: 1 int 66000
!*/

uint xorshift(uint x) {
  x ^= x << 13;
  x ^= x >> 17;
  return x ^ (x << 5);
}

kernel void skip_ahead(global uint *streams, int distance) {
  uint x = streams[get_global_id(0)];
  while (distance-- > 0)
    x = xorshift(x);
  streams[get_global_id(0)] = x;
}
