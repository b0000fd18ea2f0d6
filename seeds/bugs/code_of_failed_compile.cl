/*!
[config]
name: code_of_failed_compile

[test]
# route: api-compile-failure
name: code_of_failed_compile
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/

// After the launch, an invalid source is compiled. clCompileProgram must return
// CL_COMPILE_PROGRAM_FAILURE.
kernel void k(global int *out) {
  out[0] = 1;
}
