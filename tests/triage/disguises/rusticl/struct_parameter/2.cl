/*!
[config]
name: 2

[test]
name: 2
kernel_name: reflect
dimensions: 1
global_size: 4 0 0
local_size: 2 0 0
arg_in: 0 buffer float[8] repeat 0
arg_in: 1 buffer float[4] 1 2 3 4
!*/

struct Point {
  float x, y;
};

float mirrored_x(struct Point point) {
  point.x = -point.x;
  return point.x;
}

kernel void reflect(global float *pairs, global const float *xs) {
  size_t i = get_global_id(0);
  struct Point point = {xs[i], 0};
  pairs[2 * i] = mirrored_x(point);
  pairs[2 * i + 1] = point.x;
}
