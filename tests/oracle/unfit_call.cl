/*!
[config]
name: a call that does not fit the function's definition
expect_build_fail: true
# rejection: arguments
!*/

int twice();
kernel void call(global int *out) { *out = twice(1, 2); }
int twice(int x) { return 2 * x; }
