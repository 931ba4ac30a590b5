package io.clpulse.executor.piglit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.clpulse.executor.framework.Abort;
import io.clpulse.executor.framework.TestOutcome;
import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.run.Devices;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequirementsTest {
    private static final Device DEVICE = Devices.named(0, "gfx1030", "gpu");

    private final Requirements requirements = new Requirements();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            clc_version_min             | 20                      | needs OpenCL C 2.0; the device has 1.2
            device_regex                | ^rv                     | the device 'gfx1030' does not match ^rv
            platform_regex              | Clover                  | the platform 'gpu platform' does not match Clover
            require_device_extensions   | cl_khr_fp64 cl_khr_fp16 | the device lacks cl_khr_fp16
            require_platform_extensions | cl_khr_fp64             | the platform lacks cl_khr_fp64
            require_device_features     | __opencl_c_pipes        | the device lacks __opencl_c_pipes
            need_image_support          | true                    | the device has no image support
            """)
    void unmetRequirementSkipsWithItsReason(String key, String value, String reason) {
        requirements.set(key, value);

        assertThat(catchThrowableOfType(Abort.class, () -> requirements.check(DEVICE))
                        .result())
                .isEqualTo(TestOutcome.of(TestOutcome.Kind.SKIP, reason));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            device_regex            | x[[:digit:]]+   | -DA           | -DA -cl-std=CL1.2
            clc_version_max         | 11              | -DA           | -DA -cl-std=CL1.1
            clc_version_max         | 10              | -DA           | -DA
            clc_version_min         | 11              | -cl-std=CL1.1 | -cl-std=CL1.1
            require_device_features | __opencl_c_fp64 | -DA           | -DA -cl-std=CL3.0
            """)
    void metRequirementBuildsWithTheNewestLanguageAllowed(String key, String value, String options, String built) {
        requirements.set(key, value);
        requirements.check(DEVICE);

        assertThat(requirements.buildOptions(options, DEVICE)).isEqualTo(built);
    }
}
