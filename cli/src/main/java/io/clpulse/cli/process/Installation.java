package io.clpulse.cli.process;

import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;

/** What this copy of clpulse is. */
public final class Installation {
    private Installation() {}

    /** False in the slim executor package. */
    public static boolean hasServer() {
        return Installation.class.getResource("/io/clpulse/server/pipeline/Pipeline.class") != null;
    }

    public static InputException lacks(String what) {
        return new InputException(what + " needs the full clpulse package; this is the slim executor.");
    }

    /** The command as the user typed it, for commands that they can paste. */
    public static String launcher() {
        return System.getProperty("clpulse.launcher", "clpulse");
    }

    /** The release and the commit that it was built from. */
    public static String version() {
        Properties build = new Properties();
        try (InputStream stamp = Installation.class.getResourceAsStream("build.properties")) {
            if (stamp != null) {
                build.load(stamp);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return "%s (commit %s)"
                .formatted(
                        build.getProperty("git.build.version", "unreleased"),
                        build.getProperty("git.commit.id.describe", "unknown"));
    }
}
