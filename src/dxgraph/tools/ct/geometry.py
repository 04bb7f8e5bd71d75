"""The geometry of regions in a stack. A mask can fill most of a large scan, so it is read a slice at a time."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from dxgraph.tools.ct.regions import Region
from dxgraph.tools.ct.study import Study

SAMPLED_POINTS = 2000  # of a surface, for a first estimate of a gap


def axes_of(study: Study) -> tuple[int, ...]:
    """Return the axes of the stack along which a region has a size."""
    return (0, 1, 2) if study.is_volume else (1, 2)


def outermost(region: Region, axes: tuple[int, ...]) -> np.ndarray:
    """Return points that have the convex hull of a region's surface: the faces of each row's first and last voxel."""
    ends = []
    for index, plane in enumerate(region.mask):
        rows = np.flatnonzero(plane.any(axis=1))
        for columns in (plane[rows].argmax(axis=1), plane.shape[1] - 1 - plane[rows, ::-1].argmax(axis=1)):
            ends.append(np.column_stack([np.full(len(rows), index), rows, columns]))
    voxels, steps = (np.concatenate(ends) + region.start).astype(np.float32), np.eye(3, dtype=np.float32)[list(axes)]
    return (voxels[:, None] + np.concatenate([steps, -steps]) / 2).reshape(-1, 3)


def longest_chord(study: Study, points: np.ndarray) -> tuple[float, np.ndarray]:
    """Return the greatest distance between two of the points, and those two."""
    from scipy.spatial import ConvexHull
    from scipy.spatial.distance import cdist

    spread = np.ptp(points, axis=0) > 0
    corners = points[ConvexHull(points[:, spread]).vertices].astype(float)
    placed = corners @ study.steps.T
    lengths = cdist(placed, placed)
    return float(lengths.max()), corners[list(np.unravel_index(lengths.argmax(), lengths.shape))]


def widest_circle(plane: np.ndarray, spacing: np.ndarray) -> tuple[float, np.ndarray]:
    """Return how far a mask's deepest pixel lies from the nearest one outside, and that pixel's row and column."""
    if not plane.any():
        return 0.0, np.zeros(2, int)
    rows, columns = ndimage.find_objects(plane.astype(np.uint8))[0]
    depths = ndimage.distance_transform_edt(np.pad(plane[rows, columns], 1), spacing)
    return float(depths.max()), np.add(np.unravel_index(depths.argmax(), depths.shape), (rows.start, columns.start)) - 1


def nearest_points(study: Study, first: Region, second: Region) -> np.ndarray:
    """Return the point on each region's surface at which the two come closest."""
    from scipy.spatial import KDTree

    def nearest(ours: np.ndarray, theirs: np.ndarray, within: float) -> tuple[float, np.ndarray]:
        tree = KDTree(theirs @ study.steps.T, balanced_tree=False)
        gaps, partners = tree.query(ours @ study.steps.T, distance_upper_bound=within)
        best = gaps.argmin()
        return gaps[best], np.array([ours[best], theirs[partners[best]]], float)

    surfaces = [np.concatenate(list(_faces(region, axes_of(study)))) for region in (first, second)]
    ours, theirs = (points[:: -(-len(points) // SAMPLED_POINTS)] for points in surfaces)
    within = nearest(ours, theirs, np.inf)[0] + 1e-3
    # A search from a far point is slow, and the estimate rules out most of them.
    reach = within * np.linalg.norm(np.linalg.inv(study.steps), axis=1) + 1
    ours, theirs = (
        points[((points >= other.start - reach) & (points <= other.stop + reach)).all(axis=1)]
        for points, other in zip(surfaces, (second, first), strict=True)
    )
    return nearest(ours, theirs, within)[1]


def _faces(region: Region, axes: tuple[int, ...]) -> Iterator[np.ndarray]:
    """Yield the middles of the outer faces of a region's voxels, across these axes."""
    empty = np.zeros(region.mask.shape[1:], bool)
    for index, (before, plane) in enumerate(zip((empty, *region.mask), (*region.mask, empty), strict=True)):
        for axis in axes:
            changed = np.diff(plane, axis=axis - 1, prepend=False, append=False) if axis else plane != before
            rows, columns = np.divmod(np.flatnonzero(changed), np.size(changed, 1))
            places = np.column_stack([np.full(len(rows), index), rows, columns]) + region.start
            yield (places - np.eye(3)[axis] / 2).astype(np.float32)


def touch(first: Region, second: Region) -> bool:
    """Say whether two regions meet, at a face, an edge or a corner of a voxel."""
    start, stop = np.maximum(first.start, second.start) - 1, np.minimum(first.stop, second.stop) + 1
    if (stop - start < 2).any():
        return False
    for index in range(start[0], stop[0]):
        ours, theirs = (
            np.any([_plane(region, index + step, start, stop) for step in steps], axis=0)
            for region, steps in ((first, (-1, 0, 1)), (second, (0,)))
        )
        if theirs.any() and (ndimage.maximum_filter(ours, 3) & theirs).any():
            return True
    return False


def enclosed_shares(inner: Region, outer: Region) -> tuple[float, float]:
    """Return how much of `inner` the axial contours of `outer` close around, and how much their convex hulls hold."""
    from skimage.morphology import convex_hull_image

    closed = hulled = 0
    for index, theirs in enumerate(outer.mask, outer.start[0]):
        if (ours := _plane(inner, index, outer.start, outer.stop)).any() and theirs.any():
            closed += int((ndimage.binary_fill_holes(theirs) & ours).sum())
            hulled += int((convex_hull_image(theirs) & ours).sum())
    return closed / inner.count, hulled / inner.count


def _plane(region: Region, index: int, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """Return a region's mask on one slice of the stack, over the rows and columns from `start` to `stop`."""
    plane = np.zeros((stop - start)[1:], bool)
    low, high = np.maximum(start, region.start)[1:], np.minimum(stop, region.stop)[1:]
    if region.start[0] <= index < region.stop[0] and (low < high).all():
        ours, wanted = (tuple(map(slice, low - origin[1:], high - origin[1:])) for origin in (region.start, start))
        plane[wanted] = region.mask[index - region.start[0]][ours]
    return plane
