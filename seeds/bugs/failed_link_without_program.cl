/*!
[config]
name: failed_link_without_program

[test]
# route: api-link-failure
name: failed_link_without_program
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// After the launch, an object that calls an undefined function is linked. "If the linking operation can
// begin, clLinkProgram returns a valid non-zero program object", which has the log.
kernel void k(global int *out) {
  out[0] = 1;
}
