/*!
[config]
kernel_name: sharpen
global_size: 16384 0 0
local_size: 64 0 0
[test]
name: stripes
arg_out: 0 buffer int[16384] repeat -10 40
arg_in: 1 buffer int[16384] repeat 10 20
!*/

kernel void sharpen(global int *out, global const int *in) {
    const int x = get_global_id(0), width = get_global_size(0);
    out[x] = 3 * in[x] - in[(x + width - 1) % width] - in[(x + 1) % width];
}
