// Integer and float built-ins, conversions, and a struct whose members have padding between them.

kernel void mix_bits(global const uint4 *words, global uint4 *mixed, uint key, uchar rounds) {
  uint4 state = words[get_global_id(0)];
  for (uint turn = 0; turn < rounds % 8; turn++) {
    state = rotate(state ^ key, state.yzwx) + mul_hi(state.wzyx, (uint4)0x9e3779b9);
    state = select(state, add_sat(state, clz(state)), state.zwxy < state);
  }
  mixed[get_global_id(0)] = state + popcount(state);
}

kernel void quantise(global const float4 *samples, global short4 *levels, float gain) {
  float4 scaled = samples[get_global_id(0)] * gain;
  levels[get_global_id(0)] = convert_short4_sat_rte(select(scaled, (float4)0, isnan(scaled)));
}

typedef struct {
  float2 position, velocity;
  uchar bounces;
  int age;
} Particle;

kernel void move_particles(global Particle *particles, float seconds, float floor_height) {
  Particle particle = particles[get_global_id(0)];
  float2 travel = particle.velocity * seconds;
  if (particle.position.y < floor_height) {
    particle.velocity.y = fabs(particle.velocity.y);
    particle.bounces++;
  }
  particle.position += travel;
  particle.age = add_sat(particle.age, 1);
  particles[get_global_id(0)] = particle;
}
