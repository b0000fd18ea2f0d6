// An OpenCL layer that adds to a real driver the faults that none here can be made to show.
//
//   FAULTY_FINISH=CODE   clFinish gives this error
//   FAULTY_REBUILD=FILE  the first clFinish makes FILE and kills its worker; later builds abort
//   FAULTY_WORD=NUMBER   that word of a SPIR-V module is one more
#include "tests/support/layer/layer.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cl_int finish(cl_command_queue queue) {
  const char *code = getenv("FAULTY_FINISH"), *mark = getenv("FAULTY_REBUILD");
  if (mark && open(mark, O_CREAT | O_EXCL | O_CLOEXEC, 0600) >= 0)
    raise(SIGKILL);
  cl_int status = next.clFinish(queue);
  return code ? (cl_int)strtol(code, NULL, 10) : status;
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void (*notify)(cl_program, void *), void *data) {
  const char *mark = getenv("FAULTY_REBUILD");
  if (mark && !access(mark, F_OK))
    abort();
  return next.clBuildProgram(program, count, devices, options, notify, data);
}

static cl_program create_with_il(cl_context context, const void *il, size_t size, cl_int *code) {
  const char *word = getenv("FAULTY_WORD");
  uint32_t *words = memcpy(malloc(size), il, size);
  for (size_t i = 0; word && i < size / sizeof *words; i++)
    words[i] += words[i] == strtoul(word, NULL, 0);
  cl_program program = next.clCreateProgramWithIL(context, words, size, code);
  free(words);
  return program;
}

void layer_install(cl_icd_dispatch *own) {
  own->clFinish = finish;
  own->clBuildProgram = build;
  own->clCreateProgramWithIL = create_with_il;
}
