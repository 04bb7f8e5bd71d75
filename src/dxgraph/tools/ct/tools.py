"""The CT tools that a plan can use: one segments the scan, and one measures any structure in it."""

from pathlib import Path
from typing import Any

from dxgraph.core.errors import PlanError
from dxgraph.core.evidence import Evidence
from dxgraph.inputs.scans import Picture, Volume
from dxgraph.inputs.values import parse_labels
from dxgraph.tools.common_inputs import LABELS, MASK, SPACING
from dxgraph.tools.context import ToolContext
from dxgraph.tools.ct.anatomy.ontology import ontology
from dxgraph.tools.ct.declarations import CT, CT_STRUCTURES, MODELS
from dxgraph.tools.ct.figures import draw_amount
from dxgraph.tools.ct.localisers import Segmenter, caveats, check_classes, locate_once
from dxgraph.tools.ct.measurements import MEASURES, Measurer
from dxgraph.tools.ct.quantities import find_ct_quantity
from dxgraph.tools.ct.regions import SURE, LabelImage, Located, Standing
from dxgraph.tools.ct.study import Study
from dxgraph.tools.ct.user_masks import UserMask
from dxgraph.tools.declarations import Outcome, Unusable
from dxgraph.tools.modality import MODALITY_MODELS
from dxgraph.tools.registry import finder, tool

# What `measure_ct` needs of a segmentation besides its mask, so that a paused case can go on in another process.
_KEPT = ("sides_known", "exact", "header_agrees", "scale_fault")


finder(find_ct_quantity)


@tool(
    "segmentation",
    takes=[CT],
    optional=[MASK, LABELS, SPACING],
    gives=CT_STRUCTURES,
    models=[MODELS["segmenter"], *MODALITY_MODELS],
)
def segment_ct(
    ctx: ToolContext, ct: Picture | Volume, mask: Path | None, labels: str | None, spacing_mm: float | None
) -> Outcome:
    """Segment the organs, vessels, bones and muscles of a CT, or read them from your mask."""
    study = Study.of(ct, spacing_mm)
    localiser = UserMask(ctx, mask, parse_labels(labels) if labels else None) if mask else Segmenter(ctx)
    located, _ = locate_once(localiser, study)
    stored, standings = located.labels(study.shape), localiser.standings()
    path = ctx.store.put_mask(CT_STRUCTURES.name, study.unstacked(stored), ct)
    if isinstance(located.regions, LabelImage):  # which spares `measure_ct` a search of the mask
        ctx.store.remember(("ct regions", path), lambda: located.regions)
    details: dict[str, Any] = {name: getattr(located, name) for name in _KEPT}
    details["sides_known"] = located.sides_known and not located.rival
    details["doubts"] = {name: standings[name].doubt for name in located.covers or standings}
    structures = {name: [ontology().ids[name]] for name, peak in located.confidences.items() if peak >= SURE}
    evidence = Evidence(kind="mask", path=path, source=CT.name, structures=structures)
    return Outcome(details=details, masks={CT.name: path}, evidence=[evidence])


@tool("measurement", takes=[CT], optional=[SPACING], gives=None)
def measure_ct(
    ctx: ToolContext,
    subject: Outcome,
    ct: Picture | Volume,
    spacing_mm: float | None,
    *,
    structure: str,
    measure: str,
    minus: str | None = None,
    over: str | None = None,
) -> Outcome:
    """Measure a CT `structure`, alone or `minus` or `over` another: volume, area, extent, calibre or HU."""
    names = [structure, *filter(None, (minus, over))]
    if strange := [name for name in names if name not in ontology().structures]:
        raise PlanError(
            f"measure_ct knows no structure {strange[0]!r}; try: {', '.join(ontology().nearest(strange[0]))}."
        )
    if measure not in MEASURES or len(names) > 2 or not isinstance(subject, Outcome) or "doubts" not in subject.details:
        raise PlanError(
            f"measure_ct takes {CT_STRUCTURES.name}, minus or over but not both, and one of: {', '.join(MEASURES)}."
        )
    measurer, standings = _restored(ctx, subject, Study.of(ct, spacing_mm))
    check_classes(measurer.located, standings, names)
    if not measurer.located.sides_known and any(ontology().structures[name].mirror != name for name in names):
        raise Unusable("sides_unknown", "The image does not show which side is the patient's left.")
    if len(names) == 1:
        amount = measurer.measure(structure, measure)
    else:
        amount = measurer.combine("difference" if minus else "ratio", names[0], names[1], measure)
    if amount.unit == "px":
        raise Unusable("no_spacing", f"{ct.name} has no pixel size. Give spacing_mm, or the DICOM or NIfTI file.")
    cut_off = f" The scan does not cover all of it, so it is known only to be {amount}." if amount.bound else ""
    return Outcome(
        value=amount.value,
        bound=amount.bound,
        error=None if measurer.located.exact else amount.error,
        note=f"Measured {amount.how}.{cut_off}",
        figures=[draw_amount(ctx, measurer, names, measure, amount)] if ctx.draw else [],
        warnings=caveats(standings, names),
    )


def _restored(ctx: ToolContext, segmentation: Outcome, study: Study) -> tuple[Measurer, dict[str, Standing]]:
    path, details = segmentation.masks[CT.name], segmentation.details
    regions = ctx.store.remember(("ct regions", path), lambda: LabelImage(study.stacked(ctx.store.mask(path))))
    kept: dict[str, Any] = {name: details[name] for name in (*_KEPT, "doubts")}
    standings = {name: Standing(doubt=doubt) for name, doubt in kept.pop("doubts").items()}
    return Measurer.of(study, Located(regions, **kept)), standings
