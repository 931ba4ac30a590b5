/*!
[config]
kernel_name: threshold
global_size: 16384 0 0
local_size: 64 0 0
[test]
name: mid grey
arg_out: 0 buffer int[16384] repeat 0 0 255 255
arg_in: 1 buffer int[16384] repeat 0 127 128 255
arg_in: 2 int 128
!*/

kernel void threshold(global int *out, global const int *in, int level) {
    out[get_global_id(0)] = in[get_global_id(0)] >= level ? 255 : 0;
}
