package io.clpulse.cli.setup;

import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.processors.notify.NotifyConfig;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.pipeline.PipelineSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.FileUtils;

/** Starts the whole pipeline in a scratch folder. A class apart, because the slim executor cannot load it. */
final class EmbeddedCheck {
    private EmbeddedCheck() {}

    static Checkup run() throws IOException {
        Path scratch = Files.createTempDirectory("clpulse-doctor");
        try {
            Pipeline.start(PipelineSettings.whole(DataFolder.at(scratch), Optional.empty(), NotifyConfig.NONE))
                    .close();
            return Checkup.ok("the embedded broker and the archive start");
        } catch (LinkageError e) {
            return Checkup.fail(
                    "a native library does not load: " + e.getMessage(),
                    "Name a folder not mounted noexec with CLPULSE_JAVA_OPTS=-Djava.io.tmpdir=DIR.");
        } finally {
            FileUtils.deleteQuietly(scratch.toFile());
        }
    }
}
