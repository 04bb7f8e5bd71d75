"""The categories and stage groups that the evidence supports. Clinical, pathological and post-treatment stay apart."""

from dataclasses import dataclass, replace

from dxgraph.core.board import Role
from dxgraph.core.evidence import Evidence
from dxgraph.core.result import Finding
from dxgraph.tumour_board.conflicts import PATIENT, STAGING, is_one_scheme
from dxgraph.tumour_board.evidence import most_advanced, named, value_of
from dxgraph.tumour_board.extraction.claims import PROBABLE, STATED, SUGGESTED
from dxgraph.tumour_board.extraction.histology import OTHER_TUMOURS
from dxgraph.tumour_board.staging.stage_groups import Timing, Tumour, is_confirmed, possible_stages, stage_group
from dxgraph.tumour_board.staging.tnm import level, severity
from dxgraph.tumour_board.state import Conflict, Observation, State

PREFIXES: dict[Timing, str] = {"clinical": "c", "pathological": "p", "post-treatment": "yp"}
_GRIDS = {"adenocarcinoma": "adenocarcinoma", "squamous cell carcinoma": "squamous"}


@dataclass(frozen=True)
class Staging:
    """One set of categories. None stands for X."""

    timing: Timing
    t: Observation | None
    n: Observation | None
    m: Observation | None

    @property
    def categories(self) -> tuple[str | None, str | None, str | None]:
        t, n, m = (item.value if item else None for item in (self.t, self.n, self.m))
        return t, n, m

    @property
    def evidence(self) -> list[Evidence]:
        return list(dict.fromkeys(quote for item in (self.t, self.n, self.m) if item for quote in item.evidence))

    def __str__(self) -> str:
        t, n, m = self.categories
        borrowed = self.timing != "clinical" and self.m and self.m.role != "pathology"
        return f"{PREFIXES[self.timing]}{t or 'TX'} {n or 'NX'} {'c' if borrowed else ''}{m or 'MX'}"


def why_not_a_gut_cancer(state: State) -> str | None:
    """Say what in the record stands against one patient's one cancer of the oesophagus, stomach, colon or rectum."""
    container = state["container"]
    if any(conflict.code == PATIENT for conflict in state["conflicts"]):
        return "the files may be of more than one patient"
    if named(container, "secondary"):
        return "the tumour in the gut may have come from another organ, and is not staged as a gut cancer"
    if named(container, "not_cancer"):
        return "no source establishes a cancer"
    if named(container, "other_cancer") and not any(named(container, name) for name in ("site", "cancer")):
        return "the only cancer in the record is of another organ"
    if _dispute(state, "site") and not state["site_given"] and not is_one_scheme(container):
        return "the sources disagree on the site"
    return None


def tumour_of(state: State) -> Tumour | None:
    """Describe the tumour for the staging tables. Return None where they do not apply."""
    container, histology = state["container"], value_of(state["container"], "histology")
    if not state["site"] or not _is_stageable(state):
        return None
    return Tumour(
        state["site"], _GRIDS.get(str(histology)), value_of(container, "grade"), value_of(container, "location")
    )


def _is_stageable(state: State) -> bool:
    types = named(state["container"], "histology")
    return not why_not_a_gut_cancer(state) and not any(item.value in OTHER_TUMOURS for item in types)


def staged_evidence(state: State) -> list[Observation]:
    """Return the container if there is a tumour to stage. Nodes of normal size are not N0 in a patient with none."""
    container = state["container"]
    signs = ("cancer", "tumour", "staging", "t", "pt", "histology", "site")
    is_about_a_tumour = state["site_given"] or any(item.name in signs for item in container)
    return container if is_about_a_tumour and _is_stageable(state) else []


def stagings(state: State) -> list[Staging]:
    """Return the clinical staging, and then that of a resection if there was one."""
    t, n, m, pt, pn, pm = (_settled(state, name) for name in ("t", "n", "m", "pt", "pn", "pm"))
    clinical = Staging("clinical", t, n, m)
    proven = pm if pm and pm.value != "M0" else None
    if not (pt or pn):
        return [replace(clinical, m=_reviewed(state, "m") or proven or m)]
    timing: Timing = "post-treatment" if named(state["container"], "treated") else "pathological"
    is_open = _dispute(state, "m") or named(state["container"], "m_doubt")
    return [clinical, Staging(timing, pt, pn, proven or m or (None if is_open else pm))]


def open_dispute(state: State) -> Conflict | None:
    """Return the conflict about T, unless a reviewer has settled it."""
    return _dispute(state, "t")


def _dispute(state: State, name: str) -> Conflict | None:
    about = (
        conflict for conflict in state["conflicts"] if (conflict.topic or (conflict.code == STAGING and "t")) == name
    )
    return None if _reviewed(state, name) else next(about, None)


def _settled(state: State, name: str) -> Observation | None:
    """Return a category as the reviewer set it or the record gives it. One that is in conflict stays open."""
    if (reviewed := _reviewed(state, name)) or _dispute(state, name):
        return reviewed
    container = staged_evidence(state)
    if name == "t":
        t = _clinical_t(container)
        likely = (doubt for doubt in named(container, "t_doubt") if doubt.confidence >= PROBABLE)
        return None if t and any(level(doubt.value) > level(t.value) for doubt in likely) else t
    return _from_studies(container, name) if name == "n" else most_advanced(container, name)


def _reviewed(state: State, name: str) -> Observation | None:
    value = (state.get("overrides") or {}).get(name)
    role: Role = "pathology" if name.startswith("p") else "notes"
    return Observation(name=name, value=value, confidence=1, role=role, evidence=[]) if value else None


def _from_studies(container: list[Observation], name: str) -> Observation | None:
    """Notes count only where no study says, since they retell the studies."""
    found = most_advanced(container, name, "pathology", "radiology", "endoscopy")
    retold = most_advanced(container, name, "notes")
    doubts = named(container, f"{name}_doubt")
    if found and any(found.by_model or (doubt.confidence >= STATED and found.value == "N0") for doubt in doubts):
        found = None
    return found or retold


def _clinical_t(container: list[Observation]) -> Observation | None:
    """Ultrasound tells the layers apart, and only CT or MRI sees a neighbouring organ. A shape is the weakest sign."""
    seen, imaged = (most_advanced(container, "t", role) for role in ("endoscopy", "radiology"))
    retold = most_advanced(container, "t", "notes")
    found = [item for item in (seen, imaged) if item and item.confidence > SUGGESTED]
    if not found:
        guesses = [item for item in (imaged, seen, retold) if item]
        if named(container, "advanced"):
            guesses = [item for item in guesses if item.confidence > SUGGESTED or level(item.value) > 1]
        return max(guesses, key=lambda item: item.confidence, default=None)
    return max(
        found, key=lambda item: (not item.by_model, level(item.value) == 4, item.confidence, severity(item.value))
    )


def staging_findings(state: State) -> list[Finding]:
    """Report each category and stage group, with its quotes or with why it is open."""
    container, tumour = staged_evidence(state), tumour_of(state)
    clinical, *resected = stagings(state)

    def finding(name: str, label: str, found: Observation | None) -> Finding:
        if conflict := _dispute(state, name):
            return Finding(name=name, label=label, status="uncertain", reason=conflict.text, evidence=conflict.evidence)
        doubt = None if found and found.value.startswith("M1") else next(iter(named(container, f"{name}_doubt")), None)
        return _category(name, label, found, doubt)

    findings = [
        finding(name, f"Clinical {name.upper()}", found)
        for name, found in zip("tnm", (clinical.t, clinical.n, clinical.m), strict=True)
    ]
    groups = [_group(tumour, staging) for staging in (clinical, *resected)]
    # The pathologist's stage is the better known, but the clinical one keeps its own finding.
    leading = next((group for group in reversed(groups) if group.value), groups[-1])
    findings.append(leading.model_copy(update={"name": "stage", "label": "Stage group"}))
    findings += [
        _category("t_endoscopy", "T by endoscopy", most_advanced(container, "t", "endoscopy")),
        _category("t_radiology", "T by radiology", most_advanced(container, "t", "radiology")),
        *(finding(f"p{name}", f"Pathological {name.upper()}", _settled(state, f"p{name}")) for name in "tnm"),
    ]
    restaged = {name: most_advanced(container, f"yc{name}") for name in "tn"}
    findings += [
        _category(f"yc{name}", f"{name.upper()} on imaging after treatment", item)
        for name, item in restaged.items()
        if item
    ]
    return findings + (groups if resected else [])


def _category(name: str, label: str, found: Observation | None, doubt: Observation | None = None) -> Finding:
    left_open = f"The report leaves open: {doubt.value}." if doubt else None
    if not found:
        evidence = doubt.evidence if doubt else []
        return Finding(
            name=name, label=label, status="not_assessed", reason=left_open or "No source gives it.", evidence=evidence
        )
    if not found.evidence:
        return Finding(name=name, label=label, value=found.value, status="measured", reason="Set by the reviewer.")
    sure = found.confidence >= PROBABLE and not doubt
    remark = "Read by a language model." if found.by_model else None if sure else "Suggested, not shown."
    return Finding(
        name=name,
        label=label,
        value=found.value,
        status="measured" if sure else "uncertain",
        reason=left_open or remark,
        evidence=found.evidence + (doubt.evidence if doubt else []),
        details={"confidence": found.confidence, "from": found.role},
    )


def _group(tumour: Tumour | None, staging: Staging) -> Finding:
    t, n, m = staging.categories
    finding = Finding(
        name=f"{staging.timing.replace('-', '_')}_stage",
        label=f"{staging.timing.capitalize()} stage group",
        status="not_assessed",
        details={"timing": staging.timing, "tnm": str(staging)},
    )
    if not tumour:
        finding.reason = "The site is not known, or the tumour is of a kind that other tables stage."
    elif value := stage_group(tumour, staging.timing, t, n, m):
        finding.value, finding.status, finding.reason = value, "measured", f"From {staging}, by AJCC 8."
    elif staging.timing != "clinical" and not m and (value := stage_group(tumour, staging.timing, t, n, "M0")):
        # A specimen cannot show M0, so pathologists group it on this assumption.
        finding.value, finding.status, finding.details["assumes_m0"] = value, "uncertain", True
        finding.reason = f"From {staging}, by AJCC 8, if there is no distant spread."
    else:
        possible = sorted(possible_stages(tumour, staging.timing, t, n, m or "M0")) if t or n else []
        allows = f" It allows {', '.join(possible)}{'' if m else ' if there is no distant spread'}." if possible else ""
        finding.reason = f"{staging} does not settle it.{allows}"
    if tumour and finding.value and m in (None, "M0") and not is_confirmed(tumour, staging.timing, t, n):
        finding.reason = f"{finding.reason} Its table is unconfirmed: it could not be compared with the source."
    finding.evidence = staging.evidence if finding.value else []
    return finding
