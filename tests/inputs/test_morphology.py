import numpy as np
import pytest
from scipy import ndimage

from dxgraph.inputs import morphology


@pytest.mark.parametrize("width", [1, 3, 7, 13])
@pytest.mark.parametrize("shape", [(40, 31), (2, 50), (9, 8, 15)])
def test_the_filters_equal_scipys(shape, width):
    grey = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    for values in (grey, grey > 250, grey > 5):
        assert np.array_equal(morphology.erode(values, width), ndimage.minimum_filter(values, width))
        assert np.array_equal(morphology.dilate(values, width), ndimage.maximum_filter(values, width))
        assert np.array_equal(morphology.opening(values, width), ndimage.grey_opening(values, width))
        assert np.array_equal(morphology.closing(values, width), ndimage.grey_closing(values, width))
