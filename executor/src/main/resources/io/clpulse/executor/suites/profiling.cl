#define REVERSE_AS(type) ((global type *)out)[get_global_size(0) - 1 - i] = ((global const type *)in)[i]

/* One kernel serves all widths of a type, because some drivers take long to compile each kernel. */
#define REVERSE(type)                                                              \
  kernel void reverse_##type(global const type *in, global type *out, int width) { \
    size_t i = get_global_id(0);                                                   \
    if (width == 1)                                                                \
      REVERSE_AS(type);                                                            \
    else if (width == 2)                                                           \
      REVERSE_AS(type##2);                                                         \
    else if (width == 4)                                                           \
      REVERSE_AS(type##4);                                                         \
    else if (width == 8)                                                           \
      REVERSE_AS(type##8);                                                         \
    else                                                                           \
      REVERSE_AS(type##16);                                                        \
  }

REVERSE(char)
REVERSE(uchar)
REVERSE(short)
REVERSE(ushort)
REVERSE(int)
REVERSE(uint)
REVERSE(float)
#if !defined(__EMBEDDED_PROFILE__) || defined(cles_khr_int64)
REVERSE(long)
REVERSE(ulong)
#endif

typedef struct {
  int count;
  float weight;
} pair;

kernel void reverse_struct(global const pair *in, global pair *out, int width) {
  size_t i = get_global_id(0);
  REVERSE_AS(pair);
}

kernel void blur(global const uchar *in, global uchar *out) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  int side = get_global_size(0);
  float sum = 0.0f;
  for (int down = -1; down <= 1; down++) {
    for (int right = -1; right <= 1; right++) {
      float weight = (down == 0 ? 0.5f : 0.25f) * (right == 0 ? 0.5f : 0.25f);
      sum += weight * in[min(max(y + down, 0), side - 1) * side + min(max(x + right, 0), side - 1)];
    }
  }
  out[y * side + x] = convert_uchar_sat_rte(sum);
}
