// Asks questions, and checks the answers. The questions about a device are in device_questions.c.
#include "harness/routes/questions.h"

static void query(Subject subject, Term name, Term room, Term answer, Term size) {
  Term terms[COUNT_OF(subject.operands) + 4], *end = terms + subject.operand_count;
  memcpy(terms, subject.operands, sizeof subject.operands);
  memcpy(end, (Term[]){name, room, answer, size}, 4 * sizeof(Term));
  plan_add(subject.plan, STEP_ON_HOST, subject.call, terms, subject.operand_count + 4);
}

Answer ask(Subject subject, Term name) {
  Plan *plan = subject.plan;
  Term size = plan_variable(plan, "size_t"), filler = plan_filler(plan);
  query(subject, name, NUMBER(0), NOTHING, term_address(size));
  Term bytes = CALL(plan, host_block, size, NUMBER(0), filler);
  query(subject, name, size, bytes, NOTHING);
  CALL(plan, expect_guards, bytes, size, filler);
  return (Answer){bytes, size, term_text(name.text)};
}

void ask_range(Subject subject, Term name, Term width, Term least, Term most) {
  Answer answer = ask(subject, name);
  CALL(subject.plan, expect_number, answer.bytes, answer.size, width, least, most, answer.name);
}

void ask_number(Subject subject, Term name, Term width, Term expected) {
  ask_range(subject, name, width, expected, expected);
}

void ask_object(Subject subject, Term name, Term expected) {
  Answer answer = ask(subject, name);
  CALL(subject.plan, expect_object, answer.bytes, answer.size, expected, answer.name);
}

void ask_text(Subject subject, Term name, const char *expected) {
  Answer answer = ask(subject, name);
  Term text = term_text(expected);
  CALL(subject.plan, expect_bytes, answer.bytes, answer.size, text, NUMBER(text.number),
       answer.name);
}

// OpenCL API, "List of supported event command types".
static Term command_type(ScriptCall call) {
#define TYPE(function, type)                                                                       \
  case CALL_##function: return NAMED(CL_COMMAND_##type)
  switch (call) {
    TYPE(clEnqueueNDRangeKernel, NDRANGE_KERNEL);
    TYPE(copy_natively, NATIVE_KERNEL);
    TYPE(clEnqueueReadBuffer, READ_BUFFER);
    TYPE(clEnqueueWriteBuffer, WRITE_BUFFER);
    TYPE(clEnqueueCopyBuffer, COPY_BUFFER);
    TYPE(clEnqueueFillBuffer, FILL_BUFFER);
    TYPE(clEnqueueReadBufferRect, READ_BUFFER_RECT);
    TYPE(clEnqueueWriteBufferRect, WRITE_BUFFER_RECT);
    TYPE(clEnqueueCopyBufferRect, COPY_BUFFER_RECT);
    TYPE(clEnqueueMapBuffer, MAP_BUFFER);
    TYPE(clEnqueueUnmapMemObject, UNMAP_MEM_OBJECT);
    TYPE(clEnqueueMigrateMemObjects, MIGRATE_MEM_OBJECTS);
    TYPE(clEnqueueReadImage, READ_IMAGE);
    TYPE(clEnqueueWriteImage, WRITE_IMAGE);
    TYPE(clEnqueueCopyImage, COPY_IMAGE);
    TYPE(clEnqueueFillImage, FILL_IMAGE);
    TYPE(clEnqueueMapImage, MAP_IMAGE);
    TYPE(clEnqueueCopyBufferToImage, COPY_BUFFER_TO_IMAGE);
    TYPE(clEnqueueCopyImageToBuffer, COPY_IMAGE_TO_BUFFER);
    TYPE(clEnqueueSVMMemcpy, SVM_MEMCPY);
    TYPE(clEnqueueSVMMemFill, SVM_MEMFILL);
    TYPE(clEnqueueSVMMap, SVM_MAP);
    TYPE(clEnqueueSVMUnmap, SVM_UNMAP);
  default: return NOTHING;
  }
#undef TYPE
}

void ask_event(Plan *plan, Term event, ScriptCall call, Term queue, bool is_profiled) {
  Subject subject = SUBJECT(plan, clGetEventInfo, event);
  ask_object(subject, NAMED(CL_EVENT_CONTEXT), CONTEXT);
  ask_object(subject, NAMED(CL_EVENT_COMMAND_QUEUE), queue);
  if (command_type(call).number)
    ask_number(subject, NAMED(CL_EVENT_COMMAND_TYPE), WIDTH(cl_command_type), command_type(call));
  if (is_profiled)
    CALL(plan, expect_times, event);
}
