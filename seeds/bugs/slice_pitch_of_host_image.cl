/*!
[config]
name: slice_pitch_of_host_image

[test]
# route: image,in,width=2,height=2,slice-gap=1,kind=1,host-ptr=2
name: slice_pitch_of_host_image
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer int[8] 0 2 3 4 5 6 7 8
arg_out: 0 buffer int[8] 1 2 3 4 5 6 7 8
!*/

// The buffer's bytes come from a 3D image of 2 x 2 x 2 pixels, made with CL_MEM_USE_HOST_PTR. Its
// image_slice_pitch is three rows, which is valid: a multiple of the row pitch, and at least a slice.
kernel void k(global int *out) {
  out[0] = 1;
}
