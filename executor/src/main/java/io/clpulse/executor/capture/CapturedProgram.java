package io.clpulse.executor.capture;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that it takes to make a program again. Equal records make the same program.
 *
 * @param code the source, IL or binary; null if it is linked
 * @param options of the build, the compilation or the link
 * @param inputs what a linked program is made of: compiled programs, and libraries that are linked in their turn
 * @param constants the values of an IL's specialization constants, by id
 * @param cachedBinary the binary that the process really loaded, where the rest says what that was built from
 */
public record CapturedProgram(
        Form form,
        @Nullable CapturedBytes code,
        String options,
        List<Header> headers,
        List<CapturedProgram> inputs,
        Map<Integer, CapturedBytes> constants,
        @Nullable CapturedBytes cachedBinary)
        implements Serializable {

    /** What the driver is given. */
    public enum Form {
        SOURCE,
        IL,
        BINARY,
        LINKED
    }

    /**
     * A file that the source includes.
     *
     * @param name as an #include finds it from a folder named by -I; it may be absolute or hold ".."
     * @param embedded whether it was given to clCompileProgram rather than found on disk
     */
    public record Header(String name, CapturedBytes content, boolean embedded) implements Serializable {}
}
