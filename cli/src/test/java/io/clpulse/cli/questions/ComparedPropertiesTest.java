package io.clpulse.cli.questions;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.executor.opencl.DeviceProperty;
import io.clpulse.processors.history.SetupChange;
import io.clpulse.schemas.Names;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ComparedPropertiesTest {
    @Test
    void allThatARunRecordsOfItsDeviceIsCompared() {
        assertThat(Arrays.stream(DeviceProperty.values()).map(Names::of)).isSubsetOf(SetupChange.PROPERTIES);
    }
}
