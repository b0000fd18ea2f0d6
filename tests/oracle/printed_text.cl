/*!
[config]
name: the text of printf

[test]
name: integers, characters and strings
kernel_name: integers
global_size: 1
arg_in: 0 int -300
# prints: -300 [ -300] fffffed4 0324 -44 65236 -00300 A ab 100%|
# misprints: -300 [-300] fffffed4 0324 -44 65236 -00300 A ab 100%|
# misprints: -300 [ -300] fffffed4 0324 -44 65236 -00300 A ab 100%

[test]
name: vectors, as in the specification's example
kernel_name: vectors
global_size: 1
# prints: 1.00,2.00,3.00,4.00 0xfa,0xfb|
# misprints: 1.00,2.00,4.00,3.00 0xfa,0xfb|

[test]
name: an exact float
kernel_name: real
global_size: 1
arg_in: 0 float 1.25
# prints: 1.250000 1.2 1.25e+00 1.25|
# prints: 1.250000 1.3 1.25e+00 1.25|
# misprints: 1.250001 1.2 1.25e+00 1.25|
# misprints: 1.250000 1.2 1.25e+0 1.25|
# misprints: 1.250000 1.2 1.25e+00 1.250|

[test]
name: an infinity has two spellings
kernel_name: real
global_size: 1
arg_in: 0 float -inf
# prints: -inf -inf -inf -inf|
# prints: -infinity -infinity -infinity -infinity|
# misprints: inf inf inf inf|

[test]
name: a NaN has many
kernel_name: real
global_size: 1
arg_in: 0 float nan
# prints: nan -nan nan(0x1) nan|
# misprints: 0.000000 0.0 0.00e+00 0|

[test]
name: an inexact float has its leading digits
kernel_name: inexact
global_size: 1
arg_in: 0 float 1
# prints: 0.841470957|
# prints: 0.841471016|
# misprints: 0.841570957|
# misprints: 0.84147|

[test]
name: work-items print in any order, and may be mixed
kernel_name: items
global_size: 2
# prints: 0 a|1 a|0 b|1 b|
# prints: 1 a|1 b|0 a|0 b|
# prints: 01  aa||10  bb||
# misprints: 0 a|1 a|0 b|
# misprints: 0 a|1 a|0 b|0 b|
# misprints: 0 b|0 a|1 b|1 a|
# misprints: 0 a|1 a|0 b|1 b|1 b|

[test]
name: too many calls may overflow the driver's buffer
kernel_name: items
global_size: 513
# prints: anything

[test]
name: a call that is not reached prints nothing
kernel_name: maybe
global_size: 1
arg_in: 0 float 2
# misprints: yes|

[test]
name: one that may be reached leaves the text open
kernel_name: maybe
global_size: 1
arg_in: 0 float 0.84147098
# prints: anything
!*/

kernel void integers(int x) {
  printf("%d [%5i] %x %#o %hhd %hu %06d %c %.2s 100%%\n", x, x, x, x & 255, x, x, x, 'A', "abc");
}

kernel void vectors(void) {
  printf("%2.2v4hlf %#v2hhx\n", (float4)(1, 2, 3, 4), (uchar2)(0xfa, 0xfb));
}

kernel void real(float x) { printf("%f %.1f %.2e %g\n", x, x, x, x); }

kernel void inexact(float x) { printf("%.9f\n", sin(x)); }

kernel void items(void) {
  printf("%d a\n", (int)get_global_id(0));
  printf("%d b\n", (int)get_global_id(0));
}

kernel void maybe(float x) {
  if (sin(x - x + 1) > x)
    printf("yes\n");
}
