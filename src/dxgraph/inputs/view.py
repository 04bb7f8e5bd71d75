"""Removing text that is burned into a picture, before the picture is stored or sent. Measurements never use this."""

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from dxgraph.inputs.morphology import closing, dilate, opening

NEARLY_BLACK, DARK, NEARLY_WHITE = 12, 24, 243
# The view is found at this size, by an opening of this width.
WORKING_SIDE, OPENING = 256, 5
SMALLEST_VIEW = 0.08  # of the picture; anything less is a chart or a printout, which has no view
STROKE_CONTRAST = 70
FEWEST_LETTERS, MOST_MARKS = 4, 2000

Box = tuple[slice, slice]


def without_burned_in_text(image: Image.Image) -> Image.Image:
    """Blank what lies outside the picture's view, and any line of text within it. The size does not change."""
    if min(image.size) < 32:
        return image
    image = image.copy() if image.mode in ("L", "RGB") else image.convert("RGB")
    image.info = {}  # a comment or a profile would be saved with it
    channels, grey = np.stack([np.asarray(band) for band in image.split()]), np.asarray(image.convert("L"))
    stroke_width = max(7, round(max(image.size) / 80)) | 1
    background = opening(grey, stroke_width)
    colour = _has_colour(channels[:, ::8, ::8])
    # On a grey image, yellow text on white shows only in the darkest channel.
    ink = grey if colour else channels.min(axis=0)
    light, dark = grey - background, closing(ink, stroke_width) - ink

    edge = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    on_white = bool(np.mean(edge > NEARLY_WHITE) > 0.5)
    if (view := _find_view(channels, on_white, colour)) is not None:
        image.paste("white" if on_white else "black", mask=Image.fromarray(~view))
    # An endoscope's text panel is not quite black, and may merge with a dark part of the view.
    if colour and (strokes := dilate(light > STROKE_CONTRAST, 3) & (background < DARK)).any():
        image.paste(Image.fromarray(background), mask=Image.fromarray(strokes))
    if not (boxes := [*_lines_of_text(light), *_lines_of_text(dark)]):
        return image
    pixels = np.array(image)
    for box in sorted(boxes, key=lambda box: -pixels[box].size):  # a box's median is its background, if it is whole
        pixels[box] = np.median(pixels[box], axis=(0, 1))
    return Image.fromarray(pixels)


def _find_view(channels: np.ndarray, on_white: bool, colour: bool) -> np.ndarray | None:
    """Return a mask of the fundus circle, ultrasound sector, endoscope's view or body, or None if there is none."""
    used, (height, width) = channels.max(axis=0) > NEARLY_BLACK, channels.shape[1:]
    if on_white:
        used &= channels.min(axis=0) <= NEARLY_WHITE
    if used.all():
        return None
    # Strokes go at full size, since shrinking would join small letters into a bar.
    used = opening(used, max(3, round(max(height, width) / 150)) | 1)
    step = -(-max(height, width) // WORKING_SIDE)
    labels, count = ndimage.label(opening(used[::step, ::step], OPENING))
    if not count:
        return None
    areas = np.bincount(labels.ravel())[1:]
    kept = [
        number
        for number, (area, box) in enumerate(zip(areas, ndimage.find_objects(labels), strict=True), 1)
        # A filled rectangle beside the view is a banner, an inset or a grey scale.
        if area > areas.max() * (0.6 if area > 0.85 * labels[box].size else 0.03)
    ]
    view = np.isin(labels, kept)
    if view.mean() < SMALLEST_VIEW:
        return None
    view = ndimage.binary_dilation(view, iterations=OPENING, mask=used[::step, ::step])  # corners that the opening took
    # In a grey image, black blood or air belongs to the view though it may be open to the outside.
    view = dilate(ndimage.binary_fill_holes(view) if colour else _convex_hull(view), 3)
    return view.repeat(step, axis=0).repeat(step, axis=1)[:height, :width]


def _has_colour(channels: np.ndarray) -> bool:
    spreads = np.ptp(channels, axis=0)[channels.max(axis=0) > NEARLY_BLACK]
    return bool(len(spreads) and np.median(spreads) > 24)


def _convex_hull(mask: np.ndarray) -> np.ndarray:
    from scipy.spatial import ConvexHull

    points = np.argwhere(mask & ~ndimage.minimum_filter(mask, 3, mode="constant"))[:, ::-1]
    hull = Image.new("1", mask.shape[::-1])
    ImageDraw.Draw(hull).polygon(points[ConvexHull(points).vertices].ravel().tolist(), fill=1, outline=1)
    return np.asarray(hull)


def _lines_of_text(contrast: np.ndarray) -> list[Box]:
    """A line of text is a row of sharp marks that share a height and a baseline. A mark may be several letters."""
    if not (strokes := contrast > STROKE_CONTRAST).any():
        return []
    boxes = [
        box
        for box in ndimage.find_objects(ndimage.label(strokes, np.ones((3, 3)))[0])
        if 5 <= box[0].stop - box[0].start <= max(strokes.shape) / 8
    ][:MOST_MARKS]
    if (letters := np.array([_letters(strokes[box]) for box in boxes])).sum() < FEWEST_LETTERS:
        return []
    from scipy.sparse.csgraph import connected_components

    top, bottom, left, right = np.array([(rows.start, rows.stop, cols.start, cols.stop) for rows, cols in boxes]).T
    height = bottom - top
    smaller, larger = np.minimum.outer(height, height), np.maximum.outer(height, height)
    gap = np.maximum.outer(left, left) - np.minimum.outer(right, right)
    offset = np.minimum(abs(np.subtract.outer(bottom, bottom)), abs(np.subtract.outer(top, top)))
    in_row = (offset <= larger // 8) & (smaller >= 0.6 * larger) & (gap <= 1.5 * larger)
    line_of = connected_components(in_row, directed=False)[1]

    lines = []
    for number in np.flatnonzero(np.bincount(line_of, letters) >= FEWEST_LETTERS):
        marks = line_of == number
        size = int(np.median(height[marks]))
        on_baseline = marks & (abs(bottom - np.sort(bottom[marks])[marks.sum() // 2]) <= size // 8)
        if letters[on_baseline].sum() >= max(FEWEST_LETTERS, 0.5 * letters[marks].sum()):
            rows = slice(max(0, top[marks].min() - size // 3), bottom[marks].max() + size // 3)
            lines.append((rows, _whole_line(contrast[rows], left[marks].min(), right[marks].max(), size)))
    return lines


def _whole_line(contrast: np.ndarray, left: int, right: int, size: int) -> slice:
    """A line goes on through fainter strokes, as where white text crosses bright tissue."""
    inked = contrast.max(axis=0) > STROKE_CONTRAST / 2
    inked[left:right] = True
    runs = ndimage.label(ndimage.maximum_filter1d(inked, 2 * size + 1))[0]
    columns = np.flatnonzero(runs == runs[left])
    return slice(columns[0], columns[-1] + 1)


def _letters(mark: np.ndarray) -> int:
    """How many letters a mark could be. Letters that touch fill their box's height again and again."""
    height, width = mark.shape
    if width < 1.3 * height:
        return 1
    spans = np.ptp(np.where(mark, np.arange(height)[:, None], mark.argmax(axis=0)), axis=0) + 1
    crossings = np.count_nonzero(np.diff(mark[height // 2].astype(np.int8), prepend=0) > 0)
    is_even = np.mean(spans >= 0.7 * height) > 0.4 and crossings >= width / height
    return round(width / height * 1.3) if is_even else 1
