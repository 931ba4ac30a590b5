package io.clpulse.storage;

/**
 * Something that a check found.
 *
 * @param path within the archive, or the name of a view
 */
public record ArchiveProblem(Kind kind, String path, String problem) {
    private static final String RESTORE = "Restore it from a backup.";

    public enum Kind {
        MANIFESTS("Restore the whole archive from a backup."),
        MISSING_FILE(RESTORE),
        DAMAGED_FILE(RESTORE),
        STRAY_FILE("Move it out of the archive. If clpulse wrote it, a manifest is lost or a backup was cut short:"
                + " restore the archive, or repeat the backup."),
        DOUBLED_ROWS("Restore the whole archive from a backup, or take the run out with clpulse remove."),
        MISSING_EVIDENCE(RESTORE),
        DAMAGED_EVIDENCE("Restore it from a backup, or delete it."),
        UNFINISHED_BACKUP("Run the backup again."),
        UNFINISHED_COMMIT("Nothing: the next command or server that writes to the archive finishes it.");

        private final String remedy;

        Kind(String remedy) {
            this.remedy = remedy;
        }

        public String remedy() {
            return remedy;
        }

        public boolean isDamage() {
            return this != UNFINISHED_COMMIT;
        }
    }
}
