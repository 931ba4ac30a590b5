package io.clpulse.cli.process;

import io.clpulse.cli.terminal.Terminal;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.nio.file.Path;
import java.util.logging.ErrorManager;
import java.util.logging.FileHandler;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** Keeps the libraries' logs off the terminal, in rotating files in the data folder. */
public final class Logging {
    private static final int FILE_BYTES = 10 * 1024 * 1024;
    private static final int FILES = 3;
    private static final Logger ROOT = Logger.getLogger("");
    private static final Logger OURS = Logger.getLogger("io.clpulse");
    private static final Logger DELIVERY = Logger.getLogger("io.clpulse.processors.notify");

    private Logging() {}

    public static void silence() {
        LogManager.getLogManager().reset();
        System.setProperty("java.util.logging.SimpleFormatter.format", "%1$tFT%1$tT.%1$tL%1$tz %4$s %3$s: %5$s%6$s%n");
        ROOT.setLevel(Level.WARNING);
        OURS.setLevel(Level.INFO);
    }

    /** Processes that share the folder get a numbered file each. */
    public static void toFileIn(Path folder) {
        if (isToFile()) {
            return;
        }
        try {
            String pattern = folder.toString().replace("%", "%%") + "/clpulse-%u.%g.log";
            Handler file = new FileHandler(pattern, FILE_BYTES, FILES, true);
            file.setEncoding("UTF-8");
            file.setFormatter(new SimpleFormatter());
            file.setErrorManager(new ErrorManager() {
                @Override
                public void error(String message, Exception failure, int code) {
                    // A full disk is reported in one line by whatever needed it.
                }
            });
            ROOT.addHandler(file);
        } catch (IOException e) {
            throw Problems.cannotWrite(folder, e);
        }
    }

    /** Repeats clpulse's own messages of this level and above on standard error, a line each. */
    public static void echo(Level level) {
        echo(OURS, level);
    }

    /** For a command that echoes nothing else: says when an alert did not reach its receiver. */
    public static void echoDeliveryWarnings() {
        echo(DELIVERY, Level.WARNING);
    }

    private static void echo(Logger logger, Level level) {
        logger.addHandler(new Handler() {
            @Override
            public void publish(LogRecord record) {
                if (record.getLevel().intValue() >= level.intValue()) {
                    Terminal.warn(record.getMessage());
                }
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        });
    }

    static boolean isToFile() {
        return ROOT.getHandlers().length > 0;
    }
}
