package io.clpulse.storage;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The views of views.sql, which read each table T as {@code stored_T}. A bucket's files are fetched for a view, so a query
 * gets only the views that it names.
 *
 * @param tables the tables that the statements read
 * @param statements in an order that they can be run in
 */
record Views(Set<String> tables, List<String> statements) {
    static final String STORED = "stored_";

    private static final String SCRIPT = Sql.load(Views.class, "views.sql").text();
    private static final Pattern WORD = Pattern.compile("\\w+");
    private static final Pattern LEADING_COMMENTS = Pattern.compile("\\A(?:--[^\\r\\n]*+[\\r\\n]++)++");
    private static final Pattern CATALOG_WORD =
            Pattern.compile("show|pragma|information_schema|query|query_table|(duckdb|sqlite|pg)_.*");
    private static final Map<String, String> DEFINITIONS = definitions();

    static Views all() {
        return withDependencies(new LinkedHashSet<>(DEFINITIONS.keySet()));
    }

    static Views neededBy(Sql sql) {
        Set<String> words = words(LEADING_COMMENTS.matcher(sql.text()).replaceFirst(""));
        return words.stream().anyMatch(CATALOG_WORD.asMatchPredicate()) ? all() : withDependencies(words);
    }

    /** DuckDB would otherwise bind a view as it is made, and again for each view on top of it. */
    static String creation(String name, String query) {
        return "CREATE OR REPLACE TEMP VIEW " + name + " WITH (DEFER_BINDING) AS " + query;
    }

    /** The views over every file in the Hive folders, wherever the archive has been moved to. */
    static String forOutsideReaders() {
        StringBuilder script =
                new StringBuilder(Sql.load(Views.class, "views-header.sql").text());
        String table = Sql.load(Views.class, "views-table.sql").text();
        all().tables().forEach(name -> script.append(table.formatted(name)));
        return script.append('\n').append(SCRIPT).toString();
    }

    private static Views withDependencies(Set<String> words) {
        List<String> statements = new ArrayList<>();
        List<String> names = new ArrayList<>(DEFINITIONS.keySet());
        // A view uses only those above it, so one pass upwards finds them all.
        for (int index = names.size() - 1; index >= 0; index--) {
            String name = names.get(index);
            if (words.contains(name)) {
                String query = DEFINITIONS.getOrDefault(name, "");
                statements.add(0, creation(name, query));
                words.addAll(words(query));
            }
        }
        Set<String> tables = new TreeSet<>();
        for (String word : words(SCRIPT)) {
            if (word.startsWith(STORED) && words.contains(word)) {
                tables.add(word.substring(STORED.length()));
            }
        }
        return new Views(tables, statements);
    }

    private static Set<String> words(String text) {
        Set<String> words = new LinkedHashSet<>();
        for (Matcher word = WORD.matcher(text.toLowerCase(Locale.ROOT)); word.find(); ) {
            words.add(word.group());
        }
        return words;
    }

    private static Map<String, String> definitions() {
        Map<String, String> definitions = new LinkedHashMap<>();
        Matcher view =
                Pattern.compile("CREATE OR REPLACE VIEW (\\w+) AS([^;]+);").matcher(SCRIPT);
        while (view.find()) {
            definitions.put(view.group(1), view.group(2));
        }
        return definitions;
    }
}
