"""Makes a question's HTML stand alone in an LMS: styles inline, figures as files, and text that stays text."""

import re
from base64 import b64decode
from collections.abc import Mapping
from functools import cache, lru_cache
from hashlib import sha256
from html import escape
from mimetypes import MimeTypes

from quizgen.files.packaged import TEMPLATES

_SVG = re.compile(r"<svg\b([^>]*)>.*?</svg>", re.DOTALL)
_SOURCE = re.compile(r'(<img\b[^<>]*? src=")(asset:\w+|data:[^"]*)"')
_TITLE = re.compile(r'aria-label="([^"]*)"|<title>([^<]*)</title>')
_SIZE = re.compile(r' (?:width|height)="([^"]*)"')
_WORK = re.compile(r'<p class="work">.*?</p>', re.DOTALL)
_STYLED_TAG = re.compile(r"<(?:table|t[dh] |th(?=>)|caption|code|img|pre|\w+ [^<>]*?class=)[^<>]*>")
_CLASS_OR_STYLE = re.compile(r' (class|style)="([^"]*)"')
_FIXED_SIZE = re.compile(r"(?<![\w-])(?:width|font-size):[^;]*;?")

# What starts a cloze box or a filter, a Canvas blank, mathematics, a link to a file, or one of Moodle's emoticons.
_SYNTAX = re.compile(r"\{|\[(?=[\w.-]+\])|\$(?=[A-Z_-]*\$)|\\(?=[(\[])|@(?=@)|\((?=[hyn ]\))")


class Portable:
    """Converts HTML, and gathers in `files` the images that it refers to, each once."""

    def __init__(self, assets: Mapping[str, str], folder: str, styles: Mapping[str, str]) -> None:
        self.files: dict[str, bytes] = {}
        self._assets, self._folder = assets, folder
        self._styles = {**_simple_rules(), **styles}
        self._restyled = cache(self._with_style)

    def __call__(self, html: str) -> str:
        if "<svg" in html:
            html = _SVG.sub(self._as_image, html)
        html = as_text(_SOURCE.sub(self._from_uri, html) if "<img" in html else html)
        html = _WORK.sub(lambda work: work[0].replace("\n", "<br>"), html)
        html = _STYLED_TAG.sub(lambda tag: self._restyled(tag[0]), html).replace("<td>", self._restyled("<td>"))
        return html.replace(' src="file:', f' src="{self._folder}/')

    def take_files(self) -> dict[str, bytes]:
        files, self.files = self.files, {}
        return files

    def _as_image(self, svg: re.Match[str]) -> str:
        title = _TITLE.search(svg[0])
        alt = (title[1] or title[2] or "").replace('"', "&quot;") if title else ""
        own = "".join(found[0] for found in _CLASS_OR_STYLE.finditer(svg[1]))
        size = "".join(found[0] for found in _SIZE.finditer(svg[1]) if found[1].isdecimal())
        return f'<img src="{self._stored(svg[0].encode(), ".svg")}" alt="{alt}"{size}{own}>'

    def _from_uri(self, image: re.Match[str]) -> str:
        kind, _, text = self._assets.get(image[2].removeprefix("asset:"), image[2]).partition(";base64,")
        return f'{image[1]}{self._stored(b64decode(text), _suffix(kind.removeprefix("data:")))}"'

    def _stored(self, data: bytes, suffix: str) -> str:
        name = sha256(data).hexdigest()[:16] + suffix
        self.files[name] = data
        return f"file:{name}"

    def _with_style(self, tag: str) -> str:
        name = re.split(r"[\s/>]", tag[1:], maxsplit=1)[0]
        own = dict(_CLASS_OR_STYLE.findall(tag))
        rules = [self._styles.get(key, "") for key in (name, *(f".{word}" for word in own.get("class", "").split()))]
        # A table's widths were worked out for our own fonts.
        rules.append(_FIXED_SIZE.sub("", own.get("style", "")) if name[0] == "t" else own.get("style", ""))
        style = ";".join(filter(None, rules))
        attributes = ' border="1" cellpadding="6"' * (name == "table") + f' style="{style}"' * bool(style)
        return f"{_CLASS_OR_STYLE.sub('', tag).rstrip('/>')}{attributes}>"


def as_text(html: str) -> str:
    """Hides from an LMS what it would take for its own syntax. A browser shows the same characters."""

    def hidden(found: re.Match[str]) -> str:
        entity, start = f"&#{ord(found[0])};", found.start()
        is_in_tag = html.rfind("<", 0, start) > html.rfind(">", 0, start)
        return entity if is_in_tag else f"<span>{entity}</span>"  # Canvas and MathJax see through an entity alone

    return _SYNTAX.sub(hidden, html)


@lru_cache(maxsize=4096)
def text_as_html(text: str) -> str:
    return as_text(escape(text, quote=False))


@cache
def _suffix(mime: str) -> str:
    return MimeTypes().guess_extension(mime, strict=False) or "." + mime.rpartition("/")[2]


@cache
def _simple_rules() -> dict[str, str]:
    """The rules of our stylesheet for one tag or one class."""
    css = re.sub(r"/\*.*?\*/", "", (TEMPLATES / "styles/content.css").read_text(encoding="utf-8"), flags=re.DOTALL)
    rules: dict[str, list[str]] = {}
    for selectors, body in re.findall(r"([^{}]+)\{([^{}]*)\}", css):
        for selector in selectors.split(","):
            if simple := re.fullmatch(r"(?:\w+(?=\.))?(\.?[\w-]+)", selector.strip()):
                rules.setdefault(simple[1], []).append(" ".join(body.replace('"', "'").split()).rstrip(";"))
    return {selector: ";".join(bodies) for selector, bodies in rules.items()}
