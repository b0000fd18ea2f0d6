/*!
[config]
name: 3

[test]
name: 3
kernel_name: tint
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer uint[4] repeat 0
arg_in: 1 buffer uint[4] 10 200 30 90
arg_in: 2 uint 16909060
arg_in: 3 int 0
!*/

typedef union {
  uint packed_colour;
  uchar channels[4];
} Colour;

kernel void tint(global uint *image, global const uint *light, Colour colour, int channel) {
  size_t pixel = get_global_id(0);
  uint level = min(light[pixel], 100u);
  for (int i = 0; i < 3; i++)
    level += i * level / 4;
  colour.packed_colour += 2u;
  image[pixel] = rotate(level, 8u) + colour.channels[channel];
}
