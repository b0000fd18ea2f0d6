// The job's file is a series of blocks, each with its size before it and a terminator after it.
// Structs lie in it as they do in memory, each followed by what its pointers point to. A
// checksum at the end, seeded by the layout, vouches for all of that.
#include "fuzz/afl/job.h"

#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"

#include <xxhash.h>

enum { LARGEST_JOB = 1 << 30, MOST_TOKENS = 1024 };

static uint64_t checksum(const char *bytes, size_t size) {
  uint64_t layout = XXH3_64bits_withSeed(CLVERDICT_VERSION, sizeof CLVERDICT_VERSION,
                                         sizeof(AflKernel) + sizeof(AflJob));
  return XXH3_64bits_withSeed(bytes, size, layout);
}

static void put(FILE *stream, const void *bytes, size_t size) {
  fwrite(&size, sizeof size, 1, stream);
  fwrite(size ? bytes : "", 1, size, stream);
  fputc('\0', stream);
}

static void put_text(FILE *stream, const char *text) {
  put(stream, text, strlen(text));
}

static void put_kernel(FILE *stream, const AflKernel *kernel) {
  const Profile *profile = &kernel->profile;
  put(stream, kernel, sizeof *kernel);
  const char *texts[] = {kernel->source.path, kernel->source.text, kernel->name,
                         kernel->options,     profile->extensions, profile->macros};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    put_text(stream, texts[i]);
  for (size_t i = 0; i < (size_t)2 * IMAGE_KIND_COUNT; i++) {
    __auto_type list = &profile->image_formats[i / 2][i % 2];
    put(stream, list->formats, list->count * sizeof *list->formats);
  }
}

bool afl_job_write(const char *path, const AflJob *job, Error *error) {
  Text text;
  FILE *stream = text_begin(&text);
  put(stream, job, sizeof *job);
  for (size_t i = 0; i < job->kernels.count; i++)
    put_kernel(stream, &job->kernels.items[i]);
  for (size_t i = 0; i < job->pins.count; i++)
    put_text(stream, job->pins.items[i].text);
  fflush(stream);
  fwrite(&(uint64_t){checksum(text.bytes, text.size)}, sizeof(uint64_t), 1, stream);
  fflush(stream);
  bool ok = file_write(path, text.bytes, text.size, error);
  Arena arena = {0};
  text_end(&text, &arena);
  arena_free(&arena);
  return ok;
}

typedef struct {
  const char *next;
  Arena *arena;
} Reader;

// An aligned copy of the next block.
static void *get(Reader *reader) {
  size_t size = 0;
  memcpy(&size, reader->next, sizeof size);
  void *block = arena_copy(reader->arena, reader->next + sizeof size, size + 1);
  reader->next += sizeof size + size + 1;
  return block;
}

static AflKernel get_kernel(Reader *reader) {
  AflKernel kernel = *(AflKernel *)get(reader);
  Profile *profile = &kernel.profile;
  const char **texts[] = {&kernel.source.path, &kernel.source.text,  &kernel.name,
                          &kernel.options,     &profile->extensions, &profile->macros};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    *texts[i] = get(reader);
  for (size_t i = 0; i < (size_t)2 * IMAGE_KIND_COUNT; i++)
    profile->image_formats[i / 2][i % 2].formats = get(reader);
  return kernel;
}

bool afl_job_read(const char *path, Arena *arena, AflJob *job, Error *error) {
  size_t size = 0;
  const char *bytes = file_read(path, LARGEST_JOB, arena, &size, error);
  if (!bytes)
    return false;
  size -= size_min(size, sizeof(uint64_t));
  if (!size || scalar_load(SCALAR_ULONG, (const uint8_t *)bytes + size) != checksum(bytes, size))
    return error_set(error, "%s was not written by this version's `clverdict afl`", path);
  Reader reader = {bytes, arena};
  const AflJob *counts = get(&reader);
  *job = (AflJob){.benign_races = counts->benign_races};
  for (size_t i = 0; i < counts->kernels.count; i++)
    LIST_PUSH(arena, job->kernels, get_kernel(&reader));
  for (size_t i = 0; i < counts->pins.count; i++) {
    Pin pin;
    if (!pin_parse(get(&reader), arena, &pin, error))
      return false;
    LIST_PUSH(arena, job->pins, pin);
  }
  return true;
}

AflKey afl_key(const Source *source, const char *kernel) {
  uint64_t hash = XXH3_64bits(source->text, source->size);
  return (AflKey)XXH3_64bits_withSeed(kernel, strlen(kernel), hash);
}

AflKey afl_input_key(const uint8_t *bytes, size_t size) {
  return size <= sizeof(AflKey) ? 0 : (AflKey)scalar_load(SCALAR_UINT, bytes);
}

uint8_t *afl_input_join(AflKey key, const uint8_t *packed, size_t packed_size, Arena *arena) {
  uint8_t *bytes = arena_reserve(arena, sizeof key + packed_size);
  scalar_store(SCALAR_UINT, bytes, key);
  memcpy(bytes + sizeof key, packed, packed_size);
  return bytes;
}

static void print_token(FILE *stream, Constant constant, Scalar scalar) {
  uint64_t bits = constant_bits(constant, scalar);
  fputc('"', stream);
  for (unsigned i = 0; i < scalar_size(scalar); i++)
    fprintf(stream, "\\x%02x", (unsigned)(bits >> 8 * i & 0xff));
  fputs("\"\n", stream);
}

char *afl_dictionary(const AflJob *job, Arena *arena) {
  Text text;
  FILE *stream = text_begin(&text);
  size_t count = 0;
  for (size_t i = 0; i < job->kernels.count; i++) {
    const Source *source = &job->kernels.items[i].source;
    if (i && strcmp(source->path, job->kernels.items[i - 1].source.path) == 0)
      continue;
    Dictionary dictionary = dictionary_scan(source, arena);
    for (size_t j = 0; j < dictionary.rare_count && count++ < MOST_TOKENS; j++) {
      Constant constant = dictionary.mentions[j].constant;
      bool is_whole = (double)constant.integer == constant.real ||
                      (double)(int64_t)constant.integer == constant.real;
      print_token(stream, constant, is_whole ? SCALAR_UINT : SCALAR_FLOAT);
      print_token(stream, constant, is_whole ? SCALAR_ULONG : SCALAR_DOUBLE);
    }
  }
  return text_end(&text, arena);
}
