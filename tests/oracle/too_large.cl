/*!
[config]
name: calls that double at each level are refused, not inlined for ever

[test]
name: with nothing to do
kernel_name: empty
arg_in: 0 buffer int[1] 0
# fault: unsupported
# message: two million instructions

[test]
name: with branches
kernel_name: branching
arg_in: 0 buffer int[1] 0
# fault: unsupported
# message: 50,000 basic blocks
!*/

#define SIXTEEN(name, inner) void name(global int *p) { FOUR(FOUR(inner(p);)) }
#define FOUR(x) x x x x
#define TOWER(name, leaf) \
  SIXTEEN(name##1, leaf) SIXTEEN(name##2, name##1) SIXTEEN(name##3, name##2) \
  SIXTEEN(name##4, name##3) SIXTEEN(name##5, name##4) SIXTEEN(name##6, name##5) \
  kernel void name(global int *p) { name##6(p); }

void nothing(global int *p) {}
void branch(global int *p) {
  if (*p)
    *p = 0;
}
TOWER(empty, nothing)
TOWER(branching, branch)
