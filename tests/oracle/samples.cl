/*!
[config]
name: launches that are too long to check whole
global_size: 65536
local_size: 64
# samples_groups: true
# step_budget: 4000000

[test]
name: one within the budget is checked whole
kernel_name: sum
arg_in: 0 int 1
arg_out: 1 buffer int[65536] repeat 1
arg_in: 2 buffer int[1] 0
arg_out: 2 buffer int[1] 0
arg_in: 3 buffer int[1] 5

[test]
name: a sample has the first and last groups, and leaves open what others may write
kernel_name: sum
arg_in: 0 int 100
arg_in: 1 buffer int[65536] repeat 0
# forbids: 1 0 0
# allows: 1 0 100
# forbids: 1 65535 0
# allows: 1 200 12345
arg_in: 2 buffer int[1] 0
# known: 2 unknown
arg_in: 3 buffer int[1] 5
# known: 3 exact
# caveats: some-groups

[test]
name: a fault in the last group is found
kernel_name: sum
arg_in: 0 int 100
arg_in: 1 buffer int[65535] repeat 0
arg_in: 2 buffer int[1] 0
arg_in: 3 buffer int[1] 5
# fault: out-of-bounds access

[test]
name: an atomic's word and result depend on the other groups
kernel_name: ticket
arg_in: 0 int 100
arg_in: 1 buffer int[65536] repeat 0
arg_in: 2 buffer int[1] 0
# known: 1 unknown
# known: 2 unknown
# caveats: some-groups

[test]
name: a sample does not hide a group that never ends
kernel_name: stuck
arg_in: 0 buffer int[1] 1
# fault: step budget spent
# message: it may never end
!*/

#define ID get_global_id(0)

int count_to(int n) {
  int total = 0;
  for (int i = 0; i < n; i++)
    total++;
  return total;
}

kernel void sum(int n, global int *out, global int *rare, global int *in) {
  out[ID] = count_to(n);
  if (ID == 200 && n > *in)
    *rare = 1;
}

kernel void ticket(int n, global int *out, global int *count) {
  int total = count_to(n);
  if (ID == 0 || ID == 200)
    out[ID] = total + atomic_inc(count);
}

kernel void stuck(global const int *flag) {
  while (ID == 200 && *flag)
    ;
}
