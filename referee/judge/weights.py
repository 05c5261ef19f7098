"""What each kind of evidence is worth, in nats for each of vision's. Written by `python -m training.judge`."""

WEIGHTS = {
    "presence": 1.45,
    "height": 1.66,
    "top": 2.31,
    "buried": 1.42,
    "rise": 0.26,
    "growth": 1.53,
    "untouched": 0.63,
    "touched": 0.59,
    "height_again": 0.15,
    "height_alone": 2.1,
}
