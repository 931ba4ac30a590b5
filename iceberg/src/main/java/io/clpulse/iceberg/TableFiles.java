package io.clpulse.iceberg;

import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names the data files and manifests of one snapshot to be. A name is never used twice, and begins with the sequence
 * number that it was made for. A draft commits under that number or not at all. So once the number is taken, a file that
 * no snapshot has can be deleted, however long its writer sleeps.
 *
 * @param folder the key of the table's folder
 */
record TableFiles(String folder, long sequence) {
    private static final Pattern NUMBERED = Pattern.compile(".*/(?:data|manifests)/(\\d{1,18})\\.[^/]+");
    private static final Pattern DATA = Pattern.compile(".*/data/\\d+\\.\\w+\\.(\\d{1,9})\\.([^/]+)\\.parquet");

    /** @param columns how many the table had in the release that writes it */
    String newDataKey(String partKey, int columns) {
        String unique = Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
        return folder + "/data/" + sequence + '.' + unique + '.' + columns + '.' + partKey + ".parquet";
    }

    /** They lie apart from the metadata files, so that those are quick to list. */
    String manifestKey(String uniqueName) {
        return folder + "/manifests/" + sequence + '.' + uniqueName;
    }

    /** The key of a data file's part. Empty if it may lack some of these columns, or another program wrote it. */
    static Optional<String> partOf(String location, int columns) {
        Matcher name = DATA.matcher(location);
        return name.matches() && Integer.parseInt(name.group(1)) >= columns
                ? Optional.of(name.group(2))
                : Optional.empty();
    }

    static boolean wasMadeUpTo(String key, long sequence) {
        Matcher name = NUMBERED.matcher(key);
        return name.matches() && Long.parseLong(name.group(1)) <= sequence;
    }
}
