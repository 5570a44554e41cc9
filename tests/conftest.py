"""`./check --quick` leaves out the tests that are marked `slow` or use a slow fixture."""

import pytest

pytest.register_assert_rewrite("tests.cli.running")

SLOW_FIXTURES = {"room", "browser", "piper_voice"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the slow tests")


def pytest_ignore_collect(collection_path, config):
    """Importing torch alone would take a good part of the minute."""
    return (config.getoption("quick") and collection_path.name == "recipe") or None


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[item for item in items if is_slow(item)])
        items[:] = [item for item in items if not is_slow(item)]


def is_slow(item):
    return item.get_closest_marker("slow") or SLOW_FIXTURES & set(item.fixturenames)
