// Keeps what each program was built from. Includes are put in place at the build, while their files
// are there.
//
// An application that caches binaries has no source on its next run. So when it takes a binary, the
// binary's recipe is saved in the user's cache, under the binary's hash.
//
// A program's state is a JSON object: {"source": its text, "launched": true, DEVICE: recipe, ...},
// where the device "" stands for all others. A recipe is {"units": [{"text", "options"}, ...],
// "link": options, "hash": number}, or {"lack": why the source is not known}. The text of a SPIR-V
// module is that of module.h, without a disassembly.
#include "harness/layer/layer.h"

#include "oracles/support/base/file.h"
#include "oracles/support/base/json.h"
#include "oracles/support/base/size.h"
#include "oracles/support/base/text.h"
#include "oracles/support/formats/source_file.h"
#include "oracles/support/formats/units.h"

#include <inttypes.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <xxhash.h>

typedef void Notify(cl_program, void *);

static void release_state(void *state) {
  pthread_mutex_lock(&layer.mutex);
  json_decref(state);
  pthread_mutex_unlock(&layer.mutex);
}

static cl_program add_program(cl_program program, json_t *state) {
  if (!object_add(program, OBJECT_PROGRAM, state, release_state))
    json_decref(state);
  return program;
}

// A new reference to a member of the program's state, or NULL. Members are replaced, never changed.
static json_t *member(cl_program program, const char *key) {
  const json_t *state = object_state(program, OBJECT_PROGRAM);
  pthread_mutex_lock(&layer.mutex);
  json_t *value = json_incref(json_object_get(state, key));
  pthread_mutex_unlock(&layer.mutex);
  return value;
}

static void set_member(cl_program program, const char *key, json_t *value) {
  json_t *state = object_state(program, OBJECT_PROGRAM);
  pthread_mutex_lock(&layer.mutex);
  json_object_set(state, key, value);
  pthread_mutex_unlock(&layer.mutex);
}

static json_t *lacking(const char *why) {
  return json_pack("{so}", "lack", text_to_json(why));
}

static json_t *recipe_of(cl_program program, cl_device_id device) {
  char key[32];
  snprintf(key, sizeof key, "%p", (void *)device);
  json_t *recipe = member(program, key);
  recipe = recipe ? recipe : member(program, "");
  return recipe ? recipe : lacking("its program was not built from OpenCL C or SPIR-V");
}

// Takes the recipe's reference. With no devices, it is for all of them.
static void set_recipe(cl_program program, cl_uint count, const cl_device_id *devices,
                       json_t *recipe) {
  Arena arena = {0};
  cl_device_id all[64];
  size_t size = 0;
  if (!devices &&
      !layer.next.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof all, all, &size)) {
    devices = all;
    count = (cl_uint)(size / sizeof *all);
  }
  for (cl_uint i = 0; devices && i < count; i++)
    set_member(program, arena_printf(&arena, "%p", (void *)devices[i]), recipe);
  set_member(program, "", recipe);
  json_decref(recipe);
  arena_free(&arena);
}

static json_t *recipe_of_units(json_t *units, const char *link_options) {
  uint64_t hash = XXH3_64bits(link_options, strlen(link_options));
  for (size_t i = 0; i < json_array_size(units); i++)
    for (size_t part = 0; part < 2; part++) {
      const char *text = json_text(json_array_get(units, i), part ? "options" : "text");
      hash = XXH3_64bits_withSeed(text, strlen(text), hash);
    }
  return json_pack("{so so sI}", "units", units, "link", text_to_json(link_options), "hash",
                   (json_int_t)(hash / 2));
}

static cl_program create_with_source(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *code) {
  cl_program program = layer.next.clCreateProgramWithSource(context, count, strings, lengths, code);
  Arena arena = {0};
  Text text;
  FILE *out = text_begin(&text);
  for (cl_uint i = 0; program && i < count; i++)
    fwrite(strings[i], 1,
           lengths && lengths[i] ? strnlen(strings[i], lengths[i]) : strlen(strings[i]), out);
  add_program(program,
              json_pack("{so}", "source", text_to_json(text_after_mark(text_end(&text, &arena)))));
  arena_free(&arena);
  return program;
}

// The state of a program that is made from these bytes.
static json_t *state_of_module(const void *bytes, size_t size) {
  if (size < MODULE_HEADER_WORDS * sizeof(uint32_t) ||
      memcmp(bytes, &SpvMagicNumber, sizeof SpvMagicNumber))
    return json_object();
  Arena arena = {0};
  Module module = {arena_copy(&arena, bytes, size), .count = size / sizeof(uint32_t)};
  json_t *state = json_pack("{ss}", "source", module_text(&module, "", &arena));
  arena_free(&arena);
  return state;
}

static cl_program create_with_il(cl_context context, const void *il, size_t size, cl_int *code) {
  cl_program program = layer.next.clCreateProgramWithIL(context, il, size, code);
  return program ? add_program(program, state_of_module(il, size)) : NULL;
}

cl_program program_create_with_il_khr(cl_context context, const void *il, size_t size,
                                      cl_int *code) {
  __typeof__(&create_with_il) create = extension_in(context, "clCreateProgramWithILKHR");
  if (!create && code)
    *code = CL_INVALID_CONTEXT;
  cl_program program = create ? create(context, il, size, code) : NULL;
  return program ? add_program(program, state_of_module(il, size)) : NULL;
}

// It bears on the next build.
static cl_int specialize(cl_program program, cl_uint id, size_t size, const void *value) {
  cl_int code = layer.next.clSetProgramSpecializationConstant(program, id, size, value);
  json_t *text = code ? NULL : member(program, "source");
  Source source = source_of("", text ? json_string_value(text) : "");
  Specialization given = {id, (unsigned)size, 0};
  if (source_is_module(&source) && size <= sizeof given.bits) {
    Arena arena = {0};
    Module module = module_of_source(&source, &arena);
    memcpy(&given.bits, value, size);
    module_specialize(&module, given, &arena);
    json_t *changed = json_string(module_text(&module, "", &arena));
    set_member(program, "source", changed);
    release_state(changed);
    arena_free(&arena);
  }
  json_decref(text);
  return code;
}

// A program from a binary has no source, and keeps its recipe.
static void note_build(cl_program program, cl_uint count, const cl_device_id *devices,
                       SourceOptions options) {
  json_t *text = member(program, "source");
  if (!text)
    return;
  Arena arena = {0};
  Source source = source_of("", json_string_value(text));
  Error error;
  options.build_options = options.build_options ? options.build_options : "";
  set_recipe(program, count, devices,
             source_is_module(&source) || source_from_text("kernel.cl", json_string_value(text),
                                                           &options, &arena, &source, &error)
                 ? recipe_of_units(json_pack("[{so so}]", "text", text_to_json(source.text),
                                             "options", text_to_json(options.build_options)),
                                   "")
                 : lacking(error.message));
  json_decref(text);
  arena_free(&arena);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, Notify *notify, void *data) {
  cl_int code = layer.next.clBuildProgram(program, count, devices, options, notify, data);
  if (!code)
    note_build(program, count, devices, (SourceOptions){.build_options = options});
  return code;
}

static cl_int compile(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, cl_uint header_count, const cl_program *programs,
                      const char **names, Notify *notify, void *data) {
  cl_int code = layer.next.clCompileProgram(program, count, devices, options, header_count,
                                            programs, names, notify, data);
  if (code)
    return code;
  Arena arena = {0};
  Header *headers = ARENA_ARRAY(&arena, Header, header_count);
  for (cl_uint i = 0; i < header_count; i++) {
    json_t *text = member(programs[i], "source");
    headers[i] =
        (Header){names[i], arena_printf(&arena, "%s", text ? json_string_value(text) : "")};
    json_decref(text);
  }
  note_build(
      program, count, devices,
      (SourceOptions){.build_options = options, .headers = headers, .header_count = header_count});
  arena_free(&arena);
  return code;
}

// Of the linker's options, those about libraries change no result.
static json_t *link_recipes(cl_device_id device, const char *options, cl_uint count,
                            const cl_program *inputs) {
  Arena arena = {0};
  Strings kept = {0};
  json_t *units = json_array(), *lack = NULL;
  for (cl_uint i = 0; i < count; i++) {
    json_t *recipe = recipe_of(inputs[i], device);
    json_array_extend(units, json_object_get(recipe, "units"));
    options = arena_printf(&arena, "%s %s", options, json_text(recipe, "link"));
    if (!lack && json_object_get(recipe, "lack"))
      lack = json_incref(recipe);
    json_decref(recipe);
  }
  for (const char *word = NULL; (word = text_next_option(&options, &arena));)
    if (strcmp(word, "-create-library") && strcmp(word, "-enable-link-options"))
      LIST_PUSH(&arena, kept, word);
  json_t *recipe = lack ? lack : recipe_of_units(json_incref(units), text_join(kept, " ", &arena));
  json_decref(units);
  arena_free(&arena);
  return recipe;
}

static cl_program link_programs(cl_context context, cl_uint count, const cl_device_id *devices,
                                const char *options, cl_uint input_count, const cl_program *inputs,
                                Notify *notify, void *data, cl_int *code) {
  cl_program program = layer.next.clLinkProgram(context, count, devices, options, input_count,
                                                inputs, notify, data, code);
  cl_device_id all[64];
  size_t size = 0;
  if (add_program(program, json_object()))
    layer.next.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof all, all, &size);
  for (size_t i = 0; i < size / sizeof *all && i < COUNT_OF(all); i++)
    set_recipe(program, 1, &all[i],
               link_recipes(all[i], options ? options : "", input_count, inputs));
  return program;
}

// NULL without a home.
static const char *recipe_path(const unsigned char *binary, size_t size, Arena *arena) {
  const char *folder = path_of_user("XDG_CACHE_HOME", ".cache", "clverdict/programs", arena);
  return folder ? arena_printf(arena, "%s/%016" PRIx64 "-%zu.json", folder,
                               XXH3_64bits(binary, size), size)
                : NULL;
}

static cl_program create_with_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *sizes, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *code) {
  cl_program program = layer.next.clCreateProgramWithBinary(context, count, devices, sizes,
                                                            binaries, statuses, code);
  Arena arena = {0};
  // Some drivers take a module for a binary.
  add_program(program, program && count == 1 ? state_of_module(*binaries, *sizes) : json_object());
  for (cl_uint i = 0; program && i < count; i++) {
    const char *path = recipe_path(binaries[i], sizes[i], &arena);
    json_t *recipe = path ? json_load_file(path, 0, NULL) : NULL;
    set_recipe(program, 1, &devices[i],
               recipe ? recipe
                      : lacking("its program is a binary whose source was never seen: empty the "
                                "application's cache of kernels, and run this again"));
  }
  arena_free(&arena);
  return program;
}

static void save_recipes(cl_program program, unsigned char *const *binaries, size_t count) {
  Arena arena = {0};
  size_t *sizes = ARENA_ARRAY(&arena, size_t, count);
  cl_device_id *devices = ARENA_ARRAY(&arena, cl_device_id, count);
  layer.next.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, NULL);
  layer.next.clGetProgramInfo(program, CL_PROGRAM_DEVICES, count * sizeof *devices, devices, NULL);
  for (size_t i = 0; i < count; i++) {
    json_t *recipe = recipe_of(program, devices[i]);
    const char *path = binaries[i] && sizes[i] ? recipe_path(binaries[i], sizes[i], &arena) : NULL;
    char *text = path && json_object_get(recipe, "units") ? json_dumps(recipe, 0) : NULL;
    Error ignored; // The next run will say that the source was never seen.
    if (text && folder_make(path_folder(&arena, path), &ignored))
      file_write_unsynced(path, text, strlen(text), &ignored);
    free(text);
    json_decref(recipe);
  }
  arena_free(&arena);
}

static cl_int get_info(cl_program program, cl_program_info name, size_t size, void *value,
                       size_t *used) {
  cl_int code = layer.next.clGetProgramInfo(program, name, size, value, used);
  cl_uint count = 0;
  if (!code && name == CL_PROGRAM_BINARIES && value &&
      !layer.next.clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof count, &count, NULL))
    save_recipes(program, value, size_min(count, size / sizeof(void *)));
  return code;
}

static bool join_units(const json_t *recipe, Arena *arena, Build *build, Error *why) {
  LIST(Unit) units = {0};
  JSON_EACH(unit, recipe, "units") {
    LIST_PUSH(arena, units, {json_copy_text(unit, "text", arena), json_text(unit, "options")});
  }
  Unit joined;
  if (!units.count)
    return error_set(why, "its program's source is not known");
  bool has_module = false;
  for (size_t i = 0; i < units.count; i++)
    has_module |= source_is_module(&(Source){.text = units.items[i].text});
  if (has_module && units.count > 1)
    return error_set(why, "its program was linked from a SPIR-V module and something else");
  if (has_module)
    joined = (Unit){units.items->text, arena_printf(arena, "%s", units.items->options)};
  else if (!units_join(units.items, units.count, arena, &joined, why))
    return false;
  const char *link = json_text(recipe, "link");
  build->source = joined.text;
  build->options = arena_printf(arena, "%s%s%s", joined.options, *link ? " " : "", link);
  build->is_joined = units.count > 1;
  return true;
}

bool program_build(cl_program program, cl_device_id device, Arena *arena, Build *build,
                   Error *why) {
  json_t *recipe = recipe_of(program, device);
  *build = (Build){.hash = (uint64_t)json_count(recipe, "hash")};
  bool ok = json_object_get(recipe, "lack") ? error_set(why, "%s", json_text(recipe, "lack"))
                                            : !arena || join_units(recipe, arena, build, why);
  json_decref(recipe);
  return ok;
}

bool program_count_launch(cl_program program) {
  bool is_first = !member(program, "launched");
  if (is_first)
    set_member(program, "launched", json_true());
  return is_first;
}

void programs_hook(void) {
  layer.own.clCreateProgramWithSource = create_with_source;
  layer.own.clCreateProgramWithBinary = create_with_binary;
  layer.own.clCreateProgramWithIL = create_with_il;
  layer.own.clSetProgramSpecializationConstant = specialize;
  layer.own.clBuildProgram = build;
  layer.own.clCompileProgram = compile;
  layer.own.clLinkProgram = link_programs;
  layer.own.clGetProgramInfo = get_info;
}
