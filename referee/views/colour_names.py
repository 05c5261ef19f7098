"""Two names that players would use for their colours."""

from __future__ import annotations

import colorsys

from referee.vision.observation import Colour

# Upper limits. Saturation and value run from 0 to 1.
_NEUTRAL, _DARK_NEUTRAL = 0.24, 0.45  # saturations: black is never quite neutral under a lamp
_SKYLIT_BLACK = 0.57  # likewise: daylight, or the white balance on a warm table, turns it bluer still
_LEAST_CHROMA = 0.08
_BLACK_VALUE, _GREY_VALUE = 0.34, 0.52
_BROWN_VALUE = 0.45
_WOOD_SATURATION = 0.58
# Hues, in degrees.
_BROWN_FROM, _BROWN_TO = 10, 48
_WOOD_FROM, _WOOD_TO = 18, 48
_HUES = (  # each up to its limit
    (16, "Red"),
    (39, "Orange"),
    (68, "Yellow"),
    (170, "Green"),
    (250, "Blue"),
    (305, "Purple"),
    (342, "Pink"),
    (361, "Red"),
)


def _name(rgb: Colour) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*(part / 255 for part in rgb))
    degrees = hue * 360
    dark = value < _BLACK_VALUE
    if saturation < (_DARK_NEUTRAL if dark else _NEUTRAL) or saturation * value < _LEAST_CHROMA:
        if dark:
            return "Black"
        return "Grey" if value < _GREY_VALUE else "White"
    if _BROWN_FROM < degrees < _BROWN_TO and value < _BROWN_VALUE:
        return "Brown"
    if _WOOD_FROM < degrees < _WOOD_TO and saturation < _WOOD_SATURATION:
        return "Light wood"
    word = next(word for limit, word in _HUES if degrees < limit)
    return "Black" if word == "Blue" and dark and saturation < _SKYLIT_BLACK else word


def colour_names(a: Colour | None, b: Colour | None) -> tuple[str, str]:
    """A's and B's names, which always differ. A colour that hasn't been seen yet is called by the player's letter."""
    a_name = "Player A" if a is None else _name(a)
    b_name = "Player B" if b is None else _name(b)
    if a is None or b is None or a_name != b_name:
        return a_name, b_name
    plain = a_name.removeprefix("Light ").lower()
    light, dark = f"Light {plain}", f"Dark {plain}"
    return (light, dark) if sum(a) > sum(b) else (dark, light)
