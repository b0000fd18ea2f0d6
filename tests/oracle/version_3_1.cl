/*!
[config]
name: what OpenCL 3.1 changed
build_options: -cl-std=CL3.1
# opencl_version: 310
# device_lacks: cl_khr_subgroup_rotate

[test]
name: two scopes that hold both work-items do not race
kernel_name: mixed
global_size: 4
local_size: 4
arg_in: 0 buffer int[1] repeat 0
arg_out: 0 buffer int[1] 4

[test]
name: but each must hold them
kernel_name: mixed
global_size: 4
local_size: 2
arg_in: 0 buffer int[1] repeat 0
# fault: data race
# message: outside its memory scope

[test]
name: a release and an acquire may have different scopes
kernel_name: two_scopes
global_size: 4
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_in: 1 buffer int[8] repeat 0
arg_in: 2 buffer int[8] repeat 0
# caveats: some-executions

[test]
name: a saturated NaN is 0, with no caveat
kernel_name: saturate
arg_out: 0 buffer int[1] 0
arg_in: 1 float nan

[test]
name: printf takes a size_t, and the language has its number
kernel_name: language
arg_out: 0 buffer int[1] 310

[test]
name: a local argument may have no bytes
kernel_name: empty_local
arg_out: 0 buffer int[1] 1
arg_in: 1 buffer int[0] NULL
arg_in: 2 int 0

[test]
name: and then its pointer is the driver's choice
kernel_name: empty_local
arg_in: 0 buffer int[1] 1
arg_in: 1 buffer int[0] NULL
arg_in: 2 int 1
# fault: address from an inexact value

[test]
name: the promoted functions need no extension
kernel_name: promoted
arg_out: 0 buffer uint[1] 0x8000000a
# sub_group_size: 1
!*/

kernel void mixed(global atomic_int *p) {
  if (get_global_id(0) & 1)
    atomic_fetch_add_explicit(p, 1, memory_order_relaxed, memory_scope_work_group);
  else
    atomic_fetch_add_explicit(p, 1, memory_order_relaxed, memory_scope_device);
}

kernel void saturate(global int *out, float x) { *out = convert_int_sat(x); }

kernel void language(global int *out) {
  printf("%zu", sizeof(int));
  *out = min(__OPENCL_C_VERSION__, __OPENCL_VERSION__);
}

kernel void empty_local(global int *out, local int *spare, int n) {
  for (int i = 0; i < n; i++)
    spare[i] = 0;
  *out = 1;
}

kernel void promoted(global uint *out) {
  *out = sub_group_rotate(bit_reverse(1u), 1) + dot_4x8packed_uu_uint(0x0102u, 0x0403u);
}

kernel void two_scopes(global int *data, global atomic_int *flags, global int *out) {
  if (get_global_id(0) == 0) {
    *data = 1;
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
    atomic_store_explicit(flags, 1, memory_order_relaxed, memory_scope_work_group);
  } else if (atomic_load_explicit(flags, memory_order_acquire, memory_scope_work_group)) {
    out[get_global_id(0)] = *data;
  }
}
