/*!
[config]
name: atomics on a device with the least of OpenCL C 3.0
build_options: -cl-std=CL3.0
# device_lacks: __opencl_c_atomic_order_acq_rel __opencl_c_atomic_scope_device

[test]
name: relaxed atomics of a group, and any fence
kernel_name: use
arg_in: 0 buffer int[1] repeat 0
arg_out: 0 buffer int[1] 1
arg_in: 1 int 0

[test]
name: an order that it lacks
kernel_name: use
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 1
# fault: invalid argument
# message: does not offer

[test]
name: a scope that it lacks
kernel_name: use
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 2
# fault: invalid argument
# message: does not offer
!*/

kernel void use(global atomic_int *p, int which) {
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_work_group);
  atomic_fetch_add_explicit(p, 1, which == 1 ? memory_order_release : memory_order_relaxed,
                            which == 2 ? memory_scope_device : memory_scope_work_group);
}
