// Follows the variables of both loaders in use: ocl-icd's, and the one of Khronos.
#include "harness/execute/icd.h"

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

// Where `./bootstrap drivers` puts them: one conda environment each.
static void add_own_drivers(Strings *icds, Arena *arena) {
  const char *data =
      variable_or("XDG_DATA_HOME", path_join(arena, variable_or("HOME", "/"), ".local/share"));
  glob_t found;
  if (glob(path_join(arena, data, "clverdict/drivers/*/etc/OpenCL/vendors/*.icd"), 0, NULL, &found))
    return;
  for (size_t i = 0; i < found.gl_pathc; i++)
    LIST_PUSH(arena, *icds, arena_printf(arena, "%s", found.gl_pathv[i]));
  globfree(&found);
}

Strings icd_list_installed(Arena *arena) {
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
