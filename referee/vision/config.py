"""Every number that vision is tuned by.

Times are in seconds, lengths in grid spacings, colours in logarithms of a pixel's value, and odds in nats.
What the networks were trained with is in networks/ and tiles/thickness.py, and can't be tuned.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class VisionConfig:
    # When to look.
    frame_s: float = 1 / 16  # faster cameras add only work
    idle_frame_s: float = 0.19  # once the mat has been still for `idle_s`
    idle_s: float = 0.5
    reach_frame_s: float = 1 / 8  # while an arm is over `far_in_squares`, as it can't be gone by then
    far_in_squares: int = 3
    settle_s: float = 0.12  # of stillness over the mat
    look_again_s: float = 0.4  # while the picture is restless, or after a look that failed
    look_past_arm_s: float = 0.9  # what was taken for a moving arm may be something else
    idle_look_s: float = 1.5  # a change may come between two frames, with no movement seen
    looking_share: float = 0.3  # of the time, at most, for looks that no pause in the movement has called for
    slowest_look_s: float = 1.5  # the rest of a longer gap between frames is put down to the camera
    least_scene_s: float = 0.3  # a shorter glimpse may have a finger or a falling tile in it, and is not compared with
    most_scene_s: float = 2.0  # after a reach; the light may change from then on, but the stacks won't
    prove_s: float = 15.0  # between proofs of the mat, while enough of it stays as it was
    unchanged_squares: int = 4  # are enough
    search_s: float = 0.4
    slow_search_s: float = 1.5  # after `eager_searches` have failed
    eager_searches: int = 10

    # Finding the mat. Beliefs are the heights of the finder's peaks, from 0 to 1.
    search_sides_px: tuple[int, ...] = (640, 320, 1280)  # for the usual mat, one that fills the picture, a small one
    finder_spacing_px: float = 42.0  # the middle of what the finder was trained on
    least_peak: float = 0.12
    node_miss: float = 0.33  # from the ideal grid: X's drawn by eye, and the fit's own error
    new_mat_belief: float = 0.6
    known_mat_belief: float = 0.35  # where a mat is expected
    fewest_crosses: int = 2  # nine stacks in a grid are no mat
    plain_mat_crosses: int = 8
    plain_mat_belief: float = 0.73  # in its places; a grid of noughts gets less
    lasting_mat_belief: float = 0.5  # for X's on a rough mat, such as cork, in `lasting_searches`
    lasting_searches: int = 4
    mark_moved: float = 0.045  # less is the finder's own noise
    cloth_moved: float = 0.2  # the most that one X can go without the others
    mat_moved: float = 0.45  # further than this, its squares must be matched to the game afresh
    same_mat: float = 0.55  # the share of its detail that stands in for the finder, on a mat that has been played on
    least_shared_detail: float = 0.2  # with a calibration's picture, which has no tiles

    # Tracking the picture.
    tracked_spacing_px: float = 30.0  # at least; the picture is halved down to this
    tracked_reach: float = 4.0  # round the centre
    features: int = 60
    fewest_features: int = 8
    still_px: float = 0.12  # of the halved picture: the tracker's own noise
    shaken_s: float = 0.5  # after the picture last shifted, for which every frame is followed
    renew_s: float = 3.0  # between key frames, as the tiles and the light change
    renew_after: float = 0.3  # of drift from the key frame

    # Movement and arms.
    arm_reach: float = 5.5  # round the centre, in which arms are followed
    moved: float = 0.13
    foreground: float = 0.15
    shadow: float = 0.5  # a plain change of brightness under this is shade
    moving_area: float = 0.035  # square spacings: about a fingertip
    reaching_area: float = 0.12
    outside: float = 2.3  # from the centre, where an arm must extend to
    compare_back_s: float = 0.12  # the same at any frame rate
    nearest_spares: float = 1.7  # from the centre, to where players keep their tiles
    furthest_spares: float = 3.6
    reply_s: float = 0.15  # of an arm from the other side, to count a new reach
    brief_reach_s: float = 0.5  # a move keeps a hand over the mat for longer
    still_hand_s: float = 4.0  # after which what is joined to no arm covers only its own squares
    still_arm_s: float = 1.0  # after which an arm is less reason to take a new stack for a fingertip
    habit_s: tuple[float, float] = (3.0, 8.0)  # to learn where a hand rests, and to forget it
    resting_habit: tuple[float, float] = (0.15, 0.6)  # from 0 to 1: to stop resting there, and to start
    most_resting_squares: int = 4
    reach_cover: float = 0.35  # of a square's column; a resting hand fidgets over less

    # Reading stacks.
    pixel_change: float = 0.1  # above a camera's noise
    changed_pixels: int = 32  # of a portrait, to read it again
    faintly_changed: int = 8  # of a stack that a hand has just been near
    same_view_deg: float = 5.0  # beyond this, an earlier portrait can't be compared
    think_again: float = 0.9  # the chance of a height, below which a square is read in other framings too
    second_thoughts: int = 2  # of them
    untouched: float = 2.0
    plainly_untouched: float = 5.0
    disturbed: float = -3.0
    under_hand: float = 0.0
    near_hand: float = -2.5
    plainly_under_hand: float = 2.5
    hand_portraits: int = 3  # of those that an arm covers, tried for a plain hand before all nine are read
    hand_with_arm: float = -5.0  # where an arm reaches a changed square, it takes less to believe in a hand
    under_thing: float = 0.5
    thing_like_tile: float = -2.5  # less will do for what might pass for a move, as the set's own tiles score far lower
    lies_flat: float = 0.8  # the chance that a thing has room for no more than one tile under it or behind it
    same_lines: float = 0.85  # the share of its lines that a bare X keeps, or a thing that has not been moved
    stray: float = 1.5
    strange: float = 2.5
    strange_colour: float = 0.4  # this far from both colours, even odds will do
    unknown_set: float = 0.5  # the weight of heights and buried colours, until both colours and the thickness are known
    unpainted_weight: float = 0.3  # of a photo's buried colours, in a set that seems not to show them
    sure_chance: float = 0.95  # of a photo's whole position, which may be used to accuse somebody
    most_odds: float = 14.0  # the networks learned from renderings, so their extremes are not to be believed
    still_bare: float = 8.0  # how much it counts that a square looks just as it does in a calibration

    # Learning the set.
    recent_samples: int = 14  # of each colour, so that learning follows the light
    most_samples: int = 120
    measured_stacks: int = 20  # the latest, for the thickness
    known_height: float = 8.0  # how much it counts that the rules counted a measured stack's height
    spare_belief: float = 0.3  # the finder's, in a pile beside the mat
    most_spares: int = 6
    each_tile: float = 0.5  # of two heights that fit a pile equally, the lower is likelier
    same_colour: float = 0.06  # the scatter of one colour's tiles
    other_colour: float = 0.25  # two colours nearer than this are hard to tell apart
    alike_colour: float = 0.17  # and than this, impossible
    refit_thickness: float = 0.08  # a change, as a logarithm, that is worth reading again for
    refit_colour: float = 0.1
    new_set_s: float = 1.5  # of strange tiles on an empty mat, before learning them
    refresh_bare_s: float = 20.0

    # What makes a good set.
    good_set_chance: float = 0.7  # that all ten tiles are read rightly
    good_edge_px: float = 4.5

    # What makes a poor view.
    black: int = 24  # the brightest pixel
    dim: int = 60
    blurred: float = 0.33  # of the contrast that fine detail had
    lowest_deg: float = 24.0  # of the camera above the table
    steepest_deg: float = 60.0
    smallest_spacing_px: float = 70.0
    thinnest_edge_px: float = 3.0
    glare_share: float = 0.04  # of the mat, burnt out
    glare_lift: int = 60  # of the mat round a tile, over the rest of the mat, in every channel
    lasting_glare_lift: int = 25  # where the last scene had glare
    glare_tint: int = 30  # between the channels' lifts; skin has more
    glare_headroom: int = 12  # that the rest of the mat needs, for a burnt-out patch to mean anything
    new_glare_s: float = 1.0  # before it is taken for glare, and not for a pale hand
    glare_darkest: int = 110  # nothing under a veil is darker
    plain_cross: int = 50  # darker than its paper, once its thin lines are averaged with that
