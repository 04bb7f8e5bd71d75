"""What an answer rests on: a finding for each structure, the figures, and the caveats."""

from itertools import islice
from typing import Any

from dxgraph.core.evidence import Evidence, Figure, Notice
from dxgraph.core.result import Finding
from dxgraph.spatial.answers import Answer, Verifier
from dxgraph.spatial.questions.query import IMAGE_SIDES, Query, label_of, measure_label
from dxgraph.tools.context import ToolContext
from dxgraph.tools.ct.anatomy.ontology import ontology
from dxgraph.tools.ct.declarations import IMAGE
from dxgraph.tools.ct.figures import draw_coronal, draw_slice, widest_slice
from dxgraph.tools.ct.localisers import caveats
from dxgraph.tools.ct.measurements import BETWEEN
from dxgraph.tools.ct.regions import Region

GUIDE_AXES = {"left": 2, "right": 2, "above": 1, "below": 1}
MOST_DRAWN = 10


def asked_about(verifier: Verifier, query: Query) -> list[str]:
    """Return the structures that a query is about. A pair counts as its two members, unless their total is measured."""
    if query.pathway == "list":
        return verifier.visible
    is_total = query.measure in ("size", "volume", "area", "hu", *BETWEEN)
    members = {name: () if is_total else ontology().structures[name].members for name in query.names}
    return list(dict.fromkeys(member for name in query.names for member in members[name] or (name,)))


def findings_of(ctx: ToolContext, verifier: Verifier, query: Query, answer: Answer) -> list[Finding]:
    study, located, names = verifier.study, verifier.located, asked_about(verifier, query)
    path = None
    if verifier.localiser.outlines and any(map(located.region, names)):
        path = ctx.store.put_mask("structures", study.unstacked(located.labels(study.shape, names)), study.scan)
    findings = []
    for name in names:
        finding = Finding(name=name, label=label_of(name).capitalize(), status="not_assessed", reason="Not found.")
        if region := located.region(name):
            finding.status, finding.value, finding.reason = "measured", True, None
            finding.details = _place(verifier, region)
            ids = [ontology().ids[part] for part in ontology().structures[name].parts]
            finding.evidence = (
                [Evidence(kind="mask", path=path, source=IMAGE.name, structures={name: ids})] if path else []
            )
        elif query.pathway == "presence" and not query.relation and answer.value is not None:
            finding.status, finding.value, finding.reason = "measured", False, None
        findings.append(finding)
    for key, amount in answer.amounts.items():
        if key not in names:
            evidence = [item for finding in findings for item in finding.evidence]
            findings.append(
                Finding(name=key, label=measure_label(key).capitalize(), status="measured", evidence=evidence)
            )
        finding = next(finding for finding in findings if finding.name == key)
        finding.value, finding.unit, finding.bound = round(amount.value, 2), amount.unit or None, amount.bound
    return findings


def _place(verifier: Verifier, region: Region) -> dict[str, Any]:
    study, (index, y, x) = verifier.study, region.centre.round(2).tolist()
    (_, top, left), (_, bottom, right) = region.start.tolist(), region.stop.tolist()
    place: dict[str, Any] = {
        "x": x,
        "y": y,
        "box": [left, top, right, bottom],
        "confidence": round(region.confidence, 3),
    }
    place |= {"pixels": region.count} if verifier.localiser.outlines else {}
    place |= {"slice": index} if study.is_volume else {}
    if study.oriented and study.scaled:
        place["centre_ras_mm"] = (study.steps @ region.centre + study.origin).round(1).tolist()
    return place


def figures_of(ctx: ToolContext, verifier: Verifier, query: Query, answer: Answer) -> list[Figure]:
    study, names = verifier.study, asked_about(verifier, query)
    found = ((label_of(name).capitalize(), region) for name in names if (region := verifier.located.region(name)))
    if query.pathway == "list":
        middle = study.shape[0] // 2
        shown = ((label, region.on_slice(middle)) for label, region in found)
        drawn = dict(islice(((label, part) for label, part in shown if part), MOST_DRAWN))
        return [draw_slice(ctx, study, drawn, middle, centres=False)]
    regions = dict(islice(found, MOST_DRAWN))
    rulers = [(str(amount), amount.ends) for amount in answer.amounts.values() if amount.ends is not None]
    if any(abs(ends[0, 0] - ends[1, 0]) >= 1 for _, ends in rulers):
        return [draw_coronal(ctx, study, regions, rulers, "slice")]
    level = [round(ends[0, 0]) for _, ends in rulers]
    indexes = sorted(set(level or map(widest_slice, regions.values())) or {study.shape[0] // 2})
    guide_axis = GUIDE_AXES.get(query.relation or "") if query.pathway == "spatial" else None
    return [draw_slice(ctx, study, regions, index, guide_axis=guide_axis, rulers=rulers) for index in indexes]


def warnings_of(verifier: Verifier, query: Query) -> list[Notice]:
    names, notes = asked_about(verifier, query), []
    thin = caveats(verifier.localiser.standings(), names)
    if query.pathway == "list":
        message = f"{len(thin)} of these structures are thinly validated in the model; see its model card."
        return [Notice(code="thinly_validated", message=message)] * bool(thin)
    for name in names if query.pathway != "presence" else ():
        label, region = label_of(name), verifier.located.region(name)
        if region and not region.is_sure:
            notes.append(
                ("low_confidence", f"The {label} was found with a confidence of only {region.confidence:.2f}.")
            )
        if region and verifier.measurer.is_cut_off(region):
            notes.append(("cut_off", f"The {label} runs out of the image, so only the part within it counts."))
    if verifier.study.is_volume and query.relation in IMAGE_SIDES[:2]:
        notes.append(
            ("radiological_view", "A volume is read as radiologists view it, with the patient's right on the left.")
        )
    return thin + [Notice(code=code, message=message) for code, message in notes]
