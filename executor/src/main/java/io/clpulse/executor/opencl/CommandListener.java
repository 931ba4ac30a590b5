package io.clpulse.executor.opencl;

/** Hears of each command twice: before the driver does, and when it has either finished or failed. */
public interface CommandListener {
    void enqueuing(Command command);

    void finished(CommandStamps timing);

    /** A command that was accepted and then failed may have broken its context; a rejected one has not. */
    void failed(int errorCode, boolean wasAccepted);
}
