"""The networks that are trained here: U-Nets and a pose classifier on a ResNet-18, and a decoder of encoder tokens."""

import logging
from itertools import pairwise

import timm
import torch
from torch import nn
from torch.nn import functional

from dxgraph.core.hub import ModelUnavailableError, download_files
from dxgraph.tools.networks.body import POSES

ENCODER = "resnet18.a1_in1k"
TOKEN_WIDTH = 128
ENCODER_WIDTHS = (64, 64, 128, 256)

logger = logging.getLogger(__name__)


def fetch_encoder(offline: bool) -> str | None:
    """Return the file of the encoder's ImageNet weights, or None if it cannot be had."""
    try:
        return str(download_files(f"timm/{ENCODER}", ["model.safetensors"], offline=offline)[0])
    except ModelUnavailableError:
        logger.warning("The pretrained encoder is not available. Training starts from scratch, and needs more steps.")
        return None


def block(inputs: int, outputs: int, kernel: int = 3, dilation: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, padding=dilation * (kernel // 2), dilation=dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _encoder(channels: int, file: str | None) -> nn.Module:
    options = {"features_only": True, "out_indices": (0, 1, 2, 3), "in_chans": channels}
    return timm.create_model(ENCODER, pretrained=bool(file), pretrained_cfg_overlay={"file": file}, **options)


class _UNet(nn.Module):
    """Maps pixels to logits at half their size. Skip connections are added, which a CPU does faster than joining."""

    def __init__(self, channels: int, widths: tuple[int, ...], outputs: int, encoder_file: str | None) -> None:
        super().__init__()
        self.encoder = _encoder(channels, encoder_file)
        self.skips = nn.ModuleList(block(a, b, 1) for a, b in zip(ENCODER_WIDTHS, widths, strict=True))
        self.narrow = nn.ModuleList(block(b, a, 1) for a, b in pairwise(widths))
        self.mix = nn.ModuleList(block(width, width) for width in widths[:-1])
        self.head = nn.Conv2d(widths[0], outputs, 1)

    def bottleneck(self, maps: torch.Tensor) -> torch.Tensor:
        raise NotImplementedError

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        skips = [skip(feature) for skip, feature in zip(self.skips, self.encoder(pixels), strict=True)]
        maps = self.bottleneck(skips[-1])
        for level in (2, 1, 0):
            maps = functional.interpolate(self.narrow[level](maps), scale_factor=2.0, mode="nearest")
            maps = self.mix[level](maps + skips[level])
        return self.head(maps)


class UNet(_UNet):
    """Maps standardised pixels to one full-size map of logits for each region. It has about 3 million parameters."""

    def __init__(self, channels: int, regions: int, encoder_file: str | None = None) -> None:
        super().__init__(channels, (24, 48, 96, 96), regions, encoder_file)
        self.context = nn.Sequential(block(96, 96, dilation=2), block(96, 96, dilation=3))
        nn.init.constant_(self.head.bias, -2.0)

    def bottleneck(self, maps: torch.Tensor) -> torch.Tensor:
        return maps + self.context(maps)

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        return functional.interpolate(super().forward(pixels), scale_factor=2.0, mode="bilinear")


class OrganNet(_UNet):
    """A U-Net for CT slices that is also told where in the body each point is. The background's logits come first."""

    def __init__(self, classes: int, shape: tuple[int, int], encoder_file: str | None) -> None:
        super().__init__(1, (40, 64, 128, 128), classes + 1, encoder_file)
        rows, columns = (torch.linspace(-1, 1, length // 16) for length in shape)
        self.register_buffer("place", torch.stack(torch.meshgrid(rows, columns, indexing="ij"))[None])
        self.placed = nn.Conv2d(2, 128, 1)
        self.context = nn.ModuleList(block(128, 128, dilation=dilation) for dilation in (1, 2, 4))
        with torch.no_grad():
            self.head.bias[0] = 5.0

    def bottleneck(self, maps: torch.Tensor) -> torch.Tensor:
        maps = maps + self.placed(self.place)
        for layer in self.context:
            maps = maps + layer(maps)
        return maps


class PoseNet(nn.Module):
    """Gives one logit for each of `POSES`."""

    def __init__(self, encoder_file: str | None) -> None:
        super().__init__()
        self.encoder = _encoder(1, encoder_file)
        self.head = nn.Sequential(block(256, 96), nn.Conv2d(96, len(POSES), 1))

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        return self.head(self.encoder(pixels)[-1]).mean(dim=(2, 3))


class TokenDecoder(nn.Module):
    """A grid of tokens in, one map of logits a region out, at the picture's size."""

    def __init__(self, features: int, regions: int, patch: int) -> None:
        super().__init__()
        self.patch = patch
        self.narrow = nn.Sequential(nn.Dropout2d(0.15), block(features, TOKEN_WIDTH, 1))
        self.context = nn.ModuleList(block(TOKEN_WIDTH, TOKEN_WIDTH, dilation=dilation) for dilation in (1, 2, 3))
        self.widen = nn.Sequential(
            block(TOKEN_WIDTH, TOKEN_WIDTH, 1), nn.PixelShuffle(2), block(TOKEN_WIDTH // 4, TOKEN_WIDTH // 4)
        )
        self.head = nn.Conv2d(TOKEN_WIDTH // 4, regions, 1)

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        maps = self.narrow(tokens)
        for layer in self.context:
            maps = maps + layer(maps)
        return functional.interpolate(self.head(self.widen(maps)), scale_factor=self.patch / 2, mode="bilinear")
