// Each difference between versions, with the version that brought it.
#include "oracles/compiler/llvm/version.h"

#include "oracles/compiler/llvm/alignment.h"
#include "oracles/compiler/llvm/padding.h"

#include <llvm-c/IRReader.h>
#include <llvm/Config/llvm-config.h>
#include <string.h>

LLVMValueRef version_switch_case(LLVMValueRef instruction, unsigned index) {
#if LLVM_VERSION_MAJOR >= 22
  return LLVMGetSwitchCaseValue(instruction, index);
#else
  return LLVMGetOperand(instruction, 2 * index);
#endif
}

// File, scope and name come first. From LLVM 21, so do size and offset.
size_t version_first_type_operand(void) {
  return LLVM_VERSION_MAJOR >= 21 ? 5 : 3;
}

// From clang 22, even those of OpenCL C 2.0 are off unless they are asked for.
const char *version_core_features(unsigned c_version) {
  if (c_version != 200)
    return "";
  return "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst "
         "__opencl_c_atomic_scope_all_devices __opencl_c_atomic_scope_device "
         "__opencl_c_device_enqueue __opencl_c_generic_address_space __opencl_c_images "
         "__opencl_c_pipes __opencl_c_program_scope_global_variables __opencl_c_read_write_images "
         "__opencl_c_work_group_collective_functions";
}

// From clang 22, these are errors.
const char *version_lenient_options(void) {
  return "-Wno-error=incompatible-pointer-types";
}

// Translator 15 does not know the opaque pointers that clang 15 began to write.
const char *version_options_for_translator(unsigned major) {
  return major == 15 ? "-Xclang -no-opaque-pointers" : "";
}

// From clang 21, a kernel only calls an ordinary function that has its body, and other kernels call
// that too. The body takes the kernel's place, or else its parameters would count as a callee's.
static void unwrap_kernels(LLVMModuleRef module, Arena *scratch) {
  static const char prefix[] = "__clang_ocl_kern_imp_";
  for (LLVMValueRef body = LLVMGetFirstFunction(module); body; body = LLVMGetNextFunction(body)) {
    size_t length;
    const char *symbol = LLVMGetValueName2(body, &length);
    if (strncmp(symbol, prefix, strlen(prefix)))
      continue;
    const char *name = arena_printf(scratch, "%s", symbol + strlen(prefix));
    LLVMValueRef wrapper = LLVMGetNamedFunction(module, name);
    if (wrapper) {
      LLVMReplaceAllUsesWith(wrapper, body);
      LLVMDeleteFunction(wrapper);
    }
    LLVMSetValueName2(body, name, strlen(name));
    LLVMSetFunctionCallConv(body, LLVMSPIRKERNELCallConv);
  }
}

static bool parse(LLVMContextRef context, LLVMMemoryBufferRef buffer, LLVMModuleRef *module,
                  char **message) {
#if LLVM_VERSION_MAJOR >= 22
  bool failed = LLVMParseIRInContext2(context, buffer, module, message);
  LLVMDisposeMemoryBuffer(buffer);
  return !failed;
#else
  return !LLVMParseIRInContext(context, buffer, module, message); // It frees the buffer.
#endif
}

LLVMModuleRef version_parse_plain(LLVMContextRef context, const char *ir, size_t size,
                                  Error *error) {
  LLVMModuleRef module;
  char *message;
  if (parse(context, LLVMCreateMemoryBufferWithMemoryRange(ir, size, "IR", true), &module,
            &message))
    return module;
  error_set(error, "%s", message);
  LLVMDisposeMessage(message);
  return NULL;
}

LLVMModuleRef version_parse(LLVMContextRef context, const char *ir, size_t size, Arena *scratch,
                            Error *error) {
  LLVMModuleRef module = version_parse_plain(context, ir, size, error);
  if (!module) {
    error_set(error,
              "cannot read clang's output (clang has a bug, or is newer than our LLVM %d): %s",
              LLVM_VERSION_MAJOR, error->message);
    return NULL;
  }
  unwrap_kernels(module, scratch);
  padding_forget_zeros(module, scratch);
  if (LLVM_VERSION_MAJOR >= 22)
    alignment_restore(module);
  return module;
}
