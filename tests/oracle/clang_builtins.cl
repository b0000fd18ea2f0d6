/*!
[config]
name: clang's functions for maths and alignment

[test]
name: classes of floats
kernel_name: classes
global_size: 6
arg_in: 0 buffer float[6] nan -inf -2.5 -0.0 1e-40 inf
arg_out: 1 buffer int[6] 1 2 12 4 4 2
# caveats: clang-maths

[test]
name: exact maths
kernel_name: exact
arg_out: 0 buffer float[3] 2 1.5 20
arg_in: 1 float 2.5
# caveats: clang-maths

[test]
name: a fraction and its exponent
kernel_name: split
arg_out: 0 buffer float[2] -0.625 3
arg_in: 1 float -5
# caveats: clang-maths

[test]
name: other maths has OpenCL's bound
kernel_name: inexact
arg_out: 0 buffer float[2] 0.84147098 1 tolerance 17 ulp
arg_in: 1 float 1
# caveats: clang-maths

[test]
name: pointers are aligned up and down
kernel_name: aligning
arg_in: 0 buffer int[8] 0 1 2 3 4 5 6 7
arg_out: 1 buffer int[3] 4 0 0
arg_in: 2 int 3

[test]
name: a true promise of alignment
kernel_name: promise
arg_out: 0 buffer int[5] 0 0 0 0 1
arg_in: 0 buffer int[5] repeat 0
arg_in: 1 int 4

[test]
name: a false one
kernel_name: promise
arg_in: 0 buffer int[5] repeat 0
arg_in: 1 int 2
# fault: misaligned access

[test]
name: saturating sums
kernel_name: saturating
arg_out: 0 buffer int[1] 2147483647
arg_in: 1 int 2000000000
# caveats: clang-maths
!*/

kernel void classes(global float *in, global int *out) {
  float x = in[get_global_id(0)];
  out[get_global_id(0)] = __builtin_isnan(x) + 2 * __builtin_isinf(x) + 4 * __builtin_isfinite(x) +
                          8 * __builtin_isnormal(x);
}

kernel void exact(global float *out, float x) {
  out[0] = __builtin_nearbyintf(x);
  out[1] = __builtin_fmodf(x + 4, x);
  out[2] = __builtin_ldexpf(x, 3);
}

kernel void inexact(global float *out, float x) {
  out[0] = __builtin_sinf(x);
  out[1] = __builtin_powf(x, 3);
}

kernel void aligning(global int *in, global int *out, int n) {
  out[0] = *__builtin_align_up(in + n, 16);
  out[1] = *__builtin_align_down(in + n, 16);
  int own[4] __attribute__((aligned(16)));
  out[2] = __builtin_is_aligned(own + n, 8);
}

kernel void promise(global int *p, int n) {
  (void)__builtin_assume_aligned(p + n, 16);
  p[n] = 1;
}

kernel void saturating(global int *out, int x) { *out = __builtin_elementwise_add_sat(x, x); }

kernel void split(global float *out, float x) {
  int exponent;
  out[0] = __builtin_frexpf(x, &exponent);
  out[1] = exponent;
}
