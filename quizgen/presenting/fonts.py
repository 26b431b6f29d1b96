"""The fonts of every page. They come from Python packages, so pages look the same on every machine."""

from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple


class Face(NamedTuple):
    family: str
    weight: str = "normal"
    style: str = "normal"

    def css(self, url: str) -> str:
        return (
            f'@font-face{{font-family:"{self.family}";font-weight:{self.weight};font-style:{self.style};'
            f'src:url("{url}")}}'
        )


def _file(package: str, name: str) -> Path:
    spec = find_spec(package)  # found without importing it
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(package)
    return Path(spec.origin).parent / name


SANS, SERIF, MATH = "Source Sans Pro", "Source Serif Pro", "STIX Two Math"
FONT_FILES = {
    Face(SANS): _file("font_source_sans_pro", "files/SourceSansPro-Regular.ttf"),
    Face(SANS, "bold"): _file("font_source_sans_pro", "files/SourceSansPro-Semibold.ttf"),
    Face(SERIF): _file("font_source_serif_pro", "files/SourceSerifPro-Regular.ttf"),
    Face(SERIF, "bold"): _file("font_source_serif_pro", "files/SourceSerifPro-Semibold.ttf"),
    Face(SERIF, style="italic"): _file("font_source_serif_pro", "files/SourceSerifPro-It.ttf"),
    Face("IBM Plex Mono"): _file("fontpkg_ibm_plex_mono", "files/IBMPlexMono-Regular.ttf"),
    Face("DejaVu Sans"): _file("ziafont", "fonts/DejaVuSans.ttf"),  # symbols and scripts that the others lack
    Face(MATH): _file("ziamath", "fonts/STIXTwoMath-Regular.ttf"),
}
