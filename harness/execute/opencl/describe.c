// Turns what each device says of itself into a profile. It may come from another machine, so what
// goes into clang's command line or the search is checked.
#include "harness/execute/opencl/opencl.h"

#include "oracles/support/base/json.h"
#include "oracles/support/base/text.h"

#include <CL/cl.h>
#include <ctype.h>

enum { LATEST_C_VERSION = 310 };

static size_t number_of(const json_t *device, const char *key) {
  return (size_t)json_count(device, key);
}

static size_t number_at(const json_t *list, size_t index) {
  return (size_t)json_integer_value(json_array_get(list, index));
}

// 120 for "OpenCL C 1.2 ...".
static unsigned version_in(const char *text) {
  text += strcspn(text, "0123456789");
  if (!*text || text[1] != '.' || !isdigit((unsigned char)text[2]))
    return 100;
  return (unsigned)((text[0] - '0') * 100 + (text[2] - '0') * 10);
}

static FloatSupport float_support(size_t flags) {
  return (FloatSupport){flags & CL_FP_DENORM, flags & CL_FP_INF_NAN,
                        flags & CL_FP_ROUND_TO_NEAREST};
}

static bool is_identifier(const char *text) {
  const char *end = text;
  while (isalnum((unsigned char)*end) || *end == '_')
    end++;
  return end > text && !*end;
}

static void add_extension(Profile *profile, const char *name, Arena *arena) {
  if (name && is_identifier(name) && !profile_has(profile, name))
    profile->extensions =
        arena_printf(arena, "%s%s%s", profile->extensions, *profile->extensions ? " " : "", name);
}

static void read_language(const json_t *device, Profile *profile, Arena *arena) {
  unsigned latest = version_in(json_copy_text(device, "c_version", arena));
  // Oclgrind answers the queries of OpenCL 3.0 although it is not that.
  const json_t *lists = profile->opencl_version >= 300 ? device : NULL;
  size_t i;
  json_t *entry;
  // A device with OpenCL C 3.0 need not have 2.0.
  profile->c_versions = C_VERSIONS_UP_TO(latest < 300 ? latest : 120);
  if (latest >= 300 && latest <= LATEST_C_VERSION)
    profile->c_versions |= C_VERSION_BIT(latest);
  json_array_foreach(json_object_get(lists, "c_versions"), i, entry) {
    size_t version = number_at(entry, 1);
    profile->c_versions |= version <= LATEST_C_VERSION ? C_VERSION_BIT(version) : 0;
    latest = version > latest ? (unsigned)version : latest;
  }
  profile->c_version = latest < 120 ? latest : 120;
  profile->max_c_version = latest < 300 ? latest : 300;

  char *listed = (char *)json_copy_text(device, "extensions", arena), *rest;
  for (const char *name = strtok_r(listed, " ", &rest); name; name = strtok_r(NULL, " ", &rest))
    add_extension(profile, name, arena);
  json_array_foreach(json_object_get(lists, "features"), i, entry) {
    add_extension(profile, json_string_value(json_array_get(entry, 0)), arena);
  }
  if (profile_has(profile, "cl_khr_fp64"))
    add_extension(profile, "__opencl_c_fp64", arena);
  if (profile->images)
    add_extension(profile, "__opencl_c_images", arena);
  if (!profile->embedded)
    add_extension(profile, "__opencl_c_int64", arena);
}

static void read_image_formats(const json_t *list, Profile *profile, Arena *arena) {
  for (size_t kind = 0; kind < IMAGE_KIND_COUNT; kind++)
    for (size_t to_write = 0; to_write < 2; to_write++) {
      LIST(ImageFormat) formats = {0};
      size_t i;
      json_t *entry;
      json_array_foreach(list, i, entry) {
        ImageFormat format = {(uint32_t)number_at(entry, 2), (uint32_t)number_at(entry, 3)};
        if (number_at(entry, 0) == kind && number_at(entry, 1) == to_write &&
            image_format_is_known(format))
          LIST_PUSH(arena, formats, format);
      }
      profile->image_formats[kind][to_write].formats = formats.items;
      profile->image_formats[kind][to_write].count = formats.count;
    }
}

static Profile read_profile(const json_t *device, Arena *arena) {
  const json_t *sizes = json_object_get(device, "max_item_sizes");
  Profile profile = {
      .opencl_version = version_in(json_copy_text(device, "device_version", arena)),
      .extensions = "",
      .macros = "",
      .address_bits = (unsigned)number_of(device, "address_bits"),
      .embedded = !strcmp(json_copy_text(device, "profile", arena), "EMBEDDED_PROFILE"),
      .images = number_of(device, "images"),
      .exact_divide_sqrt = number_of(device, "single") & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
      .half = float_support(number_of(device, "half")),
      .single = float_support(number_of(device, "single")),
      .twice = float_support(number_of(device, "double")),
      .max_group_size = number_of(device, "max_group_size"),
      .max_item_sizes = {number_at(sizes, 0), number_at(sizes, 1), number_at(sizes, 2)},
      .local_bytes = number_of(device, "local_bytes"),
      .constant_bytes = number_of(device, "constant_bytes"),
      .max_buffer_bytes = number_of(device, "max_buffer_bytes"),
      .max_parameter_bytes = number_of(device, "max_parameter_bytes"),
      .max_constant_arguments = (unsigned)number_of(device, "max_constant_arguments"),
  };
  profile.ragged_groups = number_of(device, "ragged_groups") || profile.opencl_version / 100 == 2;
  // Before OpenCL 2.1, a module goes in by a function of an extension, which the worker does not
  // use.
  const char *languages =
      profile.opencl_version >= 210 ? json_copy_text(device, "il_version", arena) : "";
  for (unsigned minor = 0; minor < 10; minor++)
    profile.spirv_versions |=
        strstr(languages, arena_printf(arena, "SPIR-V_1.%u", minor)) ? 1U << minor : 0;
  read_language(device, &profile, arena);
  read_image_formats(json_object_get(device, "image_formats"), &profile, arena);
  return profile;
}

static Runtime read_runtime(const json_t *device, unsigned device_version) {
  enum { RECORDS_PRINTF = 1 }; // CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR
  unsigned version = version_in(json_text(device, "platform_version"));
  version = version < device_version ? version : device_version;
  size_t svm = version >= 200 ? number_of(device, "svm") : 0;
  size_t alignment = number_of(device, "alignment_bits") / 8;
  return (Runtime){
      .version = version,
      .alignment = alignment ? alignment : sizeof(cl_long16),
      .has_linker = number_of(device, "linker"),
      .has_out_of_order =
          number_of(device, "queue_properties") & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
      .has_svm = svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
      .has_fine_svm = svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
      .has_native_kernels = number_of(device, "execution") & CL_EXEC_NATIVE_KERNEL,
      .command_buffer_version = number_of(device, "command_buffer_needs")
                                    ? 0
                                    : (uint32_t)number_of(device, "command_buffer_version"),
      .records_printf = number_of(device, "command_buffer_capabilities") & RECORDS_PRINTF,
  };
}

static bool has_sound_limits(const json_t *device) {
  enum { LARGEST_GROUP = 1 << 30 };
  size_t bits = number_of(device, "address_bits"), group = number_of(device, "max_group_size");
  size_t alignment = number_of(device, "alignment_bits");
  const json_t *sizes = json_object_get(device, "max_item_sizes");
  return (bits == 32 || bits == 64) && group && group <= LARGEST_GROUP && number_at(sizes, 0) &&
         number_at(sizes, 1) && number_at(sizes, 2) && alignment <= UINT32_MAX;
}

static const char *name_of(const json_t *device, const char *key, Arena *arena) {
  return text_printable(json_text(device, key), arena);
}

void opencl_read_device(const json_t *device, Target *target, Arena *arena) {
  target->about.platform = name_of(device, "platform", arena);
  target->about.platform_version = name_of(device, "platform_version", arena);
  target->about.device = name_of(device, "device", arena);
  target->about.device_version = name_of(device, "device_version", arena);
  target->about.driver = name_of(device, "driver", arena);
  // The user's own table may know a driver by its platform alone.
  const Driver *named =
      *target->driver->name ? NULL : driver_for_platform(target->about.platform, arena);
  if (named && named->is_known_by_platform)
    target_set_driver(target, named, arena);
  if (json_object_get(device, "error"))
    target->error = name_of(device, "error", arena);
  else if (!number_of(device, "compiler"))
    target->error = "the device has no compiler";
  else if (!number_of(device, "little_endian"))
    target->error = "the device is big-endian, and the oracle is not";
  else if (!has_sound_limits(device))
    target->error = "the device gives limits that OpenCL does not allow";
  else
    target->profile = read_profile(device, arena);
  target->runtime = read_runtime(device, target->profile.opencl_version);
}

TargetList opencl_read_devices(const Target *blank, const char *text, const Error *why,
                               Arena *arena) {
  TargetList targets = {0};
  Error error;
  error_set(&error, "%s", text ? "the driver's description of itself is not JSON" : why->message);
  json_t *answer = text ? json_loads(text, 0, NULL) : NULL, *device;
  size_t i;
  json_array_foreach(json_object_get(answer, "devices"), i, device) {
    LIST_PUSH(arena, targets, *blank);
    targets.items[i].device_index = (unsigned)i;
    opencl_read_device(device, &targets.items[i], arena);
  }
  if (!targets.count) {
    const char *hint = blank->driver->no_device;
    if (json_object_get(answer, "error"))
      error_set(&error, "the driver does not load: %s", name_of(answer, "error", arena));
    else if (answer)
      error_set(&error, "the driver loads, but has no device%s%s%s", *hint ? ": " : "", hint,
                blank->advice);
    LIST_PUSH(arena, targets, *blank);
    targets.items[0].lacks_device = json_object_get(answer, "devices");
    targets.items[0].error = arena_printf(arena, "%s", error.message);
  }
  json_decref(answer);
  return targets;
}
