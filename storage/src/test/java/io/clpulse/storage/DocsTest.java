package io.clpulse.storage;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocsTest {
    private static final Path DOCS = Path.of("..", "docs");
    private static final Pattern RECIPE = Pattern.compile("### ([^\n]+)\n.*?```sql\n(.*?)```", Pattern.DOTALL);
    private static final Pattern COLUMNS = Pattern.compile("(?m)^\\| (`[^|]+`) \\| ([A-Z][^|]*) \\|");
    private static final Pattern NAME = Pattern.compile("`(\\w+)`");
    private static final Map<String, String> ANSWERS = Map.ofEntries(
            entry("How does each lane stand?", "[imgproc, gpu-a, c3, failed, 3] [imgproc, gpu-b, c3, failed, 3]"),
            entry(
                    "What failed a job, over all its shards?",
                    "[gpu-a, resize, null, crash, SIGSEGV] [gpu-b, warp, null, fail, pixel 3 differs]"),
            entry("Which messages are behind most failures?", "[pixel N differs, 3, 1] [SIGSEGV, 1, 1]"),
            entry("When did a test last pass?", "[gpu-a, 2, c2] [gpu-b, 3, c3]"),
            entry("What fails on one device and passes on another?", "[resize, [gpu-a], [gpu-b]]"),
            entry("Which tests flake most often?", "[warp, gpu-b, 3, 0.5]"),
            entry("What was the last kernel that a crashed test enqueued?", "[resize, lanczos]"),
            entry(
                    "Where does a device's time go?",
                    "[gauss, 1, 6.0, 60.0] [lanczos, 1, 2.5, 25.0] [read_buffer, 1, 1.0, 10.0] [pad, 1, 0.5, 5.0]"),
            entry("Which kernels became slower between two revisions?", "[gpu-a, blur, gauss, 64, 2.0]"),
            entry(
                    "How long does each driver take to start a kernel?",
                    "[gpu-a, 25.1, 0.02, 0.02] [gpu-b, 25.1, 0.02, 0.02]"),
            entry("How fast are transfers?", "[gpu-a, read_buffer, 8000, 8.0] [gpu-b, read_buffer, 8000, 8.0]"),
            entry("What is open, and which revisions should I bisect?", "[new_failure, gpu-a, c2, c3, [resize]]"),
            entry("Does any ended run lack events?", "[gpu-b1.log, 2]"));

    private static Database database;
    private static PlainDuckDb outsider;

    @BeforeAll
    static void open(@TempDir Path directory) throws IOException, SQLException {
        Archive archive = Archive.open(directory.resolve("the lab's [archive]"));
        SampleLab.fill(archive);
        database = archive.openDatabase();
        outsider = new PlainDuckDb();
        outsider.loadViews(archive.directory());
    }

    @AfterAll
    static void close() throws SQLException {
        database.close();
        outsider.close();
    }

    @Test
    void everyRecipeGivesItsAnswerInPlainDuckDbAndInClpulse() throws IOException, SQLException {
        Map<String, String> plain = new HashMap<>();
        Map<String, String> ours = new HashMap<>();
        for (Matcher recipe = RECIPE.matcher(Files.readString(DOCS.resolve("cookbook.md"))); recipe.find(); ) {
            plain.put(recipe.group(1), String.join(" ", outsider.rows(recipe.group(2))));
            ours.put(recipe.group(1), String.join(" ", Records.rows(database, recipe.group(2))));
        }

        assertThat(plain).containsExactlyInAnyOrderEntriesOf(ANSWERS);
        assertThat(ours).containsExactlyInAnyOrderEntriesOf(ANSWERS);
    }

    @Test
    void theReferenceGivesEveryViewColumnAndTypeAndNoOther() throws IOException {
        List<String> documented = new ArrayList<>();
        for (String section : Files.readString(DOCS.resolve("tables.md")).split("\n## ", -1)) {
            String[] parts = section.split("\n### ", -1);
            for (String part : List.of(parts).subList(1, parts.length)) {
                List<String> views = names(part.substring(0, part.indexOf('\n')));
                assertThat(columnsIn(parts[0] + part))
                        .as("columns of %s", views)
                        .containsExactlyInAnyOrderElementsOf(columnsOf(views));
                documented.addAll(views);
            }
            if (section.startsWith("Folders")) {
                section.lines()
                        .filter(line -> line.startsWith("| `"))
                        .flatMap(line -> names(line.substring(0, line.indexOf(" | "))).stream())
                        .forEach(folder -> documented.add("stored_" + folder));
            }
        }

        assertThat(documented)
                .containsExactlyInAnyOrderElementsOf(database.list(Sql.of("SHOW TABLES"), row -> row.text("name")));
    }

    private static Set<String> columnsOf(List<String> views) {
        Set<String> columns = new HashSet<>();
        for (String view : views) {
            columns.addAll(database.list(
                    Sql.of("DESCRIBE " + view),
                    row -> row.text("column_name")
                            + ' '
                            + row.text("column_type")
                                    .replace("TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ")
                                    .replaceAll("STRUCT\\(.*\\)", "STRUCT")));
        }
        return columns;
    }

    private static List<String> columnsIn(String text) {
        return COLUMNS.matcher(text)
                .results()
                .flatMap(row -> names(row.group(1)).stream().map(name -> name + ' ' + row.group(2)))
                .toList();
    }

    private static List<String> names(String text) {
        return NAME.matcher(text).results().map(name -> name.group(1)).toList();
    }
}
