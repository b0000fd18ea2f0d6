// The text of a module holds its words, so it needs no message of its own.
#include "harness/worker/create_program.h"

#include "oracles/support/model/module.h"

static bool create_from_module(const Device *device, const Module *module, cl_program *program,
                               Status *status) {
  cl_int code;
  *program = clCreateProgramWithIL(device->context, module->words,
                                   module->count * sizeof *module->words, &code);
  bool ok = call_succeeded(status, "clCreateProgramWithIL", code);
  for (size_t i = 0; ok && i < module->specializations.count; i++) {
    const Specialization *given = &module->specializations.items[i];
    ok = call_succeeded(
        status, "clSetProgramSpecializationConstant",
        clSetProgramSpecializationConstant(*program, given->id, given->size, &given->bits));
  }
  return ok;
}

bool create_program(const Device *device, const char *text, cl_program *program, Status *status) {
  Source source = source_of("", text);
  if (!source_is_module(&source)) {
    cl_int code;
    *program = clCreateProgramWithSource(device->context, 1, &text, NULL, &code);
    return call_succeeded(status, "clCreateProgramWithSource", code);
  }
  Arena arena = {0};
  Module module = module_of_source(&source, &arena);
  bool ok = create_from_module(device, &module, program, status);
  arena_free(&arena);
  return ok;
}
