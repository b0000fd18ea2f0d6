// The table of driver families. To teach clverdict about another, add a row.
#include "harness/execute/driver.h"

#include "oracles/support/base/file.h"

#include <string.h>

static const Driver drivers[] = {
    {.name = "pocl",
     .library_part = "libpocl",
     .prefixes = {"POCL_"},
     .caches = {"POCL_CACHE_DIR"},
     .cure = "POCL_WORK_GROUP_METHOD=cbs",
     .cure_since = 4,
     .slowness = 1,
     .compiles_before_running = true,
     .allows_any_group = true},
    {.name = "rusticl",
     .library_part = "RusticlOpenCL",
     .defaults = {"RUSTICL_ENABLE=llvmpipe", "LP_CL=1"},
     .prefixes = {"RUSTICL_", "LP_", "GALLIVM_", "GALLIUM_", "NIR_"},
     .caches = {"MESA_SHADER_CACHE_DIR"},
     .no_device = "RUSTICL_ENABLE names no Mesa driver that has a device here",
     .last_words = "panicked at",
     .slowness = 4},
    {.name = "clover",
     .library_part = "MesaOpenCL",
     .prefixes = {"CLOVER_", "LP_", "GALLIVM_", "GALLIUM_", "NIR_"},
     .caches = {"MESA_SHADER_CACHE_DIR"},
     .no_device = "no GPU that Clover supports was found; LP_CL=1 turns on its experimental CPU "
                  "device",
     .slowness = 4},
    {.name = "intel-gpu",
     .library_part = "igdrcl",
     .prefixes = {"NEO", "IGC_", "OverrideDefaultFP64Settings"},
     .caches = {"NEO_CACHE_DIR", "cl_cache_dir"},
     .no_device = "no Intel GPU was found, or /dev/dri/renderD* cannot be opened; its compiler "
                  "can be tested without one, with --target 'ocloc-*'",
     .slowness = 10},
    {.name = "intel-cpu",
     .library_part = "intelocl",
     .prefixes = {"CL_CONFIG_"},
     .slowness = 1,
     .compiles_before_running = true,
     .allows_any_group = true},
    {.name = "nvidia",
     .library_part = "nvidia-opencl",
     .prefixes = {"CUDA_VISIBLE_DEVICES", "CUDA_FORCE_", "CUDA_DEVICE_ORDER"},
     .caches = {"CUDA_CACHE_PATH"},
     .no_device = "no NVIDIA GPU was found",
     .slowness = 10},
    {.name = "oclgrind",
     .library_part = "oclgrind",
     .prefixes = {"OCLGRIND_"},
     .last_words = "OCLGRIND FATAL ERROR",
     .slowness = 100,
     .allows_any_group = true},
    {.library_part = "", .slowness = 10},
};

const Driver *driver_for_library(const char *library) {
  const Driver *driver = drivers;
  while (!strstr(path_name(library), driver->library_part))
    driver++;
  return driver;
}
