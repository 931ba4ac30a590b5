/*!
[config]
name: Function calls
global_size: 4 0 0
local_size: 4 0 0

[test]
name: scalars of mixed widths
kernel_name: scalars
arg_in: 1 char -3
arg_in: 2 ushort 60000
arg_in: 3 float 2.5
arg_out: 0 buffer int[4] 60002 60003 60004 60005

[test]
name: vector in and out
kernel_name: vectors
arg_in: 1 buffer float4[4] 1 2 3 4  5 6 7 8  -1 -2 -3 -4  0.5 0.25 0 8
arg_out: 0 buffer float4[4] 8 6 4 2  16 14 12 10  -8 -6 -4 -2  16 0 0.5 1

[test]
name: struct by value and returned
kernel_name: structs
arg_out: 0 buffer int2[4] 7 0  7 11  7 22  7 33

[test]
name: result through a private pointer
kernel_name: private_pointer
arg_in: 1 buffer int[4] 17 5 100 3
arg_out: 0 buffer int2[4] 3 2  1 0  20 0  0 3

[test]
name: nested calls in a loop
kernel_name: nested
arg_in: 0 buffer int[4] 0 1 4 10
arg_out: 0 buffer int[4] 0 1 30 385

[test]
name: more arguments than registers
kernel_name: many
arg_out: 0 buffer int[4] 572 650 728 806

[test]
name: barrier inside a function
kernel_name: exchange
arg_in: 1 int4 NULL
arg_out: 0 buffer int[4] 30 20 10 0
!*/

#define CALLED __attribute__((noinline))

typedef struct {
  char tag;
  int amount;
} tagged;

CALLED int combine(char small, ushort large, float scale, int id) { return small + large + (int)(2 * scale) + id; }

CALLED float4 mirror(float4 value) { return 2.0f * value.wzyx; }

CALLED tagged grow(tagged value) {
  value.amount *= 11;
  return value;
}

CALLED int divide(int value, int divisor, int *rest) {
  *rest = value % divisor;
  return value / divisor;
}

CALLED int square(int value) { return value * value; }

CALLED int sum_of_squares(int last) {
  int sum = 0;
  for (int value = 1; value <= last; value++) {
    sum += square(value);
  }
  return sum;
}

CALLED int weigh(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k, int l) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k + 12 * l;
}

int swap_with_opposite(local int *slots, int value) {
  slots[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  return slots[get_local_size(0) - 1 - get_local_id(0)];
}

kernel void scalars(global int *out, char small, ushort large, float scale) {
  out[get_global_id(0)] = combine(small, large, scale, get_global_id(0));
}

kernel void vectors(global float4 *out, global const float4 *in) {
  out[get_global_id(0)] = mirror(in[get_global_id(0)]);
}

kernel void structs(global int2 *out) {
  tagged before = {7, get_global_id(0)};
  tagged after = grow(before);
  out[before.amount] = (int2)(after.tag, after.amount);
}

kernel void private_pointer(global int2 *out, global const int *in) {
  int rest;
  int quotient = divide(in[get_global_id(0)], 5, &rest);
  out[get_global_id(0)] = (int2)(quotient, rest);
}

kernel void nested(global int *values) { values[get_global_id(0)] = sum_of_squares(values[get_global_id(0)]); }

kernel void many(global int *out) {
  int n = get_global_id(0);
  out[n] = weigh(n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7, n + 8, n + 9, n + 10, n + 11);
}

kernel void exchange(global int *out, local int *slots) {
  out[get_global_id(0)] = swap_with_opposite(slots, 10 * get_global_id(0));
}
