"""A user's masks, such as TotalSegmentator's, standing in for a model."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from dxgraph.core.files import file_digest
from dxgraph.inputs.mask_codes import recode, values_in
from dxgraph.inputs.masks import read_labels, read_mask
from dxgraph.tools.context import ToolContext
from dxgraph.tools.ct import plausibility
from dxgraph.tools.ct.anatomy.ontology import ontology
from dxgraph.tools.ct.anatomy.scanning import meaning_of, scan
from dxgraph.tools.ct.regions import LabelImage, Located, Standing
from dxgraph.tools.ct.study import Study
from dxgraph.tools.modality import classify_picture, trimmed

# TotalSegmentator numbers each vertebra and rib. The ontology has one id for the spine and one for each side's ribs.
VERTEBRAE = [
    "s_1",
    *(f"{part}_{level}" for part, most in (("l", 5), ("t", 12), ("c", 7)) for level in range(most, 0, -1)),
]
_ONE_BY_ONE = {
    "vertebrae": {f"vertebrae_{level}": label for label, level in enumerate(VERTEBRAE, 26)},
    "rib_left": {f"rib_left_{number}": 91 + number for number in range(1, 13)},
    "rib_right": {f"rib_right_{number}": 103 + number for number in range(1, 13)},
}


class UserMask:
    name, outlines, visible_from = "your mask", True, 0.0

    def __init__(self, ctx: ToolContext, path: Path, labels: Mapping[str, int] | None = None) -> None:
        self._ctx, self._path, self.digest = ctx, path, f"{path} {labels} {file_digest(path)}"
        self._labels = labels and {_class_named(name) or name: label for name, label in labels.items()}

    def locate(self, study: Study) -> Located:
        located = self._read(study)
        grey = study.grey(study.shape[0] // 2)
        fault = plausibility.scale_fault(study, grey)
        # A phantom or a crop may be of any size, so only what looks like a whole cross-section is held to one.
        if fault and classify_picture(self._ctx, trimmed(grey), object()).view == "ct":
            located = replace(located, scale_fault=fault)
        return located

    def _read(self, study: Study) -> Located:
        ids, native = ontology().ids, _native_ids()
        named = self._named_by_file()
        if named and values_in(found := read_labels(self._path, study.scan)) in ([0], [0, 1]):
            return Located(
                LabelImage(study.stacked(found * np.uint8(ids[named]))), covers=frozenset([named]), exact=True
            )
        found = read_mask(self._path, study.scan, native, self._labels)
        grouped = {label: ids[name] for name, single in _ONE_BY_ONE.items() for label in single.values()}
        if self._labels or self._path.is_dir() or set(values_in(found)) - {0, *ids.values()}:
            found = recode(found, {label: label for label in ids.values()} | grouped)
        return Located(LabelImage(study.stacked(found)), covers=self._covered(), exact=True)

    def standings(self) -> dict[str, Standing]:
        return dict.fromkeys(ontology().ids, Standing(rules_out=True))

    def _covered(self) -> frozenset[str] | None:
        """A folder or a map of labels speaks only of the structures that it names."""
        if not (self._labels or self._path.is_dir()):
            return None
        given = self._labels or [file.name.lower() for file in self._path.iterdir()]
        names = "|".join("_" + "_".join(re.findall(r"[a-z]+", name)) + "_" for name in given)
        return frozenset(name for name in ontology().ids if f"_{name}_" in names)

    def _named_by_file(self) -> str | None:
        """liver.nii.gz holds 1 for the liver, though 1 is the id of the spleen."""
        if self._labels or self._path.is_dir():
            return None
        words = " ".join(re.findall(r"[a-z]+", self._path.name.lower().partition(".")[0]))
        named = {
            _class_named(token.text) for token in scan(words) if token.kind == "structure" and token.text == token.typed
        }
        return named.pop() if len(named) == 1 else None


def _class_named(text: str) -> str | None:
    meaning = meaning_of(text)
    return meaning.names[0] if meaning and len(meaning.names) == 1 and meaning.names[0] in ontology().ids else None


@cache
def _native_ids() -> dict[str, int]:
    single = {name: label for names in _ONE_BY_ONE.values() for name, label in names.items()}
    return ontology().ids | {"rib_right": single["rib_right_1"]} | single
