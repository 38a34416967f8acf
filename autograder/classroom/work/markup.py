"""Students' Markdown, maths and HTML, as HTML that can do nothing but be read."""

import html
import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograder.runtime.text import printable

_TAGS = (
    "a b blockquote br caption code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i img li ol p pre s span strong "
    "sub summary sup table tbody td tfoot th thead tr u ul math menclose mfrac mi mn mo mover mpadded mphantom mroot "
    "mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"
)
_ATTRIBUTES = (
    "accent alt colspan columnalign display displaystyle fence form linethickness mathvariant rowspan start stretchy"
)
_INLINE_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp|svg\+xml)[;,]")  # as a picture, an SVG runs no script
_MAX_TEXT = 50_000  # characters of one piece of Markdown, apart from its pictures. The middle of a longer one is cut
_MAX_FORMULA = 5000
_MAX_TAGS = 20_000


def clean(markup: str, picture: Callable[[str], str | None] = lambda link: None) -> Markup:
    """`picture` gives the address of a picture that a link names. Any other is dropped, so that nothing is fetched."""

    def attribute(tag: str, name: str, value: str) -> str | None:
        if name == "src":
            return value if _INLINE_PICTURE.match(value) else picture(value)
        if name == "href":
            return value if value.startswith(("http://", "https://")) else None
        return value

    if markup.count("<") > _MAX_TAGS:  # deep nesting takes a parser quadratic time
        return Markup('<p class="muted">This is too large to show. Download the file to read it.</p>')
    allowed = {"*": set(_ATTRIBUTES.split()), "a": {"href"}, "img": {"src", "width"}}
    cleaned = nh3.clean(
        markup.encode(errors="replace").decode(),
        tags=set(_TAGS.split()),
        attributes=allowed,
        attribute_filter=attribute,
        url_schemes={"http", "https", "data", "attachment"},
    )
    return Markup(cleaned)


def markdown(text: str, picture: Callable[[str], str | None]) -> Markup:
    inlined: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        inlined.append(found[0])
        return f"inlined-picture-{len(inlined) - 1}"

    def address(link: str) -> str | None:
        found = re.fullmatch(r"inlined-picture-(\d{1,6})", link)
        return inlined[int(found[1])] if found and int(found[1]) < len(inlined) else picture(link)

    text = re.sub(rf"{_INLINE_PICTURE.pattern}base64,[\w+/=]+", set_aside, text)
    return clean(_parser().render(printable(_with_dollars(text), _MAX_TEXT)), address)


def _with_dollars(text: str) -> str:
    r"""Jupyter also takes \( \) and \[ \] around maths."""
    text = re.sub(r"(?<!\\)\\\(((?:(?!\\\().){1,1000}?)\\\)", r"$\1$", text)
    return re.sub(r"(?<!\\)\\\[((?:(?!\\\[).){1,2000}?)\\\]", r"$$\1$$", text, flags=re.S)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt().enable(["table", "strikethrough"])
    parser.use(dollarmath_plugin, renderer=_maths, double_inline=True)
    return parser.use(amsmath_plugin, renderer=lambda latex: _maths(latex, {"display_mode": True}))


def _maths(latex: str, options: dict[str, Any]) -> str:
    return _typeset(latex, "block" if options["display_mode"] else "inline")


@lru_cache(maxsize=4096)  # every notebook repeats the write-up's formulas
def _typeset(latex: str, display: str) -> str:
    """What cannot be typeset is shown as it was typed."""
    # The converter knows rows and columns in `align*`, but not under these names.
    standard = re.sub(r"\\(begin|end)\{(?:aligned|align|eqnarray\*?|gather\*?)\}", r"\\\1{align*}", latex)
    standard = re.sub(r"\\(?:begin|end)\{equation\*?\}", "", standard)
    try:
        if len(latex) <= _MAX_FORMULA and not re.search(r"\\(def|(re)?newcommand|newenvironment)", latex):
            return str(convert(standard, display=display))
    except Exception:  # it has a dozen errors of its own, and lets others through
        pass
    return f"<code>{html.escape(latex)}</code>"
