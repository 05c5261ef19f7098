"""Makes the reader's odds and doubts mean what they say, on tables like games that it never trained on."""

import torch
from torch import Tensor
from torch.nn import functional

from referee.vision.networks import outputs
from referee.vision.networks.inputs import HINTS
from training import batches
from training.losses import of_height, with_rises
from training.reader import StackReader
from training.shooting import Scenes
from training.validation import Figures, answers

_PORTRAITS_EACH = 24
_SCALES = torch.arange(0.5, 2.01, 0.05).tolist()


@torch.no_grad()
def calibrate(reader: StackReader, scenes: Scenes) -> Figures:
    """Scales each kind of logit, and shifts each doubt, to fit best. Returns the share of each kind that is right."""
    batch = batches.portraits(scenes, _PORTRAITS_EACH * len(scenes["height"]))
    reader.temper.fill_(1)
    reader.shift.zero_()
    said, height = answers(reader, batch), batch["height"]
    clear = (batch["hidden"].sum(1) < 0.02) & batch["like_a_game"]
    stands = clear & (height > 0)
    has_earlier, has_palette = batch["hints"][:, HINTS : HINTS + 2].T > 0
    risen = with_rises(said[:, outputs.HEIGHT], said[:, outputs.RISE], batch["height_then"])
    buried = (torch.arange(outputs.BURIED, device=height.device) < height[:, None] - 1) & clear[:, None]
    differs = _either_way(of_height(said[:, outputs.DIFFERS], height))
    untouched = _either_way(said[:, outputs.UNTOUCHED])
    kinds: dict[str, tuple[slice | int, Tensor, Tensor, Tensor]] = {
        "height": (outputs.HEIGHT, said[:, outputs.HEIGHT], height, clear),
        "rise": (outputs.RISE, risen, height, clear & (batch["height_then"] > 0)),
        "top": (outputs.TOP, said[:, outputs.TOP], batch["top"], stands & has_palette),
        "differs": (outputs.DIFFERS, differs, batch["differs"].long(), buried),
        "untouched": (outputs.UNTOUCHED, untouched, batch["untouched"].long(), clear & has_earlier),
    }
    figures = {}
    for name, (where, logits, truth, counted) in kinds.items():
        misfits = [functional.cross_entropy(logits[counted] * scale, truth[counted]).item() for scale in _SCALES]
        reader.temper[where] = _SCALES[misfits.index(min(misfits))]
        figures[name] = (logits.argmax(-1) == truth)[counted].float().mean().item()
    misses = {
        outputs.PILE_DOUBT: (said[:, outputs.PILE] - batch["thickness"] - height.clamp(min=1).log()).abs(),
        outputs.COLOUR_DOUBT: (said[:, outputs.COLOUR] - batch["colour"]).abs().mean(1),
    }
    for doubt, miss in misses.items():
        reader.shift[doubt] = (miss / said[:, doubt].exp())[stands].mean().log().nan_to_num()
    return figures


def _either_way(logits: Tensor) -> Tensor:
    return torch.stack([0 * logits, logits], -1)
