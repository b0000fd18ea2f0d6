/*!
[config]
name: rectangles_written_to_buffer

[test]
# route: rect,in,width=2,height=3,boxes=2,host-x=1
name: rectangles_written_to_buffer
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer char[16] 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16
arg_out: 0 buffer char[16] 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16
!*/

// clEnqueueWriteBufferRect writes the buffer in several boxes, and must leave alone the bytes between
// a box's rows. Here the buffer and the host have the same row pitch.
kernel void k(global char *io) {
  io[0] = 1;
}
