package io.clpulse.executor.explain;

import io.clpulse.schemas.avro.KernelFinding;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A finding as the run has it, with what the user at this machine may see besides.
 *
 * @param detail the text behind the finding's hash; empty without one
 * @param reproducer its folder, if the user asked for one
 */
public record Explanation(
        KernelFinding finding, String detail, @Nullable Path reproducer) {}
