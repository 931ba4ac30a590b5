package io.clpulse.executor.wrap;

import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.run.DeviceFacts;
import io.clpulse.ingest.harness.DeviceName;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.RunInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes the harnesses that let us choose use one device. */
public final class ChosenDevice {
    /** OpenCV reads a longer number as a part of a name. */
    private static final int OPENCV_INDEXES = 10;

    private final Device device;
    private volatile @Nullable DeviceWatch watch;

    /** For one run. */
    public ChosenDevice(Device device) {
        this.device = device;
    }

    /** What takes a device from variables, and a text in the files of its programs. */
    enum Family {
        CTS("CL_DEVICE_INDEX"),
        PIGLIT("libpiglitutil_cl"),
        OPENCV("libopencv_core"),
        PYOPENCL("pyopencl"),
        CLBLAST("CLBLAST_DEVICE"),
        BOOST_COMPUTE("BOOST_COMPUTE_DEFAULT_DEVICE");

        private final String sign;

        Family(String sign) {
            this.sign = sign;
        }

        /** Those that a program may belong to. A script, or a binary that shows none, may start any. */
        static List<Family> of(Program program) throws IOException {
            List<Family> shown = new ArrayList<>();
            for (Family family : program.isScript() ? List.<Family>of() : List.of(values())) {
                if (program.mentions(List.of(family.sign))) {
                    shown.add(family);
                }
            }
            return shown.isEmpty() ? List.of(values()) : shown;
        }
    }

    /** A run that other programs share stays under the chosen device. Any other moves to the device that was used. */
    public DeviceWatch watch(RunSink run, boolean shared) {
        DeviceWatch made = new DeviceWatch(run, DeviceName.split(device.name()).device(), shared);
        watch = made;
        return made;
    }

    Device device() {
        return device;
    }

    /** Takes the names of the devices that one process of this program used. */
    void check(String program, Set<String> used) {
        DeviceWatch watching = watch;
        if (watching != null) {
            watching.check(program, used);
        }
    }

    /** What a run is filed under until its program shows a device. */
    public RunInfo facts() {
        RunInfo facts = DeviceFacts.of(device);
        facts.setProperties(null);
        return facts;
    }

    Map<String, String> variables(Collection<Family> families) {
        Map<String, String> variables = new TreeMap<>();
        families.forEach(family -> variables.putAll(variables(family)));
        return variables;
    }

    private Map<String, String> variables(Family family) {
        Device.Place place = device.place();
        String platform = String.valueOf(place.platform());
        String index = String.valueOf(place.onPlatform());
        String ofType = String.valueOf(place.amongType());
        String platformName = device.platform().name();
        return switch (family) {
            case CTS -> Map.of("CL_PLATFORM_INDEX", platform, "CL_DEVICE_TYPE", ctsType(), "CL_DEVICE_INDEX", ofType);
            case PIGLIT -> Map.of("PIGLIT_CL_PLATFORM", platformName, "PIGLIT_CL_DEVICE", device.name());
            case OPENCV -> Map.of("OPENCV_OPENCL_DEVICE", openCvChoice());
            case PYOPENCL -> Map.of("PYOPENCL_TEST", platform + ":" + index, "PYOPENCL_CTX", platform + ":" + index);
            case CLBLAST -> Map.of("CLBLAST_PLATFORM", platform, "CLBLAST_DEVICE", index);
            case BOOST_COMPUTE ->
                Map.of("BOOST_COMPUTE_DEFAULT_PLATFORM", platformName, "BOOST_COMPUTE_DEFAULT_DEVICE", device.name());
        };
    }

    /** Arguments outrank variables, so those that name a device are made to name this one. */
    List<String> arguments(Program program) throws IOException {
        List<String> words = new ArrayList<>(program.arguments());
        Device.Place place = device.place();
        if (program.name().equals("clpeak")) {
            words.addAll(List.of("-p", String.valueOf(place.platform()), "-d", String.valueOf(place.onPlatform())));
        } else if (words.contains("-platform") || words.contains("-device")) {
            if (program.mentions(List.of(Family.PIGLIT.sign, Family.CLBLAST.sign))) {
                for (int index = words.size() - 2; index >= 0; index--) {
                    if (words.get(index).matches("-platform|-device")) {
                        words.subList(index, Math.min(index + 2, words.size())).clear();
                    }
                }
            }
        } else if (new CtsArguments(words).hasTail() && program.mentions(Cts.SIGNS)) {
            return new CtsArguments(words).on(device);
        }
        return words;
    }

    private String ctsType() {
        return "CL_DEVICE_TYPE_" + device.type().toUpperCase(Locale.ROOT);
    }

    /** A colon ends each part, and a name is matched by any part of it. */
    private String openCvChoice() {
        int index = device.place().onPlatform();
        return device.platform().name().split(":", 2)[0] + ":ALL:"
                + (index < OPENCV_INDEXES ? index : device.name().split(":", 2)[0]);
    }
}
