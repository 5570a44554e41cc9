"""requirements.lock against pyproject.toml, with no network. The cure is to run scripts/lock."""

import re
import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.appliance.tools import ROOT

LOCK = (ROOT / "requirements.lock").read_text("utf-8")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
EXTRAS = PROJECT["project"]["optional-dependencies"]
WANTED = [
    *PROJECT["project"]["dependencies"],
    *PROJECT["build-system"]["requires"],
    *PROJECT["dependency-groups"]["build"],
    *EXTRAS["dev"],
    *(line for line in EXTRAS["recipe"] if not line.startswith("torch==")),
]
LINES = [line for line in LOCK.splitlines() if not line.startswith("#")]


def applying(lines, environment):
    requirements = (Requirement(line.partition("#")[0]) for line in lines)
    return [r for r in requirements if not r.marker or r.marker.evaluate(environment)]


def pins(environment):
    return {r.name: str(r.specifier).removeprefix("==") for r in applying(LINES, environment)}


def unmet(lines, environment):
    locked = pins(environment)
    return [
        str(r)
        for r in applying(lines, environment)
        if (name := canonicalize_name(r.name)) not in locked or locked[name] not in r.specifier
    ]


@pytest.mark.parametrize("python", ["3.11", "3.13"])
@pytest.mark.parametrize("machine", ["x86_64", "aarch64"])
def test_the_lock_meets_pyproject(machine, python):
    environment = {
        "platform_machine": machine,
        "python_version": python,
        "python_full_version": f"{python}.2",
    }
    assert unmet(WANTED, environment) == [], "run scripts/lock"


def test_the_lock_keeps_nothing_that_pyproject_has_dropped():
    direct = {r.partition("==")[0] for r in LINES if "olsen-companion" in r}
    assert direct == {canonicalize_name(Requirement(r).name) for r in WANTED}, "run scripts/lock"


def test_what_is_installed_is_what_is_locked_with_all_that_it_needs():
    waiting, seen = applying(PROJECT["project"]["dependencies"], {}), set()
    locked = pins({})
    while waiting:
        if (name := canonicalize_name(waiting.pop().name)) not in seen:
            seen.add(name)
            assert metadata.version(name) == locked.get(name), f"{name}: run ./check"
            waiting += applying(metadata.requires(name) or [], {"extra": ""})


def test_the_lock_holds_exact_versions_and_no_host_path_or_torch():
    assert all(re.match(r"[a-z0-9-]+==[\w.]+ ", line) for line in LINES)
    assert not re.search(r"://|\s/|torch|nvidia", LOCK)
