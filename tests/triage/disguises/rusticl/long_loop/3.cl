/*!
[config]
name: 3

[test]
name: 3
kernel_name: checksum
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0
arg_in: 0 buffer uint[2] repeat 0
arg_in: 1 buffer uchar[4] 3 1 4 1
arg_in: 2 uint 68000
!*/

kernel void checksum(global uint *sums, global const uchar *pattern, uint length) {
  uint lane = get_global_id(0), low = 1, high = 0, at = 0;
  if (lane == 1)
    low = clz(length);
  do {
    low = (low + pattern[at & 3]) % 65521u;
    high = (high + low) % 65521u;
  } while (++at < length);
  sums[lane] = upsample((ushort)high, (ushort)low);
}
