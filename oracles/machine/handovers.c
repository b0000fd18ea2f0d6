// Release and acquire (OpenCL API, "Memory Ordering Rules" and "Fence Operations"). What they order
// depends on which write each atomic reads, so only a witness, which is one real execution, has
// them.
//
// The shadows of races.c know only barriers. When they show a race in a kernel that may hand memory
// over, the witness starts again with a log of that object's accesses, and with a graph of what
// each work-item knows to have happened. The race stands unless the graph orders all that
// conflicts.
#include "oracles/machine/machine.h"

enum { SPACES = EPOCH_IMAGE, WORD = 4 };
typedef enum { WITHIN_SUB_GROUP, WITHIN_GROUP, WITHIN_DEVICE, SCOPE_WIDTHS } Width;

// Work-items are numbered through the launch, as they get their lanes.
typedef struct {
  uint64_t item, sub_group, group; // The last two are the numbers of their first work-items.
} Who;

typedef struct Release Release;

// A node of the graph. It stands for all that `count` work-items from `first` on did before `time`,
// for all that its parents stand for, and for those of the `acquired` releases that are in scope.
typedef struct Past {
  uint64_t first, count, time;
  struct Past *parents[2];
  const Release *acquired;
  Who acquirer;
  Width width;
  uint64_t visit;
} Past;

// A word has a list of those whose release sequences its value is in.
struct Release {
  const Release *next;
  Past *past[SPACES];
  Who who;
  Width width;
};

// What a relaxed atomic has read, for a later fence to acquire.
typedef struct Sighting {
  const struct Sighting *next;
  const Release *releases;
  EpochSpace space;
} Sighting;

typedef struct {
  Past *past[SPACES];
  const Release *fences[SPACES][SCOPE_WIDTHS]; // Its latest that release.
  const Sighting *sightings;
} WorkItem;

typedef struct Logged {
  struct Logged *next;
  uint64_t item, time;
  Shadow kind;
  unsigned bytes; // A bit for each of its word.
} Logged;

struct Handovers {
  uint64_t first_item, next_item; // Of this batch, and of the next.
  uint64_t time, visits;
  WorkItem *items;
  Map releases, log; // By word.
  LIST(Past *) queue;
};

void handovers_begin_batch(Machine *machine) {
  if (!machine->plan.lean || !machine->study->follows_handovers)
    return;
  if (!machine->handovers) {
    machine->handovers = machine_allocate(machine, sizeof(Handovers));
    machine->handovers->items = machine_allocate(machine, machine->capacity * sizeof(WorkItem));
  }
  Handovers *handovers = machine->handovers;
  memset(handovers->items, 0, machine->capacity * sizeof(WorkItem));
  handovers->first_item = handovers->next_item;
  handovers->next_item += machine->lane_count;
}

static Who who_is(const Machine *machine, size_t lane) {
  uint64_t base = machine->handovers->first_item, first = machine->group_first[lane];
  uint64_t size = machine->sub_group_size ? machine->sub_group_size : 1;
  return (Who){base + lane, base + lane - (lane - first) % size, base + first};
}

static Width width_of(uint64_t scope) {
  return scope == SCOPE_SUB_GROUP    ? WITHIN_SUB_GROUP
         : scope == SCOPE_WORK_GROUP ? WITHIN_GROUP
                                     : WITHIN_DEVICE;
}

// OpenCL API, "Memory Scopes".
static bool are_inclusive(const Machine *machine, const Release *release, const Past *acquire) {
  Width apart = release->who.group != acquire->acquirer.group           ? WITHIN_DEVICE
                : release->who.sub_group != acquire->acquirer.sub_group ? WITHIN_GROUP
                                                                        : WITHIN_SUB_GROUP;
  return release->width >= apart && acquire->width >= apart &&
         (release->width == acquire->width || machine->code->opencl_version >= 310);
}

static Past *add_past(Machine *machine, Past past) {
  past.time = ++machine->handovers->time;
  return memcpy(machine_allocate(machine, sizeof past), &past, sizeof past);
}

// Whether the node itself stands for the access. If not, it is queued, unless it is too old to lead
// to one that does.
static bool reaches(Machine *machine, Past *past, const Logged *access) {
  Handovers *handovers = machine->handovers;
  machine_charge(machine, 4);
  if (!past || past->time <= access->time || past->visit == handovers->visits)
    return false;
  past->visit = handovers->visits;
  LIST_PUSH(machine->scratch, handovers->queue, past);
  return access->item - past->first < past->count;
}

static bool happens_before(Machine *machine, const Logged *access, size_t lane, EpochSpace space) {
  Handovers *handovers = machine->handovers;
  handovers->visits++;
  handovers->queue.count = 0;
  if (access->item == handovers->first_item + lane ||
      reaches(machine, handovers->items[lane].past[space], access))
    return true;
  for (size_t i = 0; i < handovers->queue.count; i++) {
    const Past *past = handovers->queue.items[i];
    if (reaches(machine, past->parents[0], access) || reaches(machine, past->parents[1], access))
      return true;
    for (const Release *release = past->acquired; release; release = release->next)
      if (reaches(machine, are_inclusive(machine, release, past) ? release->past[space] : NULL,
                  access))
        return true;
  }
  return false;
}

// Local memory is new in each batch.
static MapValue *word_in(Machine *machine, Map *map, const Object *object, size_t index) {
  uint64_t batch = object->space == SPACE_LOCAL ? machine->handovers->first_item : 0;
  uint64_t word = batch * (object->total / WORD + 1) + index / WORD;
  size_t known = map->count;
  MapValue *value =
      map_at(map, pointer_to((size_t)(object - machine->objects)) + word, machine->scratch);
  machine_count_bytes(machine, (map->count - known) * 4 * sizeof *value);
  return value;
}

static unsigned bytes_of(Region region, size_t word) {
  unsigned bytes = 0;
  for (unsigned i = 0; i < WORD; i++)
    bytes |= (unsigned)(word + i - region.index < region.size) << i;
  return bytes;
}

void handovers_log(Machine *machine, size_t lane, Region region, Shadow kind) {
  Handovers *handovers = machine->handovers;
  for (size_t word = region.index / WORD * WORD; word < region.index + region.size; word += WORD) {
    MapValue *list = word_in(machine, &handovers->log, region.object, word);
    Logged *latest = list->pointer, access = {latest, handovers->first_item + lane, handovers->time,
                                              kind, bytes_of(region, word)};
    if (latest && latest->item == access.item && latest->kind == kind &&
        latest->bytes == access.bytes)
      latest->time = access.time;
    else
      list->pointer = memcpy(machine_allocate(machine, sizeof access), &access, sizeof access);
  }
}

bool handovers_order(Machine *machine, size_t lane, Region region, Shadow kind, Shadow other) {
  Object *object = region.object;
  if (!machine->plan.lean || !machine->code->hands_over || !machine->code->uses_atomic_results ||
      object->epoch_space == EPOCH_IMAGE)
    return false;
  if (!object->lesson->is_handed_over) {
    object->lesson->is_handed_over = machine->study->follows_handovers = true;
    machine_restart(machine);
  }
  for (size_t word = region.index / WORD * WORD; word < region.index + region.size; word += WORD) {
    unsigned bytes = bytes_of(region, word);
    for (Logged *access = word_in(machine, &machine->handovers->log, object, word)->pointer; access;
         access = access->next) {
      machine_charge(machine, 1);
      if (access->kind != other || !(access->bytes & bytes))
        continue;
      if (!happens_before(machine, access, lane, object->epoch_space))
        return false;
      if (kind == SHADOW_WRITE) // Whatever follows this store follows that access too.
        access->bytes &= ~bytes;
    }
  }
  return true;
}

static bool acquires(uint64_t order) {
  return order == MEMORY_ACQUIRE || order >= MEMORY_ACQUIRE_RELEASE;
}

static void acquire(Machine *machine, size_t lane, const Release *releases, EpochSpace space,
                    uint64_t scope) {
  Past **own = &machine->handovers->items[lane].past[space];
  *own = add_past(machine, (Past){.parents = {*own},
                                  .acquired = releases,
                                  .acquirer = who_is(machine, lane),
                                  .width = width_of(scope)});
}

// Of the spaces that the FENCE_ flags name.
static Release release_of(Machine *machine, size_t lane, uint64_t flags, uint64_t scope) {
  Release release = {.who = who_is(machine, lane), .width = width_of(scope)};
  for (size_t space = 0; space < SPACES; space++)
    if (flags >> space & 1)
      release.past[space] =
          add_past(machine, (Past){release.who.item, 1,
                                   .parents = {machine->handovers->items[lane].past[space]}});
  return release;
}

static const Release *prepend(Machine *machine, Release release, const Release *list) {
  release.next = list;
  return memcpy(machine_allocate(machine, sizeof release), &release, sizeof release);
}

void handovers_read(Machine *machine, size_t lane, Region word, uint64_t order, uint64_t scope) {
  WorkItem *item = &machine->handovers->items[lane];
  Sighting sighting = {
      item->sightings,
      word_in(machine, &machine->handovers->releases, word.object, word.index)->pointer,
      word.object->epoch_space};
  if (!sighting.releases)
    return;
  if (acquires(order))
    acquire(machine, lane, sighting.releases, sighting.space, scope);
  if (!item->sightings || item->sightings->releases != sighting.releases)
    item->sightings =
        memcpy(machine_allocate(machine, sizeof sighting), &sighting, sizeof sighting);
}

// A store ends the release sequences of other work-items. A read-modify-write ends none.
void handovers_write(Machine *machine, size_t lane, Region word, bool is_store, uint64_t order,
                     uint64_t scope) {
  EpochSpace space = word.object->epoch_space;
  MapValue *list = word_in(machine, &machine->handovers->releases, word.object, word.index);
  const Release *releases = is_store ? NULL : list->pointer;
  for (const Release *old = is_store ? list->pointer : NULL; old; old = old->next)
    if (old->who.item == who_is(machine, lane).item)
      releases = prepend(machine, *old, releases);
  for (Width width = 0; width < SCOPE_WIDTHS; width++)
    if (machine->handovers->items[lane].fences[space][width])
      releases = prepend(machine, *machine->handovers->items[lane].fences[space][width], releases);
  if (order >= MEMORY_RELEASE)
    releases = prepend(machine, release_of(machine, lane, 1U << space, scope), releases);
  list->pointer = (void *)releases;
}

// Two fences that each name both spaces order both, in whichever their atomic is.
static void fence(Machine *machine, size_t lane, uint64_t flags, uint64_t order, uint64_t scope) {
  WorkItem *item = &machine->handovers->items[lane];
  for (const Sighting *seen = item->sightings; seen && acquires(order); seen = seen->next)
    for (size_t space = 0; space < SPACES && flags >> seen->space & 1; space++)
      if (flags >> space & 1)
        acquire(machine, lane, seen->releases, (EpochSpace)space, scope);
  if (order < MEMORY_RELEASE)
    return;
  const Release *release = prepend(machine, release_of(machine, lane, flags, scope), NULL);
  for (size_t space = 0; space < SPACES; space++)
    if (flags >> space & 1)
      item->fences[space][release->width] = release;
}

void run_fence(Machine *machine) {
  images_fence(machine);
  if (!machine->handovers)
    return;
  EACH_ACTIVE(machine, lane) {
    uint64_t operands[3];
    for (size_t i = 0; i < COUNT_OF(operands); i++)
      operands[i] = lanes_need(machine, operand_of(machine, i), lane, "an argument of a fence");
    fence(machine, lane, operands[0], operands[1], operands[2]);
  }
}

// A barrier whose scope is the device is also a fence of that scope, on the way in and out.
void handovers_barrier(Machine *machine, size_t first, size_t count, uint64_t flags,
                       uint64_t scope) {
  WorkItem *items = machine->handovers->items;
  bool is_wide = width_of(scope) == WITHIN_DEVICE;
  for (size_t lane = first; is_wide && lane < first + count; lane++)
    fence(machine, lane, flags, MEMORY_ACQUIRE, scope);
  for (size_t space = 0; space < SPACES; space++) {
    if (!(flags >> space & 1))
      continue;
    Past *all = items[first].past[space];
    for (size_t lane = first + 1; lane < first + count; lane++)
      if (items[lane].past[space] != items[lane - 1].past[space])
        all = add_past(machine, (Past){.parents = {all, items[lane].past[space]}});
    all =
        add_past(machine, (Past){machine->handovers->first_item + first, count, .parents = {all}});
    for (size_t lane = first; lane < first + count; lane++)
      items[lane].past[space] = all;
  }
  for (size_t lane = first; is_wide && lane < first + count; lane++)
    fence(machine, lane, flags, MEMORY_RELEASE, scope);
}
