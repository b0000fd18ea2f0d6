/*!
[config]
name: 3

[test]
name: 3
kernel_name: balances
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0
arg_in: 0 buffer long[2] -100 -7
arg_in: 1 buffer int[6] 0 0 0 0 0 0
arg_in: 2 buffer long[3] -2 -9 -4
!*/

kernel void balances(global long *accounts, global const int *amounts, global const long *prices) {
  int account = get_global_id(0);
  long balance = accounts[account];
  for (int item = 0; item < 3; item++) {
    long amount = clamp(amounts[3 * account + item], 0, 1000);
    if (prices[item] != 0)
      balance = mad_sat(amount, prices[item], balance);
  }
  accounts[account] = balance;
}
