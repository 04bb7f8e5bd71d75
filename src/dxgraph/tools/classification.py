"""Running a classifier folder on a window of a picture."""

from collections.abc import Hashable

import numpy as np
from PIL import Image

from dxgraph.core.errors import InputError
from dxgraph.tools.context import ToolContext
from dxgraph.tools.networks.classifier import Classifier
from dxgraph.tools.networks.window import Window, cut


def encode(
    ctx: ToolContext, classifier: Classifier, image: Image.Image, window: Window, picture: Hashable
) -> np.ndarray:
    """Return the tokens that a classifier reads. Heads that look at one window of a `picture` share a pass."""
    spec = classifier.spec
    if ctx.models.digest(spec.encoder) != spec.encoder_digest:
        raise InputError(f"A classifier was trained on another version of {spec.encoder}; train it again.")
    encoder = ctx.models.encoder(spec.encoder)
    key = ("tokens", spec.encoder, picture, window, spec.size, spec.blur)
    return ctx.store.remember(key, lambda: encoder.tokens(*cut(image, window, spec.size), spec.blur))
