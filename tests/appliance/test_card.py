import re

import pytest

from companion.events.actions import Signal
from companion.events.labels import labels
from companion.language.parser import parse
from companion.panel.buzzer import TUNES
from tests.appliance.tools import ROOT, tool

CARD = ROOT / "docs/bordkort.html"
HTML = CARD.read_text("utf-8")


def test_every_phrase_means_what_the_card_says():
    phrases = re.findall(r'<q data-means="(.*?)">(.*?)</q>', HTML)
    assert len(phrases) == HTML.count("</q>") > 10
    for means, phrase in phrases:
        reading = parse(phrase, ["Ingrid", "Ola"])
        assert reading, phrase
        assert ", ".join(labels(reading.meanings)) == means


@pytest.mark.parametrize("signal", Signal)
def test_each_signal_is_drawn_with_its_number_of_beeps(signal):
    drawing = re.search(rf'data-signal="{signal}"><td>(.*)', HTML)[1]
    assert drawing.count("</i>") == sum(bool(note.hertz) for note in TUNES[signal])


def assert_one_a4_page(pdf):
    (size,) = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf)
    assert [float(points) for points in size] == pytest.approx([595, 842], abs=1)


def test_the_committed_pdf_is_one_a4_page():
    assert_one_a4_page(CARD.with_suffix(".pdf").read_bytes())


@pytest.mark.slow
def test_the_source_prints_on_one_a4_page():
    browsers = pytest.importorskip("playwright.sync_api")
    with browsers.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=tool("chromium")).new_page()
        page.goto(CARD.as_uri())
        assert_one_a4_page(page.pdf(prefer_css_page_size=True))
