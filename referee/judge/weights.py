"""What each kind of evidence is worth, in nats for each of vision's. Written by `python -m training.judge`."""

WEIGHTS = {
    "presence": 1.05,
    "height": 1.03,
    "top": 2.07,
    "buried": 1.08,
    "rise": 2.07,
    "untouched": 0.27,
    "touched": 0.28,
    "height_again": 1.86,
    "height_alone": 1.02,
}
