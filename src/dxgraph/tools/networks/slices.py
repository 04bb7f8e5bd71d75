"""Seeing a volume as a stack of 8-bit pictures with square pixels, and putting their labels back."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from dxgraph.inputs.scans import Volume
from dxgraph.tools.networks.channels import as_input
from dxgraph.tools.networks.specs import SegmenterSpec

# Soft tissue, in Hounsfield units. MRI and echo have no fixed scale, so they are stretched between percentiles.
CT_WINDOW = (-150.0, 250.0)
PERCENTILES = (0.5, 99.5)


def slice_axis(spacing_mm: np.ndarray) -> int:
    """Return the axis along which slices were taken: the coarsest, or the last when voxels are nearly cubes."""
    coarsest = int(np.argmax(spacing_mm))
    return coarsest if spacing_mm[coarsest] > 1.2 * spacing_mm[2] else 2


@dataclass(frozen=True)
class Slices:
    """`pixels` is uint8 (slice, rows, columns) on the volume's own grid; `size` is a slice with square pixels."""

    pixels: np.ndarray
    axis: int
    size: tuple[int, int]
    spacing_mm: float
    apart_mm: float

    @classmethod
    def of(cls, volume: Volume, phase: int = 0) -> "Slices":
        axis = slice_axis(volume.spacing_mm)
        voxels = volume.voxels[..., phase] if volume.voxels.ndim == 4 else volume.voxels
        stack = np.nan_to_num(np.moveaxis(voxels, axis, 0).swapaxes(1, 2).astype(np.float32), posinf=0, neginf=0)
        low, high = CT_WINDOW if volume.modality == "ct" else np.percentile(stack[:, ::2, ::2], PERCENTILES)
        pixels = (np.clip((stack - low) / max(high - low, 1e-6), 0, 1) * 255).round().astype(np.uint8)
        across, down = np.delete(volume.spacing_mm, axis)
        finest = min(across, down)
        size = round(pixels.shape[2] * across / finest), round(pixels.shape[1] * down / finest)
        return cls(pixels, axis, size, float(finest), float(volume.spacing_mm[axis]))

    def __len__(self) -> int:
        return len(self.pixels)

    def image(self, index: int) -> Image.Image:
        return Image.fromarray(self.pixels[index]).resize(self.size, Image.Resampling.BILINEAR)

    def input_for(self, spec: SegmenterSpec, index: int, partner: "Slices | None" = None) -> Image.Image:
        """Return a slice as a network takes it. `partner` is the same stack at another moment. End slices repeat."""
        step = max(1, round((spec.context_mm or 0) / self.apart_mm))
        around = [max(index - step, 0), min(index + step, len(self) - 1)] if spec.context_mm else []
        other = partner.image(index) if spec.paired and partner and len(partner) == len(self) else None
        return as_input(spec, self.image(index), [self.image(place) for place in around], other)

    def split(self, labels: np.ndarray) -> list[np.ndarray]:
        """Split a label volume into one label image a slice, each matching `image(index)`."""
        return [_nearest(plane, self.size) for plane in np.moveaxis(labels, self.axis, 0).swapaxes(1, 2)]

    def join(self, labels: list[np.ndarray]) -> np.ndarray:
        """Undo `split`."""
        stack = np.stack([_nearest(plane, (self.pixels.shape[2], self.pixels.shape[1])) for plane in labels])
        return np.moveaxis(stack.swapaxes(1, 2), 0, self.axis)


def _nearest(labels: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    return np.asarray(Image.fromarray(labels.astype(np.uint8)).resize(size, Image.Resampling.NEAREST))
