package io.clpulse.cli.ingest;

import io.clpulse.cli.options.DeviceLabelOptions;
import io.clpulse.cli.session.PublishOptions;
import io.clpulse.cli.session.RunSession;
import io.clpulse.ingest.read.Format;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Read finished logs and reports, one run for each.")
public final class IngestCommand implements Callable<Integer> {
    @Parameters(
            arity = "1..*",
            paramLabel = "PATH",
            description = "A log, report or recording, or a folder, zip or tar of them. - is standard input.")
    List<String> paths = List.of();

    @Option(
            names = "--from",
            paramLabel = "FORMAT",
            completionCandidates = FormatLabels.class,
            description = "One of ${COMPLETION-CANDIDATES}. Default: told from the content.")
    @Nullable
    String from;

    @Mixin
    DeviceLabelOptions labels = new DeviceLabelOptions();

    @Mixin
    PublishOptions publish = new PublishOptions();

    @Override
    public Integer call() {
        Format format = from == null ? null : Format.parse(from);
        try (RunSession session = publish.openForIngest()) {
            int status = new Ingestion(session, labels::labels, format, publish.dataFolder()).readAll(paths);
            return Math.max(status, session.conclude());
        }
    }

    static final class FormatLabels implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Format.ofFiles().map(Format::label).iterator();
        }
    }
}
