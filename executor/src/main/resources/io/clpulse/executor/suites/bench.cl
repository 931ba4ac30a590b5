kernel void store_one(global int *out, int value) { *out = value; }

kernel void copy_salted(global const int4 *in, global int4 *out, int salt) {
  size_t i = get_global_id(0);
  out[i] = in[i] ^ salt;
}

/* 64 independent chains. The factor is 1, which the compiler cannot know. */
kernel void mad_chains(global int *out, float factor, int rounds, float step, int mark) {
  float16 a = (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) + (float)(get_global_id(0) & 0xff);
  float16 b = a + 16.0f;
  float16 c = a + 32.0f;
  float16 d = a + 48.0f;
  for (int round = 0; round < rounds; round++) {
    a = a * factor + step;
    b = b * factor + step;
    c = c * factor + step;
    d = d * factor + step;
  }
  float16 all = a + b + c + d;
  float8 eight = all.lo + all.hi;
  float4 four = eight.lo + eight.hi;
  out[get_global_id(0)] = (int)(four.x + four.y + four.z + four.w) ^ mark;
}
