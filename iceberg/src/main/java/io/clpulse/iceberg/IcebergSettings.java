package io.clpulse.iceberg;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Which Iceberg tables a process keeps up to date. Those that the archive has are always among them.
 *
 * @param inArchive whether to create them in the archive, where they need no service
 */
public record IcebergSettings(boolean inArchive, Optional<Rest> rest) {
    public static final IcebergSettings EXISTING = new IcebergSettings(false, Optional.empty());
    public static final IcebergSettings IN_ARCHIVE = new IcebergSettings(true, Optional.empty());

    /** A REST catalog, with the properties of Iceberg's client, {@code uri} among them. */
    public record Rest(List<String> namespace, Map<String, String> properties) {
        public Rest {
            namespace = List.copyOf(namespace);
            properties = Map.copyOf(properties);
        }

        /** Without the properties, which hold secrets. */
        @Override
        public String toString() {
            return "the namespace %s of the catalog %s".formatted(String.join(".", namespace), properties.get("uri"));
        }
    }
}
