package io.clpulse.processors.run;

import io.clpulse.processors.history.Branches;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.RunInfos;
import io.clpulse.schemas.avro.RunInfo;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * What a lab's configuration makes of a run's labels.
 *
 * @param deviceAliases the lane's name for each reported name that differs from it
 */
public record LabelRules(Set<String> mainBranches, Map<String, String> deviceAliases) {
    public static final LabelRules DEFAULT = new LabelRules(Branches.DEFAULT_NAMES, Map.of());

    public LabelRules {
        mainBranches = Set.copyOf(mainBranches);
        deviceAliases = Map.copyOf(deviceAliases);
    }

    /** A new record, with the lane's name for its device, that says whether it is on a main branch. */
    public RunInfo apply(RunInfo reported) {
        RunInfo info = withAlias(reported);
        info.setOnMain(Branches.isMain(info.getBranch(), mainBranches));
        return info;
    }

    /** A new record with the lane's name for its device. A property keeps the name that was first reported. */
    public RunInfo withAlias(RunInfo reported) {
        RunInfo info = RunInfos.merge(reported, new RunInfo());
        String device = Lane.of(info).device();
        String alias = deviceAliases.get(device);
        if (alias != null) {
            Map<String, String> properties =
                    new LinkedHashMap<>(info.getProperties() == null ? Map.of() : info.getProperties());
            properties.putIfAbsent(RunInfos.REPORTED_DEVICE, device);
            properties.remove(RunInfos.REPORTED_DEVICE, alias);
            info.setProperties(properties);
            info.setDevice(alias);
        }
        return info;
    }
}
