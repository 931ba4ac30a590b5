package io.clpulse.storage.commit;

import io.clpulse.storage.commit.Manifest.Advance;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the manifests so far add up to, and the rule for which manifest may come next. */
final class Contents {
    private final Map<String, Long> nextOffsets = new HashMap<>();
    private final Map<String, DataFile> files = new LinkedHashMap<>();
    private final IdentityIndex identities;

    Contents(IdentityIndex identities) {
        this.identities = identities;
    }

    /** False when another writer has moved the offset, replaced one of the files, or stored one of the records. */
    boolean admits(Manifest manifest) {
        return manifest.advances().stream().allMatch(advance -> nextOffset(advance.partition()) == advance.from())
                && manifest.removed().stream().allMatch(file -> files.containsKey(file.name()))
                && manifest.claims().entrySet().stream()
                        .noneMatch(claim -> claim.getValue().overlaps(identities.get(claim.getKey())));
    }

    void apply(Manifest manifest) {
        manifest.advances().forEach(advance -> nextOffsets.put(advance.partition(), advance.to()));
        manifest.removed().forEach(file -> files.remove(file.name()));
        manifest.added().forEach(file -> files.put(file.name(), file));
        identities.add(manifest.claims());
    }

    long nextOffset(String partition) {
        return nextOffsets.getOrDefault(partition, 0L);
    }

    /** The live files by name, in the order of their commits. */
    Map<String, DataFile> files() {
        return files;
    }

    IdentityIndex identities() {
        return identities;
    }

    /** The offsets and files as one manifest, for a checkpoint. */
    Manifest asManifest() {
        List<Advance> advances = new ArrayList<>();
        nextOffsets.forEach((partition, next) -> advances.add(new Advance(partition, 0, next)));
        return new Manifest(advances, List.copyOf(files.values()), List.of(), Map.of());
    }
}
