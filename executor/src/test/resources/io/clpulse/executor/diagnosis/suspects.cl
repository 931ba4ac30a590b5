// One program for all cases. The faulty driver changes what FAULT stands for.
#define FAULT 0
#if WIDE
typedef double real;
#else
typedef float real;
#endif

kernel void copy(global int *out, global const int *in) { out[get_global_id(0)] = in[get_global_id(0)]; }

// Under the fault it is off by so many ULP.
kernel void scale(global real *out, global const real *in, int ulps) {
    size_t i = get_global_id(0);
    out[i] = as_float(as_int(in[i] * 3) + FAULT * ulps);
}

// Under the fault it is fused, as another device may do. The result is nothing but rounding.
kernel void residue(global float *out, global const float *in) {
    size_t i = get_global_id(0);
    volatile float square = in[i] * in[i];
    volatile float again = in[i] * in[i];
    out[i] = (FAULT ? fma(in[i], in[i], -again) : square - again) + (in[i] - in[i ^ 1]);
}

// One of the two drivers takes a denormal for zero: the faulty one, or the healthy one if swapped.
kernel void direction(global float *out, global const float *in, int swapped) {
    size_t i = get_global_id(0);
    out[i] = FAULT != swapped && !isnormal(in[i]) ? 0 : sign(in[i]);
}

kernel void shade(write_only image2d_t out, read_only image2d_t in, sampler_t sampler) {
    int2 at = (int2)(get_global_id(0), 0);
    write_imagef(out, at, read_imagef(in, sampler, at) + FAULT);
}

kernel void leak(global int *out, local volatile int *scratch) {
    size_t i = get_global_id(0);
    out[i] = i == 1 ? scratch[5] : 7;
}

kernel void overrun(global int *out) { out[get_global_id(0) + 1] = 0; }

kernel void race(global volatile int *sum) {
    for (int i = 0; i < 20000; i++) {
        *sum += 1;
    }
}

void dawdle(void) {
    for (volatile int i = 0; i < 20000; i++) {
    }
}

kernel void queue_up(global int *count, global int *out) {
    dawdle();
    out[atomic_inc(count)] = get_global_id(0);
}

kernel void follow(global int *out, global const int *in) { out[0] = in[(long)in[0] << 12]; }
