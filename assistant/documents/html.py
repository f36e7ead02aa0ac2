"""HTML to blocks. Markdown and reStructuredText are rendered to HTML and come this way too."""

import re
import warnings
from typing import Any

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement

from assistant.documents.document import Block, Document, Kind, Table
from assistant.documents.limits import MAX_HTML_DEPTH, check_length
from assistant.documents.tables import is_layout, read_table, table_rows
from assistant.errors import BatchmateError
from assistant.text import printable

MAX_LINK_CHARS = 48
"""A short address is usually a portal that people need. A long one is further reading."""

INLINE_TAGS = frozenset(
    "a abbr b bdi big cite code del em font i img ins kbd mark q s samp small span strike strong "
    "sub sup time tt u var wbr".split()
)
_DROPPED_TAGS = frozenset(
    "script style head nav footer noscript template svg iframe button select input textarea "
    "object video audio del s strike".split()
)
_DROPPED_ROLES = frozenset(("navigation", "search", "banner", "contentinfo"))
_DROPPED_CLASSES = frozenset(
    "headerlink hash-link toc toctree-wrapper breadcrumb breadcrumbs navbar sphinxsidebar "
    "md-sidebar md-source-file linenos lineno footnote-backref backrefs system-message strike "
    "strikeout strikethrough sr-only skip-link prev-next-area pagination".split()
)
_LABEL_CLASSES = frozenset(("admonition-title", "topic-title", "sidebar-title"))
_PLAIN_LABELS = frozenset(
    "note notes info information tip hint example examples abstract summary details "
    "seealso question quote success solution exercise admonition".split()
) | {"see also", ""}
_WARNING_LABELS = frozenset(("warning", "caution", "danger", "important", "attention", "bug"))
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_NO_SEARCH = "data-search-exclude"
_HEADING = re.compile(r"h[1-6]")
_ENDED_BY = {
    "p": ("p",),
    "li": ("p", "li"),
    "option": ("option",),
    "tr": ("p", "td", "th", "tr"),
    **dict.fromkeys(("td", "th"), ("p", "td", "th")),
    **dict.fromkeys(("dt", "dd"), ("p", "dt", "dd")),
}
_TAB_SETS = (
    ("[role=tab]", "[role=tabpanel]"),
    (".tabbed-set > label, .tabbed-labels > label", ".tabbed-block"),
    (".sd-tab-label", ".sd-tab-content"),
)


def read_html(text: str) -> Document:
    """A saved web page, without its navigation."""
    soup = _parse(text)
    canonical = soup.select_one("link[rel=canonical][href]")
    _label_tabs(soup)
    selectors = ("[role=main]", "main", "#content, #main-content", "body")
    main = next((found for each in selectors if (found := soup.select_one(each))), soup)
    document = _Walker().read(main)
    if not document.title and soup.title:
        document.title = _tidy(soup.title.get_text())
    document.url = str(canonical["href"]) if canonical else None
    return document


def read_rendered(html: str, title: str = "") -> Document:
    """The HTML that one of our own readers made of a page, and the title in its front matter."""
    return _Walker(_tidy(title)).read(_parse(html))


class _Soup(BeautifulSoup):
    """Ends the elements whose end tag is optional, which html.parser would nest instead."""

    def handle_starttag(self, name: str, *args: Any, **kwargs: Any) -> Tag | None:
        self.endData()
        while self.currentTag and self.currentTag.name in _ENDED_BY.get(name, ()):
            self.popTag()
        if len(self.tagStack) > MAX_HTML_DEPTH:
            raise BatchmateError(
                f"It is nested over {MAX_HTML_DEPTH} elements deep. Look for unclosed tags."
            )
        return super().handle_starttag(name, *args, **kwargs)


def _parse(text: str) -> BeautifulSoup:
    with warnings.catch_warnings(action="ignore"):  # about text that looks like a URL or XML
        soup = _Soup(text, "html.parser")
    for marker in soup.find_all("wbr", {_NO_SEARCH: True}):  # from a Markdown attribute list
        block = marker.parent or soup
        is_alone = not block.get_text(strip=True)  # then it follows the block that it is about
        ((is_alone and block.find_previous_sibling()) or block)[_NO_SEARCH] = ""
    return soup


def _label_tabs(soup: BeautifulSoup) -> None:
    """Themes keep a tab's label apart from its panel, and hide the panel. Undo both."""
    for label_selector, panel_selector in _TAB_SETS:
        labels, panels = soup.select(label_selector), soup.select(panel_selector)
        if len(labels) != len(panels):
            continue
        for label, panel in zip(labels, panels, strict=True):
            label.name, label.attrs, panel.attrs = "summary", {}, {}
            panel.insert(0, label.extract())


def _tidy(text: str) -> str:
    return printable(" ".join(text.split()))


def _classes(tag: Tag) -> list[str]:
    return [name for name in tag.get_attribute_list("class") if name]


def _is_dropped(tag: Tag) -> bool:
    return (
        tag.name in _DROPPED_TAGS
        or tag.get("role") in _DROPPED_ROLES
        or tag.has_attr("hidden")
        or tag.has_attr(_NO_SEARCH)
        or not _DROPPED_CLASSES.isdisjoint(_classes(tag))
        or bool(_HIDDEN.search(str(tag.get("style", ""))))
    )


def _plain(node: PageElement) -> str:
    """The visible text, with its spacing as written."""
    if not isinstance(node, Tag):
        return str(node) if type(node) is NavigableString else ""
    if node.name == "br":
        return "\n"
    return "" if _is_dropped(node) else "".join(map(_plain, node.children))


def _inline(node: PageElement) -> str:
    """The visible text, with `code` marked and short addresses spelled out."""
    if not isinstance(node, Tag) or _is_dropped(node):
        return _plain(node)
    if node.name in ("code", "tt", "kbd", "samp", "pre") or "literal" in _classes(node):
        code = _plain(node).strip()
        return f"`{code}`" if code else ""
    text = "".join(map(_inline, node.children))
    if node.name == "a":
        return _with_address(text, str(node.get("href", "")))
    return text if node.name in INLINE_TAGS else f" {text} "


def _cell_text(cell: Tag) -> str:
    return _tidy(_inline(cell))


def _with_address(text: str, href: str) -> str:
    address = href.removeprefix("mailto:")
    is_outside = href.startswith(("http://", "https://", "mailto:"))
    is_shown = address.split("://")[-1].rstrip("/") in text
    if is_outside and text.strip() and not is_shown and len(address) <= MAX_LINK_CHARS:
        return f"{text} ({address})"
    return text


def _label_of(tag: Tag) -> Tag | None:
    first = next((child for child in tag.children if isinstance(child, Tag)), None)
    if first and (first.name == "summary" or not _LABEL_CLASSES.isdisjoint(_classes(first))):
        return first
    return None


def _anchor_of(heading: Tag) -> str:
    section = heading.parent
    if not heading.get("id") and section and "section" in (section.name, *_classes(section)):
        return str(section.get("id", ""))
    marked = heading if heading.get("id") else heading.select_one("[id], a[name]")
    return str(marked.get("id") or marked.get("name") or "") if marked else ""


class _Walker:
    def __init__(self, title: str = "") -> None:
        self.document = Document(title, [])
        self.headings: list[tuple[int, str]] = []
        self.labels: tuple[str, ...] = ()
        self.inner_heading: tuple[str, ...] = ()
        self.anchor = ""
        self.chars = 0
        self.depth = 0
        self.excluded_level = 0
        """Of the heading whose section is kept from search."""
        self.words: list[str] = []
        self.kind: Kind = "text"
        self.prefix = ""
        """A bullet, term or warning that waits for the next text."""

    def read(self, root: Tag) -> Document:
        self._children(root)
        return self.document

    def _children(self, tag: Tag, but: Tag | None = None) -> None:
        self._flush()
        for child in tag.children:
            if child is not but:
                self._visit(child)
        self._flush()

    def _visit(self, node: PageElement) -> None:
        if not isinstance(node, Tag) or node.name == "br" or _is_inline(node):
            self.words.append(_inline(node))
            return
        if _HEADING.fullmatch(node.name) and int(node.name[1]) <= (self.excluded_level or 6):
            self._flush()
            self.excluded_level = int(node.name[1]) if node.has_attr(_NO_SEARCH) else 0
        if _is_dropped(node):
            return
        self._flush()
        if _HEADING.fullmatch(node.name):
            self._heading(node)
        elif node.name == "pre":
            self._code(node)
        elif node.name == "table" and not is_layout(node):
            self._table(node)
        elif node.name == "li":
            self._item(node)
        elif node.name == "dt":
            self._release_prefix()
            self.prefix = _tidy(_inline(node)).rstrip(": ") + ": "
        elif label := _label_of(node):
            self._box(node, label)
        else:
            self._children(node)

    def _heading(self, tag: Tag) -> None:
        self._release_prefix()
        if self.excluded_level:
            return
        level, text = int(tag.name[1]), _tidy(_plain(tag)).strip("¶# ")[:200]
        is_title = self.document.title.lower() in ("", text.lower())
        if level == 1 and is_title and not self.headings:
            self.document.title = text
            return
        self.anchor = _anchor_of(tag)
        if self.labels:
            self.inner_heading = (text,)
        elif text:
            self.headings = [*(each for each in self.headings if each[0] < level), (level, text)]

    def _code(self, tag: Tag) -> None:
        self._release_prefix()
        self._add("code", printable(_plain(tag)).strip("\n").rstrip())

    def _table(self, tag: Tag) -> None:
        table = read_table(tag, _cell_text, _is_dropped)
        rows = table_rows(table)
        if marks := tag.find_all("sup"):  # or 48 with footnote 1 would be the figure 481
            for mark in marks:
                mark.clear()
            table = read_table(tag, _cell_text, _is_dropped)
        for row in rows:
            self._add("row", row, table)

    def _item(self, tag: Tag) -> None:
        self._release_prefix()
        self.kind, self.prefix = "item", "- "
        self.depth += 1
        self._children(tag)
        self.depth -= 1
        self.kind, self.prefix = "text", ""

    def _box(self, tag: Tag, label: Tag) -> None:
        text = _tidy(_plain(label))[:200]
        word = text.lower().strip(":!")
        if word in _PLAIN_LABELS | _WARNING_LABELS:
            self.prefix += f"{word.capitalize()}: " if word in _WARNING_LABELS else ""
            self._children(tag, but=label)
            return
        self._release_prefix()
        outside, count = (self.labels, self.inner_heading), len(self.document.blocks)
        self.labels, self.inner_heading = (*self.labels, *self.inner_heading, text), ()
        self._children(tag, but=label)
        self.labels, self.inner_heading = outside
        if len(self.document.blocks) == count:  # the title was the whole message
            self._add("text", text)

    def _flush(self) -> None:
        if text := _tidy("".join(self.words)):
            self._add(self.kind, self.prefix + text)
            self.prefix = ""
        self.words = []

    def _release_prefix(self) -> None:
        if self.prefix.strip("- "):
            self._add(self.kind, self.prefix.strip())
        self.prefix = ""

    def _add(self, kind: Kind, text: str, table: Table | None = None) -> None:
        if not self.excluded_level and any(character.isalnum() for character in text):
            headings = tuple(heading for _, heading in self.headings)
            labels = (*self.labels, *self.inner_heading)
            self.chars += len(text) + sum(map(len, labels))
            check_length(self.chars)
            block = Block(kind, text, headings, labels, self.anchor, table, self.depth)
            self.document.blocks.append(block)


def _is_inline(tag: Tag) -> bool:
    """An unclosed `<b>` or `<a>` can hold the rest of the page, and is then a mere container."""
    return tag.name in INLINE_TAGS and not tag.find(("p", "pre", "table", "li", "h2", "h3"))
