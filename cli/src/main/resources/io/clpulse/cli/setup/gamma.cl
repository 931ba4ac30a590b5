/*!
[config]
kernel_name: apply_gamma
global_size: 16384 0 0
local_size: 64 0 0
[test]
name: squares
arg_out: 0 buffer float[16384] repeat 0.0625 0.25 0.5625 1.0 tolerance 16 ulp
arg_in: 1 buffer float[16384] repeat 0.25 0.5 0.75 1.0
arg_in: 2 float 2.0
!*/

kernel void apply_gamma(global float *out, global const float *in, float exponent) {
    out[get_global_id(0)] = pow(in[get_global_id(0)], exponent);
}
