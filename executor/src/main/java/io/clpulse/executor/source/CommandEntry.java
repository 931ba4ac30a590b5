package io.clpulse.executor.source;

import io.clpulse.schemas.avro.Status;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A program to start. Whether it exists is not known before its turn, since an earlier entry may build it.
 *
 * @param command never empty; a program with a slash in its name is relative to the folder, any other is on PATH
 * @param folder absolute
 * @param timeout for the whole process, in place of the user's; zero for no limit
 * @param deviceType as in {@code Device.type()}; on any other device the entry is left out
 * @param rule null to judge as {@code exec} does
 * @param obstacle why it is not started, if it is not
 * @param requiredFiles absolute; if one is missing at its turn, the entry fails without a start
 */
public record CommandEntry(
        String name,
        List<String> command,
        Path folder,
        Variables variables,
        @Nullable Duration timeout,
        @Nullable String deviceType,
        Ordering ordering,
        Reading reading,
        @Nullable ExitRule rule,
        @Nullable Obstacle obstacle,
        List<Path> requiredFiles)
        implements PlanEntry {

    /** What is taken from a command's output. */
    public enum Reading {
        /**
         * The tests of any harness, each as {@code ENTRY@test}; with no harness, as for {@code NONE}. A failure by the
         * rule that no test accounts for is the test {@code ENTRY}.
         */
        HARNESS,
        /** As {@code HARNESS}, but the source orders or judges the process as a whole, so jobs never split it. */
        HARNESS_WHOLE,
        /** One test, {@code ENTRY}, whose subtests are those of piglit's protocol and whose status is the rule's. */
        PIGLIT,
        /** One test, {@code ENTRY}. */
        NONE
    }

    /** The verdict of an entry that is not started. */
    public record Obstacle(Status status, String reason) {}

    @Override
    public CommandEntry within(String prefix, String scope, Variables outer) {
        return new CommandEntry(
                prefix + name,
                command,
                folder,
                outer.then(variables),
                timeout,
                deviceType,
                ordering.within(prefix, scope),
                reading,
                rule,
                obstacle,
                requiredFiles);
    }

    /** A command with nothing special about it. */
    public static CommandEntry of(String name, List<String> command, Path folder) {
        return new CommandEntry(
                name,
                command,
                folder,
                Variables.NONE,
                null,
                null,
                Ordering.FREE,
                Reading.HARNESS,
                null,
                null,
                List.of());
    }
}
