/*!
[config]
name: the extensions of sub-groups
build_options: -cl-std=CL3.0
global_size: 8
local_size: 8
# sub_group_size: 4

[test]
name: a rotation wraps around its sub-group, also backwards
kernel_name: rotation
arg_out: 0 buffer int[8] 3 0 1 2 7 4 5 6
arg_in: 1 int -1

[test]
name: a clustered rotation stays in its cluster
kernel_name: clustered_rotation
arg_out: 0 buffer int[8] 1 0 3 2 5 4 7 6

[test]
name: a rotation's distance is the same for all
kernel_name: ragged_rotation
arg_in: 0 buffer int[8] repeat 0
# fault: arguments differ within a group

[test]
name: a shuffle from a work-item that is not active is unknown
kernel_name: shuffle_in_branch
arg_in: 0 buffer int[8] repeat 9
arg_out: 0 buffer int[8] 1 2 0 9 5 6 0 9
# known: 0 exact exact unknown exact
# caveats: active-work-items

[test]
name: a scan in a branch passes over the others
kernel_name: scan_in_branch
arg_in: 0 buffer int[8] repeat 9
arg_out: 0 buffer int[8] 1 9 2 8 1 9 6 48
# caveats: active-work-items

[test]
name: without that caveat, it is unknown
kernel_name: scan_in_branch
arg_in: 0 buffer int[8] repeat 9
# distrusted: active-work-items
# known: 0 unknown exact unknown unknown
# caveats: active-work-items

[test]
name: on the way out of a loop, who is active is unknown
kernel_name: way_out
arg_in: 0 buffer int[8] repeat 9
# known: 0 unknown

[test]
name: clusters are reduced apart
kernel_name: clusters
arg_out: 0 buffer int[8] 1 1 5 5 9 9 13 13

[test]
name: a cluster is no larger than a sub-group
kernel_name: large_cluster
arg_in: 0 buffer int[8] repeat 0
# fault: invalid argument

[test]
name: a product of few digits is exact in any order
kernel_name: product
arg_out: 0 buffer float[8] 6.5625 6.5625 6.5625 6.5625 6.5625 6.5625 6.5625 6.5625

[test]
name: votes
kernel_name: votes
arg_out: 0 buffer int[8] 11 10 10 10 15 14 14 14

[test]
name: NaNs are not equal, but one that is alone may be
kernel_name: equal_nans
global_size: 5
local_size: 5
arg_out: 0 buffer int[10] 0 1 0 1 0 1 0 1 0 1
arg_in: 1 float nan
# known: 0 exact exact exact exact exact exact exact exact unknown exact

[test]
name: ballots, with bits past the sub-group ignored
kernel_name: ballots
arg_out: 0 buffer uint[8] 0xaf1320 0xae1320 0xac1321 0xa81321 0xaf1320 0xae1320 0xac1321 0xa81321

[test]
name: an empty ballot has no lowest bit
kernel_name: empty_ballot
arg_in: 0 buffer uint[8] repeat 0
# known: 0 unknown

[test]
name: Intel's relative shuffles go on into their other operand
kernel_name: intel_shuffles
arg_out: 0 buffer int2[8] 1 3 2 100 3 101 100 102 5 7 6 104 7 105 104 106

[test]
name: a block is read with the stride of a sub-group
kernel_name: blocks
arg_in: 0 buffer uint[8] 1 2 3 4 10 20 30 40
arg_out: 1 buffer uint[8] 11 22 33 44 11 22 33 44
arg_in: 2 int 0

[test]
name: a block is written at a multiple of 16 bytes
kernel_name: blocks
arg_in: 0 buffer uint[8] repeat 0
arg_in: 1 buffer uint[12] repeat 0
arg_in: 2 int 1
# fault: misaligned access

[test]
name: by a whole sub-group
kernel_name: blocks
global_size: 6
local_size: 6
arg_in: 0 buffer uint[8] repeat 0
arg_in: 1 buffer uint[8] repeat 0
arg_in: 2 int 0
# fault: invalid argument
!*/

#define ID ((int)get_global_id(0))

kernel void rotation(global int *out, int by) { out[ID] = sub_group_rotate((char)ID, by); }
kernel void clustered_rotation(global int *out) { out[ID] = sub_group_clustered_rotate(ID, 3, 2); }
kernel void ragged_rotation(global int *out) { out[ID] = sub_group_rotate(ID, ID); }

kernel void shuffle_in_branch(global int *out) {
  if (ID % 4 != 3)
    out[ID] = sub_group_shuffle_down(ID, 1);
}

kernel void scan_in_branch(global int *out) {
  if (ID % 4 != 1)
    out[ID] = sub_group_non_uniform_scan_exclusive_mul(ID + 2);
}

kernel void way_out(global int *out) {
  for (int i = 0; i < 8; i++)
    if (i == ID) {
      out[ID] = sub_group_non_uniform_reduce_add(1);
      break;
    }
}

kernel void clusters(global int *out) { out[ID] = sub_group_clustered_reduce_add(ID, 2); }
kernel void large_cluster(global int *out) { out[ID] = sub_group_clustered_reduce_add(ID, 8); }
kernel void product(global float *out) { out[ID] = sub_group_non_uniform_reduce_mul(ID % 4 + 0.5f); }

kernel void votes(global int *out) {
  out[ID] = !!sub_group_elect() + 2 * !!sub_group_non_uniform_all_equal(ID & 1 ? 0.0f : -0.0f) +
            4 * !!sub_group_non_uniform_any(ID == 6) +
            8 * !!sub_group_non_uniform_reduce_logical_xor(ID % 4 * 2);
}

kernel void equal_nans(global int *out, float nan) {
  out[2 * ID] = !!sub_group_non_uniform_all_equal(nan);
  out[2 * ID + 1] = !!sub_group_non_uniform_all_equal(1.0f);
}

kernel void ballots(global uint *out) {
  uint4 odd = sub_group_ballot(ID & 1), noisy = odd | (uint4)(0xf0, 1, 1, 1);
  out[ID] = odd.x << 20 | get_sub_group_ge_mask().x << 16 | sub_group_ballot_find_lsb(noisy) << 12 |
            sub_group_ballot_find_msb(noisy) << 8 | sub_group_ballot_bit_count(noisy) << 4 |
            sub_group_ballot_exclusive_scan(noisy);
}

kernel void empty_ballot(global uint *out) { out[ID] = sub_group_ballot_find_lsb((uint4)(16)); }

kernel void intel_shuffles(global int2 *out) {
  out[ID] = (int2)(intel_sub_group_shuffle_down(ID, 100 + ID, 1u),
                   intel_sub_group_shuffle_up(ID, 100 + ID, 1u));
}

kernel void blocks(global const uint *in, global uint *out, int shift) {
  uint2 both = intel_sub_group_block_read2(in);
  intel_sub_group_block_write(out + 4 * get_sub_group_id() + shift, both.x + both.y);
}
