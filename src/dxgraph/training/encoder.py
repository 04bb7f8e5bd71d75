"""Building the frozen image encoder that classifiers share: the first blocks of DINOv2-small."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

from dxgraph.core.files import write_atomically
from dxgraph.core.hub import download_files
from dxgraph.tools.networks.specs import SPEC_FILE, WEIGHTS_FILE, EncoderSpec
from dxgraph.training.export import store_weights_as_int8, trace

SOURCE = "facebook/dinov2-small"
PATCH, WIDTH, HEADS = 14, 384, 6
# Positions are stored for this many patches a side, and interpolated for other sizes.
GRID = 14
# The middle blocks carried over between cameras better than the last ones, and leave a third of the weights out.
TAPS = (6, 8)


class Encoder(nn.Module):
    """Pixels to normalised tokens (batch, taps, 1 + patches, width), taken after each block in `taps`."""

    def __init__(self, taps: tuple[int, ...]) -> None:
        super().__init__()
        self.taps, stored = taps, load_file(download_files(SOURCE, ["model.safetensors"], offline=False)[0])
        self.weights = {name: nn.Parameter(value, requires_grad=False) for name, value in stored.items()}
        self.registered = nn.ParameterList(self.weights.values())  # only registered weights are quantised
        positions = self.weights["embeddings.position_embeddings"]
        self.first = self.weights["embeddings.cls_token"] + positions[:, :1]
        grid = positions[:, 1:].reshape(1, 37, 37, WIDTH).permute(0, 3, 1, 2)
        self.positions = functional.interpolate(grid, size=(GRID, GRID), mode="bicubic")

    def _pair(self, name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def _block(self, tokens: torch.Tensor, name: str) -> torch.Tensor:
        normed = functional.layer_norm(tokens, (WIDTH,), *self._pair(f"{name}.norm1"), eps=1e-6)
        query, key, value = (
            functional.linear(normed, *self._pair(f"{name}.attention.attention.{part}"))
            .reshape(tokens.shape[0], -1, HEADS, WIDTH // HEADS)
            .transpose(1, 2)
            for part in ("query", "key", "value")
        )
        attention = (query * (WIDTH // HEADS) ** -0.5 @ key.transpose(2, 3)).softmax(dim=-1)
        mixed = (attention @ value).transpose(1, 2).flatten(2)
        mixed = functional.linear(mixed, *self._pair(f"{name}.attention.output.dense"))
        tokens = tokens + mixed * self.weights[f"{name}.layer_scale1.lambda1"]
        normed = functional.layer_norm(tokens, (WIDTH,), *self._pair(f"{name}.norm2"), eps=1e-6)
        hidden = functional.gelu(functional.linear(normed, *self._pair(f"{name}.mlp.fc1")))
        hidden = functional.linear(hidden, *self._pair(f"{name}.mlp.fc2"))
        return tokens + hidden * self.weights[f"{name}.layer_scale2.lambda1"]

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        patches = functional.conv2d(pixels, *self._pair("embeddings.patch_embeddings.projection"), stride=PATCH)
        patches = patches + functional.interpolate(self.positions, size=patches.shape[2:], mode="bilinear")
        tokens = torch.cat([self.first.expand(pixels.shape[0], -1, -1), patches.flatten(2).transpose(1, 2)], dim=1)
        tapped = []
        for block in range(max(self.taps)):
            tokens = self._block(tokens, f"encoder.layer.{block}")
            if block + 1 in self.taps:
                tapped.append(functional.layer_norm(tokens, (WIDTH,)))
        return torch.stack(tapped, dim=1)


def build_encoder(out: Path) -> None:
    model = trace(Encoder(TAPS), torch.zeros(1, 3, 8 * PATCH, 8 * PATCH))
    # Only stored in 8 bits. Computing in them is twice as fast, but then scores jump when a picture is saved again.
    store_weights_as_int8(model)
    write_atomically(out / WEIGHTS_FILE, model.SerializeToString())
    write_atomically(out / SPEC_FILE, EncoderSpec(patch=PATCH).model_dump_json(indent=2) + "\n")
