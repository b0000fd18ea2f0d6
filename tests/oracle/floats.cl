/*!
[config]
name: float operators

[test]
name: sums are not reordered
kernel_name: absorbed
arg_out: 0 buffer float[1] 0
arg_in: 1 float 0x1p30

[test]
name: a product may be fused with its sum
kernel_name: fused
arg_out: 0 buffer float[1] 0
arg_in: 1 float 0x1.001p0
arg_in: 2 float -0x1.002p0
# known: 0 range
# allows: 0 0 0x1p-24
# forbids: 0 0 0x1p-23
# forbids: 0 0 -0x1p-24

[test]
name: also through a branch and memory
kernel_name: fused_later
arg_out: 0 buffer float[1] 0
arg_in: 1 float 0x1.001p0
arg_in: 2 float -0x1.002p0
# known: 0 range
# allows: 0 0 0x1p-24

[test]
name: unless the source forbids it
kernel_name: unfused
arg_out: 0 buffer float[1] 0
arg_in: 1 float 0x1.001p0
arg_in: 2 float -0x1.002p0

[test]
name: fma rounds once
kernel_name: once
arg_out: 0 buffer float[1] 0x1p-24
arg_in: 1 float 0x1.001p0
arg_in: 2 float -0x1.002p0

[test]
name: constants are not folded
kernel_name: third
arg_out: 0 buffer float[1] 0x1.555556p-2
# known: 0 bounded
# allows: 0 0 0x1.555552p-2
# forbids: 0 0 0x1.55555p-2

[test]
name: a branch that a range settles
kernel_name: compare
arg_out: 0 buffer int[1] 1
arg_in: 1 float 2

[test]
name: and one that it does not
kernel_name: compare
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 float 1.5
# known: 0 unknown

[test]
name: the bits of a NaN are unknown
kernel_name: nan_bits
arg_out: 0 buffer int[1] 0
arg_in: 1 float nan
# known: 0 unknown

[test]
name: a range survives a vector choice
kernel_name: choice
arg_out: 0 buffer float[1] 0x1.555556p-2
arg_in: 1 float 1
# known: 0 bounded

[test]
name: a piece of a range is unknown
kernel_name: piece
arg_out: 0 buffer uchar[1] 0
arg_in: 1 float 1
# known: 0 unknown

[test]
name: a scaled product need not overflow on its way
kernel_name: scaled
arg_out: 0 buffer float[1] inf
arg_in: 1 float 0x1p64
# known: 0 range
# allows: 0 0 0x1p127
# forbids: 0 0 0x1p126

[test]
name: and is exact otherwise
kernel_name: scaled
arg_out: 0 buffer float[1] 0x1.002p-1
arg_in: 1 float 0x1.001p0

[test]
name: a product may be fused through fabs
kernel_name: fused_magnitude
arg_out: 0 buffer float[1] 0
arg_in: 1 float 0x1.001p0
arg_in: 2 float -0x1.002p0
# known: 0 range
# allows: 0 0 0x1p-24
!*/

kernel void scaled(global float *out, float x) { *out = x * x * 0.5f; }

kernel void absorbed(global float *out, float x) { *out = (x + 1.0f) - x; }

kernel void fused(global float *out, float x, float y) { *out = x * x + y; }

kernel void fused_later(global float *out, float x, float y) {
  float held[1];
  if (x > 0)
    held[0] = x * x;
  *out = held[0] + y;
}

kernel void unfused(global float *out, float x, float y) {
#pragma OPENCL FP_CONTRACT OFF
  *out = x * x + y;
}

kernel void once(global float *out, float x, float y) { *out = fma(x, x, y); }

kernel void third(global float *out) { *out = 1.0f / 3.0f; }

kernel void compare(global int *out, float x) {
  if (x / 3.0f > 0.5f)
    *out = 1;
}

kernel void nan_bits(global int *out, float x) { *out = as_int(x) + 1; }

kernel void choice(global float *out, float x) {
  float2 v = x;
  *out = (v > 0 ? v / 3 : v).x;
}

kernel void piece(global uchar *out, float x) {
  x /= 3;
  *out = *(uchar *)&x;
}

kernel void fused_magnitude(global float *out, float a, float c) {
  *out = fabs(a * -a) + c;
}
