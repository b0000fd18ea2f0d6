// Each kernel has a fault under PLANT, which only the driver is given: see test_planted.c.

kernel void odd_group(global uint *out, global const uint *in) {
  size_t i = get_global_id(0);
  uint value = in[i] * 3;
#ifdef PLANT
  value += get_local_size(0) > 1 && get_local_size(0) % 2;
#endif
  out[i] = value;
}

kernel void with_offset(global uint *out) {
  size_t i = get_global_id(0);
#ifdef PLANT
  out[i] = i - get_global_offset(0);
#else
  out[i] = i;
#endif
}

kernel void three_dimensions(global uint *out) {
  size_t i = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) +
             get_global_id(0);
  uint value = i;
#ifdef PLANT
  value += get_global_size(2) > 1;
#endif
  out[i] = value;
}

kernel void edge_value(global int *out, global const int *in) {
  size_t i = get_global_id(0);
  int value = in[i] >> 1;
#ifdef PLANT
  value += in[i] == INT_MIN;
#endif
  out[i] = value;
}

kernel void one_ulp(global float *out, global const float *a, global const float *b) {
  size_t i = get_global_id(0);
  float sum = a[i] + b[i];
#ifdef PLANT
  sum = as_float(as_uint(sum) ^ isnormal(sum));
#endif
  out[i] = sum;
}

kernel void missing_store(global int *out) {
#ifdef PLANT
  if (get_global_id(0) == 3)
    return;
#endif
  out[get_global_id(0)] = 0;
}

kernel void stray_store(global int *out) {
  size_t i = get_global_id(0);
  out[i] = 7;
#ifdef PLANT
  if (i == 0)
    out[-1] = 7;
#endif
}

kernel void crashes(global uint *out, uint n) {
  out[get_global_id(0)] = n;
#ifdef PLANT
  if (get_local_size(0) > 1 && get_local_size(0) % 2)
    *(global volatile uint *)(size_t)(n % 16 * 4) = 0;
#endif
}

kernel void hangs(global uint *out) {
  out[get_global_id(0)] = 1;
#ifdef PLANT
  for (;;)
    ((global volatile uint *)out)[get_global_id(0)]++;
#endif
}
