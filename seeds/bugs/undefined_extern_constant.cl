/*!
[config]
name: undefined_extern_constant
expect_build_fail: true
!*/

// This source is not valid: by C99 6.9, paragraph 5, an identifier that is used needs a definition.
// A driver may build it or give an error. The complaint is only that it ends the host's process.
extern constant int missing;
kernel void k(global int *out) {
  out[0] = missing;
}
