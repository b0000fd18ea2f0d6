/*!
[config]
name: fill_of_3d_image_blocks

[test]
# route: image,width=2,height=2,kind=1,fill+events
name: fill_of_3d_image_blocks
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer int[8] 0 2 3 4 5 6 7 8
arg_out: 0 buffer int[8] 1 2 3 4 5 6 7 8
!*/

// clEnqueueFillImage is called on a 3D image while an earlier command waits for a user event, which the
// host sets later. "A non-blocking enqueue API call places a command on a command-queue and returns
// immediately to the host."
kernel void k(global int *out) {
  out[0] = 1;
}
