// OpenCL API, "List of supported param_names by clGetDeviceInfo": the numbers that every device of
// a version must give, each with the size of its type and within its bounds. A least value is that
// of the first version here, which later ones have only raised.
#include "harness/routes/questions.h"

enum { QUESTIONS = 4, WORD = 0, KB = 1024 };

typedef struct {
  cl_device_info name;
  const char *text;
  unsigned since;
  size_t width; // Or WORD, for a size_t.
  size_t least, most;
  bool is_of_images;
} Property;

#define ROW(name, ...) {CL_DEVICE_##name, "CL_DEVICE_" #name, __VA_ARGS__}
#define AT_LEAST(name, since, width, least) ROW(name, since, width, least, SIZE_MAX, false)
#define ANY(name, since, width) AT_LEAST(name, since, width, 0)
#define FLAG(name, since) ROW(name, since, sizeof(cl_bool), CL_FALSE, CL_TRUE, false)
#define OF_IMAGES(name, width, least) ROW(name, 120, width, least, SIZE_MAX, true)
#define VECTOR_WIDTHS(type)                                                                        \
  ANY(PREFERRED_VECTOR_WIDTH_##type, 120, 4), ANY(NATIVE_VECTOR_WIDTH_##type, 120, 4)

// The detail "device" draws rows by their places. A new row would change what a stored finding
// asks, so more questions need a detail of their own.
static const Property properties[] = {
    AT_LEAST(TYPE, 120, 8, 1),
    ANY(VENDOR_ID, 120, 4),
    AT_LEAST(MAX_COMPUTE_UNITS, 120, 4, 1),
    AT_LEAST(MAX_WORK_ITEM_DIMENSIONS, 120, 4, 3),
    AT_LEAST(MAX_WORK_GROUP_SIZE, 120, WORD, 1),
    VECTOR_WIDTHS(CHAR),
    VECTOR_WIDTHS(SHORT),
    VECTOR_WIDTHS(INT),
    VECTOR_WIDTHS(LONG),
    VECTOR_WIDTHS(FLOAT),
    VECTOR_WIDTHS(DOUBLE),
    VECTOR_WIDTHS(HALF),
    ANY(MAX_CLOCK_FREQUENCY, 120, 4),
    ROW(ADDRESS_BITS, 120, 4, 32, 64, false),
    AT_LEAST(MAX_MEM_ALLOC_SIZE, 120, 8, 32 * KB * KB),
    FLAG(IMAGE_SUPPORT, 120),
    OF_IMAGES(MAX_READ_IMAGE_ARGS, 4, 128),
    OF_IMAGES(MAX_WRITE_IMAGE_ARGS, 4, 8),
    OF_IMAGES(IMAGE2D_MAX_WIDTH, WORD, 8192),
    OF_IMAGES(IMAGE2D_MAX_HEIGHT, WORD, 8192),
    OF_IMAGES(IMAGE3D_MAX_WIDTH, WORD, 2048),
    OF_IMAGES(IMAGE3D_MAX_HEIGHT, WORD, 2048),
    OF_IMAGES(IMAGE3D_MAX_DEPTH, WORD, 2048),
    OF_IMAGES(IMAGE_MAX_BUFFER_SIZE, WORD, 65536),
    OF_IMAGES(IMAGE_MAX_ARRAY_SIZE, WORD, 2048),
    OF_IMAGES(MAX_SAMPLERS, 4, 16),
    AT_LEAST(MAX_PARAMETER_SIZE, 120, WORD, KB),
    AT_LEAST(MEM_BASE_ADDR_ALIGN, 120, 4, 8 * sizeof(cl_long16)),
    ANY(SINGLE_FP_CONFIG, 120, 8),
    ROW(GLOBAL_MEM_CACHE_TYPE, 120, 4, CL_NONE, CL_READ_WRITE_CACHE, false),
    ANY(GLOBAL_MEM_CACHELINE_SIZE, 120, 4),
    ANY(GLOBAL_MEM_CACHE_SIZE, 120, 8),
    ANY(GLOBAL_MEM_SIZE, 120, 8),
    AT_LEAST(MAX_CONSTANT_BUFFER_SIZE, 120, 8, 64 * KB),
    AT_LEAST(MAX_CONSTANT_ARGS, 120, 4, 8),
    ROW(LOCAL_MEM_TYPE, 120, 4, CL_LOCAL, CL_GLOBAL, false),
    AT_LEAST(LOCAL_MEM_SIZE, 120, 8, 32 * KB),
    FLAG(ERROR_CORRECTION_SUPPORT, 120),
    ANY(PROFILING_TIMER_RESOLUTION, 120, WORD),
    FLAG(ENDIAN_LITTLE, 120),
    FLAG(AVAILABLE, 120),
    FLAG(COMPILER_AVAILABLE, 120),
    FLAG(LINKER_AVAILABLE, 120),
    AT_LEAST(EXECUTION_CAPABILITIES, 120, 8, CL_EXEC_KERNEL),
    AT_LEAST(QUEUE_ON_HOST_PROPERTIES, 120, 8, CL_QUEUE_PROFILING_ENABLE),
    AT_LEAST(PRINTF_BUFFER_SIZE, 120, WORD, KB *KB),
    FLAG(PREFERRED_INTEROP_USER_SYNC, 120),
    ANY(PARTITION_MAX_SUB_DEVICES, 120, 4),
    ANY(PARTITION_AFFINITY_DOMAIN, 120, 8),
    ANY(MAX_READ_WRITE_IMAGE_ARGS, 200, 4),
    ANY(IMAGE_PITCH_ALIGNMENT, 200, 4),
    ANY(IMAGE_BASE_ADDRESS_ALIGNMENT, 200, 4),
    ANY(MAX_PIPE_ARGS, 200, 4),
    ANY(PIPE_MAX_ACTIVE_RESERVATIONS, 200, 4),
    ANY(PIPE_MAX_PACKET_SIZE, 200, 4),
    ANY(MAX_GLOBAL_VARIABLE_SIZE, 200, WORD),
    ANY(GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, 200, WORD),
    ANY(QUEUE_ON_DEVICE_PROPERTIES, 200, 8),
    ANY(QUEUE_ON_DEVICE_PREFERRED_SIZE, 200, 4),
    ANY(QUEUE_ON_DEVICE_MAX_SIZE, 200, 4),
    ANY(MAX_ON_DEVICE_QUEUES, 200, 4),
    ANY(MAX_ON_DEVICE_EVENTS, 200, 4),
    ANY(SVM_CAPABILITIES, 200, 8),
    ANY(PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, 200, 4),
    ANY(PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, 200, 4),
    ANY(PREFERRED_LOCAL_ATOMIC_ALIGNMENT, 200, 4),
    ANY(MAX_NUM_SUB_GROUPS, 210, 4),
    FLAG(SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, 210),
    ANY(NUMERIC_VERSION, 300, 4),
    ANY(ATOMIC_MEMORY_CAPABILITIES, 300, 8),
    ANY(ATOMIC_FENCE_CAPABILITIES, 300, 8),
    FLAG(NON_UNIFORM_WORK_GROUP_SUPPORT, 300),
    FLAG(WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, 300),
    FLAG(GENERIC_ADDRESS_SPACE_SUPPORT, 300),
    ANY(DEVICE_ENQUEUE_CAPABILITIES, 300, 8),
    FLAG(PIPE_SUPPORT, 300),
    ANY(PREFERRED_WORK_GROUP_SIZE_MULTIPLE, 300, WORD),
};

void ask_device(Plan *plan) {
  const Profile *profile = plan->delivery.profile;
  Random random = plan_random(plan, "device");
  for (size_t i = 0; i < QUESTIONS; i++) {
    const Property *property = &properties[random_below(&random, COUNT_OF(properties))];
    if (plan->delivery.runtime->version < property->since)
      continue;
    // The embedded profile has lower limits of its own.
    bool has_least = !profile->embedded && (profile->images || !property->is_of_images);
    ask_range(SUBJECT(plan, clGetDeviceInfo, DEVICE),
              (Term){.number = property->name, .text = property->text},
              property->width == WORD ? WORD_SIZE(size_t) : NUMBER(property->width),
              NUMBER(has_least ? property->least : 0),
              property->most == SIZE_MAX ? NO_LIMIT : NUMBER(property->most));
  }
}
