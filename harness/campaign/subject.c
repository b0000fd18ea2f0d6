// Targets that give a kernel the same signature get the same cases. Usually that is all of them;
// a source that picks `double` or `float` by the device gives two subjects.
#include "harness/campaign/state.h"

#include "oracles/compiler/clang/options.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/source_file.h"

#include <stdlib.h>

enum { MOST_TRIES_A_CASE = 4 };

static bool is_same_type(const Type *left, const Type *right) {
  if (!left || !right)
    return left == right;
  bool is_same = left->size == right->size && left->field_count == right->field_count;
  for (size_t i = 0; is_same && i < left->field_count; i++)
    is_same = left->fields[i].scalar == right->fields[i].scalar;
  return is_same;
}

static bool is_same_signature(const Signature *left, const Signature *right) {
  bool is_same = left->parameter_count == right->parameter_count &&
                 !memcmp(left->required_group, right->required_group, sizeof left->required_group);
  for (size_t i = 0; is_same && i < left->parameter_count; i++)
    is_same = left->parameters[i].kind == right->parameters[i].kind &&
              is_same_type(left->parameters[i].type, right->parameters[i].type);
  return is_same;
}

static const Kernel *kernel_on(const Unit *unit, size_t target, const char *name) {
  const Program *program = unit->builds[target].compilation.program;
  return program ? program_find_kernel(program, name) : NULL;
}

// Whether an earlier target has the kernel with this signature; or with any, if that is NULL.
static bool is_taken(const Campaign *campaign, const Unit *unit, size_t target, const char *name,
                     const Signature *signature) {
  for (size_t t = 0; t < target; t++) {
    const Kernel *kernel = kernel_on(unit, t, name);
    if (kernel && (!signature || target_only_builds(&campaign->targets[target]) ||
                   is_same_signature(&kernel->signature, signature)))
      return true;
  }
  return false;
}

static void map_lines(Subject *subject, const Kernel *kernel) {
  Unit *unit = subject->unit;
  const Source *source = &unit->supplied.source;
  bool has_marks = strstr(source->text, "#line ");
  size_t *physical = ARENA_ARRAY(&unit->arena, size_t, kernel->line_count), count = 0;
  for (size_t i = 0; i < kernel->line_count; i++) {
    if (kernel->lines[i].file)
      physical[i] =
          has_marks ? source_line_number(source, kernel->lines[i]) : kernel->lines[i].line;
    count = physical[i] > count ? physical[i] : count;
  }
  subject->physical_lines = physical;
  KernelRecord *record = &subject->record;
  if (record->line_count != count) {
    record->lines = arena_alloc(&unit->arena, count);
    record->line_count = count;
  }
  if (record->branch_count != kernel->branch_count) {
    record->branches = arena_alloc(&unit->arena, kernel->branch_count);
    record->branch_count = kernel->branch_count;
  }
}

// Under unsafe maths few cases are decided, so such a target should not steer the others' search.
static bool has_unsafe_maths(const Campaign *campaign, Unit *unit, size_t target) {
  BuildOptions options;
  Error ignored;
  return options_parse(unit->builds[target].compilation.options, &campaign->targets[target].profile,
                       &unit->arena, &options, &ignored) &&
         options.mode.unsafe;
}

// The first subject of a kernel also counts what the targets without the kernel skip.
static void add_members(const Campaign *campaign, Subject *subject, const Kernel *model,
                        bool is_first) {
  Unit *unit = subject->unit;
  KernelRecord *record = &subject->record;
  record->tallies = ARENA_ARRAY(&unit->arena, Tally, campaign->target_count);
  subject->lead = SIZE_MAX;
  for (size_t t = 0; t < campaign->target_count; t++) {
    const Kernel *kernel = kernel_on(unit, t, record->name);
    Member *member = &subject->members[t];
    if (target_only_builds(&campaign->targets[t]) ||
        (kernel ? !is_same_signature(&kernel->signature, &model->signature) : !is_first))
      continue;
    member->tally = &record->tallies[record->tally_count++];
    member->tally->target = &campaign->targets[t];
    member->kernel = kernel && !kernel->unsupported ? kernel : NULL;
    const char *obstacle = unit->builds[t].obstacle;
    if (!member->kernel)
      snprintf(member->reason, sizeof member->reason, "%s",
               kernel ? kernel->unsupported
                      : (obstacle ? obstacle : "the source has no such kernel for this device"));
    else if (subject->lead == SIZE_MAX || (has_unsafe_maths(campaign, unit, subject->lead) &&
                                           !has_unsafe_maths(campaign, unit, t)))
      subject->lead = t;
  }
}

static void resume(const Campaign *campaign, Subject *subject) {
  KernelRecord *record = &subject->record;
  store_load(campaign->options->store, record, &subject->unit->arena);
  subject->produced = record->generated;
  for (Member *member = subject->members; member < subject->members + campaign->target_count;
       member++)
    if (member->tally && campaign->is_exact) {
      member->loss = member->tally->loss;
      member->unconfirmed = member->tally->unconfirmed;
    }
}

static void make_subject(const Campaign *campaign, Unit *unit, const Kernel *model, bool is_first) {
  Subject *subject = ARENA_NEW(&unit->arena, Subject);
  *subject = (Subject){.unit = unit,
                       .members = ARENA_ARRAY(&unit->arena, Member, campaign->target_count),
                       .record = {.file = unit->record.file,
                                  .name = model->signature.name,
                                  .source_hash = unit->record.source_hash,
                                  .stream = unit->stream,
                                  .reason = "the campaign stopped before a target ran a case"}};
  add_members(campaign, subject, model, is_first);
  resume(campaign, subject);
  KernelRecord *record = &subject->record;
  subject->is_exhausted = subject->lead == SIZE_MAX;
  map_lines(subject, subject->is_exhausted ? model : subject->members[subject->lead].kernel);
  if (subject->is_exhausted) {
    record->status = model->unsupported ? KERNEL_UNSUPPORTED : KERNEL_NO_TARGET;
    record->reason = model->unsupported
                         ? model->unsupported
                         : "it was only compiled: no target that runs kernels has it";
  }
  if (subject->is_exhausted || record->status == KERNEL_NOT_REACHED)
    store_save(campaign->options->store, record);
  LIST_PUSH(&unit->arena, unit->subjects, subject);
}

void subjects_make(const Campaign *campaign, Unit *unit) {
  for (size_t t = 0; t < campaign->target_count; t++) {
    const Program *program = unit->builds[t].compilation.program;
    for (size_t i = 0; program && i < program->kernel_count; i++) {
      const Kernel *kernel = &program->kernels[i];
      const char *name = kernel->signature.name;
      const Supply *supply = &campaign->options->supply;
      if (text_is_selected(name, campaign->options->kernels) &&
          (!supply->wants || supply->wants(supply->context, &unit->supplied, name)) &&
          !is_taken(campaign, unit, t, name, &kernel->signature))
        make_subject(campaign, unit, kernel, !is_taken(campaign, unit, t, name, NULL));
    }
  }
}

static bool has_runnable_member(const Campaign *campaign, const Subject *subject) {
  for (size_t t = 0; t < campaign->target_count; t++)
    if (subject->members[t].kernel && !subject->unit->builds[t].obstacle)
      return true;
  return false;
}

void subject_note_obstacle(const Campaign *campaign, Subject *subject) {
  KernelRecord *record = &subject->record;
  if (record->status != KERNEL_NOT_REACHED || subject->lead == SIZE_MAX ||
      has_runnable_member(campaign, subject))
    return;
  record->status = KERNEL_NO_TARGET;
  record->reason =
      arena_printf(&subject->unit->arena, "%s: %s", campaign->targets[subject->lead].about.id,
                   subject->unit->builds[subject->lead].obstacle);
  store_save(campaign->options->store, record);
}

uint64_t subject_wants(const Campaign *campaign, const Subject *subject) {
  uint64_t goal = campaign->goal, produced = subject->produced, compared = subject->record.compared;
  if (subject->is_exhausted || subject->unit->is_spoilt)
    return 0;
  // One parcel is enough to say why no target runs it.
  if (!campaign->is_exact && produced && !has_runnable_member(campaign, subject))
    return 0;
  if (!goal)
    return UINT64_MAX;
  if (produced < goal)
    return goal - produced;
  // Cases that every target skipped are made up for, within reason.
  uint64_t most = MOST_TRIES_A_CASE * goal;
  if (!campaign->is_exact || subject->unit->is_split || compared >= goal || produced >= most ||
      !has_runnable_member(campaign, subject))
    return 0;
  return goal - compared < most - produced ? goal - compared : most - produced;
}
