package io.clpulse.iceberg;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.jspecify.annotations.Nullable;

/** Tables in a REST catalog. Each gets a folder of its own, so one that was dropped shares no file with its successor. */
final class RestHome implements TableHome {
    private static final String FOLDER_PROPERTY = "clpulse.folder";
    private static final Map<String, String> DEFAULTS = Map.of(
            "rest.client.connection-timeout-ms", "10000",
            "rest.client.socket-timeout-ms", "20000",
            "rest.client.max-retries", "1");

    private final IcebergSettings.Rest settings;
    private final StoreFileIo io;
    private final Namespace namespace;
    private final SessionContext session = SessionContext.createEmpty();
    private @Nullable RESTSessionCatalog catalog;

    RestHome(IcebergSettings.Rest settings, StoreFileIo io) {
        this.settings = settings;
        this.io = io;
        this.namespace = Namespace.of(settings.namespace().toArray(String[]::new));
    }

    @Override
    public void connect() {
        catalog();
    }

    @Override
    public Loaded load(String table, Function<String, TableMetadata> blank) {
        TableIdentifier name = TableIdentifier.of(namespace, table);
        TableOperations operations;
        try {
            operations = ((BaseTable) loadOrCreate(name, blank)).operations();
        } catch (AlreadyExistsException e) {
            throw new CommitFailedException(e, "another writer created %s", name);
        } catch (RuntimeException e) {
            throw failure(e);
        }
        TableMetadata metadata = operations.current();
        String folder = metadata.property(FOLDER_PROPERTY, "");
        if (!io.root().equals(metadata.property(TableDraft.ARCHIVE_PROPERTY, ""))
                || !folder.matches(IcebergTables.FOLDER + "/rest/[\\w-]+")) {
            throw new EnvironmentException(
                    "%s has a table %s that is not this archive's; drop it, or give another --iceberg-namespace"
                            .formatted(settings, table));
        }
        return new Entry(operations, metadata, folder);
    }

    @Override
    public void close() {
        RESTSessionCatalog open = catalog;
        catalog = null;
        try {
            if (open != null) {
                open.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private record Entry(TableOperations operations, TableMetadata metadata, String folder) implements Loaded {
        @Override
        public void commit(TableMetadata next) {
            operations.commit(metadata, next);
        }
    }

    private Table loadOrCreate(TableIdentifier name, Function<String, TableMetadata> blank) {
        RESTSessionCatalog tables = catalog();
        try {
            return tables.loadTable(session, name);
        } catch (NoSuchTableException e) {
            if (!tables.namespaceExists(session, namespace)) {
                tables.createNamespace(session, namespace, new HashMap<>());
            }
            String folder = IcebergTables.FOLDER + "/rest/" + name.name() + '-' + UUID.randomUUID();
            TableMetadata first = blank.apply(folder);
            return tables.buildTable(session, name, first.schema())
                    .withPartitionSpec(first.spec())
                    .withLocation(first.location())
                    .withProperties(first.properties())
                    .withProperty(FOLDER_PROPERTY, folder)
                    .create();
        }
    }

    private RESTSessionCatalog catalog() {
        if (catalog != null) {
            return catalog;
        }
        RESTSessionCatalog fresh = new RESTSessionCatalog(
                config -> HTTPClient.builder(config)
                        .uri(config.get(CatalogProperties.URI))
                        .withHeaders(RESTUtil.configHeaders(config))
                        .build(),
                (context, properties) -> io);
        catalog = fresh;
        Map<String, String> properties = new HashMap<>(DEFAULTS);
        properties.putAll(settings.properties());
        try {
            fresh.initialize(IcebergTables.NAMESPACE, properties);
        } catch (RuntimeException e) {
            throw failure(e);
        }
        return fresh;
    }

    /** The next round signs in again, since a token may have run out. */
    private EnvironmentException failure(RuntimeException cause) {
        close();
        return cause instanceof EnvironmentException named
                ? named
                : new EnvironmentException("cannot use %s: %s".formatted(settings, Problems.reason(cause)), cause);
    }
}
