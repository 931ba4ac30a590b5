package io.clpulse.executor.run;

import io.clpulse.executor.opencl.Device;
import io.clpulse.schemas.problem.InputException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the devices that a user means. */
public final class DeviceChoice {
    private DeviceChoice() {}

    /** The first GPU, or else the first device. */
    public static Device byDefault(List<Device> devices) {
        return devices.stream().filter(Device::isGpu).findFirst().orElse(devices.get(0));
    }

    /** Each choice is "all", indexes with commas between, or a part of one device's or platform's name. */
    public static List<Device> of(List<String> choices, List<Device> devices) {
        if (choices.isEmpty()) {
            return List.of(byDefault(devices));
        }
        return choices.stream()
                .flatMap(choice -> matching(choice.strip(), devices))
                .distinct()
                .toList();
    }

    private static Stream<Device> matching(String choice, List<Device> devices) {
        if (choice.equals("all")) {
            return devices.stream();
        }
        if (choice.matches("\\d{1,2}(,\\d{1,2})*")) {
            return Arrays.stream(choice.split(",")).map(index -> at(Integer.parseInt(index), devices));
        }
        List<Device> exact = devices.stream()
                .filter(device -> device.name().equalsIgnoreCase(choice))
                .toList();
        List<Device> found = exact.isEmpty()
                ? devices.stream().filter(device -> mentions(device, choice)).toList()
                : exact;
        if (found.size() > 1) {
            throw new InputException("'%s' fits several devices. Choose by index: %s.".formatted(choice, list(found)));
        }
        if (found.isEmpty()) {
            throw unknown(choice, devices);
        }
        return found.stream();
    }

    private static Device at(int index, List<Device> devices) {
        if (index >= devices.size()) {
            throw unknown(String.valueOf(index), devices);
        }
        return devices.get(index);
    }

    private static boolean mentions(Device device, String choice) {
        String names = device.name() + "\n" + device.platform().name();
        return !choice.isEmpty() && names.toLowerCase(Locale.ROOT).contains(choice.toLowerCase(Locale.ROOT));
    }

    private static InputException unknown(String choice, List<Device> devices) {
        return new InputException(
                "there is no device '%s'. Choose by index or name: %s.".formatted(choice, list(devices)));
    }

    private static String list(List<Device> devices) {
        return devices.stream()
                .map(device -> device.index() + " (" + device.name() + ")")
                .collect(Collectors.joining(", "));
    }
}
