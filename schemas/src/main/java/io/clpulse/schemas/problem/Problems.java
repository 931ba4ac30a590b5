package io.clpulse.schemas.problem;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Puts failures into words for a user. */
public final class Problems {
    private Problems() {}

    public static EnvironmentException cannotWrite(Path path, IOException failure) {
        return new EnvironmentException(
                "cannot write %s: %s. Check its permissions and the free space, or name another place."
                        .formatted(path, reason(failure)),
                failure);
    }

    /** Our own message if the failure holds one, else what its root cause says. */
    public static String reason(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null
                && !(cause instanceof EnvironmentException || cause instanceof InputException)) {
            cause = cause.getCause();
        }
        if (cause instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (cause instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (cause instanceof FileAlreadyExistsException) {
            return "a file is in the way";
        }
        if (cause instanceof FileSystemException named && named.getReason() != null) {
            return named.getReason();
        }
        return cause.getMessage() != null
                ? cause.getMessage()
                : cause.getClass().getSimpleName();
    }
}
