package io.clpulse.cli.archive;

import io.clpulse.iceberg.IcebergSettings;
import io.clpulse.schemas.problem.InputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the archive's Iceberg tables are. */
public final class IcebergOptions {
    @Option(names = "--no-iceberg", description = "Create no Iceberg tables. Those in the archive are still kept.")
    boolean none;

    @Option(
            names = "--iceberg-catalog",
            paramLabel = "URL",
            description = "A REST catalog for the Iceberg tables. Default: they need none, and lie in the archive.")
    @Nullable
    String catalog;

    @Option(
            names = "--iceberg-namespace",
            paramLabel = "NAME",
            description = "Their namespace in that catalog, with dots between its levels. Default: clpulse.")
    @Nullable
    String namespace;

    @Option(names = "--iceberg-warehouse", paramLabel = "NAME", description = "The warehouse of that catalog.")
    @Nullable
    String warehouse;

    @Option(
            names = "--iceberg-token",
            paramLabel = "TOKEN",
            description = "Its bearer token. Prefer CLPULSE_ICEBERG_TOKEN, which other users cannot see.")
    @Nullable
    String token;

    @Option(
            names = "--iceberg-credential",
            paramLabel = "ID:SECRET",
            description = "Or an OAuth2 client that gets one. Prefer CLPULSE_ICEBERG_CREDENTIAL.")
    @Nullable
    String credential;

    @Option(
            names = "--iceberg-property",
            paramLabel = "NAME=VALUE",
            split = ",",
            description = "Any other property of Iceberg's REST client, such as scope or oauth2-server-uri.")
    List<String> properties = new ArrayList<>();

    public IcebergSettings settings() {
        Map<String, String> client = clientProperties();
        if (catalog == null) {
            if (namespace != null || !client.isEmpty()) {
                throw new InputException(
                        "the --iceberg-* options are those of a catalog. Name it with --iceberg-catalog.");
            }
            return none ? IcebergSettings.EXISTING : IcebergSettings.IN_ARCHIVE;
        }
        if (none) {
            throw new InputException("--no-iceberg and --iceberg-catalog contradict each other. Give one of them.");
        }
        if (!catalog.matches("https?://[^\\s/@?#]+(/[^\\s?#]*)?")) {
            throw new InputException(
                    "--iceberg-catalog takes an http or https URL without a user or a query, as in https://catalog.example/api.");
        }
        List<String> levels = List.of((namespace == null ? "clpulse" : namespace).split("\\.", -1));
        if (levels.stream().anyMatch(String::isBlank)) {
            throw new InputException("--iceberg-namespace has an empty level: '%s'.".formatted(namespace));
        }
        client.put("uri", catalog);
        return new IcebergSettings(false, Optional.of(new IcebergSettings.Rest(levels, client)));
    }

    private Map<String, String> clientProperties() {
        Map<String, String> client = new HashMap<>();
        for (String property : properties) {
            int equals = property.indexOf('=');
            if (equals < 1) {
                throw new InputException("--iceberg-property takes NAME=VALUE, as in scope=catalog.");
            }
            client.put(property.substring(0, equals), property.substring(equals + 1));
        }
        Optional.ofNullable(warehouse).ifPresent(value -> client.put("warehouse", value));
        Optional.ofNullable(token).ifPresent(value -> client.put("token", value));
        Optional.ofNullable(credential).ifPresent(value -> client.put("credential", value));
        return client;
    }
}
