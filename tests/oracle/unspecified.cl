/*!
[config]
name: values that each driver may choose

[test]
name: the fourth half of vstorea_half3
kernel_name: store_three
arg_in: 0 buffer ushort[8] repeat 9
arg_out: 0 buffer ushort[8] 15360 15360 15360 0 15360 15360 15360 9
# known: 0 exact exact exact unknown exact exact exact exact

[test]
name: which needs room too
kernel_name: store_aligned
arg_in: 0 buffer ushort[3] repeat 0
# fault: out-of-bounds access

[test]
name: the bytes of a union past the member that was stored
kernel_name: unions
arg_out: 0 buffer uint[6] 1 0 2 7 0 3
# known: 0 exact unknown exact exact unknown exact

[test]
name: also in a buffer
kernel_name: union_in_buffer
arg_in: 0 buffer uint[2] 5 5
arg_out: 0 buffer uint[2] 1 0
# known: 0 exact unknown

[test]
name: FP_ILOGB0 and FP_ILOGBNAN
kernel_name: ilogb_names
arg_out: 0 buffer int[3] 0 0 0
# known: 0 unknown

[test]
name: a constant of several characters
kernel_name: characters
arg_in: 0 buffer int[1] repeat 0
# fault: depends on the driver's choice

[test]
name: an escape that C99 lacks
kernel_name: escape
arg_in: 0 buffer int[1] repeat 0
# fault: depends on the driver's choice

[test]
name: a constant float that is out of range as an int
kernel_name: out_of_range
arg_out: 0 buffer int[1] 0
# known: 0 unknown

[test]
name: an integer that is out of range for a signed type wraps
kernel_name: narrow
arg_in: 1 int 200
arg_out: 0 buffer char[1] -56
!*/

kernel void store_three(global half *out) {
  vstorea_half3((float3)1, 0, out);
  vstore_half3((float3)1, 0, out + 4);
}

kernel void store_aligned(global half *out) { vstorea_half3((float3)1, 0, out); }

typedef union {
  uint word, pair[2];
  ulong whole;
  struct {
    ushort low, high;
  } halves;
} Overlay;

kernel void unions(global uint *out) {
  Overlay u;
  u.whole = 7UL << 32;
  u.word = 1;
  out[0] = u.pair[0];
  out[1] = u.pair[1];
  u.whole = 7UL << 32;
  u.pair[0] = 2;
  out[2] = u.pair[0];
  out[3] = u.pair[1];
  u.halves.low = 3;
  out[4] = u.pair[1];
  out[5] = u.word;
}

kernel void union_in_buffer(global Overlay *out) { out[get_global_id(0)].word = 1; }

kernel void ilogb_names(global int *out) {
  out[0] = FP_ILOGB0;
  out[1] = FP_ILOGBNAN;
  out[2] = FP_ILOGB0 == INT_MIN;
}

kernel void characters(global int *out) { *out = 'ab'; }

kernel void escape(global int *out) { *out = '\q'; }

kernel void out_of_range(global int *out) { *out = (int)1e20f; }

kernel void narrow(global char *out, int x) { *out = x; }
