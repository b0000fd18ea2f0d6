/*!
[config]
name: 2

[test]
name: 2
kernel_name: last_prime
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer uint[4] repeat 0
!*/

constant uint primes[10] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29};

uint walk(uint steps) {
  uint found, at = 1;
  do {
    found = primes[at];
    at++;
  } while (at < steps);
  return found;
}

kernel void last_prime(global uint *results) {
  results[get_global_id(0)] = walk(get_global_id(0) & 7);
}
