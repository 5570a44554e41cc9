import re
from pathlib import Path

import pytest

from companion.cli.main import COMMANDS, main
from companion.events.labels import LABEL_KINDS

MANUAL = (Path(__file__).parents[2] / "docs/commands.md").read_text("utf-8")


@pytest.mark.parametrize("command", COMMANDS)
def test_the_manual_lists_the_options_that_a_command_has(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    has = set(re.findall(r"^  (--[\w-]+)", capsys.readouterr().out, re.MULTILINE))
    rows = re.findall(r"^\| `(--[\w-]+)[^|]*\| ([^|]+) \|", MANUAL, re.MULTILINE)
    assert has == {option for option, where in rows if where == "all" or f"`{command}`" in where}


def test_the_manual_lists_every_meaning():
    assert set(re.findall(r"`([a-z-]+)[`:]", MANUAL.partition("### Meanings")[2])) == LABEL_KINDS
