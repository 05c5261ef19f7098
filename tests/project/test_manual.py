"""The manual's links, and the source's references to it."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
AS_RELEASED = ROOT / "tests/data/formats/d74c53a/python.md"  # its links are to that release's manual


def files(pattern, *folders):
    return [path for folder in folders for path in sorted((ROOT / folder).rglob(pattern))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)


def anchors(page):
    """Those that GitHub gives a page's headings."""
    headings = re.findall(r"^#+ (.+)$", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_relative_link_resolves():
    pages = [*ROOT.glob("*.md"), *files("*.md", "docs", "calibration", "sample_images", "tests")]
    pages.remove(AS_RELEASED)
    links = [(link, page) for page in pages for link in re.findall(r"\]\((?!\w+:)([^)]+)\)", prose(page))]
    assert links
    assert [f"{page.relative_to(ROOT)}: {link}" for link, page in links if not resolves(link, page)] == []


def test_every_page_that_the_source_cites_exists():
    sources = [*files("*.py", "referee", "training", ".ci"), *files("*.js", "referee"), *files("*.html", "referee")]
    cited = [(page, path) for path in sources for page in re.findall(r"docs/[\w/-]+\.md", path.read_text("utf-8"))]
    assert cited
    assert [f"{path.relative_to(ROOT)}: {page}" for page, path in cited if not (ROOT / page).is_file()] == []
