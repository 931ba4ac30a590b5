/* Does what its first argument names, and then ends in the way of its second: abort, segv, kill or _exit. */
#include <atomic>
#include <csignal>
#include <iostream>
#include <stdio_ext.h>
#include <string>
#include <unistd.h>

#include "device.h"
#include <CL/cl_icd.h>

static std::atomic<bool> called_back;

static void CL_CALLBACK note(cl_event, cl_int, void *) {
    called_back = true;
}

static void poll(cl_api_clGetEventInfo ask, cl_event event) {
    for (cl_int status = CL_QUEUED; status != CL_COMPLETE; sched_yield()) {
        REQUIRE(!ask(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr));
    }
}

/* Two kernels finish, and the program learns of it in the given way. Forty others never start. */
static void finish_beside_blocked(const std::string &way, bool out_of_order) {
    const cl_command_queue_properties flags = out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
    const cl_command_queue held = clCreateCommandQueue(context, device, flags, nullptr);
    const cl_command_queue free = out_of_order ? held : queue;
    const cl_event gate = clCreateUserEvent(context, nullptr);
    const cl_kernel spin = kernel_named("spin");
    const size_t one = 1;
    for (int i = 0; i < 40; i++) {
        REQUIRE(!clEnqueueNDRangeKernel(held, spin, 1, nullptr, &one, &one, 1, &gate, nullptr));
    }
    numbers = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(cl_int), nullptr, nullptr);
    const cl_kernel fill = kernel_named("fill");
    const cl_event start = clCreateUserEvent(context, nullptr);
    cl_event first, last;
    REQUIRE(!clEnqueueNDRangeKernel(free, fill, 1, nullptr, &one, &one, 1, &start, &first));
    REQUIRE(!clEnqueueNDRangeKernel(free, fill, 1, nullptr, &one, &one, 1, &first, &last));
    if (way == "callback") {
        REQUIRE(!clSetEventCallback(last, CL_COMPLETE, note, nullptr));
    }
    REQUIRE(!clFlush(free) && !clSetUserEventStatus(start, CL_COMPLETE));
    if (way == "wait") {
        REQUIRE(!clWaitForEvents(1, &last));
    } else if (way == "read") {
        cl_int number;
        REQUIRE(!clEnqueueReadBuffer(free, numbers, CL_TRUE, 0, sizeof number, &number, 1, &last, nullptr));
    } else if (way == "poll") {
        poll(clGetEventInfo, last);
    } else if (way == "callback") {
        while (!called_back) {
            sched_yield();
        }
    } else {
        /* Straight to the driver, so the layer sees no wait. */
        poll((*reinterpret_cast<cl_icd_dispatch **>(last))->clGetEventInfo, last);
    }
}

static void print(const std::string &way) {
    run("fill", 1);
    if (way == "lines") {
        printf("row %d\n", 17);
        puts("of puts");
        std::cout << "of cout\n";
    } else if (way == "unsynced") {
        std::cout << "of cout " << 17 << '\n';
    } else {
        printf("row %d...", 17);
        while (way == "hang" && __fpending(stdout) > 0) {
            usleep(1000);
        }
    }
}

int main(int count, char **arguments) {
    REQUIRE(count >= 3);
    const std::string way = arguments[1], end = arguments[2];
    if (way == "unsynced") {
        std::ios::sync_with_stdio(false);
    }
    printf("start\n");
    fflush(stdout);
    open_device();
    if (count > 3) {
        finish_beside_blocked(way, std::string(arguments[3]) == "out-of-order");
    } else {
        print(way);
    }
    if (end == "abort") {
        abort();
    } else if (end == "segv") {
        *static_cast<volatile int *>(nullptr) = 1;
    } else if (end == "kill") {
        raise(SIGKILL);
    }
    _exit(3);
}
