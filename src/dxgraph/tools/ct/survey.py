"""Every organ of a CT volume, with its size."""

from typing import Any

from dxgraph.core.evidence import Evidence
from dxgraph.inputs.scans import Volume
from dxgraph.tools.context import ToolContext
from dxgraph.tools.ct.anatomy.ontology import ontology
from dxgraph.tools.ct.figures import draw_slice, widest_slice
from dxgraph.tools.ct.localisers import Segmenter
from dxgraph.tools.ct.measurements import Measurer
from dxgraph.tools.ct.regions import Located
from dxgraph.tools.ct.study import Study
from dxgraph.tools.declarations import Outcome, Unusable
from dxgraph.tools.regions import artifact_name

MOST_DRAWN = 6


def survey(ctx: ToolContext, volume: Volume, name: str) -> Outcome:
    """Measure the organs that were checked on enough patients. `cut_off` names those that run out of the scan."""
    study, segmenter = Study.of_volume(volume), Segmenter(ctx)
    located, standings = segmenter.locate(study), segmenter.standings()
    organs = {organ: located.regions[organ] for organ in located.regions if not standings[organ].doubt}
    if not organs:
        raise Unusable("not_found", f"No organ was found in {volume.name}.")
    stem = artifact_name("organs", name)
    path = ctx.store.put_mask(stem, study.unstacked(Located(organs).labels(study.shape)), volume)
    measurer, scaled = Measurer.of(study, located), study.scaled and not located.scale_fault
    sizes = {organ: round(measurer.volume(region).value, 1) for organ, region in organs.items() if scaled}
    details: dict[str, Any] = {"organs": list(organs), "volumes_ml": sizes}
    details["cut_off"] = [organ for organ, region in organs.items() if measurer.is_cut_off(region)]
    structures = {organ: [ontology().ids[organ]] for organ in organs}
    outcome = Outcome(
        details=details,
        masks={name: path},
        evidence=[Evidence(kind="mask", path=path, source=name, structures=structures)],
    )
    if ctx.draw:
        largest = sorted(organs, key=lambda organ: -organs[organ].count)[:MOST_DRAWN]
        drawn = {ontology().structures[organ].label.capitalize(): organs[organ] for organ in largest}
        outcome.figures = [draw_slice(ctx, study, drawn, widest_slice(organs[largest[0]]), centres=False, name=stem)]
    return outcome
