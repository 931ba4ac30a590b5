/*!
[config]
kernel_name: count_binned
[test]
name: random pixels
arg_out: 0 buffer int[1] 24
arg_in: 1 buffer uchar[24] random
!*/

kernel void count_binned(global int *total, global const uchar *pixels) {
    int bins[8] = {0};
    for (int i = 0; i < 24; i++) {
        bins[min(pixels[i] / 63, 3)]++;
    }
    *total = bins[0] + bins[1] + bins[2] + bins[3];
}
