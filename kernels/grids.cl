// Ranges of two and three dimensions, with offsets, over buffers and images.

// Where each work-item believes that it is.
kernel void locate(global uint4 *places) {
  size_t index = 0;
  uint4 place = (uint4)(0, 0, 0, get_work_dim());
  for (int axis = 2; axis >= 0; axis--) {
    index = index * get_global_size(axis) + get_global_id(axis) - get_global_offset(axis);
    place.xyz = place.xyz * 1021 + (uint3)(get_global_id(axis), get_local_id(axis), get_group_id(axis));
  }
  places[index] = place;
}

kernel void sharpen(read_only image2d_t picture, global float4 *sharpened, int width) {
  const sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  if (at.x >= width)
    return;
  float4 around = read_imagef(picture, edge, at - (int2)(1, 0)) +
                  read_imagef(picture, edge, at + (int2)(1, 0));
  sharpened[at.y * width + at.x] = 4 * read_imagef(picture, edge, at) - around;
}
