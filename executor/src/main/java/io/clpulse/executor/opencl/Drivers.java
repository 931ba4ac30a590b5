package io.clpulse.executor.opencl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;

/** The OpenCL drivers of this machine. Loading them can crash or hang the process, so only a worker does it. */
public final class Drivers {
    private static final int PLATFORM_NOT_FOUND = -1001;
    private static final int DEVICE_OPENCL_C_FEATURES = 0x106F;
    private static final int NAME_VERSION_BYTES = 68;

    private final List<Entry> entries = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();

    private record Entry(Device device, cl_platform_id platformId, cl_device_id deviceId) {}

    private Drivers() {}

    /** Throws UnsatisfiedLinkError where there is no OpenCL library. */
    public static Drivers load() {
        CL.setExceptionsEnabled(true);
        Drivers drivers = new Drivers();
        List<cl_platform_id> platforms = platforms();
        for (cl_platform_id platform : platforms) {
            try {
                drivers.addDevicesOf(platform, platforms.indexOf(platform));
            } catch (CLException e) {
                drivers.problems.add(platformInfo(platform).text(CL.CL_PLATFORM_NAME) + ": " + ApiErrors.describe(e));
            }
        }
        return drivers;
    }

    public List<Device> devices() {
        return entries.stream().map(Entry::device).toList();
    }

    /** Why some platforms gave no device. */
    public List<String> problems() {
        return List.copyOf(problems);
    }

    public DeviceContext open(int index) {
        Entry entry = entries.get(index);
        return new DeviceContext(entry.device(), entry.platformId(), entry.deviceId());
    }

    private static List<cl_platform_id> platforms() {
        int[] count = new int[1];
        try {
            CL.clGetPlatformIDs(0, null, count);
        } catch (CLException e) {
            if (e.getStatus() != PLATFORM_NOT_FOUND) {
                throw e;
            }
        }
        cl_platform_id[] platforms = new cl_platform_id[count[0]];
        if (platforms.length > 0) {
            CL.clGetPlatformIDs(platforms.length, platforms, null);
        }
        return List.of(platforms);
    }

    private void addDevicesOf(cl_platform_id platformId, int platformIndex) {
        InfoQuery info = platformInfo(platformId);
        Device.Platform platform = new Device.Platform(
                info.text(CL.CL_PLATFORM_NAME),
                info.text(CL.CL_PLATFORM_VERSION),
                info.words(CL.CL_PLATFORM_EXTENSIONS));
        int[] count = new int[1];
        CL.clGetDeviceIDs(platformId, CL.CL_DEVICE_TYPE_ALL, 0, null, count);
        cl_device_id[] ids = new cl_device_id[count[0]];
        CL.clGetDeviceIDs(platformId, CL.CL_DEVICE_TYPE_ALL, ids.length, ids, null);
        List<String> types = new ArrayList<>();
        for (cl_device_id id : ids) {
            String type = DeviceProperty.typeName(deviceInfo(id).number(CL.CL_DEVICE_TYPE));
            Device.Place place = new Device.Place(platformIndex, types.size(), Collections.frequency(types, type));
            types.add(type);
            entries.add(new Entry(describe(entries.size(), platform, info, place, id), platformId, id));
        }
    }

    private static InfoQuery platformInfo(cl_platform_id id) {
        return (parameter, size, value, returned) -> CL.clGetPlatformInfo(id, parameter, size, value, returned);
    }

    private static InfoQuery deviceInfo(cl_device_id id) {
        return (parameter, size, value, returned) -> CL.clGetDeviceInfo(id, parameter, size, value, returned);
    }

    private static Device describe(
            int index, Device.Platform platform, InfoQuery platformInfo, Device.Place place, cl_device_id id) {
        InfoQuery info = deviceInfo(id);
        String version = info.text(CL.CL_DEVICE_VERSION);
        Set<String> extensions = info.words(CL.CL_DEVICE_EXTENSIONS);
        return new Device(
                index,
                info.text(CL.CL_DEVICE_NAME),
                platform,
                info.text(CL.CL_DEVICE_VENDOR),
                DeviceProperty.typeName(info.number(CL.CL_DEVICE_TYPE)),
                version,
                version.startsWith("OpenCL 1.0") ? "OpenCL C 1.0" : info.text(CL.CL_DEVICE_OPENCL_C_VERSION),
                info.text(CL.CL_DRIVER_VERSION),
                extensions,
                version.matches("OpenCL [12]\\..*") ? Set.of() : features(info),
                info.number(CL.CL_DEVICE_IMAGE_SUPPORT) != 0,
                info.text(CL.CL_DEVICE_PROFILE).equals("FULL_PROFILE") || extensions.contains("cles_khr_int64"),
                new Device.Limits(
                        info.number(CL.CL_DEVICE_MAX_COMPUTE_UNITS),
                        info.number(CL.CL_DEVICE_MAX_WORK_GROUP_SIZE),
                        info.sizes(CL.CL_DEVICE_MAX_WORK_ITEM_SIZES),
                        info.number(CL.CL_DEVICE_GLOBAL_MEM_SIZE),
                        info.number(CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                        info.number(CL.CL_DEVICE_PROFILING_TIMER_RESOLUTION)),
                place,
                DeviceProperty.read(query -> (query < CL.CL_DEVICE_TYPE ? platformInfo : info).bytesIfKnown(query)));
    }

    /** Each entry is a cl_name_version: four bytes of version, then the name. */
    private static Set<String> features(InfoQuery info) {
        byte[] entries = info.bytes(DEVICE_OPENCL_C_FEATURES);
        Set<String> names = new HashSet<>();
        for (int at = 0; at + NAME_VERSION_BYTES <= entries.length; at += NAME_VERSION_BYTES) {
            String padded = new String(entries, at + Integer.BYTES, NAME_VERSION_BYTES - Integer.BYTES, UTF_8);
            names.add(padded.split("\0", 2)[0]);
        }
        return Set.copyOf(names);
    }
}
