/*!
[config]
name: atomic arithmetic on floats
build_options: -cl-std=CL3.0
global_size: 4
local_size: 2

[test]
name: whole numbers have one sum in any order
kernel_name: sum
arg_in: 0 buffer float[1] 1
arg_out: 0 buffer float[1] 11
arg_in: 1 buffer float[4] 1 2 3 4

[test]
name: a sum that rounds may have been made in any order
kernel_name: sum
arg_in: 0 buffer float[1] 0
arg_in: 1 buffer float[4] 16777216 1 1 -16777216
# allows: 0 0 0
# allows: 0 0 2
# forbids: 0 0 100

[test]
name: a work-item's own earlier terms may come after another's
kernel_name: twice
global_size: 2
local_size: 1
arg_in: 0 buffer float[1] 0
arg_in: 1 buffer float[4] 16777216 1 -16777216 0
# allows: 0 0 0
# allows: 0 0 1

[test]
name: a difference, a least and a greatest value; what they return is unknown
kernel_name: others
arg_in: 0 buffer double[4] repeat 2
arg_out: 0 buffer double[4] -4 0.5 3.5 0
# known: 0 exact exact exact unknown

[test]
name: a sum beside a maximum is unknown
kernel_name: mixed
arg_in: 0 buffer float[1] 0
# known: 0 unknown
!*/

kernel void sum(global atomic_float *total, global float *in) {
  atomic_fetch_add(total, in[get_global_id(0)]);
}

kernel void twice(global atomic_float *total, global float *in) {
  atomic_fetch_add(total, in[2 * get_global_id(0)]);
  atomic_fetch_add(total, in[2 * get_global_id(0) + 1]);
}

kernel void others(global atomic_double *p) {
  double x = get_global_id(0);
  atomic_fetch_sub(p, x);
  atomic_fetch_min(p + 1, x + 0.5);
  double old = atomic_fetch_max(p + 2, x + 0.5);
  if (!get_global_id(0))
    atomic_store(p + 3, old);
}

kernel void mixed(global atomic_float *p) {
  if (get_global_id(0))
    atomic_fetch_add(p, 1.0f);
  else
    atomic_fetch_max(p, 2.0f);
}
