package io.clpulse.storage.tables;

/** A record decodes, but its identity is one that no producer may give, such as a negative seq. */
public final class ImpossibleRecordException extends Exception {
    private static final long serialVersionUID = 1L;

    ImpossibleRecordException(String message) {
        super(message);
    }
}
