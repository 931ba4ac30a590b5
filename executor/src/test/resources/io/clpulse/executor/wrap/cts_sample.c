/* Takes arguments and prints as a Khronos CTS program does. */
#include <stdbool.h>
#include <string.h>

#include "device.h"

static const char *const names[] = {"copy_first", "copy_crashes", "copy_fails", "copy_last", "other"};

static bool is_chosen(const char *name, int count, char **arguments) {
    for (int i = 1; i < count; i++) {
        const size_t length = strcspn(arguments[i], "*");
        if (arguments[i][length] ? strncmp(name, arguments[i], length) == 0 : strcmp(name, arguments[i]) == 0) {
            return true;
        }
    }
    return count == 1;
}

static void save(const char *path, int count, char **arguments) {
    FILE *const file = fopen(path, "w");
    REQUIRE(file);
    fprintf(file, "{\"cmd\": \"%s\", \"results\": {", arguments[0]);
    const char *comma = "";
    for (int i = 0; i < 5; i++) {
        if (is_chosen(names[i], count, arguments)) {
            fprintf(file, "%s\"%s\": \"%s\"", comma, names[i], i == 2 ? "fail" : "pass");
            comma = ", ";
        }
    }
    fputs("}}\n", file);
    fclose(file);
}

int main(int count, char **arguments) {
    if (count > 1 && strcmp(arguments[1], "-list") == 0) {
        printf("Usage: %s [<test name>*] [pid<num>] [id<num>] [<device type>]\n\nTest names:\n", arguments[0]);
        for (int i = 0; i < 5; i++) {
            printf("\t%s\n", names[i]);
        }
        return 0;
    }
    REQUIRE(count > 1 && strcmp(arguments[--count], "cpu") == 0);
    puts(" Initializing random seed to 0.");
    puts("Requesting CPU device based on command line for platform index 0 and device index 0");
    puts("Compute Device Name = Sample, Compute Device Vendor = None, Compute Device Version = OpenCL 3.0, "
         "CL C Version = OpenCL C 1.2");
    open_device();
    int ran = 0, failed = 0;
    for (int i = 0; i < 5; i++) {
        if (is_chosen(names[i], count, arguments)) {
            printf("%s...\n", names[i]);
            fflush(stdout);
            run(i == 1 ? "stray" : "fill", i + 1);
            puts("CL_PROFILING_COMMAND_QUEUED: 1 CL_PROFILING_COMMAND_SUBMIT: 2 CL_PROFILING_COMMAND_START: 3 "
                 "CL_PROFILING_COMMAND_END: 4 CL_DEVICE_PROFILING_TIMER_RESOLUTION: 1");
            printf("%s %s\n", names[i], i == 2 ? "FAILED" : "passed");
            ran++;
            failed += i == 2;
        }
    }
    const char *const report = getenv("CL_CONFORMANCE_RESULTS_FILENAME");
    if (report) {
        save(report, count, arguments);
    }
    if (ran == 1) {
        puts(failed ? "FAILED test." : "PASSED test.");
    } else {
        printf("%s %d of %d tests.\n", failed ? "FAILED" : "PASSED", failed ? failed : ran, ran);
    }
    return failed > 0;
}
