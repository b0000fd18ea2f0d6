/*!
[config]
name: the size of an opaque type is the driver's

[test]
name: so nothing is checked
kernel_name: size
arg_in: 0 buffer int[1] repeat 0
# fault: unsupported
# message: the size of event_t
!*/

kernel void size(global int *out) { *out = sizeof(event_t); }
