"""Tells clpulse of pytest's tests, through the pipe that pytest prints into.

Each event takes a place in that pipe, which is how a launch finds its test even when pytest prints nothing.
clpulse takes the events out again before anyone sees the output.
"""

import base64
import json
import os
import re
import sys

import pytest

MODE = "CLPULSE_PYTEST"
ONLY = "CLPULSE_PYTEST_ONLY"
MARKED = "CLPULSE_TRACE_MARKED"
FOLDER = os.path.dirname(os.path.abspath(__file__))

# A write of up to 4096 bytes to a pipe is never mixed with another.
FRAME_BYTES = 4000
TEXT_CHARACTERS = 20000
ADDRESS = re.compile(r" at 0x[0-9a-f]+")
NOT_IN_A_RERUN = ("--junitxml", "--junit-xml", "--splits", "--group", "--shard-id", "--num-shards")

# Now, because a conftest.py may load OpenCL before any hook of ours is called.
if os.environ.get(MODE) == "run":
    os.environ[MARKED] = "1"


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    shown = getattr(config.pluginmanager, "_plugin_distinfo", [])
    shown[:] = [pair for pair in shown if pair[0] is not sys.modules[__name__]]

    # Taken away, so that a pytest which a test starts stays a part of that test.
    taken = {name: os.environ.pop(name) for name in (MODE, ONLY) if name in os.environ}
    config.add_cleanup(lambda: os.environ.update(taken))
    only = getattr(config, "workerinput", taken).get(ONLY)
    names = Names(only)
    if hasattr(config, "workerinput") or MODE in taken:
        config.pluginmanager.register(names, "clpulse-names")
    if MODE not in taken:
        return
    config.option.collectonly |= taken[MODE] == "list"
    if not hasattr(config, "invocation_params") or not os.access(os.environ.get("CLPULSE_OUTPUT", ""), os.W_OK):
        # Older than 5.1, or out of the pipe's reach. It runs as it would without us.
        return
    if only is not None or taken[MODE] == "list":
        # Ours would replace the user's report with one that lacks the failures.
        config.option.xmlpath = None
    pipe = os.open(os.environ["CLPULSE_OUTPUT"], os.O_WRONLY)
    config.add_cleanup(lambda: os.close(pipe))
    teller = Listing(pipe, names) if taken[MODE] == "list" else Session(pipe, names, config)
    config.pluginmanager.register(teller, "clpulse-session")


class Names:
    """Node ids without the addresses that differ in every process, and the choice of tests by them."""

    def __init__(self, only):
        self.only = only
        self.by_id = {}
        self.uses = {}

    def of(self, nodeid):
        if nodeid not in self.by_id:
            name = " ".join(ADDRESS.sub("", nodeid).splitlines()) or "(session)"
            name = name.encode("utf-8", "backslashreplace").decode("utf-8")
            self.uses[name] = self.uses.get(name, 0) + 1
            self.by_id[nodeid] = name if self.uses[name] == 1 else "%s #%d" % (name, self.uses[name])
        return self.by_id[nodeid]

    def pytest_itemcollected(self, item):
        self.of(item.nodeid)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, config, items):
        yield
        if self.only is not None:
            chosen = set(base64.b64decode(self.only).decode("utf-8").split("\n"))
            others = [item for item in items if self.of(item.nodeid) not in chosen]
            items[:] = [item for item in items if self.of(item.nodeid) in chosen]
            config.hook.pytest_deselected(items=others)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node):
        node.workerinput[ONLY] = self.only


class Listing:
    def __init__(self, pipe, names):
        self.pipe = pipe
        self.names = names

    def pytest_collection_finish(self, session):
        for item in session.items:
            os.write(self.pipe, ("\nclpulse-test %s\n" % self.names.of(item.nodeid)).encode("utf-8"))


class Session:
    def __init__(self, pipe, names, config):
        self.pipe = pipe
        self.names = names
        self.config = config
        self.pid = os.getpid()
        self.folder = str(config.invocation_params.dir)
        self.waiting = None
        self.reports = {}
        self.failed = False
        self.status = None
        parallel = getattr(config.option, "dist", "no") != "no" and bool(getattr(config.option, "tx", None))
        if parallel:
            os.environ.pop(MARKED, None)
        self.tell(
            "open",
            parallel=parallel,
            python=sys.executable,
            folder=self.folder,
            options=options_of(config),
            variables=variables(),
        )

    def tell(self, event, **fields):
        # A test that forks may return into pytest twice.
        if os.getpid() != self.pid:
            return
        text = json.dumps(dict(fields, event=event)).encode("ascii")
        for start in range(0, len(text), FRAME_BYTES):
            end = start + FRAME_BYTES
            more = b"+" if end < len(text) else b"."
            os.write(self.pipe, b"\x1eclpulse %d%s%s\n" % (self.pid, more, text[start:end]))

    def target(self, nodeid):
        """The argument that runs this test alone. No later process has a parameter at the same address."""
        path, separator, rest = (nodeid.partition("[")[0] if ADDRESS.search(nodeid) else nodeid).partition("::")
        root = getattr(self.config, "rootpath", None) or self.config.rootdir
        path = os.path.join(str(root), path)
        if not os.path.exists(path) or (separator and not os.path.isfile(path)):
            return None
        return os.path.relpath(path, self.folder) + separator + rest

    def plan(self, nodeids):
        if self.waiting is None and not self.config.option.collectonly:
            self.waiting = dict.fromkeys(nodeids)
            self.tell("plan", tests=len(self.waiting))

    def pytest_collection_finish(self, session):
        self.plan(item.nodeid for item in session.items)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids):
        self.plan(ids)

    def pytest_collectreport(self, report):
        if report.failed or (report.skipped and self.names.only is None):
            self.judge(report.nodeid, [report])

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logstart(self, nodeid):
        (self.waiting or {}).pop(nodeid, None)
        self.tell("start", test=self.names.of(nodeid), target=self.target(nodeid))

    def pytest_runtest_logreport(self, report):
        self.reports.setdefault(report.nodeid, []).append(report)
        if report.when == "???":
            # xdist's word for a worker that died, after which no hook ends the test.
            self.pytest_runtest_logfinish(report.nodeid)

    def pytest_runtest_logfinish(self, nodeid):
        (self.waiting or {}).pop(nodeid, None)
        self.judge(nodeid, self.reports.pop(nodeid, []))

    def judge(self, nodeid, reports):
        status, cause = status_of(reports)
        self.failed |= status in ("FAIL", "CRASH", "UNEXPECTED_PASS")
        fields = {} if cause is None else details(cause, reports[-1])
        self.tell(
            "verdict",
            test=self.names.of(nodeid),
            target=self.target(nodeid),
            status=status,
            retry=any(getattr(report, "rerun", 0) for report in reports),
            seconds=sum(getattr(report, "duration", 0) for report in reports),
            **fields
        )

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session):
        yield
        self.status = int(session.exitstatus)

    @pytest.hookimpl(trylast=True)
    def pytest_unconfigure(self):
        for nodeid in self.waiting or ():
            self.tell("verdict", test=self.names.of(nodeid), status="NOT_RUN", message="pytest stopped before this test")
        self.tell("close", status=self.status, failed=self.failed)


def status_of(reports):
    """A test's status, and the report of its set-up, call or teardown that explains it."""
    for report in reports:
        if report.failed or report.outcome == "rerun":
            if str(report.longrepr).startswith("[XPASS(strict)]") and sum(other.failed for other in reports) == 1:
                return "UNEXPECTED_PASS", report
            return ("CRASH" if report.when == "???" else "FAIL"), report
    # A subtest that is skipped says nothing of its test.
    own = [report for report in reports if not hasattr(report, "context")]
    for report in own:
        if hasattr(report, "wasxfail"):
            return ("EXPECTED_FAIL" if report.skipped else "PASS"), report
        if report.skipped:
            return "SKIP", report
    return ("PASS" if any(report.when == "call" for report in own) else "NOT_RUN"), None


def details(cause, last):
    if hasattr(cause, "wasxfail") and not cause.failed:
        return {"message": ("passed, though marked xfail: " if cause.passed else "xfail: ") + str(cause.wasxfail)}
    if isinstance(cause.longrepr, (tuple, list)):
        return {"message": re.sub("^Skipped: ", "", str(cause.longrepr[-1]))}
    text = cause.longreprtext
    crash = getattr(cause.longrepr, "reprcrash", None)
    errors = [line[1:].strip() for line in text.splitlines() if line.startswith("E ")]
    message = crash.message if crash else "\n".join(errors) or text
    stage = {"setup": "error in set-up: ", "teardown": "error in teardown: ", "collect": "error in collection: "}
    output = "\n".join([text] + [content for _, content in last.sections])
    return {
        "message": (stage.get(cause.when, "") + message)[:TEXT_CHARACTERS],
        "location": "%s:%d" % (crash.path, crash.lineno) if crash else None,
        "output": output[-TEXT_CHARACTERS:],
    }


def options_of(config):
    """The user's words, without those that say where the tests are."""
    words = [str(word) for word in config.invocation_params.args]
    for place in config.option.file_or_dir or ():
        found = [index for index, word in enumerate(words) if word == str(place)]
        sure = [index for index in found if index == 0 or not words[index - 1].startswith("-")]
        if found:
            del words[(sure or found)[-1]]
    kept = []
    rest = iter(words)
    for word in rest:
        if word in NOT_IN_A_RERUN:
            next(rest, None)
        elif word.partition("=")[0] not in NOT_IN_A_RERUN:
            kept.append(word)
    return kept


def variables():
    """What a rerun needs of the environment, which a script may have changed. No other variable leaves the process."""
    with open(os.path.join(FOLDER, "variables.txt")) as names:
        found = {name: os.environ[name] for name in names.read().split() if name in os.environ}
    path = [part for part in os.environ.get("PYTHONPATH", "").split(os.pathsep) if part and part != FOLDER]
    if path:
        found["PYTHONPATH"] = os.pathsep.join(path)
    return found
