// Reads and writes recording.json. Each output that differs from its first contents is a side file.
#include "oracles/support/formats/recording.h"

#include "oracles/support/base/json.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/case_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <xxhash.h>

enum { RECORDING_FORMAT = 1 };

static const char *const ending_names[ENDING_COUNT] = {"unseen", "complete", "refused", "failed",
                                                       "hung"};
static const char *const access_names[ACCESS_COUNT] = {"read_write", "read_only", "write_only"};

bool recording_is_in(const char *folder, Arena *arena) {
  return file_exists(path_join(arena, folder, RECORDING_NAME)) &&
         file_exists(path_join(arena, folder, "case.json"));
}

// Line ends and encodings change as a file is sent on and read, so only visible ASCII counts.
uint64_t recording_key(const char *source, const char *options, const Case *input) {
  Source whole = source_of("", source);
  source = source_is_module(&whole) ? module_essence(&whole) : source;
  uint64_t key = XXH3_64bits_withSeed(options, strlen(options), case_hash(input));
  for (const char *letter = source; *letter; letter++)
    key = *letter > ' ' && *letter <= '~' ? (key + (uint8_t)*letter) * 0x100000001b3 : key;
  return key;
}

static json_t *load(const char *path, Error *error) {
  Arena arena = {0};
  const char *text = text_read(path, limit_of(NULL, LIMIT_SOURCE), &arena, error);
  json_t *object = text ? text_parse_json(path, text, error) : NULL;
  arena_free(&arena);
  return object;
}

// Releases the object.
static bool save(const char *path, json_t *object, Error *error) {
  char *text = json_dumps(object, 0);
  bool ok = text ? file_write_unsynced(path, text, strlen(text), error)
                 : error_set(error, "%s: out of memory", path);
  free(text);
  json_decref(object);
  return ok;
}

static bool read_name(const json_t *object, const char *key, const char *const *names,
                      unsigned count, unsigned *index, Error *error) {
  for (*index = 0; *index < count; ++*index)
    if (!strcmp(json_text(object, key), names[*index]))
      return true;
  return error_set(error, "\"%s\" cannot be \"%s\"", key, json_text(object, key));
}

static bool read_arguments(const char *path, const json_t *list, const Case *input, Arena *arena,
                           RecordedArgument *arguments, Error *error) {
  if (json_array_size(list) != input->argument_count)
    return error_set(error, "it has %zu arguments, and its case %zu", json_array_size(list),
                     input->argument_count);
  for (size_t i = 0; i < input->argument_count; i++) {
    const json_t *object = json_array_get(list, i);
    const char *output = json_text(object, "output");
    arguments[i].overlaps = json_flag(object, "overlaps");
    if (!read_name(object, "access", access_names, ACCESS_COUNT, &arguments[i].access, error) ||
        (*output && !(arguments[i].output =
                          side_file_read(path, output, input->arguments[i].size, arena, error))))
      return false;
  }
  return true;
}

bool recording_read(const char *path, const Case *input, Arena *arena, Recording *recording,
                    Error *error) {
  json_t *object = load(path, error);
  if (!object)
    return false;
  char *device = json_dumps(json_object_get(object, "device"), JSON_COMPACT);
  *recording =
      (Recording){.key = strtoull(json_text(object, "key"), NULL, 16),
                  .number = (uint64_t)json_count(object, "launch"),
                  .error = (int)json_count(object, "error"),
                  .device = arena_printf(arena, "%s", device ? device : ""),
                  .library = json_copy_text(object, "library", arena),
                  .sub_group_size = (unsigned)json_count(object, "sub_group_size"),
                  .largest_group = (size_t)json_count(object, "largest_group"),
                  .doubt = json_copy_text(object, "doubt", arena),
                  .follows_others = json_flag(object, "follows_others"),
                  .has_macros = json_is_array(json_object_get(object, "macros")),
                  .macros = json_copy_texts(object, "macros", arena),
                  .arguments = ARENA_ARRAY(arena, RecordedArgument, input->argument_count)};
  bool ok = text_has_format(object, RECORDING_FORMAT, error) &&
            (device || error_set(error, "it needs a \"device\"")) &&
            read_name(object, "ending", ending_names, ENDING_COUNT, &recording->ending, error) &&
            read_arguments(path, json_object_get(object, "arguments"), input, arena,
                           recording->arguments, error);
  free(device);
  json_decref(object);
  return ok || error_set(error, "%s: %s", path, error->message);
}

bool recording_write(const char *path, const Recording *recording, const Case *input,
                     Error *error) {
  Arena arena = {0};
  const char *folder = case_file_data_folder(path, &arena);
  json_t *arguments = json_array();
  bool ok = true;
  for (size_t i = 0; ok && i < input->argument_count; i++) {
    const RecordedArgument *argument = &recording->arguments[i];
    const char *output =
        argument->output ? arena_printf(&arena, "%s/%zu.bin", path_name(folder), i) : NULL;
    json_array_append_new(arguments,
                          json_pack("{ss sb ss*}", "access", access_names[argument->access],
                                    "overlaps", argument->overlaps, "output", output));
    ok = !output || (folder_make(folder, error) &&
                     file_write_unsynced(arena_printf(&arena, "%s/%zu.bin", folder, i),
                                         argument->output, input->arguments[i].size, error));
  }
  json_t *object = json_pack(
      "{si sI ss si ss so sb si sI so so so}", "format", RECORDING_FORMAT, "launch",
      (json_int_t)recording->number, "ending", ending_names[recording->ending], "error",
      recording->error, "key", arena_printf(&arena, "%016" PRIx64, recording->key), "doubt",
      text_to_json(recording->doubt), "follows_others", recording->follows_others, "sub_group_size",
      recording->sub_group_size, "largest_group", (json_int_t)recording->largest_group, "arguments",
      arguments, "library", text_to_json(recording->library), "device",
      json_loads(recording->device, 0, NULL));
  ok = ok && save(path, json_incref(object), error);
  json_decref(object);
  arena_free(&arena);
  return ok;
}

bool recording_add_macros(const char *path, Strings macros, Error *error) {
  json_t *object = load(path, error);
  json_object_set_new(object, "macros", json_of_texts(macros));
  return object && save(path, object, error);
}
