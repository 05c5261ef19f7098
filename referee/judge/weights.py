"""What each kind of evidence is worth, in nats for each of vision's. Written by `python -m training.judge`."""

WEIGHTS = {
    "presence": 1.15,
    "height": 1.68,
    "top": 1.73,
    "buried": 1.36,
    "rise": 0.16,
    "growth": 1.68,
    "untouched": 0.73,
    "touched": 0.38,
    "height_again": 0.08,
    "height_alone": 2.45,
}
