"""The grammar's reading of all the sources as one: their criteria pooled, and limits from model cards added."""

from collections.abc import Sequence
from textwrap import shorten

from dxgraph.core.errors import PlanError
from dxgraph.core.evidence import Citation
from dxgraph.core.files import ASSETS
from dxgraph.core.plan import Remark
from dxgraph.core.rules import WEIGHTED_SCORE, Fact, Or, criteria, parse_rule, subterms
from dxgraph.graph.planning.criteria import Criterion, Extraction, excerpts_of
from dxgraph.graph.planning.grammar.comparisons import find_comparisons
from dxgraph.graph.planning.grammar.drafts import join
from dxgraph.graph.planning.grammar.reader import read_criteria
from dxgraph.graph.planning.grammar.rewording import clean
from dxgraph.graph.planning.state import PlanningState
from dxgraph.inputs.documents import read_document
from dxgraph.tools.declarations import Quantity
from dxgraph.tools.registry import Registry

LONGEST_QUOTE = 400


def read_sources(state: PlanningState, registry: Registry) -> Extraction:
    """Read each source by the grammar, and pool the readings."""
    readings = read_criteria(state.excerpts, state.names, registry, state.own_quantities)
    return _pooled([_without_foreign(reading, state.other_quantities, registry) for reading in readings])


def _without_foreign(reading: Extraction, foreign: Sequence[str], registry: Registry) -> Extraction:
    """Drop indicators of another condition's examination. A rule may still combine any quantities."""
    dropped = [criterion for criterion in reading.criteria if criterion.quantity in foreign]
    if reading.is_written or not dropped:
        return reading
    for criterion in dropped:
        reason = f"{registry.quantities[criterion.quantity].label} belongs to another condition."
        reading.rejected.append(Remark(reason=reason, citations=[criterion.citation]))
    reading.criteria = [criterion for criterion in reading.criteria if criterion not in dropped]
    if not any(criterion.limit for criterion in reading.criteria):
        return Extraction(rejected=reading.rejected)  # its signs go with that examination too
    reading.inputs = [typed for typed in reading.inputs if typed.name not in foreign]
    kept = [term for term in criteria(parse_rule(reading.rule)) if term.name not in foreign] if reading.rule else []
    reading.rule = str(join("or", kept)) if kept else None
    return reading


def _pooled(readings: list[Extraction]) -> Extraction:
    """One source may define the condition. Indicators may come from many."""
    usable = [reading for reading in readings if not reading.is_empty]
    written = [reading for reading in usable if reading.is_written]
    for refused in readings if not written else ():
        # A page that only describes the condition, with no limit, does not stop a protocol beside it.
        if refused.refusal and (not usable or _states_a_limit(refused.refusal.citations[0].quote)):
            return refused
    lists = [reading for reading in usable if _only_lists(reading)]
    defining = written or [reading for reading in usable if reading not in lists]
    if len({(reading.rule, str(reading.classes)) for reading in defining}) > 1 or (defining and lists and not written):
        quotes = [citation for reading in (*defining, *lists) for citation in _citations(reading)[:1]]
        sources = " and ".join(citation.source for citation in quotes[:4])
        remark = Remark(reason=f"{sources} define it differently, so give only one of them", citations=quotes)
        return Extraction(refusal=remark, draft=defining[0].rule or "")

    pooled = defining[0].model_copy(deep=True) if defining else Extraction()
    for reading in (reading for reading in readings if reading not in defining):
        pooled.rejected += reading.rejected
        pooled.thresholds += reading.thresholds
        if reading in lists and (not defining or WEIGHTED_SCORE in (pooled.rule or "")):
            known = {typed.name for typed in pooled.inputs}
            pooled.criteria += reading.criteria
            pooled.inputs += [typed for typed in reading.inputs if typed.name not in known]
    if not defining and any(reading.rule for reading in lists):
        pooled.rule = str(join("or", [Fact(criterion.quantity) for criterion in pooled.criteria if criterion.verdict]))
        pooled.rule_citations = [citation for reading in lists for citation in reading.rule_citations]
    return pooled


def _states_a_limit(quote: str) -> bool:
    """Whether a number has a direction or a unit, as those in an address or a telephone number have not."""
    bounds = (found.bounds for found in find_comparisons(clean(quote)))
    return any(limit.unit or (len(limit.ends) == 1 and not limit.is_bare) for limit in bounds)


def _only_lists(reading: Extraction) -> bool:
    """Whether a reading has only indicators, which can be pooled with another source's."""
    rule = parse_rule(reading.rule) if reading.rule else Or(())
    terms = subterms(rule) if isinstance(rule, Or) else (rule,)
    return bool(reading.criteria) and not reading.is_written and all(isinstance(term, Fact) for term in terms)


def _citations(reading: Extraction) -> list[Citation]:
    classes = [citation for grade in reading.classes for citation in grade.citations]
    return [*reading.rule_citations, *classes, *(criterion.citation for criterion in reading.criteria)]


def card_limits(quantity: Quantity, registry: Registry) -> list[Criterion]:
    """Return the limits of a model's score, which no guideline can state, from its model card."""
    source = f"models/{quantity.card}/README.md"
    if not (ASSETS / source).is_file():
        return []
    (reading,) = read_criteria(excerpts_of(source, read_document(ASSETS / source)), [], registry, only_evidence=True)
    return [criterion for criterion in reading.criteria if criterion.quantity == quantity.name and criterion.limit]


def refusal_error(condition: str, refused: Extraction) -> PlanError:
    """Say which sentence could not be read, and offer a draft rule to correct."""
    assert refused.refusal
    citation = refused.refusal.citations[0]
    lines = [
        f"No plan was made for {condition!r}: {refused.refusal.reason}.",
        f"{citation.source}: “{shorten(citation.quote, LONGEST_QUOTE)}”",
        "Reword it, or correct this draft and add it to the note:",
        "```rule",
        refused.draft or "a_value > 1 and a_fact",
        "```",
    ]
    return PlanError("\n".join(lines))
