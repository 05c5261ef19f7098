"""Two names that players would use for their colours."""

import colorsys

from referee.vision.observation import Colour

# Upper limits. Saturation and value run from 0 to 1.
_NEUTRAL, _DARK_NEUTRAL = 0.24, 0.45  # saturations: black is never quite neutral under a lamp
_LEAST_CHROMA = 0.08
_BLACK_VALUE, _GREY_VALUE = 0.34, 0.52
_BROWN_DEGREES, _BROWN_VALUE = (10, 48), 0.45
_WOOD_DEGREES, _WOOD_SATURATION = (18, 48), 0.58
_HUES = (
    (16, "Red"),
    (39, "Orange"),
    (68, "Yellow"),
    (170, "Green"),
    (250, "Blue"),
    (305, "Purple"),
    (342, "Pink"),
    (361, "Red"),
)


def name(rgb: Colour) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*(part / 255 for part in rgb))
    degrees = hue * 360
    dark = value < _BLACK_VALUE
    if saturation < (_DARK_NEUTRAL if dark else _NEUTRAL) or saturation * value < _LEAST_CHROMA:
        return "Black" if dark else "Grey" if value < _GREY_VALUE else "White"
    if _BROWN_DEGREES[0] < degrees < _BROWN_DEGREES[1] and value < _BROWN_VALUE:
        return "Brown"
    if _WOOD_DEGREES[0] < degrees < _WOOD_DEGREES[1] and saturation < _WOOD_SATURATION:
        return "Light wood"
    return next(word for limit, word in _HUES if degrees < limit)


def names(a: Colour | None, b: Colour | None) -> tuple[str, str]:
    """For a colour that hasn't been seen yet, the player's letter."""
    one, other = "Player A" if a is None else name(a), "Player B" if b is None else name(b)
    if one == other and a is not None and b is not None:
        plain = one.split()[-1].lower()
        return (f"Light {plain}", f"Dark {plain}") if sum(a) > sum(b) else (f"Dark {plain}", f"Light {plain}")
    return one, other
