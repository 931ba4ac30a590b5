package io.clpulse.ingest.death;

import static io.clpulse.ingest.death.Telling.Kind.BAD_STATUS;
import static io.clpulse.ingest.death.Telling.Kind.DEATH;
import static io.clpulse.ingest.death.Telling.Kind.FINDING;
import static io.clpulse.ingest.death.Telling.Kind.REMARK;
import static io.clpulse.ingest.death.Telling.Kind.SUSPICION;
import static io.clpulse.ingest.death.Telling.Kind.TIME_UP;
import static io.clpulse.ingest.death.Telling.Kind.UNKNOWN_COMMAND;
import static io.clpulse.ingest.death.Telling.Kind.UNLOADED;

import io.clpulse.ingest.death.Telling.Kind;
import io.clpulse.ingest.text.Excerpt;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The wordings of runtimes, checkers, drivers, shells, build tools and CI systems. A pattern is tried from the start
 * of a line, and only if one of its cues is in it. The first that fits decides.
 */
final class Tellings {
    /** Of a longer line only the two ends are read, which bounds the patterns' work. */
    private static final int LONGEST = 1000;

    /** macOS adds the signal's number. Any other number is a count. */
    private static final String SIGNAL =
            "(?:Segmentation [Ff]ault(?:: 11)?|Aborted|Abort trap(?:: 6)?|Bus error(?:: 10)?"
                    + "|Illegal instruction(?:: 4)?|Floating(?:[ -]point)? exception(?:: 8)?|Arithmetic exception|Memory fault"
                    + "|Killed(?:: 9)?|Terminated(?:: 15)?|Bad system call(?:: 12)?|Trace/(?:breakpoint|BPT) trap(?:: 5)?"
                    + "|Alarm clock(?:: 14)?|Hangup|User defined signal [12]|(?:CPU time|File size) limit exceeded)";

    private static final String SIGNAL_CUES = "Segmentation|Abort|Bus error|Illegal |Floating|Arithmetic|Memory fault"
            + "|Killed|Terminated|Bad system|Trace/|Alarm clock|Hangup|defined signal|limit exceeded|(core dump";

    /** What a shell puts after the signal, if anything: the core, the command, or both. */
    private static final String AFTER_SIGNAL = "(?: *+\\(core ?dump(?:ed)?\\)(?:\\.?$| ++\\S*[/$]| \\S++$|  )|$"
            + "|  ++(?!(?i:ok|pass|skip))(?:\\.{0,2}/|[A-Za-z_\"$]))";

    private static final String SHELL = "\\S+?(?:: line \\d++|: ?\\d++|\\[\\d++])?: ++";
    private static final String MAKE = "(?:\\S*make(?:\\.exe)?(?:\\[\\d++])?: )?\\*\\*\\* (?:\\[.*] )?";
    private static final String STATUS = "(-?\\d{1,10}+|0[xX]\\p{XDigit}{1,8}+)(?!\\w)";
    private static final String PID = "(?:==\\S{1,80}?== ?)";

    /** What a job runs beside its tests. Their absence or end says nothing of those. */
    private static final String TOOL =
            "(?:\\S*/)?(?:l?g?cov|gcovr|genhtml|codecov|s?ccache|tput|git|sudo|clinfo|lspci|lsb_release"
                    + "|nvidia-smi|rocm-smi|Xvfb|Xorg|weston|tail|sleep|dmesg)(?![\\w/.-])";

    /** A command that is shown, a comment, a quotation, or a harness's list of tests. */
    private static final Pattern QUOTED = Pattern.compile("(?:\\++|[$#>]|//|echo|printf|e?grep|sed|awk|if|elif|trap) "
            + "|##\\[(?:group|command|debug)]|\\[command]|[\"']|\\[ *+(?:RUN|OK|FAILED|SKIPPED|DISABLED|DEATH) *+]"
            + "|\\d++ - \\S|.*\\bconftest\\b|.*\\(ignored\\)$");

    /** A pattern's group, where it has one, is an exit status, and that decides the kind. */
    private record Wording(Kind kind, List<String> cues, Pattern pattern) {}

    private static final List<Wording> WORDINGS = List.of(
            // Checkers
            wording(
                    FINDING,
                    "Sanitizer",
                    PID + "?(?:ERROR|FATAL): \\w+Sanitizer|" + PID + "?WARNING: (?:Thread|Memory)Sanitizer: "
                            + "(?!memory layout)|.*==\\d++== ?ERROR: \\w+Sanitizer: "
                            + "|SUMMARY: (?!Undefined)\\w+Sanitizer: |\\w+Sanitizer: ?(?:DEADLYSIGNAL|CHECK failed)|"
                            + PID + "LeakSanitizer has encountered a fatal error"),
            wording(BAD_STATUS, "Sanitizer", "ThreadSanitizer: reported [1-9]"),
            wording(
                    FINDING,
                    "mock object",
                    "(?:.*: )?ERROR: (?:this mock object .*should be deleted|\\d++ leaked mock object)"),
            wording(
                    REMARK,
                    "runtime error: |Sanitizer",
                    ".*?(?::\\d++|<unknown>|\\)): runtime error: |SUMMARY: UndefinedBehaviorSanitizer"),
            wording(DEATH, "ABORTING|Process terminating", PID + "(?:ABORTING|Process terminating with default)"),
            wording(
                    REMARK,
                    "ERROR SUMMARY|Invalid |uninitialised|Mismatched|definitely lost|overlap in|data race",
                    "(?:" + PID + "|={9} )(?:ERROR SUMMARY: [1-9]|Invalid (?:read|write|free|__)|Mismatched free"
                            + "|.*uninitialised (?:value|byte)|Source and destination overlap|Possible data race"
                            + "| *+definitely lost: [1-9]|.* are definitely lost in)"),
            // The C and C++ runtimes
            wording(
                    DEATH,
                    "*** Error in|detected ***|*** glibc|Fatal glibc|double free|corrupted |free(): |alloc(): "
                            + "|munmap_chunk|malloc_consolidate|mremap_chunk|tcache_thread|malloc: |Scudo ",
                    "\\*\\*\\* (?:Error in [`']|(?:stack smashing|buffer overflow|glibc) detected \\*)|Fatal glibc error"
                            + "|double free or corruption|corrupted (?:size vs|double-linked|top size|unsorted)"
                            + "|(?:.*\\.\\.\\. ?)?(?:free|malloc|realloc|calloc|munmap_chunk|mremap_chunk|malloc_consolidate|tcache_thread_shutdown)\\(\\): "
                            + "(?:invalid|double|corrupt|unaligned|unsorted|memory corr|mismatch|smallbin|largebin|too many)"
                            + "|.*malloc: (?:\\*\\*\\* error for object|Heap corruption|Incorrect checksum|Double free)"
                            + "|Scudo ERROR: "),
            wording(
                    DEATH,
                    "ssertion ",
                    "(?>.*?:\\d++: )(?>.*?Assertion [`'‘\"]).*['’\"] failed[.!]?$"
                            + "|Inconsistency detected by ld\\.so: |Assertion (?:`.*' failed\\.$|failed!$|failed: (?!\\d++$)\\S)"
                            + "|(?>.*?:\\d++: )(?>.*?assertion )(?:\".*\" failed$|.* failed: )|Debug Assertion Failed!"),
            wording(
                    DEATH,
                    "terminate called|terminating|virtual ",
                    "(?:.*[^\\s'\"])?terminate called (?:after throwing|without an active|recursively)"
                            + "|(?:libc\\+\\+abi(?:\\.dylib)?: )?(?:terminating (?:with|due to) uncaught"
                            + "|[Pp]ure virtual (?:method|function) called)|libc\\+\\+abi(?:\\.dylib)?: terminating"),
            wording(
                    DEATH,
                    "panicked|fatal runtime|overflowed its|LLVM ERROR|UNREACHABLE|PLEASE submit|Check failed|Fatal Python",
                    "thread '.*' (?:\\(\\d++\\) )?(?:panicked at|has overflowed its stack)|fatal runtime error: "
                            + "|LLVM ERROR: |UNREACHABLE executed|PLEASE submit a bug report|Fatal Python error: "
                            + "|\\[?F(?:\\d{4} |ATAL).*Check failed: "),
            wording(
                    DEATH,
                    "abort() has|Run-Time Check|HEAP CORRUPTION|Unhandled exception|terminate it in",
                    "(?:R6010 ?)?(?:- )?abort\\(\\) has been called|Run-Time Check Failure #|HEAP CORRUPTION DETECTED"
                            + "|(?:wine: )?Unhandled exception(?: at 0x|:? 0x|: page fault)"
                            + "|This application has requested the Runtime to terminate it"),
            wording(
                    DEATH,
                    "Fatal signal|FORTIFY|Abort message|target signal|received signal|terminated with signal|*** SIG",
                    "(?:.*: )?(?:Fatal signal \\d++ \\(SIG|FORTIFY: |Abort message: ')|qemu\\S*: uncaught target signal"
                            + "|(?:Program|Thread .*) (?:received|terminated with) signal SIG(?:SEGV|ABRT|BUS|ILL|FPE|KILL)"
                            + "|\\*\\*\\* SIG[A-Z]++ .*received"),
            // Drivers and the kernel
            wording(
                    DEATH,
                    "Memory access fault|HW Exception|aborting with|Abort was called| on: |from GPU|HSA_STATUS_ERROR|GPU hang",
                    "Memory access fault by GPU|HW Exception by GPU|.*Queue .*aborting with error ?: HSA_STATUS"
                            + "|Abort was called at \\d++ line|SIG(?:SEGV|ABRT|ALRM|BUS|ILL|FPE) on: "
                            + "|(?:.*: )?HSA_STATUS_ERROR_(?:MEMORY_|ILLEGAL_INSTRUCTION|EXCEPTION)\\w*+: |(?:.*: )?GPU hang detected"
                            + "|(?:FATAL: Unexpected page|Segmentation) fault from GPU"),
            wording(
                    DEATH,
                    "NVRM: Xid|amdgpu|GPU HANG|i915 |mali |mali0|panfrost|panthor|kgsl-|adreno|hangcheck|gpu fault",
                    ".*(?:NVRM: Xid \\(|GPU HANG: ecode|hangcheck detected gpu lockup|\\*\\*\\* gpu fault: )"
                            + "|(?=.*amdgpu).*(?:page fault \\(|ring \\S++ timeout|GPU reset begin|GPU fault detected)"
                            + "|(?=.*i915 ).*Resetting \\S++ for "
                            + "|(?=.*(?:mali|panfrost|panthor|kgsl|adreno)).*(?:Unhandled Page fault|GPU [Ff]ault"
                            + "|GPU PAGE FAULT|gpu fault|js fault|gpu sched timeout|error detected from slot)"),
            wording(
                    DEATH,
                    "Killed process|Kill process|oom-kill|OOMKilled|segfault at|traps: |syncing",
                    ".*(?:[Oo]ut of memory: Kill(?:ed)? process \\d|oom-kill:constraint|Detected \\d++ oom.kill event"
                            + "|\\[\\d++]: segfault at \\p{XDigit}|traps: \\S+\\[\\d++] (?:trap|general protection)"
                            + "|Kernel panic - not syncing)|(?:Reason: ++)?OOMKilled$"),
            // Shells
            wording(
                    SUSPICION,
                    "Killed|Terminated|not found",
                    "(?>.*?Terminated)(?:: \\d++)?  ++(?!.*(?:[Tt]est|\\./|\\$))[a-z]|.*(?:Killed|Terminated)(?:: \\d++)? ++"
                            + TOOL + "|" + SHELL + TOOL + ": (?:command )?not found|.*command not found: " + TOOL),
            wording(
                    DEATH,
                    SIGNAL_CUES,
                    "(?:\\[\\d++][+-]? ++(?:\\d++ )?|(?:ba|da|a|k|z|c)?sh: )?" + SIGNAL + AFTER_SIGNAL
                            + "|(?:(?>.*?: line \\d++: ++)|" + SHELL + ")\\d++:? " + SIGNAL + "(?:$|[ (])"
                            + "|\\d++ " + SIGNAL + "(?!$)" + AFTER_SIGNAL
                            + "|" + MAKE + SIGNAL + "(?: \\(core dumped\\))?$"
                            + "|(?:Abort|Quit|.*[^\\s'\":]" + SIGNAL + ") \\(core dumped\\)$"
                            + "|.*\\.\\.\\. ?Segmentation fault$"),
            wording(
                    DEATH,
                    "aught signal|received signal|*** Aborted|Stack dump|SIGSEGV: |GPU core dump|futex facility|: terminated",
                    "(?:\\[\\S++ )?(?:(?:Tracer c|C)aught signal (?:4|6|7|8|11)\\b|\\*\\*\\* Process received signal)"
                            + "|\\*\\*\\* Aborted at \\d|Stack dump:$|SIGSEGV: segmentation violation|GPU core dump "
                            + "(?:created|failed)|The futex facility returned an|\\*\\*\\* .* \\*\\*\\*: terminated$"),
            wording(
                    DEATH,
                    "segmentation|abort|bus error|illegal |floating point|killed|trace trap",
                    "(?:zsh:|\\[\\d++] ++[+-]? *+\\d++) (?:segmentation fault|abort|bus error|killed|trace trap"
                            + "|illegal (?:hardware )?instruction|floating point exception)(?: |$)"),
            wording(
                    DEATH,
                    "by signal|dumped core|with signal|(signal: |*** Signal|Subprocess |Child aborted",
                    "(?:fish: .*|Command |xargs: .*)terminated by signal \\w|timeout: the monitored command dumped core"
                            + "|(?:\\d++/\\d++ |>>> |result: ).*killed by signal \\d|.*\\(exit status \\d++ or signal \\d"
                            + "|.*process didn't exit successfully: .*\\(signal: \\d|E: Build killed with signal"
                            + "|\\*\\*\\* Signal \\d++$|(?:Subprocess (?:aborted|killed)|Child aborted)$"),
            wording(
                    TIME_UP,
                    "sending signal|timed out|took longer|maximum |Too long with|TIMEOUT",
                    "timeout: sending signal |##\\[error].*(?:has timed out|(?:exceeded|longer than) the maximum)"
                            + "|ERROR: Job failed: execution took longer|Build timed out \\(|Too long with no output"
                            + "|\\d++/\\d++ .* TIMEOUT ++[\\d.]++s"),
            wording(
                    UNLOADED,
                    "while loading|lookup error|' not found|Library not loaded|Symbol not found|CANNOT LINK|Error loading"
                            + "|Error relocating|failed to run|cannot execute|format error|exec .|exec /|exec user",
                    "\\S+: (?:error while loading shared libraries|symbol lookup error|\\S+ version `\\S+' not found)"
                            + "|dyld(?:\\[\\d++])?: (?:Library not loaded|Symbol not found)|CANNOT LINK EXECUTABLE"
                            + "|Error (?:loading shared library .*\\(needed by|relocating \\S+: .*symbol not found)"
                            + "|\\S+: cannot execute: |exec \\S+: (?:no such file|exec format error)|\\S+ exec user process caused"
                            + "|timeout: failed to run command|" + SHELL
                            + "\\S+: (?:cannot execute|Exec format error)"),
            wording(
                    UNLOADED,
                    "such file|not found|ermission denied",
                    "(?:\\S*sh|\\S+?(?:: line |: ?)\\d++|make(?:\\[\\d++])?|env): '?(?!/(?:dev|proc|sys|etc)/)\\S*/"
                            + "[\\w+-]++(?:\\.(?:sh|py|exe|bin))?'?: (?:No such file or directory|(?:[Cc]ommand "
                            + "|inaccessible or )?not found|Permission denied)$"
                            + "|\\S*env: \\S+: No such file or directory$"
                            + "|zsh(?::\\d++)?: (?:no such file or directory|permission denied): "),
            wording(
                    UNKNOWN_COMMAND,
                    "not found|Unknown command|not recognized",
                    SHELL
                            + "\\S+: [Cc]ommand not found$|(?:\\S*sh|\\S+?(?:: line |: )\\d++): \\S+: (?:inaccessible or )?"
                            + "not found$|zsh(?::\\d++)?: command not found: |fish: Unknown command"
                            + "|.*' is not recognized as (?:an internal|(?:the|a) name of a cmdlet)"),
            // Build tools
            wording(BAD_STATUS, "Error ", MAKE + "Error (?:code )?" + STATUS + "(?: \\(core dumped\\))?$"),
            wording(
                    BAD_STATUS,
                    "FAILED: [code|exit status|exit code|exited with|return code|Exit status",
                    "(?:FAILED: \\[code=|\\d++/\\d++ .* (?:FAIL|ERROR) .*exit status |FAIL \\S++ \\(exit status: "
                            + "|(?:dh_auto_test|dpkg-buildpackage): .*(?:returned|gave error) exit (?:code|status) "
                            + "|.*error MSB\\d++: .*exited with code |NMAKE : fatal error .*return code ')" + STATUS),
            wording(
                    BAD_STATUS,
                    "build stopped|Bad exit status|failure occurred|RESULT=fail|marked build|Finished: ",
                    "ninja: build stopped: subcommand failed|(?:error: )?Bad exit status from "
                            + "|==> ERROR: A failure occurred in |<LAVA_SIGNAL_TESTCASE .*RESULT=fail\\b"
                            + "|Build step '.*' marked build as failure|Finished: FAILURE$"),
            // CI systems
            wording(
                    BAD_STATUS,
                    "exit code|Exit code|Exit Code|exit status|xited with|on-zero |finished with|(code ",
                    "(?:(?:##\\[error]|Error: |ERROR: )?(?:Process completed with exit code |The process .* failed with "
                            + "exit code |(?:Bash|PowerShell|Cmd\\.exe|Script) (?:exited|failed) with (?:exit )?code:? '?)"
                            + "|ERROR: Job failed.*exit (?:code|status) |(?:ERROR: |.*Exception: )?script returned exit code "
                            + "|(?:#\\d++ )?(?:ERROR|error|failed to solve).*did not complete successfully: exit code: "
                            + "|The command .*(?:returned a non-zero code:|exited with) |[\\w.-]+[-_]\\d++ exited with code "
                            + "|(?:\\S++ )?Error: The command exited with status |Exited with code (?:exit status )?"
                            + "|(?:\\[Step \\S++ )?Process (?:exited with|finished with exit) code "
                            + "|(?:error: )?[Cc]ommand (?:exited with (?:non-zero status|code)|terminated with exit code) "
                            + "|(?:Exit [Cc]ode|exit (?:code|status)):? (?=\\S++$))" + STATUS),
            wording(
                    BAD_STATUS,
                    "Job failed|was canceled",
                    "ERROR: Job failed\\b|##\\[error]The operation was canceled"),
            wording(
                    SUSPICION,
                    "error|Error|ERROR|fatal|Fatal|FATAL|panic|xception|ailed|FAILED|annot |nable to|Traceback|fault"
                            + "|corrupt|crash|SIGSEGV|SIGABRT|core dump",
                    "(?!\\d++ FAILED |The following tests |FAILED TESTS|\\d++% tests |.*\\b(?:0|[Nn]o|without) (?:error|fail))"
                            + ".*?(?:(?<![\\w/.-])(?:CMake Error|(?i:error|fatal|panic)(?:[:!\\]]| [-A-Z]*+\\d*[1-9])|ERROR\\b|FATAL\\b"
                            + "|[Ff]ailed (?:to|with)\\b|[Cc]annot |[Uu]nable to |Traceback \\(|SIGSEGV\\b|SIGABRT\\b"
                            + "|core dumped|crashed\\b|corrupt(?:ed|ion)\\b|(?:[Ss]egmentation|[Pp]age) fault(?! handl| test)|segfault\\b"
                            + "|(?:failed|FAILED)(?:[.!]?$|: (?!0\\b)))|(?:Error|[Ee]xception): )(?! *+(?:0|none)$)"));

    private static final CueIndex CUES =
            new CueIndex(WORDINGS.stream().map(Wording::cues).toList());

    private Tellings() {}

    /** The last wording, of any error, is tried only on request, since tests print many. */
    static @Nullable Telling in(String whole, boolean suspicious) {
        String line = whole.length() <= LONGEST
                ? whole
                : whole.substring(0, LONGEST / 2) + whole.substring(whole.length() - LONGEST / 2);
        long sought = suspicious ? -1 : ~(1L << (WORDINGS.size() - 1));
        for (long cued = CUES.groupsIn(line) & sought; cued != 0; cued &= cued - 1) {
            Wording wording = WORDINGS.get(Long.numberOfTrailingZeros(cued));
            Matcher fit = wording.pattern().matcher(line.strip());
            if (fit.lookingAt()) {
                Kind kind = fit.groupCount() == 0 ? wording.kind() : ofStatus(Long.decode(decimal(fit.group(1))));
                return kind == null || isQuoted(line.strip(), kind)
                        ? null
                        : new Telling(kind, Excerpt.clip(whole.strip()));
            }
        }
        return null;
    }

    /** Windows puts the name of an unknown command in quotes. */
    private static boolean isQuoted(String line, Kind kind) {
        return QUOTED.matcher(line).lookingAt() && !(kind == UNKNOWN_COMMAND && line.startsWith("'"));
    }

    /** A leading zero does not mean octal here. */
    private static String decimal(String number) {
        return number.replaceFirst("^(-?)0+(?=\\d)", "$1");
    }

    /** Shells add 128 to a signal, Python negates it, and Windows gives an NTSTATUS, with or without a sign. */
    private static @Nullable Kind ofStatus(long status) {
        if (status == 0) {
            return null;
        }
        if (status == 124) {
            return TIME_UP;
        }
        if (status == 126 || status == 127) {
            return UNLOADED;
        }
        int signed = (int) status;
        return signed < -1 || (signed > 128 && signed < 160) ? DEATH : BAD_STATUS;
    }

    private static Wording wording(Kind kind, String cues, String pattern) {
        return new Wording(kind, List.of(cues.split("\\|", -1)), Pattern.compile(pattern));
    }
}
