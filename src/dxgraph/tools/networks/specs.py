"""`model.json`: what a model folder says about the networks in it."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

SPEC_FILE = "model.json"
WEIGHTS_FILE = "model.onnx"
LOCATOR_FILE = "locator.onnx"
HEAD_FILE = "head.npz"
SAM_FILE = "sam.safetensors"
CARD_FILE = "README.md"


class ModelSpec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    format: Literal[1] = 1
    modality: str | None = Field(default=None, description="What it was trained on; it is run on nothing else.")


class SamSpec(BaseModel):
    """The frozen Segment Anything model that a folder's adapters and mask decoder belong to."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    base: str = Field(description="A hub id, folder or checkpoint.")
    base_digest: str
    size: int = Field(ge=64, le=1024, multiple_of=16, description="Side of SAM's input, in pixels.")
    adapter_width: int = Field(ge=0, le=1024, description="0 when only the decoder was trained.")


class SegmenterSpec(ModelSpec):
    """A network with one sigmoid map a region. Regions may nest: the disc holds the cup."""

    kind: Literal["segmenter"] = "segmenter"
    size: int = Field(ge=32, le=2048, multiple_of=16, description="Side of the network's input, in pixels.")
    channels: Literal[1, 2, 3, 4]
    regions: dict[str, tuple[int, ...]] = Field(min_length=1, description="The mask labels that each map covers.")
    crop_margin: float | None = Field(
        default=None, gt=1.1, le=8, description="Set when a locator finds the structure first."
    )
    field_mm: float | None = Field(default=None, gt=0, description="Set when the network sees a fixed physical field.")
    context_mm: float | None = Field(
        default=None,
        gt=0,
        description="Set when the first three channels are a slice and its neighbours this far away.",
    )
    paired: bool = Field(default=False, description="The last channel shows the same place at another moment.")
    encoder: str | None = Field(default=None, description="Set when the network only decodes this model's tokens.")
    upright: bool = Field(default=False, description="Trained on one orientation only, as for apical echo views.")
    sam: SamSpec | None = Field(default=None, description="Set when the network is a trained SAM.")

    @model_validator(mode="after")
    def _check_channels(self) -> Self:
        fitting = [(3 if self.context_mm else 1) + self.paired] if self.has_context else [1, 3]
        if self.channels not in fitting:
            raise ValueError(f"such a network takes {' or '.join(map(str, fitting))} channels, not {self.channels}")
        return self

    @property
    def has_context(self) -> bool:
        """Whether the channels hold other grey images, and not colours."""
        return bool(self.context_mm) or self.paired

    @property
    def labels(self) -> list[int]:
        return sorted({label for covered in self.regions.values() for label in covered})


class EncoderSpec(ModelSpec):
    """A frozen network that turns a picture into one token a patch."""

    kind: Literal["encoder"] = "encoder"
    patch: int = Field(gt=0)


Pooling = Literal["whole", "structure", "sectors", "surround", "spots"]


class ClassifierSpec(ModelSpec):
    """A linear head on an encoder's tokens. With two classes, its score is the chance of the second."""

    kind: Literal["classifier"] = "classifier"
    size: int = Field(gt=0, le=2048, description="Side of the encoder's input, in pixels.")
    encoder: str
    encoder_digest: str
    classes: tuple[str, ...] = Field(min_length=2)
    pooling: Pooling
    blur: float = Field(default=0, ge=0, le=14, description="Gaussian σ, in pixels of the encoder's input.")
    crop_margin: float | None = Field(
        default=None, gt=1.1, le=8, description="Set when it looks at a segmented structure."
    )
