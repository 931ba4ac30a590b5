/*!
[config]
name: Work-item ids
clc_version_min: 11

# Each work-item writes its ids along z, y and x as the digits of one number, after a leading 1.

[test]
name: global id in 1D
kernel_name: global_ids
dimensions: 1
global_size: 8 0 0
local_size: 2 0 0
arg_out: 0 buffer int[8] 1000 1001 1002 1003 1004 1005 1006 1007

[test]
name: local id in 1D
kernel_name: local_ids
dimensions: 1
global_size: 8 0 0
local_size: 2 0 0
arg_out: 0 buffer int[8] 1000 1001 1000 1001 1000 1001 1000 1001

[test]
name: group id in 1D
kernel_name: group_ids
dimensions: 1
global_size: 8 0 0
local_size: 2 0 0
arg_out: 0 buffer int[8] 1000 1000 1001 1001 1002 1002 1003 1003

[test]
name: global id in 2D
kernel_name: global_ids
dimensions: 2
global_size: 4 4 0
local_size: 2 2 0
arg_out: 0 buffer int[16] 1000 1001 1002 1003 1010 1011 1012 1013 \
                          1020 1021 1022 1023 1030 1031 1032 1033

[test]
name: local id in 2D
kernel_name: local_ids
dimensions: 2
global_size: 4 4 0
local_size: 2 2 0
arg_out: 0 buffer int[16] 1000 1001 1000 1001 1010 1011 1010 1011 \
                          1000 1001 1000 1001 1010 1011 1010 1011

[test]
name: group id in 2D
kernel_name: group_ids
dimensions: 2
global_size: 4 4 0
local_size: 2 2 0
arg_out: 0 buffer int[16] 1000 1000 1001 1001 1000 1000 1001 1001 \
                          1010 1010 1011 1011 1010 1010 1011 1011

[test]
name: global id in 3D
kernel_name: global_ids
dimensions: 3
global_size: 4 2 4
local_size: 2 1 2
arg_out: 0 buffer int[32] 1000 1001 1002 1003 1010 1011 1012 1013 \
                          1100 1101 1102 1103 1110 1111 1112 1113 \
                          1200 1201 1202 1203 1210 1211 1212 1213 \
                          1300 1301 1302 1303 1310 1311 1312 1313

[test]
name: local id in 3D
kernel_name: local_ids
dimensions: 3
global_size: 4 2 4
local_size: 2 1 2
arg_out: 0 buffer int[32] 1000 1001 1000 1001 1000 1001 1000 1001 \
                          1100 1101 1100 1101 1100 1101 1100 1101 \
                          1000 1001 1000 1001 1000 1001 1000 1001 \
                          1100 1101 1100 1101 1100 1101 1100 1101

[test]
name: group id in 3D
kernel_name: group_ids
dimensions: 3
global_size: 4 2 4
local_size: 2 1 2
arg_out: 0 buffer int[32] 1000 1000 1001 1001 1010 1010 1011 1011 \
                          1000 1000 1001 1001 1010 1010 1011 1011 \
                          1100 1100 1101 1101 1110 1110 1111 1111 \
                          1100 1100 1101 1101 1110 1110 1111 1111

[test]
name: global id with an offset
kernel_name: global_ids
dimensions: 3
global_size: 4 2 4
local_size: 2 1 2
global_offset: 5 3 1
arg_out: 0 buffer int[32] 1135 1136 1137 1138 1145 1146 1147 1148 \
                          1235 1236 1237 1238 1245 1246 1247 1248 \
                          1335 1336 1337 1338 1345 1346 1347 1348 \
                          1435 1436 1437 1438 1445 1446 1447 1448

[test]
name: global id in groups that the driver chooses
kernel_name: global_ids
dimensions: 2
global_size: 3 5 0
local_size: NULL
arg_out: 0 buffer int[15] 1000 1001 1002 1010 1011 1012 1020 1021 \
                          1022 1030 1031 1032 1040 1041 1042

[test]
name: dimensions, global size, local size and groups
kernel_name: sizes
dimensions: 3
global_size: 6 4 2
local_size: 3 1 2
arg_out: 0 buffer int4[48] repeat 3 1246 1213 1142
!*/

#define DIGITS(query) (int)(1000 + query(2) * 100 + query(1) * 10 + query(0))

size_t along(uint dimension) { return get_global_id(dimension) - get_global_offset(dimension); }

size_t place(void) { return (along(2) * get_global_size(1) + along(1)) * get_global_size(0) + along(0); }

kernel void global_ids(global int *out) { out[place()] = DIGITS(get_global_id); }

kernel void local_ids(global int *out) { out[place()] = DIGITS(get_local_id); }

kernel void group_ids(global int *out) { out[place()] = DIGITS(get_group_id); }

kernel void sizes(global int4 *out) {
  out[place()] = (int4)((int)get_work_dim(), DIGITS(get_global_size), DIGITS(get_local_size), DIGITS(get_num_groups));
}
