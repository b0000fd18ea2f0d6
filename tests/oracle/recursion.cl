/*!
[config]
expect_build_fail: true
# rejection: recursion
!*/

int factorial(int n) { return n ? n * factorial(n - 1) : 1; }
kernel void k(global int *out) { *out = factorial(*out); }
