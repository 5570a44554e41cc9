import re
from pathlib import Path

from companion.events import meanings as m
from companion.language.lexicon import first_names
from companion.language.parser import parse

PAGE = (Path(__file__).parents[2] / "docs/wording.md").read_text("utf-8")
FORMS = re.findall(r"^\| (.+?) \| (.+) \|$", PAGE.partition("\n## ")[0], re.MULTILINE)


def test_every_listed_form_is_understood_and_each_rule_sets_its_setting():
    assert len(FORMS) > 20
    for heading, forms in FORMS:
        for form in forms.split(" · ") if forms != "Forms" else ():
            reading = parse(form.partition("(")[0], ["Ingrid", "Ola"])
            assert reading, form
            if heading.startswith("`"):
                (rule,) = reading.meanings
                assert isinstance(rule, m.SetRule)
                assert rule.name == heading.strip("`")


def test_the_number_of_names_is_right():
    assert f" {len(first_names())} first names" in PAGE
