"""Where each answer stands in the stack network's row of outputs. Training and reading share this."""

TALLEST = 7  # stands for seven or more
BURIED = 5  # tiles read under the top one

HEIGHT = slice(0, 8)  # logits for 0 to TALLEST tiles
DIFFERS = slice(8, 48)  # for each height, logits that each buried tile, top down, is not the top's colour
FLAGS = slice(48, 51)  # logits: a hand covers the square; a hand is in sight; a tile lies between X's
COLOURS = slice(51, 57)  # the top tile's body and its whole face, as logarithms, out of any shadow
SIZES = slice(57, 60)  # logarithms: a tile's thickness and the stack's, against the hint; width against the usual
ROUND = 60  # logit
DOUBTS = slice(61, 66)  # logarithms of the expected error in the two colours and the three sizes
LEARNED = 66
TOP = 66  # the row of the top face's middle; in a Look, how far above the X that is, in spacings
COUNT = 67

USUAL_WIDTH = 0.56  # spacings
