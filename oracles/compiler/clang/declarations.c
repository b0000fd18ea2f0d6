// The declarations are in the .cl files beside this one, each inside an #ifdef of its extension.
#include "oracles/compiler/clang/declarations.h"

#include "oracles/support/base/embedded.h"

extern const EmbeddedFile declaration_files[];

void declarations_write(const Source *source, const Profile *profile, FILE *out) {
  fputs(embedded_find(declaration_files, "async_copies.cl")->text, out);
  // These are hundreds, so other sources are spared the time to read them.
  if (profile_has(profile, "cl_intel_subgroups") && strstr(source->text, "intel_sub"))
    fputs(embedded_find(declaration_files, "intel_subgroups.cl")->text, out);
}
