// A GoogleTest program with every kind of trouble. Tests choose theirs with a filter.
#include <gtest/gtest.h>
#include <unistd.h>

#include "device.h"

// Each execution uses up one character of the file that SAMPLE_SCRIPT names, and fails on an F.
static bool script_says_pass() {
    FILE *script = fopen(getenv("SAMPLE_SCRIPT"), "r+");
    int next;
    while ((next = fgetc(script)) == '.') {
    }
    if (next != EOF) {
        fseek(script, -1, SEEK_CUR);
        fputc('.', script);
    }
    fclose(script);
    return next != 'F';
}

TEST(Trouble, First) {
    run("fill", 1);
}

TEST(Trouble, Flaky) {
    run("fill", 2);
    EXPECT_TRUE(script_says_pass());
}

TEST(Trouble, Crashes) {
    run("stray", 3);
}

TEST(Trouble, DISABLED_Never) {
    FAIL();
}

TEST(Trouble, Hangs) {
    run("spin", 4);
}

TEST(Trouble, Quits) {
    exit(0);
}

TEST(Trouble, Last) {
    run("fill", 5);
}

struct BadFixture : testing::Test {
    static void SetUpTestSuite() {
        abort();
    }
};

TEST_F(BadFixture, One) {}
TEST_F(BadFixture, Two) {}

TEST(Late, SometimesAborts) {
    if (!script_says_pass()) {
        abort();
    }
}

TEST(Late, ExitsBadlyAfterwards) {
    atexit([] { _exit(23); });
}

TEST(Late, Passes) {}

TEST(Late, StartsHelper) {
    FILE *helper = popen(getenv("SAMPLE_HELPER"), "r");
    while (fgetc(helper) != EOF) {
    }
    EXPECT_EQ(pclose(helper), 0);
}

struct Tiny : testing::TestWithParam<int> {};

// Waits for nothing, so that it is over in microseconds.
TEST_P(Tiny, Launches) {
    static const cl_kernel kernel = kernel_named("fill");
    for (int i = 0; i < 3; i++) {
        enqueue(queue, kernel, GetParam() + 1, NULL);
    }
}

INSTANTIATE_TEST_SUITE_P(Many, Tiny, testing::Range(0, 1000));

struct Device : testing::Environment {
    void SetUp() override {
        if (!getenv("SAMPLE_WITHOUT_DEVICE")) {
            open_device();
        }
    }

    void TearDown() override {
        clFinish(queue);
    }
};

static const testing::Environment *const environment = testing::AddGlobalTestEnvironment(new Device);
