// OpenCL C, "Built-in Sub-Group Ballot Functions". A ballot has a bit for each work-item of a
// sub-group, in the four words of a uint4.
#include "oracles/machine/collectives.h"

typedef unsigned __int128 Bits;

enum { MOST_VOTERS = 32 * BALLOT_WORDS };

typedef struct {
  Bits ones, unknown;
} Votes;

static Bits bits_below(size_t count) {
  return count >= MOST_VOTERS ? ~(Bits)0 : ((Bits)1 << count) - 1;
}

static Votes collect(const Machine *machine, size_t first, size_t count) {
  Votes votes = {0};
  for (size_t i = 0; i < count; i++)
    if (machine->mask[first + i]) {
      Value vote = lanes_get(operand_of(machine, 0), first + i);
      votes.ones |= (Bits)(vote.low != 0) << i;
      votes.unknown |= (Bits)!value_is_exact(vote) << i;
    }
  return votes;
}

static Votes given(const Machine *machine, size_t lane) {
  Votes votes = {0};
  for (size_t i = 0; i < BALLOT_WORDS; i++) {
    Value word = lanes_get(operand_of(machine, i), lane);
    votes.ones |= (Bits)(uint32_t)word.low << 32 * i;
    votes.unknown |= (Bits)(value_is_exact(word) ? 0 : UINT32_MAX) << 32 * i;
  }
  return votes;
}

// The bits that the function gives, or looks at, for the work-item `id`.
static Bits mask_of(Ballot ballot, size_t id, size_t size) {
  switch (ballot) {
  case BALLOT_EQUAL_MASK:
  case BALLOT_OWN_BIT:
  case BALLOT_BIT: return (Bits)1 << id;
  case BALLOT_GREATER_EQUAL_MASK: return bits_below(size) & ~bits_below(id);
  case BALLOT_GREATER_MASK: return bits_below(size) & ~bits_below(id + 1);
  case BALLOT_LESS_EQUAL_MASK:
  case BALLOT_INCLUSIVE_COUNT: return bits_below(id + 1);
  case BALLOT_LESS_MASK:
  case BALLOT_EXCLUSIVE_COUNT: return bits_below(id);
  default: return bits_below(size);
  }
}

static Value examine(const Machine *machine, size_t lane, size_t id, size_t count) {
  Ballot ballot = (Ballot)machine->instruction->immediate;
  if (ballot == BALLOT_BIT) {
    Value index = lanes_get(operand_of(machine, BALLOT_WORDS), lane);
    if (!value_is_exact(index) || index.low >= count)
      return value_unknown();
    id = index.low;
  }
  Votes votes = given(machine, lane);
  Bits mask = mask_of(ballot, id, machine->sub_group_size), ones = votes.ones & mask;
  uint64_t low = (uint64_t)ones, high = (uint64_t)(ones >> 64);
  if (votes.unknown & mask || (ballot >= BALLOT_LOWEST && !(ones & bits_below(count))))
    return value_unknown();
  int answer = ballot == BALLOT_LOWEST ? (low ? __builtin_ctzll(low) : 64 + __builtin_ctzll(high))
               : ballot == BALLOT_HIGHEST
                   ? (high ? 127 - __builtin_clzll(high) : 63 - __builtin_clzll(low))
                   : __builtin_popcountll(low) + __builtin_popcountll(high);
  return value_exact((uint64_t)answer);
}

static void set_words(Machine *machine, size_t lane, Votes votes) {
  for (size_t i = 0; i < BALLOT_WORDS; i++)
    lanes_set(machine, result_of(machine, i), lane,
              (uint32_t)(votes.unknown >> 32 * i) ? value_unknown()
                                                  : value_exact((uint32_t)(votes.ones >> 32 * i)));
}

static void run_sub_group(Machine *machine, size_t first, size_t count) {
  Ballot ballot = (Ballot)machine->instruction->immediate;
  Votes votes = ballot == BALLOT_VOTE ? collect(machine, first, count) : (Votes){0};
  for (size_t i = 0; ballot == BALLOT_OWN_BIT && i < BALLOT_WORDS; i++)
    collectives_common_operand(machine, i, first, count);
  for (size_t id = 0; id < count; id++) {
    if (!machine->mask[first + id])
      continue;
    if (ballot >= BALLOT_OWN_BIT)
      lanes_set(machine, result_of(machine, 0), first + id,
                examine(machine, first + id, id, count));
    else
      set_words(machine, first + id,
                ballot == BALLOT_VOTE ? votes
                                      : (Votes){mask_of(ballot, id, machine->sub_group_size), 0});
  }
}

void run_ballot(Machine *machine) {
  if (work_item_sub_group_size(machine) > MOST_VOTERS)
    machine_fault(machine, FAULT_DRIVER_CHOICE, machine->active.first,
                  "uses a ballot in a sub-group of more than %d work-items", MOST_VOTERS);
  collectives_each_team(machine, run_sub_group, machine->instruction->immediate == BALLOT_VOTE);
}
