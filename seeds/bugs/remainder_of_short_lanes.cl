/*!
[config]
name: remainder_of_short_lanes

[test]
name: remainder_of_short_lanes
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer uint16[1] 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0
arg_in: 1 buffer ushort16[1] repeat 0
arg_in: 2 buffer uint16[1] 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0
!*/

// "Arithmetic Operators": % works on each component, and 1 % 55 is 1.
kernel void k(global uint16 *out, global ushort16 *zeros, global uint16 *in) {
  out[0] = convert_uint16((ushort16)((ushort2)0, (ushort2)0, (ushort4)0, zeros[0].s63ca, 0,
                                     convert_ushort2(in[0].s27) % (ushort)55, 0));
}
