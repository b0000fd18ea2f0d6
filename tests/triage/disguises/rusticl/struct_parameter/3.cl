/*!
[config]
name: 3

[test]
name: 3
kernel_name: lottery
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer int[4] repeat 0
arg_in: 1 buffer int[4] 11 22 33 44
arg_in: 2 int 3
!*/

typedef struct {
  int state;
  short draws;
} Generator;

int peek(Generator generator) {
  generator.state = (generator.state * 75 + 74) % 65537;
  generator.draws++;
  return generator.state;
}

kernel void lottery(global int *tickets, global const int *seeds, int rounds) {
  int player = get_global_id(0), best = 0;
  Generator generator = {seeds[player], 0};
  for (int round = 0; round < rounds; round++)
    best = max(best, peek(generator) & 255);
  tickets[player] = popcount(best) + generator.state;
}
