// The worker links no LLVM, so it looks for the driver's among the loaded libraries.
#include "harness/worker/llvm_options.h"

#include "oracles/support/base/file.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

static int find_llvm(struct dl_phdr_info *library, size_t size, void *path) {
  (void)size;
  const char *name = path_name(library->dlpi_name);
  bool is_llvm = !strncmp(name, "libLLVM", 7) && strchr("-.", name[7]);
  if (is_llvm)
    *(const char **)path = library->dlpi_name;
  return is_llvm;
}

void llvm_options_apply(void) {
  const char *option = getenv("CLVERDICT_LLVM_OPTIONS"), *path = NULL;
  void *llvm =
      option && dl_iterate_phdr(find_llvm, &path) ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  void (*parse)(int, const char *const *, const char *) =
      llvm ? dlsym(llvm, "LLVMParseCommandLineOptions") : NULL;
  if (parse)
    parse(2, (const char *const[]){"clverdict-worker", option}, "");
}
