"""The channels that a segmenter takes: colours, or a grey image with its neighbouring slices and its partner."""

from collections.abc import Sequence

from PIL import Image

from dxgraph.tools.networks.specs import SegmenterSpec

# By their number of bands. Pillow resizes each band of these alone, whereas it weights LA and RGBA by the last.
MODES = {1: "L", 2: "La", 3: "RGB", 4: "RGBa"}


def as_input(
    spec: SegmenterSpec, image: Image.Image, neighbours: Sequence[Image.Image] = (), partner: Image.Image | None = None
) -> Image.Image:
    """Give an image the network's channels. It stands in itself for neighbours or a partner that it lacks."""
    if not spec.has_context:
        return image if image.mode == MODES[spec.channels] else image.convert(MODES[spec.channels])
    before, after = neighbours or (image, image)
    planes = [before, image, after] if spec.context_mm else [image]
    if spec.paired:
        planes.append(partner if partner and partner.size == image.size else image)
    return Image.merge(MODES[spec.channels], [plane.convert("L") for plane in planes])


def own_image(spec: SegmenterSpec, channels: Image.Image) -> Image.Image:
    """Undo `as_input`."""
    return channels.getchannel(1 if spec.context_mm else 0) if spec.has_context else channels
