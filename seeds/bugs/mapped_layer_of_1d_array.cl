/*!
[config]
name: mapped_layer_of_1d_array

[test]
# route: image,out,width=1,boxes=1,kind=4,by-map
name: mapped_layer_of_1d_array
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer int[2] 0 2
arg_out: 0 buffer int[2] 1 2
!*/

// The buffer's bytes pass through a 1D image array of two layers, which are mapped one by one. For such
// an image, origin[1] of clEnqueueMapImage is the index of the layer.
kernel void k(global int *out) {
  out[0] = 1;
}
