package io.clpulse.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.server.web.WebRole;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Pins the names that programs rely on. A line of the contract file is never changed or removed. */
class ContractTest {
    private static final Path CONTRACT = Path.of("src/test/resources/io/clpulse/cli/compatibility/contract.txt");
    private static final Set<String> METHODS = Set.of("get", "post", "put", "patch", "delete");

    private final Set<String> present = new TreeSet<>();

    @Test
    void everyCommandOptionRouteAndViewColumnIsPinnedAndStillThere(@TempDir Path archive) throws IOException {
        addCommand(Main.commandLine("").getCommandSpec());
        addRoutes();
        addColumns(archive);
        Path copy = Files.write(Path.of("target", "contract.txt"), present);
        List<String> pinned = Files.readAllLines(CONTRACT);

        assertThat(pinned.stream().filter(line -> !present.contains(line)))
                .as("released names that are gone")
                .isEmpty();
        assertThat(present.stream().filter(line -> !pinned.contains(line)))
                .as("new names; to pin them, copy %s to %s", copy, CONTRACT)
                .isEmpty();
    }

    private void addCommand(CommandSpec command) {
        present.add("command " + command.qualifiedName());
        for (OptionSpec option : command.options()) {
            for (String name : option.inherited() ? new String[0] : option.names()) {
                present.add("option %s %s%s"
                        .formatted(command.qualifiedName(), name, option.arity().max() > 0 ? "=VALUE" : ""));
            }
        }
        command.subcommands().values().forEach(subcommand -> addCommand(subcommand.getCommandSpec()));
    }

    /** The API's own test holds this document against the router. */
    private void addRoutes() throws IOException {
        try (InputStream document = WebRole.class.getResourceAsStream("openapi.yaml")) {
            Map<?, ?> api = (Map<?, ?>) new Load(LoadSettings.builder().build()).loadFromInputStream(document);
            ((Map<?, ?>) api.get("paths"))
                    .forEach((path, operations) -> ((Map<?, ?>) operations)
                            .keySet().stream()
                                    .map(String::valueOf)
                                    .filter(METHODS::contains)
                                    .forEach(method ->
                                            present.add("route " + method.toUpperCase(Locale.ROOT) + " " + path)));
        }
    }

    private void addColumns(Path archive) throws IOException {
        try (Database database = Archive.open(archive).openDatabase()) {
            Pattern.compile("VIEW (?!stored_)(\\w+)")
                    .matcher(Files.readString(archive.resolve("views.sql")))
                    .results()
                    .map(view -> view.group(1))
                    .forEach(view -> database.forEach(
                            Sql.of("DESCRIBE " + view),
                            column -> present.add("column %s.%s %s"
                                    .formatted(
                                            view,
                                            column.text("column_name"),
                                            column.text("column_type").replaceFirst("\\(.*\\)", "")))));
        }
    }
}
