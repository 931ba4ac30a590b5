package io.clpulse.storage;

import static io.clpulse.storage.Records.event;
import static io.clpulse.storage.Records.summary;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunVersions;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunReference;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TestSummaries;
import io.clpulse.schemas.avro.TestSummary;
import io.clpulse.schemas.avro.TimingSource;
import io.clpulse.schemas.avro.TimingSummaries;
import io.clpulse.schemas.avro.TimingSummary;
import io.clpulse.schemas.avro.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Three revisions on two devices. At the third, on gpu-a, resize crashes and blur takes twice as long. On gpu-b, warp
 * flakes at every revision, and the first run lacks two events.
 */
final class SampleLab {
    private final List<byte[]> events = new ArrayList<>();
    private final List<byte[]> summaries = new ArrayList<>();

    private SampleLab() {}

    static void fill(Archive archive) {
        SampleLab lab = new SampleLab();
        for (long position = 1; position <= 3; position++) {
            lab.new Run("gpu-a", position).add();
            lab.new Run("gpu-b", position).add();
        }
        Alert alert = Records.alert("crash", 1, AlertState.OPEN, "resize");
        alert.setDevice("gpu-a");
        alert.setLastGood(new RunReference("gpu-a2", 2L, "c2"));
        alert.setFirstBad(new RunReference("gpu-a3", 3L, "c3"));
        Records.store(archive, Topic.EVENTS, lab.events.toArray(byte[][]::new));
        Records.store(archive, Topic.SUMMARIES, lab.summaries.toArray(byte[][]::new));
        Records.store(archive, Topic.ALERTS, Records.judgement("gpu-a3", 1, Records.TIME, alert));
    }

    private final class Run {
        private final String device;
        private final long position;
        private final String id;
        private final List<TestSummary> tests = new ArrayList<>();
        private long seq;

        Run(String device, long position) {
            this.device = device;
            this.position = position;
            this.id = device + position;
        }

        void add() {
            boolean broken = id.equals("gpu-a3");
            long blurNs = broken ? 6000 : 3000;
            launch("blur", "gauss", blurNs);
            launch("blur", null, 1000);
            test("blur", Status.PASS);
            launch("resize", "pad", 500);
            launch("resize", "lanczos", 2500);
            test("resize", broken ? Status.CRASH : Status.PASS);
            test("warp", Status.PASS, device.equals("gpu-b") ? Status.FAIL : Status.PASS);
            long lastSeq = seq - 1 + (id.equals("gpu-b1") ? 2 : 0);
            long version = RunVersions.endedAt(lastSeq);
            summaries.add(summary(id, version, 0, 3, new TestSummaries(tests)));
            summaries.add(summary(id, version, 1, 3, new TimingSummaries(List.of(timing(blurNs)))));
            summaries.add(summary(id, version, 2, 3, closing(lastSeq)));
        }

        private void launch(String test, String kernel, long deviceNs) {
            Launch launch = Records.launch(1000 * seq + 100);
            launch.setTest(test);
            launch.setKernel(kernel);
            launch.setEndNs(launch.getStartNs() + deviceNs);
            if (kernel == null) {
                launch.setCommand("read_buffer");
                launch.setSizeBytes(8000L);
            }
            events.add(event(id, seq++, launch));
        }

        private void test(String name, Status... statuses) {
            TestSummary test = Records.tests(name).getTests().get(0);
            test.setPasses(0);
            for (int index = 0; index < statuses.length; index++) {
                Verdict verdict = Payloads.verdict(name, null, index + 1, statuses[index]);
                if (statuses[index] == Status.PASS) {
                    test.setPasses(test.getPasses() + 1);
                } else {
                    verdict.setMessage(statuses[index] == Status.CRASH ? "SIGSEGV" : "pixel " + position + " differs");
                }
                test.setStatus(verdict.getStatus());
                test.setMessage(verdict.getMessage());
                events.add(event(id, seq++, verdict));
            }
            test.setExecutions(statuses.length);
            test.setFailures(statuses.length - test.getPasses());
            test.setFailsRun(test.getFailures() > 0);
            test.setFlaky(test.getFailures() > 0 && test.getPasses() > 0);
            tests.add(test);
        }

        private TimingSummary timing(double medianNs) {
            return new TimingSummary(
                    "blur",
                    TimingSource.LAUNCH,
                    "gauss",
                    "64",
                    null,
                    null,
                    "ns",
                    1L,
                    1L,
                    medianNs,
                    medianNs,
                    10.0,
                    10.0);
        }

        private RunSummary closing(long lastSeq) {
            RunSummary run =
                    Records.run(tests.stream().anyMatch(TestSummary::getFailsRun) ? Outcome.FAILED : Outcome.PASSED);
            run.getInfo().setSource(id + ".log");
            run.getInfo().setSuite("imgproc");
            run.getInfo().setDevice(device);
            run.getInfo().setDriverVersion("25.1");
            run.getInfo().setJob("nightly-" + position);
            run.getInfo().setRevision("c" + position);
            run.getInfo().setPosition(position);
            run.setEnding(Ending.COMPLETED);
            run.setLastSeq(lastSeq);
            run.setTestCounts(Map.of(
                    "pass", tests.stream().mapToLong(TestSummary::getPasses).sum()));
            return run;
        }
    }
}
