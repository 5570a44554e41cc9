"""Every link in the manual leads to a file, and to a heading if it names one."""

import re
from pathlib import Path
from urllib.parse import unquote

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("[a-z]*/**/*.md")])
LINK = re.compile(
    r"""\]\(<?([^)\s>]+)|\b(?:src|href)="([^"]+)"|^\[[^\]]+\]: +(\S+)""", re.MULTILINE
)


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them."""
    titles = re.findall(r"(?m)^#+ +(.*?) *$", re.sub(r"\]\([^)]*\)", "", prose(page)))
    slugs = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
    return {f"{s}-{n}" if (n := slugs[:at].count(s)) else s for at, s in enumerate(slugs)}


def dead_links(page):
    links = map("".join, LINK.findall(re.sub("`[^`\n]*`", "", prose(page))))
    return [link for link in links if not re.match(r"\w+:", link) and not leads_on(page, link)]


def leads_on(page, link):
    file, _, anchor = unquote(link).partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or target.suffix != ".md" or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_no_link_is_dead(page):
    assert dead_links(page) == []


def test_the_readme_leads_to_every_page_under_docs():
    readme = prose(ROOT / "README.md")
    assert [p.name for p in ROOT.glob("docs/*.md") if f"(docs/{p.name}" not in readme] == []


def test_a_dead_link_is_found(tmp_path):
    (page := tmp_path / "a.md").write_text(
        "# `olsen` på bordet\n## Two\n## Two\n```\n# Code\n```\n"
        "[ok](#olsen-på-bordet) [ok](a.md#two-1) [ok](https://example.org) `[ok](code.md)`\n"
        '[over\nlines](b.md) [x](a.md#three) [x](#code) <img src="c.png">\n',
        encoding="utf-8",
    )
    assert dead_links(page) == ["b.md", "a.md#three", "#code", "c.png"]
