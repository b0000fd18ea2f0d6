// Bounds what an atomic returns from a counter, as in `list[atomic_inc(&count)] = x`, so that the
// rest of the list can still be checked. A word that only rises stays between its first value and
// its last in any order of the work-items, and so does one that only falls.
//
// The bounds are learnt in a witness, and used in the tolerant attempt, which starts again if it
// finds that they do not hold.
#include "oracles/machine/intervals.h"
#include "oracles/machine/machine.h"

enum { MOST_COUNTERS = 1 << 16, MOST_REVISIONS = 4 };
enum { RISES = 1, FALLS = 2, ERRATIC = RISES | FALLS };

typedef struct {
  Interval values;
  unsigned bits, moves;
  unsigned revisions, last_revision; // How many attempts have changed it, and the last that did.
} Counter;

// What the atomic adds. False if it does something else.
static bool find_step(const Machine *machine, size_t lane, unsigned bits, Interval *step) {
  Combine combine = machine->instruction->combine;
  *step = (Interval){0, 0};
  if (combine == COMBINE_LOAD)
    return true;
  if (combine > COMBINE_SUBTRACT || scalar_is_float(machine->instruction->scalar) ||
      !interval_of(lanes_get(operand_of(machine, 1), lane), bits, true, step))
    return false;
  *step = combine == COMBINE_ADD ? *step : (Interval){-step->high, -step->low};
  return true;
}

static Counter *counter_at(Machine *machine, Region word, Interval first) {
  Map *counters = &machine->study->counters;
  uint64_t key = (uint64_t)(word.object - machine->objects) << 32 | region_offset(word);
  Counter *counter = map_get(counters, key).pointer;
  if (counter || counters->count == MOST_COUNTERS)
    return counter;
  counter = machine_allocate_in(machine, machine->lessons, sizeof *counter);
  *counter = (Counter){first, .bits = 8 * (unsigned)word.size};
  return map_at(counters, key, machine->lessons)->pointer = counter;
}

// Returns whether the counter changed.
static bool include(Counter *counter, Interval values, unsigned moves) {
  Counter before = *counter;
  counter->moves |= moves;
  counter->values.low = values.low < before.values.low ? values.low : before.values.low;
  counter->values.high = values.high > before.values.high ? values.high : before.values.high;
  return before.moves != ERRATIC &&
         (counter->moves != before.moves || counter->values.low != before.values.low ||
          counter->values.high != before.values.high);
}

Value counters_update(Machine *machine, size_t lane, Region word, Value old, Value new,
                      bool is_contended) {
  const Plan *plan = &machine->plan;
  if (!machine->code->uses_atomic_results || (!plan->lean && !plan->is_tolerant) ||
      (machine->study->sample_size && word.object->space == SPACE_GLOBAL))
    return value_unknown();
  unsigned bits = 8 * (unsigned)word.size;
  Interval before, after, step;
  interval_of(old, bits, true, &before);
  interval_of(new, bits, true, &after);
  Counter *counter = counter_at(machine, word, before);
  if (!counter)
    return value_unknown();
  bool is_sum = find_step(machine, lane, bits, &step) && counter->bits == bits &&
                after.low == before.low + step.low && after.high == before.high + step.high &&
                new.state != VALUE_UNKNOWN;
  unsigned moves = !is_sum ? ERRATIC : (step.high > 0 ? RISES : 0U) | (step.low < 0 ? FALLS : 0U);
  bool changed = include(counter, before, moves);
  changed |= include(counter, after, moves);
  if (changed && is_contended && !plan->lean) {
    counter->revisions += counter->last_revision != machine->study->attempts;
    counter->last_revision = machine->study->attempts;
    counter->moves |= counter->revisions > MOST_REVISIONS ? ERRATIC : 0;
    machine->must_restart = true;
  }
  if (counter->moves == ERRATIC)
    return value_unknown();
  // Its own step is still to come.
  return interval_value((Interval){counter->values.low - (step.high < 0 ? step.high : 0),
                                   counter->values.high - (step.low > 0 ? step.low : 0)},
                        bits);
}
