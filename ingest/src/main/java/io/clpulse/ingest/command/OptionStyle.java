package io.clpulse.ingest.command;

import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;

/** The options of a kind of program that choose tests, and those that have no bearing on what a result means. */
public enum OptionStyle {
    /** Holds for every program. GoogleTest's and OpenCV's flags say by their names whose they are. */
    COMMON(
            "--filter --shard[\\w-]* --(total|num)[-_]shards",
            "--gtest_(param_)?filter --test_tag_(skip|enable|force) --skip_unstable",
            "--((random|rng)[-_])?seed --repeat --(output|report)([-_](file|dir|path|xml|json))? --junit[\\w-]*"
                    + " --gtest_(total_shards|shard_index)",
            "--gtest_(repeat|shuffle|random_seed|color|list_tests|output|brief|print_time|print_utf8|fail_fast)"
                    + " --gtest_(also_run_disabled_tests|recreate_environments_when_repeating|stream_result_to)"
                    + " --gtest_(stack_trace_depth|show_internal_stack_frames) --test_(seed|tag_print|bigdata)"
                    + " --perf_(seed|min_samples|force_samples|time_limit|list_impls)"),
    CTS("", "\\w+\\*", "--num-(worker|threadpool)-threads -t", "--?list randomize CL_DEVICE_TYPE_\\w+"),
    CONFORMANCE("", "\\w[^./]*", "", "log CL_DEVICE_TYPE_\\w+"),
    ACL(
            "--filter-id --mode",
            "",
            "--iterations --(json|pretty|log)-file --log-(format|level)",
            "--(no-)?(color-output|pretty-console|list-tests|stop-on-error)"),
    CTEST(
            "-[REIL] -LE --(tests|exclude|label)-regex --label-exclude --tests-information --(tests|exclude)-from-file",
            "--rerun-failed -U --union",
            "--repeat-until-fail --schedule-random-seed -j --parallel -O --output-(log|junit) --test-dir",
            "--schedule-random -j\\d+ -VV? --(extra-)?verbose --output-on-failure --progress -Q --quiet -N --show-only"
                    + " --stop-on-failure"),
    GTEST_PARALLEL(
            "",
            "--failed",
            "-r --retry_failed -w --workers -d --dump_json_test_results",
            "--print_test_times --serialize_test_cases"),
    /** One of piglit's test programs, whose test is named after the file that it is given. */
    PIGLIT_TEST("-subtest", "", "-platform -device", "-auto -list-subtests .*\\.(cl|program_test)"),
    PIGLIT_RUN(
            "-[tx] --(in|ex)clude-tests --test-list",
            "",
            "-[nblj] --name --backend --log-level --jobs",
            "-[ovc1] -j\\d+ --overwrite --verbose --all-concurrent --no-concurrency"),
    PYTEST(
            "-[km] --deselect --ignore(-glob)? --splits --group",
            "--lf --last-failed [^-].*\\.py(::.*)? (.*/)?tests?(/.*)?",
            "--count --reruns --random(ly|-order)-seed -n --numprocesses --color --tb --html --durations --maxfail",
            "--random-order --ff --failed-first --co --collect-only -[vqxs]+ -r\\w+ --verbose --quiet --exitfirst");

    /** What a word is for. */
    enum Role {
        SELECTS,
        IMMATERIAL,
        MATTERS
    }

    private final Pattern selectingByValue;
    private final Pattern selecting;
    private final Pattern immaterialWithValue;
    private final Pattern immaterial;

    /** Each is a list of patterns, with spaces between them. An option with a value may give it as the next word. */
    OptionStyle(String selectingByValue, String selecting, String immaterialWithValue, String immaterial) {
        this.selectingByValue = anyOf(selectingByValue);
        this.selecting = anyOf(selecting);
        this.immaterialWithValue = anyOf(immaterialWithValue);
        this.immaterial = anyOf(immaterial);
    }

    /** The style of a well-known program. */
    static Optional<OptionStyle> ofProgram(String path) {
        String name = FilenameUtils.getName(path.replace('\0', ' '));
        if (name.startsWith("arm_compute_")) {
            return Optional.of(ACL);
        }
        return Optional.ofNullable(
                switch (name) {
                    case "ctest" -> CTEST;
                    case "gtest-parallel", "gtest_parallel.py" -> GTEST_PARALLEL;
                    case "run_conformance.py" -> CONFORMANCE;
                    case "cl-program-tester" -> PIGLIT_TEST;
                    case "piglit" -> PIGLIT_RUN;
                    case "pytest", "pytest-3", "py.test" -> PYTEST;
                    default -> null;
                });
    }

    /** Takes a word up to its equals sign. */
    Role roleOf(String name) {
        if (immaterial.matcher(name).matches()
                || immaterialWithValue.matcher(name).matches()) {
            return Role.IMMATERIAL;
        }
        if (selecting.matcher(name).matches() || selectingByValue.matcher(name).matches()) {
            return Role.SELECTS;
        }
        return this == COMMON ? Role.MATTERS : COMMON.roleOf(name);
    }

    boolean takesValue(String name) {
        return selectingByValue.matcher(name).matches()
                || immaterialWithValue.matcher(name).matches()
                || (this != COMMON && COMMON.takesValue(name));
    }

    private static Pattern anyOf(String patterns) {
        return Pattern.compile(patterns.isEmpty() ? "(?!)" : patterns.replace(' ', '|'));
    }
}
