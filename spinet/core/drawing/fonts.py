"""Find installed fonts for names in any script."""

from collections.abc import Iterable, Iterator
from functools import cache

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font

_BUNDLED = "DejaVu Sans"
_PLACEHOLDERS = "Last Resort"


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
