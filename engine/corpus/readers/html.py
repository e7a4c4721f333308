"""HTML: a page is a document, without its scripts, menus and footers."""

import re
from collections.abc import Iterator

import lxml.html
from charset_normalizer.utils import any_specified_encoding

from ...files.opening import SourceFile, open_bytes, open_text
from ..documents import About, Document, Skipped
from .context import Context
from .markup import BLOCK, LINE, Element, text_of

_UNREAD = frozenset("head script style noscript template nav footer aside svg select button iframe rt rp".split())
_BLOCKS = frozenset(
    "p div h1 h2 h3 h4 h5 h6 li ul ol dl dt dd tr table blockquote pre section article header hr figcaption".split()
)
_PAGE_NUMBERS = ("pagenum", "pageno", "page-number")  # classes


def documents(file: SourceFile, about: About, context: Context) -> Iterator[Document | Skipped]:
    with open_bytes(file) as stream:
        declared = any_specified_encoding(stream.read(4096)) or ""
    # Pages often call themselves Latin-1 or ASCII without being so.
    with open_text(file, context.encoding or ("" if declared in ("latin_1", "ascii") else declared)) as stream:
        source = re.sub(r"^\s*<\?xml[^>]*>|[\0-\x08]", "", stream.read())
        if not source.strip():
            yield Skipped(file.name, "no text")
            return
        page = lxml.html.document_fromstring(source)
    main = page.find(".//main")
    yield Document(about, [text_of(page if main is None else main, _UNREAD, _edges)])


def _edges(element: Element, name: str) -> tuple[str, str] | None:
    if element.get("class", "") in _PAGE_NUMBERS or element.get("hidden") is not None:
        return None
    if name in _BLOCKS:
        return BLOCK, BLOCK
    return LINE if name == "br" else " " if name in ("td", "th") else "", ""
