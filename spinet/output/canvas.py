"""The look that all figures share, and how one becomes a file.

matplotlib keeps its settings in globals, so draw from one thread of a process only.
"""

import base64
import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, Literal

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font

ImageFormat = Literal["svg", "png", "pdf"]

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, VERMILION, GREEN, PURPLE, ORANGE = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"
INK, GREY, PALE = "#1F2933", "#7B8794", "#E4E7EB"
FONT_SIZE = 8

_LACKS_FONTS = "This machine has no font for some of these names. The SVG shows them in yours."
_UNSTAMPED: dict[ImageFormat, dict[str, None]] = {
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None},
    "png": {},
}
_DPI, _SCREEN_DPI = 300, 130
_MOST_PIXELS = 6000  # along a side
_STYLE: dict[Any, Any] = {
    "font.size": FONT_SIZE,
    "axes.titlesize": FONT_SIZE + 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.linewidth": 0.6,
    "grid.color": PALE,
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.5,
    "text.parse_math": False,  # a name with dollar signs is no formula
    "svg.fonttype": "none",  # text stays text, which a journal can edit
    "pdf.fonttype": 42,  # TrueType, since journals refuse Type 3
    "svg.hashsalt": "spinet",  # the same figure gives the same bytes
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), INK),
}
_BUNDLED = "DejaVu Sans"
_PLACEHOLDERS = "Last Resort"


class StyledFigure(Figure):
    """A figure that a notebook shows. Its labels lie outside it, so it saves with a tight box."""

    families: Sequence[str] = ()
    lacks_fonts = False

    def savefig(self, fname: Any, **options: Any) -> None:
        dpi = min(_DPI, _MOST_PIXELS / max(self.get_size_inches()))
        with _styled():
            matplotlib.rcParams["font.family"] = self.families
            super().savefig(fname, **{"dpi": dpi, "bbox_inches": "tight", **options})

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format="png", dpi=_SCREEN_DPI)
        return file.getvalue()


def drawn(draw: Callable[..., Figure], *subjects: Any, **options: Any) -> Figure:
    """Draw in Spinet's style, without changing the user's own settings."""
    with _styled():
        return draw(*subjects, **options)


def as_file(figure: Figure, form: ImageFormat) -> bytes:
    if form != "svg" and isinstance(figure, StyledFigure) and figure.lacks_fonts:
        with _styled():
            box = figure.get_tightbbox()
            figure.text(box.x0, box.y0 - 0.2, _LACKS_FONTS, transform=figure.dpi_scale_trans)
    file = io.BytesIO()
    figure.savefig(file, format=form, metadata=_UNSTAMPED[form])
    return file.getvalue()


def as_data_url(figure: Figure) -> str:
    """Encode the figure for an `img`, in which none of its text can run."""
    return "data:image/svg+xml;base64," + base64.b64encode(as_file(figure, "svg")).decode()


def new_figure(width: float, height: float, names: Iterable[str] = ()) -> Figure:
    """The size is in inches, without the labels. `names` decide which fonts it needs."""
    families, is_complete = families_for(names)
    matplotlib.rcParams["font.family"] = families
    figure = StyledFigure((width, height), dpi=72)
    figure.families, figure.lacks_fonts = families, not is_complete
    return figure


@contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the figure itself says so
        yield


def families_for(names: Iterable[str]) -> tuple[list[str], bool]:
    """The families to draw these with, and whether they have every character."""
    missing = {ord(character) for name in names for character in name if character.isprintable()}
    families: list[str] = []
    for family in _installed():
        if not families or missing & _characters(family):
            families.append(family)
            missing -= _characters(family)
        if not missing:
            break
    return [*families, "sans-serif"], not missing


def _installed() -> Iterator[str]:
    yield _BUNDLED
    plain = (font for font in fontManager.ttflist if font.style == "normal" and font.weight == 400)
    names = {font.name for font in plain if not font.name.startswith(_PLACEHOLDERS)}
    yield from sorted(names, key=lambda name: ("Sans" not in name, "Mono" in name, name))


@cache
def _characters(family: str) -> frozenset[int]:
    try:
        return frozenset(get_font(findfont(FontProperties(family=[family]))).get_charmap())
    except (OSError, RuntimeError, ValueError):  # a damaged font, or one of bitmaps
        return frozenset()
