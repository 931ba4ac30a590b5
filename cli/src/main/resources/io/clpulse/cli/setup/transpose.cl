/*!
[config]
kernel_name: transpose
dimensions: 2
local_size: 1 1 0
[test]
name: square
global_size: 2 2 0
arg_out: 0 buffer int[4] 1 3 2 4
arg_in: 1 buffer int[4] 1 2 3 4
[test]
name: tall
global_size: 2 3 0
arg_out: 0 buffer int[6] 1 3 5 2 4 6
arg_in: 1 buffer int[6] 1 2 3 4 5 6
!*/

kernel void transpose(global int *out, global const int *in) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int width = get_global_size(0), height = get_global_size(1);
    out[x * height + y] = in[y * width + x];
}
