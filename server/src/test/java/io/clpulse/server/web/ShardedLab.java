package io.clpulse.server.web;

import static io.clpulse.server.web.Samples.fail;
import static io.clpulse.server.web.Samples.launch;
import static io.clpulse.server.web.Samples.pass;

import io.clpulse.ingest.text.EvidenceWriter;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.ProgramBuild;
import io.clpulse.schemas.avro.ProgramForm;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.server.pipeline.Pipeline;
import java.util.List;
import java.util.stream.Stream;

/**
 * A suite in two shards on three devices. At r3 "add" breaks everywhere with values that differ, and "mul" on one
 * device. "old" has always failed.
 */
public final class ShardedLab {
    public static final List<String> DEVICES = List.of("arc", "mali", "radeon");

    private ShardedLab() {}

    /** Returns the ids of r3's runs, by device and shard. */
    public static List<String> publish(Pipeline pipeline, String suite) {
        List<String> ids = List.of();
        for (int position = 1; position <= 3; position++) {
            ids = Samples.publish(pipeline, shards(suite, DEVICES, position), ShardedLab::events);
        }
        return ids;
    }

    public static List<RunInfo> shards(String suite, List<String> devices, int position) {
        return devices.stream()
                .flatMap(device -> Stream.of(1, 2).map(shard -> {
                    RunInfo labels = Samples.labels(suite, device, position);
                    labels.setRevision(revision(suite, position));
                    labels.setJob(suite + "/" + position);
                    labels.setSelection("--shard " + shard + "/2");
                    return labels;
                }))
                .toList();
    }

    public static String revision(String suite, int position) {
        return suite + "-r" + position;
    }

    public static void events(RunSink run, RunInfo labels) {
        boolean broken = labels.getPosition() >= 3;
        int device = DEVICES.indexOf(labels.getDevice());
        if (labels.getSelection().contains("1/2")) {
            ProgramBuild build = Payloads.build("add", null, 1, "program", ProgramForm.SOURCE, "clBuildProgram");
            build.setKernels("scale");
            build.setSourceHash(new EvidenceWriter(run).write(SampleEvidence.SOURCE));
            build.setLogHash(new EvidenceWriter(run).write("warning: unused variable"));
            run.emit(build);
            run.emit(launch("add", 1, "scale", 1_000_000L * (device + 1)));
            run.emit(broken ? fail("add", 1, "expected 1, got " + device) : pass("add", 1));
            if (broken && device == 0) {
                SampleEvidence.give(run, "add");
            }
        } else {
            run.emit(broken && device == 1 ? fail("mul", 1, "overflow in fp16") : pass("mul", 1));
            run.emit(fail("old", 1, "never worked"));
            run.emit(pass("sub", 1));
        }
    }
}
