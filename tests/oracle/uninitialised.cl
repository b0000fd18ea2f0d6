/*!
[config]
name: uninitialised values

[test]
name: a copy is only unknown
kernel_name: copied
global_size: 2
local_size: 2
arg_out: 0 buffer int[2] 0 5
# known: 0 unknown exact

[test]
name: as a branch
kernel_name: branch
global_size: 2
local_size: 2
arg_in: 0 buffer int[4] repeat 0
# fault: uninitialised value
# at: if (x > 1)

[test]
name: as an address
kernel_name: address
arg_in: 0 buffer int[4] repeat 0
# fault: uninitialised value

[test]
name: as a divisor
kernel_name: divisor
arg_in: 0 buffer int[1] repeat 0
# fault: uninitialised value

[test]
name: as an argument
kernel_name: argument
arg_in: 0 buffer int[1] repeat 0
# fault: uninitialised value

[test]
name: each iteration has a new variable
kernel_name: iteration
arg_in: 0 buffer int[1] repeat 0
# fault: uninitialised value

[test]
name: each group has new local memory
kernel_name: next_group
global_size: 1024
local_size: 512
arg_in: 0 buffer int[1] repeat 0
# fault: uninitialised value

[test]
name: a missing return value that is used
kernel_name: used
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 int 0
# fault: missing return value

[test]
name: one that is not
kernel_name: unused
arg_out: 0 buffer int[1] 1
arg_in: 1 int 0

[test]
name: a bool is 0 or 1
kernel_name: bad_bool
arg_in: 0 buffer int[1] repeat 0
arg_in: 1 uchar 2
# fault: invalid bool

[test]
name: the fourth lane of a 3-vector is not checked
kernel_name: triple
arg_out: 0 buffer int[4] 1 2 3 0
# known: 0 exact exact exact unknown

[test]
name: nor is padding
kernel_name: padding
arg_out: 0 buffer uchar[4] 1 0 2 0
# known: 0 exact unknown exact exact

[test]
name: nor is text that the driver picks
kernel_name: drivers_text
arg_out: 0 buffer char[3] 0 0 97
# known: 0 unknown unknown exact
!*/

kernel void drivers_text(global char *out) {
  out[0] = __FILE__[0], out[1] = ("at " __TIME__)[7], out[2] = *"a";
}

kernel void copied(global int *out) {
  int x;
  if (get_global_id(0))
    x = 5;
  out[get_global_id(0)] = x + 0;
}

kernel void branch(global int *out) {
  int x;
  if (get_global_id(0))
    x = 5;
  if (x > 1)
    out[1] = 1;
}

kernel void address(global int *out) {
  local int index;
  out[index & 1] = 1;
}

kernel void divisor(global int *out) {
  int a[2];
  a[0] = 1;
  *out = 1 / a[1];
}

int ignore(int x) { return 1; }
kernel void argument(global int *out) {
  int x;
  *out = ignore(x);
}

kernel void iteration(global int *out) {
  for (int i = 0; i < 2; i++) {
    int x;
    if (i == 0)
      x = 1;
    if (x)
      *out = 1;
  }
}

kernel void next_group(global int *out) {
  local int x;
  if (get_global_id(0) == 0)
    x = 1;
  if (get_local_id(0) == 0 && x)
    x = 2;
}

int maybe(int n) {
  if (n)
    return 1;
}
kernel void used(global int *out, int n) { *out = maybe(n); }

kernel void unused(global int *out, int n) {
  maybe(n);
  *out = 1;
}

kernel void bad_bool(global int *out, uchar n) {
  bool b;
  *(uchar *)&b = n;
  *out = b;
}

kernel void triple(global int *out) { *(global int3 *)out = (int3)(1, 2, 3); }

typedef struct {
  char a;
  short b;
} Padded;
kernel void padding(global Padded *out) { out->a = 1, out->b = 2; }
