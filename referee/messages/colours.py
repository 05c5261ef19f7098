"""Two names that players would use for their colours."""

import colorsys

from referee.observation import Colour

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
    # Black is never quite neutral under a lamp.
    if saturation < 0.24 or (saturation < 0.45 and value < 0.34) or saturation * value < 0.08:
        return "Black" if value < 0.34 else "Grey" if value < 0.52 else "White"
    if 10 < degrees < 48 and value < 0.45:
        return "Brown"
    if 18 < degrees < 48 and saturation < 0.58:
        return "Light wood"
    return next(word for limit, word in _HUES if degrees < limit)


def names(a: Colour | None, b: Colour | None) -> tuple[str, str]:
    """For a colour that hasn't been seen yet, the player's letter."""
    one, other = "Player A" if a is None else name(a), "Player B" if b is None else name(b)
    if one == other and a is not None and b is not None:
        plain = one.split()[-1].lower()
        return (f"Light {plain}", f"Dark {plain}") if sum(a) > sum(b) else (f"Dark {plain}", f"Light {plain}")
    return one, other
