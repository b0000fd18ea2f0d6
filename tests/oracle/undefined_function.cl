/*!
[config]
expect_build_fail: true
# rejection: nothing defines the function 'absent'
!*/

int absent(int);
kernel void k(global int *out) { *out = absent(1); }
