"""Excerpts in, criteria out: a rule, grades or weighted evidence. What cannot be read whole is refused."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from dxgraph.core.plan import PlanClass, Remark
from dxgraph.core.rule_logic import Values, evaluate
from dxgraph.core.rules import Comparison, Fact, Or, Rule, criteria, map_criteria
from dxgraph.graph.planning.boundaries import in_order_of_precedence
from dxgraph.graph.planning.criteria import Excerpt, Extraction
from dxgraph.graph.planning.grammar.asides import other_signs
from dxgraph.graph.planning.grammar.definition import Definition, read_definition
from dxgraph.graph.planning.grammar.drafts import EVERYONE, Assumed, Measure, join, terms_of
from dxgraph.graph.planning.grammar.evidence import findings_of, is_weighted, read_evidence
from dxgraph.graph.planning.grammar.expressions import Parser
from dxgraph.graph.planning.grammar.naming import Namer
from dxgraph.graph.planning.grammar.note import Note, Refusal, Sentence
from dxgraph.graph.planning.grammar.plausibility import is_descriptive
from dxgraph.graph.planning.grammar.sections import read_note
from dxgraph.graph.planning.grammar.tokens import Unexplained, find, has_limit, text_of
from dxgraph.graph.planning.grammar.traces import has_idle_choice, has_idle_limit
from dxgraph.graph.planning.grammar.verdicts import Topic
from dxgraph.graph.planning.grammar.wordings import Glossary
from dxgraph.graph.planning.grammar.written import draft_rule, with_rule_block
from dxgraph.graph.planning.lexicon import Lexicon
from dxgraph.tools.registry import Registry

LONGEST_READ_WHOLE = 20_000  # characters

_CRITERIA_HEADING = re.compile(r"criteri|exclu|diagnos|defin", re.IGNORECASE)


def read_criteria(
    excerpts: Sequence[Excerpt],
    names: Sequence[str],
    registry: Registry,
    own: Iterable[str] = (),
    *,
    only_evidence: bool = False,
) -> list[Extraction]:
    """Read each source for the condition that goes by `names`. `own` are its usual examination's quantities."""
    return [
        _SourceReader(list(sections), names, registry, list(own)).read(only_evidence)
        for _, sections in groupby(excerpts, key=lambda excerpt: excerpt.source)
    ]


def _about(excerpts: list[Excerpt], topic: Topic) -> list[Excerpt]:
    """Of a long source, the sections that name the condition, and the criteria or exclusions that follow one."""
    kept: list[Excerpt] = []
    follows = False
    for excerpt in excerpts:
        is_continued = follows and _CRITERIA_HEADING.search("".join(excerpt.headings[-1:]))
        follows = bool(
            is_continued
            or "```rule" in excerpt.text
            or topic.share(" ".join([*excerpt.headings[1:], excerpt.text])) == 1
        )
        kept += [excerpt] if follows else []
    return kept or excerpts


def _subjects(sentence: Sentence) -> list[str]:
    """The two or three words that open a sentence, and may be what it is about."""
    openings = (sentence.tokens[:length] for length in (2, 3) if len(sentence.tokens) > length)
    return [text_of(words) for words in openings if all(word.kind == "word" for word in words)]


def _is_fixed(rule: Rule) -> bool:
    """Whether no value could change a rule's answer, which shows that it was misread."""
    units = {(term.name, term.unit) for term in criteria(rule) if isinstance(term, Comparison)}
    return len(units) == len(dict(units)) and evaluate(rule, Values()).holds is not None


class _SourceReader:
    def __init__(self, excerpts: list[Excerpt], names: Sequence[str], registry: Registry, own: list[str]) -> None:
        is_long = sum(len(excerpt.text) for excerpt in excerpts) > LONGEST_READ_WHOLE
        excerpts = _about(excerpts, Topic(names[:1])) if is_long and not own else excerpts
        texts = [part for excerpt in excerpts for part in (*excerpt.headings, excerpt.text)]
        title = " ".join([*names, *excerpts[0].headings[:1]])
        self.lexicon = Lexicon(registry, title, " ".join(texts), own)
        self.glossary = Glossary("\n\n".join(texts), lambda phrase: self.lexicon.named(phrase) is not None)
        headings = [heading for excerpt in excerpts for heading in excerpt.headings if heading]
        is_elsewhere = bool(headings) and not any(Topic(names).share(heading) for heading in headings)
        is_elsewhere = is_elsewhere and Topic(names).share(" ".join(texts)) == 1 and not own
        topic = Topic(self.glossary.with_abbreviations(names), is_mentioned_only=is_elsewhere)
        self.note = read_note(Note(topic, Parser(registry.inputs.values()), self.glossary, is_long), excerpts)

    def _namer(self) -> Namer:
        return Namer(self.glossary, self.lexicon)

    def read(self, only_evidence: bool) -> Extraction:
        found = self._evidence() if only_evidence else self._read()
        found.rejected += [Remark(reason=reason, citations=[citation]) for reason, citation in self.note.skipped]
        return found

    def _read(self) -> Extraction:
        if self.note.rule_blocks:
            return with_rule_block(self.note, self._evidence())
        if is_weighted(self.note):
            return self._evidence()
        try:
            definition = read_definition(self.note)
            if voted := self._as_indicators(definition):
                return voted
            if definition.rule and (signs := other_signs(self.note, definition.claims)):
                raise Refusal("it is not said how this sign combines with the limit", signs[0])
            if definition.rule or definition.grades:
                return self._as_rule(definition)
        except Refusal as refusal:
            remark = Remark(reason=str(refusal), citations=[refusal.sentence.citation])
            return Extraction(refusal=remark, draft=draft_rule(self.note, refusal.sentence, self._namer()))
        found = self._evidence()
        if is_descriptive(self.note):  # only its limits on the tools' quantities can be trusted to be criteria
            found.criteria = [
                stated
                for stated in found.criteria
                if stated.limit and stated.quantity != "age" and self.lexicon.is_taken(stated.quantity)
            ]
        names = list(dict.fromkeys(criterion.quantity for criterion in found.criteria))
        limited = [criterion for criterion in found.criteria if criterion.limit]
        is_joined = any(
            re.search(r"\b(?:combination|all|together|both)\b", sentence.words) for sentence in self.note.sentences
        )
        is_mixed = is_joined and sum(map(self.lexicon.is_taken, names)) * 2 < len(names)
        if (any(map(self.lexicon.is_taken, names)) and not is_mixed) or (
            len(names) == 1 and any(c.limit and not c.limit.upper for c in limited)
        ):
            return found
        # A vote is a fair guess for the tools' measurements, but not for values that a note merely lists.
        if not limited:
            return Extraction(rejected=found.rejected)
        remark = Remark(reason="it is not said which findings make the diagnosis", citations=[limited[0].citation])
        terms = [Comparison(stated.quantity, stated.limit, stated.unit) for stated in limited if stated.limit]
        return Extraction(refusal=remark, draft=str(join("or", terms)))

    def _evidence(self) -> Extraction:
        found = read_evidence(self.note, namer := self._namer())
        used = {criterion.quantity for criterion in found.criteria}
        found.inputs = [typed for typed in namer.inputs([]) if typed.name in used]
        return found

    def _as_indicators(self, definition: Definition) -> Extraction | None:
        """Limits on the tools' quantities, any of which decides, become indicators, so that they can be calibrated."""
        namer = self._namer()
        if definition.grades:
            names = {grade.name.lower() for grade in definition.grades}
            rules = (
                [grade.rule for grade in definition.grades]
                if names <= {"normal", "borderline", "abnormal", "suspicious"}
                else []
            )
        else:
            rules = [definition.rule] if definition.rule else []
        findings = findings_of(Or(tuple(rules))) if rules else None
        if not findings or not all(namer.quantity_of(term) for term, _ in findings):
            return None
        measures = [term for term, _ in findings if isinstance(term, Measure)]
        ways = {(namer.name_of(term), term.bounds.ends[0][0][:1]) for term in measures}
        is_one_sided = len(ways) == len({name for name, _ in ways}) and all(
            len(term.bounds.ends) == 1 for term in measures
        )
        # An indicator has one limit for each group that the tools declare, and cannot tell other groups apart.
        limits = {(namer.name_of(term), str(when), getattr(term, "bounds", None)) for term, when in findings}
        has_rivals = len(limits) > len({(name, when) for name, when, _ in limits})
        has_groups = definition.rule and any(terms_of(definition.rule, Assumed))
        if not definition.grades and (not is_one_sided or (has_rivals and has_groups)):
            return None
        found = self._evidence()
        deciding = list(dict.fromkeys(namer.name_of(term) for term, _ in findings))
        is_defined = any(claim.statement.verdict.role != "reads" for claim in definition.claims)
        if is_defined:
            # Only this rule's sentences, and what others call normal or borderline for the same quantities.
            is_named = any(claim.statement.verdict.role != "acts" for claim in definition.claims)
            own = [c for c in found.criteria if any(c.citation.quote in cited.quote for cited in definition.citations)]
            found.criteria = [
                criterion.model_copy(update={"marks": ("sufficient",)})
                if criterion in own and len(deciding) > 1
                else criterion
                for criterion in found.criteria
                if criterion in own
                or (criterion.verdict in ("normal", "borderline") if criterion.quantity in deciding else not is_named)
            ]
            deciding = list(dict.fromkeys(criterion.quantity for criterion in found.criteria))
            found.inputs = [typed for typed in found.inputs if typed.name in deciding]
        if is_defined or (
            len({criterion.quantity for criterion in found.criteria}) == 1 and any(when for _, when in findings)
        ):
            found.rule, found.rule_citations = str(join("or", map(Fact, deciding))), definition.citations
        return (
            found
            if found.criteria and {namer.name_of(term) for term, _ in findings} <= {c.quantity for c in found.criteria}
            else None
        )

    def _as_rule(self, definition: Definition) -> Extraction:
        namer = self._namer()
        self._name_the_nameless(definition)
        try:
            rule = namer.rule(definition.rule) if definition.rule else None
            classes = [
                PlanClass(name=grade.name, rule=str(namer.rule(grade.rule)), citations=grade.citations)
                for grade in definition.grades
            ]
        except Unexplained as error:
            raise Refusal(str(error), self._first_sentence(definition)) from None
        if rule and _is_fixed(rule):
            raise Refusal("as it was read, it gives every patient the same answer", self._first_sentence(definition))
        if rule and has_idle_limit(rule):
            raise Refusal("it is not clear which of its limits holds for whom", self._first_sentence(definition))
        if rule and has_idle_choice(rule):
            raise Refusal("it is not clear how its parts combine", self._first_sentence(definition))
        ordered = in_order_of_precedence(classes, most_severe_wins=definition.most_severe_wins)
        if ordered is None and rule is None:
            raise Refusal(
                "a patient can be in two of its classes, and it does not say which wins",
                self._first_sentence(definition),
            )
        others = [
            term.name
            for claim in definition.unused
            if claim.statement.rule
            for term in terms_of(claim.statement.rule, Measure)
        ]
        used = [
            term.name
            for draft in (definition.rule, *(g.rule for g in definition.grades))
            if draft
            for term in terms_of(draft, Measure)
        ]
        cited = {*definition.citations, *(cited for grade in definition.grades for cited in grade.citations)}
        last = max(sentence.place for sentence in self.note.sentences if sentence.citation in cited)
        asides = " ".join(s.words for s in self.note.sentences if has_limit(s.tokens) and s.citation not in cited)
        wordings = [
            wording
            for sentence in self.note.sentences
            for wording in (*self.glossary.quantities(sentence.tokens), sentence.subject, *_subjects(sentence))
            if wording and not sentence.is_aside and sentence.place <= last and wording.lower() not in asides
        ]
        wordings += [
            claim.statement.subject
            for claim in self.note.claims
            if claim.sentence.citation in cited and claim.statement.subject
        ]
        wordings += self.note.topic.abbreviations()
        wordings += [word for word in self.note.topic.quantity().split() if self.glossary.is_explicit(word)]
        wordings += [
            term.name
            for claim in self.note.claims
            if claim.sentence.citation in cited and definition.grades
            for term in terms_of(claim.statement.rule or EVERYONE, Measure)
        ]
        stated = " ".join(
            text_of(claim.statement.stated) for claim in self.note.claims if claim.sentence.citation in cited
        )
        is_sure = (name for name in used if self.glossary.is_explicit(name) and (name in stated or definition.grades))
        is_title = any(map(self.note.topic.has_word, used))  # a title may name the finding, and not what is measured
        if is_title or not any(name for name in is_sure if not re.search(r"(?i)\bage$", name)):
            namer.may_also_be(wordings)
        reason = "This was read as no part of the definition."
        return Extraction(
            rule=str(rule) if rule else None,
            rule_citations=definition.citations,
            classes=ordered or [],
            inputs=namer.inputs([name for name in others if not any(self.glossary.is_same(name, own) for own in used)]),
            rejected=[Remark(reason=reason, citations=[claim.sentence.citation]) for claim in definition.unused],
        )

    def _name_the_nameless(self, definition: Definition) -> None:
        """A limit of nothing in particular is a limit of the first measurement that the note speaks of."""
        last = max((claim.sentence.place for claim in self.note.compared), default=0)
        earlier = self.note.sentences[: last + 1]
        names = (name for sentence in earlier for name in self.glossary.quantities(sentence.tokens))
        claims = (claim for claim in self.note.claims if claim.sentence.place <= last)
        subjects = (claim.statement.subject for claim in claims if " " in claim.statement.subject)
        name = (
            next(names, "")
            or next((own for own in subjects if not self.note.topic.has_word(own)), "")
            or self.note.topic.quantity()
            or next(
                (text_of(s.tokens[:verb]) for s in self.note.sentences[:1] if (verb := find(s.tokens[:4], "verb"))), ""
            )
        )

        def named(term: Rule) -> Rule:
            return replace(term, name=name) if isinstance(term, Measure) and not term.name else term

        definition.rule = definition.rule and map_criteria(definition.rule, named)
        for grade in definition.grades:
            grade.rule = map_criteria(grade.rule, named)

    def _first_sentence(self, definition: Definition) -> Sentence:
        citations = definition.citations or definition.grades[0].citations
        return next(sentence for sentence in self.note.sentences if sentence.citation in citations)
