#ifdef cl_khr_extended_async_copies
#define CLVERDICT_COPIES(to, from) \
  event_t __attribute__((overloadable)) async_work_group_copy_2D2D( \
      to void *, size_t, const from void *, size_t, size_t, size_t, size_t, size_t, size_t, event_t); \
  event_t __attribute__((overloadable)) async_work_group_copy_3D3D( \
      to void *, size_t, const from void *, size_t, size_t, size_t, size_t, size_t, size_t, size_t, \
      size_t, size_t, event_t);
CLVERDICT_COPIES(__local, __global)
CLVERDICT_COPIES(__global, __local)
#undef CLVERDICT_COPIES
#endif
#ifdef cl_khr_async_work_group_copy_fence
void __attribute__((overloadable)) async_work_group_copy_fence(cl_mem_fence_flags);
#endif
