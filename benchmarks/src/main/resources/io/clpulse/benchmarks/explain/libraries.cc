// Tests of OpenCV's and CLBlast's own kernels against the host, and tests that fail through no fault of a kernel.
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast.h>
#include <gtest/gtest.h>

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

static cv::Mat noise(int type, int seed, int rows = 48, int columns = 64) {
    cv::Mat image(rows, columns, type);
    cv::RNG(seed).fill(image, cv::RNG::UNIFORM, 0, CV_MAT_DEPTH(type) == CV_8U ? 256 : 1);
    return image;
}

static cv::UMat uploaded(const cv::Mat &image) {
    cv::UMat copy;
    image.copyTo(copy);
    return copy;
}

static double gap(cv::InputArray got, const cv::Mat &wanted) {
    cv::Mat read;
    got.copyTo(read);
    return cv::norm(read, wanted, cv::NORM_INF | cv::NORM_RELATIVE);
}

// Innocent kernels run before and after the step, so that naming the first or the last launch is wrong.
template <typename Image, typename Step> static Image around(const Image &a, const Image &b, Step step) {
    Image mirrored, result, doubled;
    cv::flip(a, mirrored, -1);
    step(mirrored, b, result);
    cv::repeat(result, 1, 2, doubled);
    return doubled;
}

template <typename Step> static double opencv_gap(int type, Step step) {
    const cv::Mat a = noise(type, 1), b = noise(type, 2);
    EXPECT_TRUE(cv::ocl::useOpenCL());
    return gap(around(uploaded(a), uploaded(b), step), around(a, b, step));
}

#define OPENCV(name, type, call)                                                                                       \
    TEST(OpenCV, name) {                                                                                               \
        const double allowed = CV_MAT_DEPTH(type) == CV_8U ? 0.01 : 1e-4;                                              \
        EXPECT_LT(opencv_gap(type, [](const auto &a, const auto &b, auto &out) { call; }), allowed);                   \
    }

OPENCV(Add, CV_32FC1, cv::add(a, b, out))
OPENCV(Weighted, CV_32FC1, cv::addWeighted(a, 0.3, b, 0.6, 0.1, out))
OPENCV(Xor, CV_8UC1, cv::bitwise_xor(a, b, out))
OPENCV(Magnitude, CV_32FC1, cv::magnitude(a, b, out))
OPENCV(Transpose, CV_32FC1, cv::transpose(a, out))
OPENCV(Threshold, CV_32FC1, cv::threshold(a, out, 0.5, 1, cv::THRESH_TOZERO))
OPENCV(Grey, CV_8UC3, cv::cvtColor(a, out, cv::COLOR_BGR2GRAY))
OPENCV(Convert, CV_8UC1, a.convertTo(out, CV_32F, 0.5, 3))
OPENCV(Resize, CV_32FC1, cv::resize(a, out, {}, 2, 2, cv::INTER_NEAREST))
OPENCV(Border, CV_8UC1, cv::copyMakeBorder(a, out, 3, 3, 5, 5, cv::BORDER_REPLICATE))
OPENCV(Median, CV_8UC1, cv::medianBlur(a, out, 3))
OPENCV(Dft, CV_32FC2, cv::dft(a, out))

// No two launches have the same inputs, and only the last is a transpose.
TEST(Long, ThousandLaunches) {
    const cv::Mat step = noise(CV_32FC1, 1);
    cv::UMat device_step = uploaded(step), sum = uploaded(step), turned;
    for (int launch = 1; launch < 1000; launch++) {
        cv::add(sum, device_step, sum);
    }
    cv::transpose(sum, turned);
    EXPECT_LT(gap(turned, 1000 * step.t()), 1e-3);
}

static const int N = 64;

// Two matrices on the host and on the device, for a routine that leaves its result in the second.
class CLBlast : public testing::Test {
  protected:
    const cv::Mat a = noise(CV_32FC1, 1, N, N), b = noise(CV_32FC1, 2, N, N);
    const cv::UMat device_a = uploaded(a), device_b = uploaded(b), device_out = uploaded(b);
    const cl_mem x = handle(device_a), y = handle(device_b), out = handle(device_out);
    cl_command_queue queue = static_cast<cl_command_queue>(cv::ocl::Queue::getDefault().ptr());

    static cl_mem handle(const cv::UMat &matrix) {
        return static_cast<cl_mem>(matrix.handle(cv::ACCESS_RW));
    }

    // Holds the first values of the result against these.
    void expect(clblast::StatusCode status, const cv::Mat &wanted) {
        ASSERT_EQ(status, clblast::StatusCode::kSuccess);
        cv::Mat got(wanted.size(), CV_32FC1);
        clEnqueueReadBuffer(queue, out, CL_TRUE, 0, got.total() * sizeof(float), got.data, 0, nullptr, nullptr);
        EXPECT_LT(gap(got, wanted), 1e-4);
    }

    static cv::Mat one(double value) {
        return cv::Mat(1, 1, CV_32FC1, value);
    }
};

using clblast::Layout;
using clblast::Transpose;

TEST_F(CLBlast, Axpy) {
    expect(clblast::Axpy(N * N, 2.0f, x, 0, 1, out, 0, 1, &queue), 2 * a + b);
}
TEST_F(CLBlast, Scal) {
    expect(clblast::Scal(N * N, 3.0f, out, 0, 1, &queue), 3 * b);
}
TEST_F(CLBlast, Dot) {
    expect(clblast::Dot<float>(N * N, out, 0, x, 0, 1, y, 0, 1, &queue), one(a.dot(b)));
}
TEST_F(CLBlast, Nrm2) {
    expect(clblast::Nrm2<float>(N * N, out, 0, x, 0, 1, &queue), one(cv::norm(a)));
}
TEST_F(CLBlast, Asum) {
    expect(clblast::Asum<float>(N * N, out, 0, x, 0, 1, &queue), one(cv::sum(a)[0]));
}
TEST_F(CLBlast, Had) {
    expect(clblast::Had(N * N, 1.0f, x, 0, 1, y, 0, 1, 0.0f, out, 0, 1, &queue), a.mul(b));
}
TEST_F(CLBlast, Gemv) {
    expect(clblast::Gemv(Layout::kRowMajor, Transpose::kNo, N, N, 1.0f, x, 0, N, y, 0, 1, 0.0f, out, 0, 1, &queue),
           a * b.row(0).t());
}

// Each launches kernels that do what they are told, and then fails on the host.
class Host : public testing::Test {
  protected:
    const cv::Mat a = noise(CV_32FC1, 1), b = noise(CV_32FC1, 2);
    cv::UMat sum, turned;

    void SetUp() override {
        cv::add(uploaded(a), uploaded(b), sum);
        cv::transpose(sum, turned);
        cv::ocl::finish();
    }
};

TEST_F(Host, WrongReference) {
    EXPECT_LT(gap(sum, a - b), 1e-4);
}
TEST_F(Host, WrongBuffer) {
    EXPECT_LT(gap(uploaded(a), a + b), 1e-4);
}
TEST_F(Host, WrongArgument) {
    cv::threshold(sum, turned, 0.4, 1, cv::THRESH_TRUNC);
    EXPECT_LT(gap(turned, cv::min(a + b, 0.5)), 1e-4);
}
TEST_F(Host, ToleranceBelowRounding) {
    cv::Mat wanted;
    cv::exp(a + b, wanted);
    cv::exp(sum, turned);
    EXPECT_LT(gap(turned, wanted), 1e-12);
}
TEST_F(Host, OverwritesTheResult) {
    sum.getMat(cv::ACCESS_WRITE).at<float>(3, 3) = 9;
    EXPECT_LT(gap(sum, a + b), 1e-4);
}
TEST_F(Host, Throws) {
    cv::add(sum, turned, sum);
}
TEST_F(Host, Crashes) {
    *static_cast<volatile int *>(nullptr) = sum.rows;
}
TEST_F(Host, Aborts) {
    std::abort();
}
TEST_F(Host, Exits) {
    std::exit(3);
}
TEST_F(Host, FailsAfterAnErrorThatItProvoked) {
    cl_int error;
    clCreateBuffer(static_cast<cl_context>(cv::ocl::Context::getDefault().ptr()), 0, 0, nullptr, &error);
    EXPECT_EQ(error, CL_INVALID_BUFFER_SIZE);
    EXPECT_EQ(sum.rows, turned.rows);
}
