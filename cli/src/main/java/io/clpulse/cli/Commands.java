package io.clpulse.cli;

import static java.util.Objects.requireNonNull;

import io.clpulse.cli.process.Installation;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** The commands, by class name so that starting one loads no other. */
final class Commands {
    private static final List<Entry> ALL = List.of(
            new Entry("run", "execute.RunCommand", false),
            new Entry("exec", "execute.ExecCommand", false),
            new Entry("suite", "execute.SuiteCommand", false),
            new Entry("explain", "execute.ExplainCommand", false),
            new Entry("ingest", "ingest.IngestCommand", true),
            new Entry("serve", "serve.ServeCommand", true),
            new Entry("watch", "watch.WatchCommand", false),
            new Entry("devices", "execute.DevicesCommand", false),
            new Entry("runs", "archive.RunsCommand", false),
            new Entry("report", "questions.ReportCommand", false),
            new Entry("diff", "questions.DiffCommand", false),
            new Entry("flaky", "questions.FlakyCommand", false),
            new Entry("timing", "questions.TimingCommand", false),
            new Entry("alerts", "questions.AlertsCommand", false),
            new Entry("expectations", "questions.ExpectationsCommand", false),
            new Entry("sql", "archive.SqlCommand", true),
            new Entry("export", "archive.ExportCommand", false),
            new Entry("remove", "amend.RemoveCommand", true),
            new Entry("relabel", "amend.RelabelCommand", true),
            new Entry("prune", "archive.PruneCommand", true),
            new Entry("compact", "archive.CompactCommand", true),
            new Entry("verify", "archive.VerifyCommand", true),
            new Entry("backup", "archive.BackupCommand", true),
            new Entry("flush", "delivery.FlushCommand", false),
            new Entry("demo", "setup.DemoCommand", true),
            new Entry("doctor", "setup.DoctorCommand", false),
            new Entry("completion", "CompletionCommand", false));

    private Commands() {}

    /** Adds the command of this name, or every command when there is none. */
    static void addTo(CommandLine root, String name) {
        List<Entry> named =
                ALL.stream().filter(entry -> entry.name().equals(name)).toList();
        if (named.stream().anyMatch(entry -> !entry.isInstalled())) {
            throw Installation.lacks("'" + name + "'");
        }
        (named.isEmpty() ? installed() : named).forEach(entry -> root.addSubcommand(entry.name(), entry.type()));
    }

    /** Adds each command's name and description alone, which is quick and enough for the list in the help. */
    static void listIn(CommandLine root) {
        for (Entry entry : installed()) {
            CommandSpec outline = CommandSpec.create();
            outline.usageMessage()
                    .description(entry.type().getAnnotation(Command.class).description());
            root.addSubcommand(entry.name(), outline);
        }
    }

    private static List<Entry> installed() {
        return ALL.stream().filter(Entry::isInstalled).toList();
    }

    private record Entry(String name, String className, boolean needsServer) {
        boolean isInstalled() {
            return !needsServer || Installation.hasServer();
        }

        Class<?> type() {
            return requireNonNull(
                    Class.forName(Commands.class.getModule(), Commands.class.getPackageName() + "." + className));
        }
    }
}
