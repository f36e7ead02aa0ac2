"""Markdown, with the boxes, tabs and directives of MkDocs, MyST and their kin."""

import html
import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from assistant.documents.conditions import Conditions
from assistant.documents.csv_macros import with_csv_tables
from assistant.documents.dialects import substitute, to_common_markdown
from assistant.documents.directives import (
    CODE,
    CONDITIONAL,
    DROPPED,
    SHOWN_TITLES,
    code_label,
    role_text,
)
from assistant.documents.document import Document
from assistant.documents.front_matter import split_front_matter
from assistant.documents.html import INLINE_TAGS, read_rendered
from assistant.documents.includes import Includes
from assistant.documents.limits import MAX_MARKDOWN_DEPTH
from assistant.documents.values import flattened
from assistant.errors import BatchmateError

_DIRECTIVE = re.compile(r"\{?\.?([\w:-]+)\}?\s*\[?(.*?)\]?$")
_OPTIONS = re.compile(r"\A(?:-{3,}\n.*?\n-{3,}\n|(?:[ \t]*:[\w-]+:(?: [^\n]*)?\n)+)", re.S)
_OWN_ID = re.compile(r"\s*\{ *#([\w.:-]+)[^}]*\}\s*$")
_REFERENCE = re.compile(r"\[([^\[\]\n]{1,200})\]\[[^\[\]\n]{0,200}\]")
_HTML_TAGS = INLINE_TAGS | frozenset(
    "br p div ul ol li table thead tbody tr td th pre details summary center figure figcaption "
    "h1 h2 h3 h4 h5 h6 hr dl dt dd script style iframe video button svg path blockquote".split()
)


def read_markdown(
    text: str,
    includes: Includes | None = None,
    substitutions: Mapping[str, str] | None = None,
    generator: str = "",
    conditions: Conditions | None = None,
) -> Document:
    """The tree's `generator` decides anchors and indented code."""
    source = text
    front_matter, text = split_front_matter(text)
    own = flattened(front_matter)
    values = {**(substitutions or {}), **{f"page.{key}": value for key, value in own.items()}}
    values |= {key.rpartition("substitutions.")[2]: value for key, value in own.items()}
    if includes:
        text = includes.expand(text, rst=False)
        text = with_csv_tables(text, includes) if generator == "mkdocs" else text
    conditions = conditions or Conditions()
    text = conditions.apply(text, values)
    has_components = bool(re.search(r"<Tab|\{\{[<%] *tab", text))
    renderer = _Renderer(includes, conditions, generator, indented_code=not has_components)
    document = read_rendered(renderer.render(substitute(text, values)), own.get("title", ""))
    document.front_matter, document.source = front_matter, source
    return document


class _Renderer:
    def __init__(
        self, includes: Includes | None, conditions: Conditions, generator: str, indented_code: bool
    ) -> None:
        self.includes = includes
        self.conditions = conditions
        self.generator = generator
        self.anchors: Counter[str] = Counter()
        self.parser = MarkdownIt("commonmark", {"maxNesting": MAX_MARKDOWN_DEPTH})
        self.parser.enable(["table", "strikethrough"])
        for plugin in (admon_plugin, colon_fence_plugin, deflist_plugin, footnote_plugin):
            self.parser.use(plugin)
        if generator == "sphinx":
            self.parser.use(myst_block_plugin)
        self.parser.use(myst_role_plugin)
        if not indented_code:
            self.parser.disable("code")
        rules = self.parser.renderer.rules  # type: ignore[attr-defined]
        rules["fence"] = rules["colon_fence"] = self._fence
        rules["heading_open"] = self._heading
        rules["html_inline"] = _inline_html
        rules["myst_role"] = _role
        rules["text"] = _text
        rules["myst_target"] = rules["myst_line_comment"] = rules["image"] = lambda *_: ""

    def render(self, text: str) -> str:
        environment: dict[str, Any] = {}
        tokens = self.parser.parse(to_common_markdown(text), environment)
        # At its limit markdown-it drops the rest without a word.
        if any(token.level >= MAX_MARKDOWN_DEPTH - 1 for token in tokens):
            raise BatchmateError(f"It is nested {MAX_MARKDOWN_DEPTH} levels deep. Flatten it.")
        return str(self.parser.renderer.render(tokens, self.parser.options, environment))

    def _fence(self, tokens: Sequence[Token], index: int, *_: Any) -> str:
        token = tokens[index]
        info = token.info.strip()
        is_directive = token.type == "colon_fence" or re.match(r"\{[\w:-]+\}", info)
        match = _DIRECTIVE.match(info)
        if is_directive and re.search(r"\.content-(?:hidden|visible)\b", info):  # Quarto's
            is_for_html = re.fullmatch(r"""\{\.content-visible when-format=["']html["']\}""", info)
            if not is_for_html:
                self.conditions.omitted.append(f"the text under `{info[:80]}`")
            return self.render(token.content) if is_for_html else ""
        if is_directive:
            name, argument = (match[1].lower(), match[2]) if match else ("note", "")
            return self._directive(name, argument, textwrap.dedent(token.content))
        if info in ("eval_rst", "mdx-code-block", "mermaid"):
            return self._directive(info.replace("_", "-"), "", token.content)
        return f"<pre>{html.escape(token.content)}</pre>"

    def _directive(self, name: str, argument: str, content: str) -> str:
        if name in DROPPED or (name in CONDITIONAL and not self.conditions.shows(name, argument)):
            return ""
        if name == "eval-rst":
            return self._rst(content)
        if name == "csv-table":
            return self._rst(f".. csv-table:: {argument}\n{textwrap.indent(_spaced(content), ' ')}")
        body = _OPTIONS.sub("", content)
        if name in CODE or name in ("bash", "sh", "shell", "python", "r"):
            label = html.escape(code_label(name, argument))
            return f"<div><summary>{label}</summary><pre>{html.escape(body)}</pre></div>"
        if name == "list-table":
            return self._list_table(
                body, has_header=bool(re.search("header-rows: *[1-9]", content))
            )
        if name in ("figure", "only", "grid", "div", "container", "raw", "table", "tab-set"):
            return self.render(body)
        if name in SHOWN_TITLES and self.generator == "sphinx":
            argument, body = "", f"{argument}\n{body}"
        label = self.parser.renderInline(argument) or (name if name in SHOWN_TITLES else "")
        return f"<div><summary>{label}</summary>{self.render(body)}</div>"

    def _rst(self, text: str) -> str:
        from assistant.documents.rst import render_rst  # docutils is slow to load

        return render_rst(text, self.includes, {}, self.conditions) if self.includes else ""

    def _list_table(self, body: str, has_header: bool) -> str:
        rows = []
        for number, row in enumerate(re.split(r"^[*-](?= +-|\s*$)", body, flags=re.M)[1:]):
            tag = "th" if has_header and number == 0 else "td"
            cells = re.split(r"^ {1,4}[-*](?: |$)", row, flags=re.M)[1:]
            rows.append("".join(f"<{tag}>{self.render(cell)}</{tag}>" for cell in cells))
        return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"

    def _heading(self, tokens: Sequence[Token], index: int, *_: Any) -> str:
        words = tokens[index + 1].children or []
        if words and (own := _OWN_ID.search(words[-1].content)):
            words[-1].content = words[-1].content[: own.start()]
            anchor = own[1]
        else:
            shown = (word.content for word in words if word.type in ("text", "code_inline"))
            anchor = self._unique(_slug(_REFERENCE.sub(r"\1", "".join(shown)), self.generator))
        return f'<{tokens[index].tag} id="{html.escape(anchor)}">'

    def _unique(self, slug: str) -> str:
        earlier = self.anchors[slug]
        self.anchors[slug] += 1
        return f"{slug}{'_' if self.generator == 'mkdocs' else '-'}{earlier}" if earlier else slug


def _spaced(content: str) -> str:
    """reStructuredText wants a blank line after a directive's options, and MyST does not."""
    options = _OPTIONS.match(content)
    end = options.end() if options else 0
    return f"{content[:end]}\n{content[end:]}"


def _slug(heading: str, generator: str) -> str:
    """The anchor that the generator gives a heading. Most follow GitHub."""
    text = heading.strip().lower()
    if generator not in ("mkdocs", "sphinx"):
        return re.sub(r"[^\w -]", "", text).replace(" ", "-")
    text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    if generator == "sphinx":
        return re.sub(r"[^a-z0-9]+", "-", text).lstrip("-0123456789").rstrip("-")
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", text).strip())


def _text(tokens: Sequence[Token], index: int, *_: Any) -> str:
    """Links by a name that another page defines stay as brackets; show their text."""
    text = _REFERENCE.sub(r"\1", tokens[index].content)
    return html.escape(re.sub(r"\]\[[\w.-]+\]", "]", text))


def _inline_html(tokens: Sequence[Token], index: int, *_: Any) -> str:
    """`<username>` in a sentence is a placeholder, not a tag."""
    text = tokens[index].content
    name = re.match(r"</?([\w-]+)", text)
    return html.escape(text) if name and name[1].lower() not in _HTML_TAGS else text


def _role(tokens: Sequence[Token], index: int, *_: Any) -> str:
    text, is_code = role_text(tokens[index].meta["name"], tokens[index].content)
    return f"<code>{html.escape(text)}</code>" if is_code else html.escape(text)
