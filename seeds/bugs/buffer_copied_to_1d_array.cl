/*!
[config]
name: buffer_copied_to_1d_array

[test]
# route: image,in,width=2,kind=4
name: buffer_copied_to_1d_array
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer int[8] 0 2 3 4 5 6 7 8
arg_out: 0 buffer int[8] 1 2 3 4 5 6 7 8
!*/

// The buffer's bytes pass through a 1D image array of four layers, each of two pixels. For such an
// image, region[1] of clEnqueueCopyBufferToImage counts layers, and region[2] is 1.
kernel void k(global int *out) {
  out[0] = 1;
}
