// Runs searches for the tests. All but the program and the search lives in the fixture's arena.
#include "tests/search/searched.h"

SearchedKernel *searched_open(void **state, const char *text) {
  Fixture *fixture = *state;
  Arena *arena = &fixture->arena;
  Source *source =
      arena_copy(arena, &(Source){"test.cl", text, .size = strlen(text)}, sizeof *source);
  const Profile **profile = ARENA_NEW(arena, const Profile *);
  *profile = profile_reference();
  SearchedKernel *searched = ARENA_NEW(arena, SearchedKernel);
  searched->fixture = fixture;
  assert_ok(fixture, searched->program = program_compile(source, *profile, "", &fixture->error));
  if (searched->program->rejection)
    fail_with("%s", searched->program->rejection);
  searched->options = (SearchOptions){.kernel = searched->program->kernels,
                                      .source = source,
                                      .profiles = profile,
                                      .profile_count = 1,
                                      .seed = 1};
  return searched;
}

void searched_close(SearchedKernel *searched) {
  search_free(searched->search);
  program_free(searched->program);
}

void searched_restart(SearchedKernel *searched) {
  search_free(searched->search);
  searched->cases.count = 0;
  Fixture *fixture = searched->fixture;
  assert_ok(fixture, searched->search = search_create(&searched->options, &fixture->error));
}

void searched_take(SearchedKernel *searched, size_t count) {
  Arena *arena = &searched->fixture->arena;
  if (!searched->search)
    searched_restart(searched);
  do {
    SearchBatch batch;
    searched->status = search_next(searched->search, count, arena, &batch);
    for (size_t i = 0; i < batch.count; i++)
      LIST_PUSH(arena, searched->cases, batch.cases[i]);
    count -= batch.count;
  } while (count && searched->status != SEARCH_EXHAUSTED);
}

void searched_pin(SearchedKernel *searched, const char *text) {
  Fixture *fixture = searched->fixture;
  size_t count = searched->options.pin_count++;
  Pin *pins = ARENA_ARRAY(&fixture->arena, Pin, count + 1);
  for (size_t i = 0; i < count; i++)
    pins[i] = searched->options.pins[i];
  assert_ok(fixture, pin_parse(text, &fixture->arena, &pins[count], &fixture->error));
  searched->options.pins = pins;
}

size_t case_scalar_count(const Case *input, size_t argument) {
  return input->arguments[argument].size / scalar_size(input->arguments[argument].scalar);
}

uint64_t case_scalar(const Case *input, size_t argument, size_t index) {
  const Argument *given = &input->arguments[argument];
  if (index >= case_scalar_count(input, argument))
    return 0;
  return scalar_load(given->scalar, given->bytes + index * scalar_size(given->scalar));
}
