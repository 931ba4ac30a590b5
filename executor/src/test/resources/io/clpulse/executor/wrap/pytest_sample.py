"""Tests of each fate. Those that launch tell their launches apart by the number of items."""

import os
import signal
import time

import pytest


def launch(items):
    import pyopencl as cl

    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    cl.Program(context, "kernel void idle() {}").build().idle(queue, (items,), (1,))
    queue.finish()


@pytest.fixture
def bad_setup():
    raise OSError("no such board")


@pytest.fixture
def bad_teardown():
    yield
    raise OSError("still busy")


@pytest.mark.parametrize("items", [1, 2, 3])
def test_launches(items):
    launch(items)


def test_fate_passes():
    print("[ RUN      ] Inner.Test")


@pytest.mark.parametrize("word", ["it's a::b [$x]", "two"])
def test_fate_fails(word):
    print("printed " + "x" * 9000)
    assert word == "two"


def test_fate_skips():
    pytest.skip("no images")


@pytest.mark.xfail(reason="known")
def test_fate_xfails():
    assert False


@pytest.mark.xfail
def test_fate_xpasses():
    pass


@pytest.mark.xfail(strict=True)
def test_fate_xpasses_strictly():
    pass


def test_fate_setup(bad_setup):
    pass


def test_fate_teardown(bad_teardown):
    pass


def test_trouble_first():
    pass


def test_trouble_crashes():
    os.kill(os.getpid(), signal.SIGSEGV)


def test_trouble_hangs():
    time.sleep(600)


@pytest.mark.parametrize("thing", [object()], ids=str)
def test_trouble_flaky(thing):
    if not os.path.exists("tried"):
        open("tried", "w").close()
        assert False


def test_trouble_last():
    pass
