// cl_intel_subgroups, and the extensions that add types and address spaces to it.
#define CLVERDICT_F(name) __attribute__((overloadable, convergent)) intel_sub_group_##name
#define CLVERDICT_SHUFFLES(T) \
  T CLVERDICT_F(shuffle)(T, uint); \
  T CLVERDICT_F(shuffle_xor)(T, uint); \
  T CLVERDICT_F(shuffle_up)(T, T, uint); \
  T CLVERDICT_F(shuffle_down)(T, T, uint);
#define CLVERDICT_BROADCAST(T) T CLVERDICT_F(broadcast)(T, uint);
#define CLVERDICT_UP_TO_8(X, T) X(T) X(T##2) X(T##3) X(T##4) X(T##8)
#define CLVERDICT_UP_TO_16(X, T) CLVERDICT_UP_TO_8(X, T) X(T##16)
#define CLVERDICT_SCANS(T, op) \
  T CLVERDICT_F(reduce_##op)(T); \
  T CLVERDICT_F(scan_inclusive_##op)(T); \
  T CLVERDICT_F(scan_exclusive_##op)(T);
#define CLVERDICT_NARROW(T) \
  CLVERDICT_UP_TO_16(CLVERDICT_SHUFFLES, T) CLVERDICT_UP_TO_8(CLVERDICT_BROADCAST, T) \
  CLVERDICT_SCANS(T, add) CLVERDICT_SCANS(T, min) CLVERDICT_SCANS(T, max)
#ifdef cl_intel_subgroup_local_block_io
#define CLVERDICT_LOCAL(...) __VA_ARGS__
#else
#define CLVERDICT_LOCAL(...)
#endif
#ifdef __IMAGE_SUPPORT__
#define CLVERDICT_IMAGE(...) __VA_ARGS__
#else
#define CLVERDICT_IMAGE(...)
#endif
#define CLVERDICT_BLOCK(T, suffix, n) \
  T##n CLVERDICT_F(block_read##suffix##n)(const __global T *); \
  void CLVERDICT_F(block_write##suffix##n)(__global T *, T##n); \
  CLVERDICT_LOCAL(T##n CLVERDICT_F(block_read##suffix##n)(const __local T *); \
                  void CLVERDICT_F(block_write##suffix##n)(__local T *, T##n);) \
  CLVERDICT_IMAGE(T##n CLVERDICT_F(block_read##suffix##n)(__read_only image2d_t, int2); \
                  void CLVERDICT_F(block_write##suffix##n)(__write_only image2d_t, int2, T##n);)
#define CLVERDICT_BLOCKS(T, suffix) \
  CLVERDICT_BLOCK(T, suffix, ) CLVERDICT_BLOCK(T, suffix, 2) \
  CLVERDICT_BLOCK(T, suffix, 4) CLVERDICT_BLOCK(T, suffix, 8)

CLVERDICT_UP_TO_16(CLVERDICT_SHUFFLES, int)
CLVERDICT_UP_TO_16(CLVERDICT_SHUFFLES, uint)
CLVERDICT_UP_TO_16(CLVERDICT_SHUFFLES, float)
CLVERDICT_SHUFFLES(long)
CLVERDICT_SHUFFLES(ulong)
CLVERDICT_BLOCKS(uint, )
#ifdef cl_khr_fp64
CLVERDICT_SHUFFLES(double)
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
CLVERDICT_SHUFFLES(half)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
#endif
#ifdef cl_intel_subgroups_char
CLVERDICT_NARROW(char)
CLVERDICT_NARROW(uchar)
CLVERDICT_BLOCKS(uchar, _uc)
CLVERDICT_BLOCK(uchar, _uc, 16)
#endif
#ifdef cl_intel_subgroups_short
CLVERDICT_NARROW(short)
CLVERDICT_NARROW(ushort)
CLVERDICT_BLOCKS(ushort, _us)
#endif
#ifdef cl_intel_subgroups_long
CLVERDICT_BLOCKS(ulong, _ul)
#endif
#if defined(cl_intel_subgroups_char) || defined(cl_intel_subgroups_short) || defined(cl_intel_subgroups_long)
CLVERDICT_BLOCKS(uint, _ui)
#endif
