package io.clpulse.iceberg;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;

/**
 * A table's next metadata, made by Iceberg's own operations. They commit to memory here, so that all of them reach
 * readers as one, and none is tried again on top of another writer's snapshot.
 */
final class TableDraft implements TableOperations {
    static final String ARCHIVE_PROPERTY = "clpulse.archive";
    private static final String COMMITS_PROPERTY = "clpulse.commits";

    private final StoreFileIo io;
    private final TableFiles files;
    private TableMetadata metadata;

    TableDraft(TableHome.Loaded base, StoreFileIo io) {
        this.io = io;
        this.metadata = base.metadata();
        this.files = new TableFiles(base.folder(), metadata.nextSequenceNumber());
    }

    static TableMetadata blank(FollowedTable table, Schema schema, String folder, StoreFileIo io) {
        Map<String, String> properties = new HashMap<>();
        properties.put(TableProperties.FORMAT_VERSION, "2");
        properties.put(ARCHIVE_PROPERTY, io.root());
        properties.put(TableProperties.MANIFEST_MIN_MERGE_COUNT, "8");
        properties.put(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true");
        properties.put(TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, String.valueOf(ArchiveHome.KEPT_VERSIONS));
        PartitionSpec spec = PartitionSpec.unpartitioned();
        if (table.holdsEvents()) {
            spec = PartitionSpec.builderFor(schema).day("time").build();
            // Spark's vectorized reader has not always known the encodings of Parquet's version 2.
            properties.put(TableProperties.PARQUET_VECTORIZATION_ENABLED, "false");
        }
        return TableMetadata.newTableMetadata(schema, spec, io.location(folder), properties);
    }

    TableFiles files() {
        return files;
    }

    /** False in an archive that was moved or copied: Iceberg's paths are absolute. */
    boolean isInPlace() {
        return io.root().equals(metadata.property(ARCHIVE_PROPERTY, ""));
    }

    /** How many commits of the archive the current snapshot shows. */
    long commits() {
        Snapshot current = metadata.currentSnapshot();
        return current == null ? 0 : Long.parseLong(current.summary().getOrDefault(COMMITS_PROPERTY, "0"));
    }

    /** Forgets every snapshot. The sequence numbers go on, since the names of files count on them. */
    void startOver() {
        TableMetadata.Builder next = TableMetadata.buildFrom(metadata).removeSnapshots(metadata.snapshots());
        if (!isInPlace()) {
            next.setLocation(io.location(files.folder())).setProperties(Map.of(ARCHIVE_PROPERTY, io.root()));
        }
        metadata = next.build();
    }

    /** Adds the columns that the table lacks. The files have no field ids, so readers go by the name mapping. */
    void widenTo(Schema schema) {
        if (!schema.idToName().values().stream()
                .allMatch(name -> metadata.schema().findField(name) != null)) {
            table().updateSchema().unionByNameWith(schema).commit();
        }
        if (!metadata.properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING)) {
            String mapping = NameMappingParser.toJson(MappingUtil.create(metadata.schema()));
            table().updateProperties()
                    .set(TableProperties.DEFAULT_NAME_MAPPING, mapping)
                    .commit();
        }
    }

    List<DataFile> dataFiles(Snapshot snapshot) throws IOException {
        List<DataFile> found = new ArrayList<>();
        for (ManifestFile manifest : snapshot.dataManifests(io)) {
            try (ManifestReader<DataFile> reader = ManifestFiles.read(manifest, io, metadata.specsById())) {
                reader.forEach(found::add);
            }
        }
        return found;
    }

    void replace(Collection<DataFile> removed, Collection<DataFile> added, long commits) {
        OverwriteFiles snapshot = table().newOverwrite().set(COMMITS_PROPERTY, Long.toString(commits));
        removed.forEach(snapshot::deleteFile);
        added.forEach(snapshot::addFile);
        snapshot.commit();
    }

    /** Oldest first. */
    List<Snapshot> snapshots() {
        return metadata.snapshots().stream()
                .sorted(Comparator.comparingLong(Snapshot::sequenceNumber))
                .toList();
    }

    /**
     * Iceberg would go by a snapshot's own age, and take one that was current a moment ago from its readers. One that
     * somebody has tagged stays, with all after it.
     */
    void expireReplacedBefore(Instant time) {
        Set<Long> named =
                metadata.refs().values().stream().map(SnapshotRef::snapshotId).collect(Collectors.toSet());
        List<Snapshot> snapshots = snapshots();
        int expired = 0;
        while (expired + 1 < snapshots.size()
                && snapshots.get(expired + 1).timestampMillis() < time.toEpochMilli()
                && !named.contains(snapshots.get(expired).snapshotId())) {
            expired++;
        }
        if (expired > 0) {
            metadata = TableMetadata.buildFrom(metadata)
                    .removeSnapshots(snapshots.subList(0, expired))
                    .build();
        }
    }

    @Override
    public TableMetadata current() {
        return metadata;
    }

    @Override
    public TableMetadata refresh() {
        return metadata;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata next) {
        metadata = next;
    }

    @Override
    public FileIO io() {
        return io;
    }

    @Override
    public String metadataFileLocation(String fileName) {
        return io.location(files.manifestKey(fileName));
    }

    @Override
    public LocationProvider locationProvider() {
        return LocationProviders.locationsFor(metadata.location(), metadata.properties());
    }

    private Table table() {
        return new BaseTable(this, files.folder(), report -> {});
    }
}
