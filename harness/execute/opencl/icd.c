// Lists the drivers to test: those that --icd names, or else those that the ICD loader would use.
// It follows the variables of both loaders in use, ocl-icd and that of Khronos.
#include "harness/execute/opencl/opencl.h"

#include "oracles/support/base/file.h"
#include "oracles/support/base/text.h"

#include <dirent.h>
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

enum { LARGEST_ICD = 4096 };

static int is_icd(const struct dirent *entry) {
  return path_has_extension(entry->d_name, ".icd");
}

static const char *variable_or(const char *name, const char *otherwise) {
  const char *value = getenv(name);
  return value && *value ? value : otherwise;
}

static void add_own_drivers(Strings *icds, Arena *arena) {
  const char *pattern = path_in_added_drivers("*/etc/OpenCL/vendors/*.icd", arena);
  glob_t found;
  if (!pattern || glob(pattern, 0, NULL, &found))
    return;
  for (size_t i = 0; i < found.gl_pathc; i++)
    LIST_PUSH(arena, *icds, arena_printf(arena, "%s", found.gl_pathv[i]));
  globfree(&found);
}

static Strings list_installed(Arena *arena) {
  const char *usual = variable_or("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
  const char *vendors = variable_or("OCL_ICD_VENDORS", usual);
  Strings icds = {0};
  struct dirent **entries;
  int count = scandir(vendors, &entries, is_icd, alphasort);
  for (int i = 0; i < count; i++) {
    LIST_PUSH(arena, icds, path_join(arena, vendors, entries[i]->d_name));
    free(entries[i]);
  }
  if (count >= 0)
    free(entries);
  else if (vendors != usual)
    LIST_PUSH(arena, icds,
              file_exists(path_join(arena, usual, vendors)) ? path_join(arena, usual, vendors)
                                                            : vendors);
  if (!getenv("OCL_ICD_VENDORS") && !getenv("OPENCL_VENDOR_PATH"))
    add_own_drivers(&icds, arena);
  char *more = arena_printf(arena, "%s", variable_or("OCL_ICD_FILENAMES", "")), *rest;
  for (const char *name = strtok_r(more, ":", &rest); name; name = strtok_r(NULL, ":", &rest))
    LIST_PUSH(arena, icds, name);
  return icds;
}

// A library's bare name is left to the dynamic linker.
static bool icd_exists(const char *icd, Error *error) {
  if (folder_exists(icd))
    return error_set(error, "%s is a folder, not an .icd file or a driver library", icd);
  return (!strchr(icd, '/') && strstr(icd, ".so")) || !access(icd, R_OK) ||
         error_set(error, "cannot read %s: %m", icd);
}

const char *icd_library(const char *icd, Arena *arena, Error *error) {
  if (!path_has_extension(icd, ".icd") && strstr(path_name(icd), ".so")) {
    char *folder = file_exists(icd) ? realpath(path_folder(arena, icd), NULL) : NULL;
    const char *library = folder ? path_join(arena, folder, path_name(icd)) : icd;
    free(folder);
    return library;
  }
  char *text = text_read(icd, LARGEST_ICD, arena, error);
  if (!text)
    return NULL;
  text += strspn(text, " \t\n");
  size_t end = strcspn(text, "\n");
  while (end && strchr(" \t", text[end - 1]))
    end--;
  text[end] = '\0';
  return end || error_set(error, "%s names no library", icd) ? text : NULL;
}

// A driver that is named twice is asked once, and answers both requests.
static void add_driver(TargetList *blanks, const char *icd, uint64_t requests, Arena *arena) {
  Error error;
  const char *library = icd_library(icd, arena, &error);
  for (size_t i = 0; library && i < blanks->count; i++)
    if (!strcmp(blanks->items[i].library, library)) {
      blanks->items[i].requests |= requests;
      return;
    }
  Target blank =
      target_blank(&opencl_kind, driver_for_library(library ? library : "", arena), arena);
  blank.about.icd = icd;
  blank.library = library ? library : "";
  blank.requests = requests;
  blank.error = library ? NULL : arena_printf(arena, "%s", error.message);
  LIST_PUSH(arena, *blanks, blank);
}

bool opencl_list(const TargetOptions *options, TargetList *blanks, Arena *arena, Error *error) {
  Strings icds = options->icds.count ? options->icds : list_installed(arena);
  for (size_t i = 0; i < icds.count; i++) {
    if (options->icds.count && !icd_exists(icds.items[i], error))
      return error_set(error, "--icd: %s", error->message);
    uint64_t request = options->icds.count ? UINT64_C(1) << (options->patterns.count + i) : 0;
    add_driver(blanks, icds.items[i], request, arena);
  }
  return true;
}
