"""From all that guidelines say about one quantity to its normal and abnormal limits, for each group."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import TypeVar

from dxgraph.core.evidence import Citation
from dxgraph.core.limits import OPPOSITE, Limit
from dxgraph.core.plan import Remark, Variant
from dxgraph.core.units import convert_limit
from dxgraph.graph.planning.criteria import Criterion
from dxgraph.tools.declarations import Quantity

log = logging.getLogger(__name__)

Item = TypeVar("Item")

SEXES = ("male", "female")


def complement(limit: Limit) -> Limit:
    return Limit.model_validate({"op": OPPOSITE[limit.op], "value": limit.value})


def points_to_worse(limit: Limit, quantity: Quantity) -> bool:
    return limit.op.startswith(">") == (quantity.worse == "higher")


def _in_own_unit(criterion: Criterion, quantity: Quantity) -> Limit | None:
    """None without a limit, or with one whose unit does not convert. For a percentage, 0.45 stands for 45."""
    limit, unit = criterion.limit, criterion.unit
    if limit is None or convert_limit(1, unit, quantity.unit) is None:
        return None
    if unit is None and quantity.unit == "%" and 0 < limit.ends[-1] < 1:
        return limit.mapped(lambda end: round(end * 100, 6))
    return limit.mapped(lambda end: convert_limit(end, unit, quantity.unit) or 0.0)


def limit_fault(criterion: Criterion, quantity: Quantity) -> str | None:
    """Say why a criterion's limit cannot be one of an indicator's, if it cannot."""
    if criterion.limit is None:
        return None
    stated = f"{quantity.label} {criterion.limit} {criterion.unit or ''}".strip()
    if (limit := _in_own_unit(criterion, quantity)) is None:
        return f"{stated}: unit mismatch, for the tool gives {quantity.unit or 'a plain number'}."
    low, high = quantity.plausible or (-float("inf"), float("inf"))
    if not any(low <= end <= high for end in limit.ends):
        return f"{stated}: outside the plausible {low:g} to {high:g}{f' {quantity.unit}' if quantity.unit else ''}."
    is_one_sided = limit.upper is None and criterion.verdict != "borderline"
    if is_one_sided and points_to_worse(limit, quantity) == (criterion.verdict == "normal"):
        return f"{stated} is called {criterion.verdict}, but elsewhere {quantity.worse} values are worse."
    return None


@dataclass(frozen=True)
class _Edge:
    """Where the normal values end, or the abnormal ones begin. `beyond` always points to the worse side."""

    beyond: Limit
    citation: Citation


@dataclass
class Merger:
    quantity: Quantity
    conflicts: list[Remark] = field(default_factory=list)

    def variants(self, criteria: Sequence[Criterion]) -> list[Variant]:
        """Limits for each group that has any. The variant with an empty `when` holds the plain limits."""
        limited = [stated for stated in criteria if stated.limit]
        variants = []
        for when in _groups(limited):
            fitting = [stated for stated in limited if stated.when.items() <= when.items()]
            if variant := self._across_sources(fitting, when):
                variants.append(variant)
        return _without_shadows(self._simplified(variants))

    def _simplified(self, variants: list[Variant]) -> list[Variant]:
        """Drops a group that makes no difference. One sex's limit alone is never lent to the other."""
        for key in ("sex", "modality"):
            alike: dict[tuple[tuple[str, str], ...], list[Variant]] = {}
            for variant in variants:
                alike.setdefault(tuple(item for item in variant.when.items() if item[0] != key), []).append(variant)
            variants = []
            for rest, members in alike.items():
                choices = {member.when.get(key) for member in members}
                covered = None in choices or (len(choices) > 1 if key == "sex" else len(alike) == 1 and not rest)
                if not covered or len({(member.normal, member.abnormal) for member in members}) > 1:
                    variants += members
                    continue
                if len(members) == 1 and key in members[0].when:
                    stated = members[0].when[key]
                    log.warning("%s has a limit for %s only: it is used for every %s.", self.quantity.name, stated, key)
                citations = _unique(citation for member in members for citation in member.citations)
                variants.append(members[0].model_copy(update={"when": dict(rest), "citations": citations}))
        return variants

    def _across_sources(self, criteria: list[Criterion], when: dict[str, str]) -> Variant | None:
        normals, abnormals, inferred = [], [], []
        for source in dict.fromkeys(stated.citation.source for stated in criteria):
            normal, abnormal = self._within_source(
                [stated for stated in criteria if stated.citation.source == source], when
            )
            normals += [normal] if normal else []
            abnormals += [abnormal] if abnormal else []
            # A source's only cut-off is its abnormal limit, however it is worded.
            inferred += [normal] if normal and not abnormal else []
        abnormal = self._most_cautious(abnormals + inferred, "abnormal", when)
        if abnormal is None:
            return None
        normal = self._most_cautious([edge for edge in normals if edge not in inferred], "normal", when)
        if normal and self._order(normal) > self._order(abnormal):
            # "Normal up to 21, abnormal from 21" touches without disagreeing.
            if normal.beyond.value != abnormal.beyond.value:
                reason = f"normal {complement(normal.beyond)} overlaps abnormal {abnormal.beyond}, which is used"
                self._report(reason, [normal, abnormal], when)
            normal = None
        return Variant(
            when=when,
            normal=complement(normal.beyond) if normal else None,
            abnormal=abnormal.beyond,
            citations=_unique(edge.citation for edge in (abnormal, normal) if edge),
        )

    def _within_source(self, criteria: list[Criterion], when: dict[str, str]) -> tuple[_Edge | None, _Edge | None]:
        """Where this source's normal values end, and where its abnormal values begin."""
        edges: dict[str, list[tuple[int, _Edge]]] = {}
        for stated in criteria:
            for role, beyond in self._roles(stated):
                edges.setdefault(role, []).append((len(stated.when), _Edge(beyond, stated.citation)))

        def of(*roles: str) -> list[_Edge]:
            """Edges in the first role that has any. A limit for this very group replaces a general one."""
            found = next((edges[role] for role in roles if role in edges), [])
            closest = max((specific for specific, _ in found), default=0)
            return [edge for specific, edge in found if specific == closest]

        def first(found: list[_Edge]) -> _Edge | None:
            return min(found, key=self._order, default=None)

        normal = self._most_cautious(of("normal"), "normal", when)
        abnormal = self._most_cautious(of("abnormal"), "abnormal", when)
        borderline = first(of("borderline") + (of("suspect") if abnormal else []))
        abnormal = abnormal or first(of("suspect", "past_borderline")) or first(of("severe"))
        if abnormal and borderline and self._order(borderline) < self._order(abnormal):
            normal = normal or borderline
        elif abnormal is None:
            abnormal = borderline
        return normal, abnormal

    def _roles(self, criterion: Criterion) -> list[tuple[str, Limit]]:
        limit = _in_own_unit(criterion, self.quantity)
        if limit is None:
            return []
        verdict, halves = criterion.verdict, [limit]
        if limit.upper is not None:
            halves = [Limit(op=">=", value=limit.value), Limit(op="<=", value=limit.upper)]
            if limit.op == "outside":
                verdict = "abnormal" if verdict == "normal" else "normal"
        roles: list[tuple[str, Limit]] = []
        for half in halves:
            if points_to_worse(half, self.quantity):
                roles += [] if verdict == "normal" else [(verdict or "abnormal", half)]
            elif verdict in ("normal", "borderline"):
                roles.append(("normal" if verdict == "normal" else "past_borderline", complement(half)))
        return roles

    def _order(self, edge: _Edge) -> tuple[float, bool]:
        """Least for the edge that calls the most values abnormal."""
        return edge.beyond.value * (1 if self.quantity.worse == "higher" else -1), len(edge.beyond.op) == 1

    def _most_cautious(self, edges: list[_Edge], side: str, when: dict[str, str]) -> _Edge | None:
        ordered = sorted(edges, key=self._order)
        limits = _unique(str(edge.beyond if side == "abnormal" else complement(edge.beyond)) for edge in ordered)
        if len(limits) > 1:
            self._report(
                f"{side} is given as {' and as '.join(limits)}; the more cautious {limits[0]} is used", ordered, when
            )
        return ordered[0] if ordered else None

    def _report(self, reason: str, edges: list[_Edge], when: dict[str, str]) -> None:
        group = f" ({', '.join(when.values())})" if when else ""
        citations = _unique(edge.citation for edge in edges)
        self.conflicts.append(Remark(reason=f"{self.quantity.label}{group}: {reason}.", citations=citations))


def _without_shadows(variants: list[Variant]) -> list[Variant]:
    """With the sex unknown, a variant for MRI would hide those for each sex on MRI. It keeps only the sex left over."""
    groups = [variant.when for variant in variants]
    kept = []
    for variant in variants:
        left = [when for sex in SEXES if (when := variant.when | {"sex": sex}) not in groups]
        if not variant.when or "sex" in variant.when or len(left) == len(SEXES):
            kept.append(variant)
        else:
            kept += [variant.model_copy(update={"when": when}) for when in left]
    return sorted(kept, key=lambda variant: list(variant.when.values()))


def _groups(criteria: Sequence[Criterion]) -> list[dict[str, str]]:
    """Each group that a criterion names, and each that two name between them (women, and MRI: women on MRI)."""
    named = _unique(tuple(sorted(stated.when.items())) for stated in criteria)
    crossed = [
        tuple(sorted(first + second))
        for first, second in product(named, repeat=2)
        if dict(first).keys().isdisjoint(dict(second))
    ]
    return [dict(items) for items in _unique(named + crossed)]


def _unique(items: Iterable[Item]) -> list[Item]:
    return list(dict.fromkeys(items))
