// Lists the drivers to test: those that --icd names, or else those that the ICD loader would use.
// It follows the variables of both loaders in use, ocl-icd and that of Khronos.
#include "harness/execute/opencl/icd.h"

#include "oracles/support/base/file.h"

#include <dirent.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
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
bool icd_exists(const char *icd, Error *error) {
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
  char *text = file_read(icd, LARGEST_ICD, arena, NULL, error);
  if (!text)
    return NULL;
  text += strspn(text, " \t\r\n");
  size_t end = strcspn(text, "\r\n");
  while (end && strchr(" \t", text[end - 1]))
    end--;
  text[end] = '\0';
  return end || error_set(error, "%s names no library", icd) ? text : NULL;
}

Icds icds_list(Strings named, Arena *arena) {
  Strings names = named.count ? named : list_installed(arena);
  Icds icds = {0};
  for (size_t i = 0; i < names.count; i++) {
    Error why;
    const char *library = !named.count || icd_exists(names.items[i], &why)
                              ? icd_library(names.items[i], arena, &why)
                              : NULL;
    LIST_PUSH(arena, icds,
              {names.items[i], library ? library : "",
               library ? NULL : arena_printf(arena, "%s", why.message)});
  }
  return icds;
}
