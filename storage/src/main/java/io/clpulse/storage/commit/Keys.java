package io.clpulse.storage.commit;

import java.time.Instant;
import java.time.LocalDate;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where things lie in an archive. Names that start with an underscore are ones that Hive readers pass over. */
public final class Keys {
    public static final String FORMAT = "_format";
    public static final String STAGING = "_staging";
    public static final String MANIFESTS = "_manifests";
    static final String EVIDENCE = "_evidence";
    private static final Pattern STAGED = Pattern.compile(STAGING + "/([\\w-]+)\\.(\\w+)\\.(\\d{4}-\\d\\d-\\d\\d)");

    private Keys() {}

    public static String partition(String table, LocalDate date) {
        return table + "/date=" + date;
    }

    /** Where outside readers find the file. */
    public static String published(DataFile file) {
        return partition(file.table(), file.date()) + '/' + file.name() + ".parquet";
    }

    /** Where the file was written. It keeps this second name for a while after it is published. */
    public static String staged(DataFile file) {
        return inStaging(file.name() + '.' + file.table() + '.' + file.date());
    }

    static String inStaging(String name) {
        return STAGING + '/' + name;
    }

    /** The data file that a key in staging is a name of, without its rows and size. */
    static Optional<DataFile> stagedAt(String key) {
        Matcher name = STAGED.matcher(key);
        return name.lookingAt()
                ? Optional.of(new DataFile(name.group(2), LocalDate.parse(name.group(3)), name.group(1), 0, 0))
                : Optional.empty();
    }

    /** Whatever a change stages has a name that begins with the change's id. */
    static String changeOf(String stagedName) {
        return stagedName.split("[_.]", 2)[0];
    }

    /** A change's id begins with its start. */
    static Instant startOf(String stagedName) {
        return Instant.ofEpochMilli(Long.parseLong(stagedName, 0, stagedName.indexOf('-'), 10));
    }
}
