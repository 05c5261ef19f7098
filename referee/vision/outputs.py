"""Where each answer stands in the two networks' outputs. Training and reading share this."""

from referee.vision import observation

# The stack reader gives a row for each portrait.

TALLEST = 7  # stands for seven or more
BURIED = 5  # tiles read under the top one
MOST_RISE = observation.MOST_RISE

HEIGHT = slice(0, 8)  # log likelihoods of 0 to TALLEST tiles
RISE = slice(8, 15)  # to add to those, by the tiles gained since the earlier stack, from -MOST_RISE up
TOP = slice(15, 18)  # logits that the top tile has the first colour given, the second, or neither
DIFFERS = slice(18, 58)  # for each height, logits that each buried tile, top down, is not the top's colour
UNTOUCHED = 58  # this and the next six are logits
UNDER_HAND = 59
UNDER_THING = 60
HAND_IN_SIGHT = 61
STRAY = 62  # a tile lies between this X and the next
ROUND = 63
SIDES_SHOW = 64  # that the set shows its colours from the side
FLAGS = slice(58, 65)
COLOUR = slice(65, 68)  # the top tile's body, as logarithms, out of any shadow or glare
COLOUR_DOUBT = 68  # the logarithm of the expected error in that
PILE = 69  # the logarithm of the stack's measured height, in tiles of the thickness told
PILE_DOUBT = 70  # the logarithm of the expected error in that
COUNT = 71

# The mat finder gives a map of each, one cell to every STRIDE pixels.

STRIDE = 4
NODE = 0  # logit that one of a mat's nine places is here, whether or not its X shows
CENTRE = 1  # logit that the middle one is
FOOT = 2  # logit that a pile of tiles stands here, on the mat or off it
HAND = 3  # logit
OFFSET = slice(4, 6)  # from the cell's middle to the node, in cells
SHOWS = slice(6, 9)  # logits that the node shows an X, a stack, or nothing as it is hidden
MAPS = 9
