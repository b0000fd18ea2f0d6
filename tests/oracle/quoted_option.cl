/*!
[config]
name: drivers differ on quotes in build options
build_options: -DV="3"

[test]
name: so nothing is checked
kernel_name: size
arg_in: 0 buffer int[1] repeat 0
# fault: unsupported
# message: -DV="3"
!*/

kernel void size(global int *out) { *out = sizeof(V); }
