package io.clpulse.executor.trace;

import java.util.List;

/** The names of OpenCL's CL_COMMAND_ constants. */
final class CommandNames {
    private static final int FIRST = 0x11F0;
    private static final int COMMAND_BUFFER = 0x12A8;
    private static final List<String> NAMES = List.of("""
            ndrange_kernel task native_kernel read_buffer write_buffer copy_buffer read_image write_image copy_image
            copy_image_to_buffer copy_buffer_to_image map_buffer map_image unmap_mem_object marker acquire_gl_objects
            release_gl_objects read_buffer_rect write_buffer_rect copy_buffer_rect user barrier migrate_mem_objects
            fill_buffer fill_image svm_free svm_memcpy svm_memfill svm_map svm_unmap""".split("\\s+"));

    private CommandNames() {}

    static String of(int type) {
        if (type == COMMAND_BUFFER) {
            return "command_buffer";
        }
        return type >= FIRST && type < FIRST + NAMES.size() ? NAMES.get(type - FIRST) : "unknown";
    }
}
