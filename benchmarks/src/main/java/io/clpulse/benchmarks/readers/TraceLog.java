package io.clpulse.benchmarks.readers;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** Writes a log like that of OpenCV's tests with the API trace on: some 70 lines and two launches in each test. */
final class TraceLog {
    private static final int TESTS = 2000;
    private static final int ARGUMENTS = 28;
    private static final List<String> KERNELS = List.of("blur_rows", "blur_columns");
    private static final String CALL = "OpenCV(OpenCL:0): ";

    record Contents(long bytes, long verdicts, long launches) {}

    private final Random random = new Random(1);
    private final Writer out;

    private TraceLog(Writer out) {
        this.out = out;
    }

    /** Repeats all tests until the file has at least this many bytes. */
    static Contents write(Path file, long bytes) throws IOException {
        long iterations = 0;
        try (Writer out = Files.newBufferedWriter(file)) {
            TraceLog log = new TraceLog(out);
            while (Files.size(file) < bytes) {
                log.writeIteration(++iterations);
                out.flush();
            }
        }
        return new Contents(Files.size(file), iterations * TESTS, iterations * TESTS * KERNELS.size());
    }

    private void writeIteration(long iteration) throws IOException {
        out.write("\nRepeating all tests (iteration " + iteration + ") . . .\n\n");
        out.write("[==========] Running " + TESTS + " tests from 1 test case.\n");
        out.write("[----------] Global test environment set-up.\n");
        int failed = 0;
        for (int test = 0; test < TESTS; test++) {
            String name = "OCL_Filter/Blur.Mat/" + test;
            out.write("[ RUN      ] " + name + ", where GetParam() = (1280x720, CV_32F, " + test + ")\n");
            for (String kernel : KERNELS) {
                writeLaunch(kernel);
            }
            boolean fails = random.nextInt(100) == 0;
            failed += fails ? 1 : 0;
            out.write(fails ? "test_blur.cpp:88: Failure\nExpected: (error) <= (0.001), actual: 0.25 vs 0.001\n" : "");
            out.write((fails ? "[  FAILED  ] " : "[       OK ] ") + name + " (" + random.nextInt(90) + " ms)\n");
        }
        out.write("[----------] Global test environment tear-down\n");
        out.write("[==========] " + TESTS + " tests from 1 test case ran. (90000 ms total)\n");
        out.write("[  PASSED  ] " + (TESTS - failed) + " tests.\n");
        out.write(failed == 0 ? "" : "[  FAILED  ] " + failed + " tests, listed below:\n");
    }

    private void writeLaunch(String kernel) throws IOException {
        String handle = "0x" + Long.toHexString(random.nextLong() >>> 24);
        out.write(CALL + "clCreateBuffer(capacity=3686400) => " + handle + "\n");
        out.write(CALL + "clCreateKernel('" + kernel + "')\n");
        for (int index = 0; index < ARGUMENTS; index++) {
            out.write(CALL + "clSetKernelArg('" + kernel + "', arg_index=" + index + ", cl_mem=" + handle + ")\n");
        }
        out.write(CALL + "clEnqueueNDRangeKernel('" + kernel
                + "', dims=2, globalsize=1280x720x1, localsize=16x8x1) sync=false\n");
        out.write(CALL + "clReleaseKernel(handle)\n");
        out.write(CALL + "clEnqueueMapBuffer(handle=" + handle + ", sz=3686400) => 0x7ffd800000\n");
        out.write(CALL + "clReleaseMemObject(entry.clBuffer_)\n");
    }
}
