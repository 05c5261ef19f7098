// Fits a picture into a panel: whole, or enlarged to the mat.

const MARGINS = { sides: 1.05, above: 1.05, below: 0.85 }; // in grid spacings, for stacks and names
const LARGEST_ZOOM = 4;
const DRIFT = 0.25; // of a spacing: less than this is a tremble, and the framing holds still

// The part of the picture that holds the mat, in its pixels.
function matRegion({ size: [width, height], marks, spacing }) {
  const [xs, ys, unit] = [marks.map(([x]) => x * width), marks.map(([, y]) => y * height), spacing * width];
  return [
    Math.min(...xs) - MARGINS.sides * unit,
    Math.min(...ys) - MARGINS.above * unit,
    Math.max(...xs) + MARGINS.sides * unit,
    Math.max(...ys) + MARGINS.below * unit,
  ];
}

const regions = new WeakMap();

function steadyRegion(panel, picture) {
  const [fresh, held] = [matRegion(picture), regions.get(panel)];
  if (!held || fresh.some((side, n) => Math.abs(side - held[n]) > DRIFT * picture.spacing * picture.size[0]))
    regions.set(panel, fresh);
  return regions.get(panel);
}

// Places `media` in `panel`. Returns its size, and how to turn shares of the picture into the panel's pixels and back.
export function frame(panel, media, picture, closeUp) {
  const room = [panel.clientWidth, panel.clientHeight];
  const [left, top, right, bottom] = closeUp && picture.marks ? steadyRegion(panel, picture) : [0, 0, ...picture.size];
  const whole = Math.min(room[0] / picture.size[0], room[1] / picture.size[1]);
  const covering = closeUp && picture.marks ? Math.max(room[0] / picture.size[0], room[1] / picture.size[1]) : whole;
  const fitting = Math.min(room[0] / (right - left), room[1] / (bottom - top));
  const scale = Math.max(Math.min(fitting, LARGEST_ZOOM * whole), Math.min(covering, 1.2 * fitting), whole);
  const size = picture.size.map((pixels) => pixels * scale);
  const corner = [(left + right) / 2, (top + bottom) / 2].map((middle, n) => {
    const spare = room[n] - size[n];
    return spare >= 0 ? spare / 2 : Math.min(0, Math.max(spare, room[n] / 2 - middle * scale));
  });
  Object.assign(media.style, {
    left: `${corner[0]}px`,
    top: `${corner[1]}px`,
    width: `${size[0]}px`,
    height: `${size[1]}px`,
  });
  return {
    room,
    size,
    toPanel: (shares) => shares.map((share, n) => corner[n] + share * size[n]),
    toShares: (pixels) => pixels.map((pixel, n) => Math.min(0.999, Math.max(0, (pixel - corner[n]) / size[n]))),
  };
}
