/*!
[config]
kernel_name: blur
global_size: 16384 0 0
local_size: 64 0 0
[test]
name: flat image
arg_out: 0 buffer int[16384] repeat 7
arg_in: 1 buffer int[16384] repeat 7
!*/

#define RADIUS 4
#define WIDTH 128

kernel void blur(global int *out, global const int *in) {
    const int x = get_global_id(0) % WIDTH, y = get_global_id(0) / WIDTH;
    int sum = 0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++) {
        for (int dx = -RADIUS; dx <= RADIUS; dx++) {
            sum += in[clamp(y + dy, 0, WIDTH - 1) * WIDTH + clamp(x + dx, 0, WIDTH - 1)];
        }
    }
    out[y * WIDTH + x] = sum / ((2 * RADIUS + 1) * (2 * RADIUS + 1));
}
