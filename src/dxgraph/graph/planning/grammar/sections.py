"""A source's sections, read block by block into a note."""

import re
from collections.abc import Sequence

from dxgraph.core.evidence import Citation
from dxgraph.graph.planning.criteria import Excerpt
from dxgraph.graph.planning.grammar import layout
from dxgraph.graph.planning.grammar.advice import set_advice_aside
from dxgraph.graph.planning.grammar.complements import follows_from_the_verdict
from dxgraph.graph.planning.grammar.groups import is_age, is_duration, is_time
from dxgraph.graph.planning.grammar.lists import read_lists
from dxgraph.graph.planning.grammar.note import Note, Sentence
from dxgraph.graph.planning.grammar.prose import ProseReader
from dxgraph.graph.planning.grammar.regrouping import (
    as_item,
    asked_in_turn,
    counted_off,
    label_of,
    run_of_lists,
    with_bands_listed,
    with_parts_listed,
)
from dxgraph.graph.planning.grammar.tokens import VERBS, find, has, has_limit, is_command, tokenise
from dxgraph.graph.planning.grammar.verdicts import GRADE

_ACCURACY = re.compile(r"\b(?:sensitivity|specificity|predictive value|likelihood ratio) (?:of|is|was) (?:\w+ )?\d")
_SAMPLES = re.compile(r"(?:take|send|collect|draw|obtain|average|repeat)\b[^:;]*$")
_SHOULD_TEST = re.compile(
    r"\bshould (?:(?:be )?(?:check|test|measur|tak|repeat|draw|send|sent|do|perform)|have an? )|"
    r"\b(?:is|are) (?:calculated|averaged|measured|collected|taken|drawn|repeated|performed|read)\b|"
    r"\b(?:sample|specimen)s? (?:must|should)\b"
)


def read_note(note: Note, excerpts: Sequence[Excerpt]) -> Note:
    """Fill an empty note from the sections of its source."""
    reader = ProseReader(note, excerpts)
    for excerpt in excerpts:
        reader.excerpt = excerpt
        _read_section(reader)
    for sentence in note.sentences:
        sentence.is_aside |= follows_from_the_verdict(sentence.words)
    set_advice_aside(note)
    timings = [sentence for sentence in note.sentences if _only_says_when(note, sentence)]
    if note.awards or any(claim.sentence not in timings for claim in note.claims if has_limit(claim.statement.stated)):
        for sentence in timings:
            sentence.is_aside = True
    if any(
        claim.statement.verdict.role in ("names", "diagnoses") and claim.statement.has_criteria for claim in note.claims
    ):
        for sentence in note.sentences:
            sentence.is_aside |= _reports_accuracy(note, sentence)
    if all(claim.sentence.is_aside for claim in note.compared) and not (note.listings or note.awards):
        for claim in note.compared:  # the only definition may stand under a heading such as "Action"
            verdict = claim.statement.verdict
            claim.sentence.is_aside &= verdict.role != "names" or verdict.is_aside
    return note


def _reports_accuracy(note: Note, sentence: Sentence) -> bool:
    """Whether a sentence only says how well the criteria perform."""
    roles = {claim.statement.verdict.role for claim in note.claims if claim.sentence is sentence}
    return roles == {"other"} and bool(_ACCURACY.search(sentence.words))


def _only_says_when(note: Note, sentence: Sentence) -> bool:
    """Whether a sentence's only limits say when or how often to test: "Take the sample within 6 hours"."""
    tokens = sentence.tokens
    places = [at for at, token in enumerate(tokens) if has_limit([token])]
    places = places or [at for at, token in enumerate(tokens) if is_time(token) and tokens[at - 1].word == "within"]
    is_timed = all(is_time(tokens[at]) and not is_age(tokens[at]) and not is_duration(tokens, at) for at in places)
    claims = [claim for claim in note.claims if claim.sentence is sentence]
    is_step = is_command(tokens) or _SHOULD_TEST.search(sentence.words)
    is_counted = (
        _SAMPLES.match(sentence.words)
        and all(not getattr(tokens[at].bounds, "unit", "?") for at in places)
        and {claim.statement.verdict.role for claim in claims} == {"other"}
    )
    is_ruled = has(tokens[: find(tokens, "comment")], "if", "unless", "provided") or any(
        c.statement.verdict.role in ("names", "acts") for c in claims
    )
    return bool(places and (is_timed or is_counted) and is_step and not is_ruled)


def _read_section(reader: ProseReader) -> None:
    heading, reader.label = reader.excerpt.headings[-1] if reader.excerpt.headings else "", ""
    if has_limit(tokenise(heading)):
        reader.read_text(heading)
    in_title = reader.note.glossary.introduced(tokenise(heading), reader.note.topic)
    reader.subject, reader.is_in_title = in_title or reader.subject, bool(in_title)
    blocks = with_parts_listed(with_bands_listed(layout.blocks(reader.excerpt.text)))
    at = 0
    while at < len(blocks):
        block, at = blocks[at], at + 1
        reader.paragraph += 1
        if isinstance(block, layout.Fence):
            if block.language == "rule":
                above = [earlier.text for earlier in blocks[: at - 1] if not isinstance(earlier, layout.Fence)][-1:]
                citations = [
                    Citation(source=reader.excerpt.source, quote=text[: 4 * layout.LONGEST])
                    for text in above
                    if text in reader.excerpt.text
                ]
                reader.note.rule_blocks.append((Citation(source=reader.excerpt.source, quote=block.text), citations))
        elif not isinstance(block, layout.Paragraph):
            read_lists(reader, "", [block], heading)
        else:
            run, reader.label = run_of_lists(blocks, at - 1), label_of(block.text)
            sentences = list(layout.sentences(block.text))
            if not run and (numbered := counted_off(sentences) or asked_in_turn(sentences)):
                _read_counted_off(reader, sentences, numbered, heading)
                continue
            first = len(reader.note.sentences)
            if (
                GRADE.fullmatch(reader.label)
                and block.text.startswith(f"**{reader.label}.**")
                and len(sentences) > 1
                and not run
            ):
                reader.read_text(sentences[1], f"{sentences[0]} {sentences[1]}", reader.label)
                sentences = sentences[2:] or [""]
            if (
                at == 1
                and re.fullmatch(r"(?i)\w+ criterion", heading)
                and not has(tokenise(sentences[0]), *VERBS)
                and not run
            ):
                read_lists(reader, "", [layout.ItemList([layout.Item(sentences.pop(0))], block.text)], heading)
            elif (
                at == 1
                and len(reader.excerpt.headings) > 1
                and GRADE.match(heading)
                and has_limit(tokenise(sentences[0]))
                and not run
            ):
                reader.read_text(sentences.pop(0), grade=heading)
            for text in sentences[: -1 if run else None]:
                reader.read_text(text)
            reader.read_bands(reader.note.sentences[first:])
            if run:
                read_lists(reader, sentences[-1], run, heading)
                at += len(run)


def _read_counted_off(reader: ProseReader, sentences: list[str], numbered: range, heading: str) -> None:
    """Read "Two things are needed. First, A. Second, B." as a lead-in and its list."""
    for text in sentences[: numbered.start - 1]:
        reader.read_text(text)
    own = sentences[numbered.start : numbered.stop]
    listed = layout.ItemList([layout.Item(as_item(text)) for text in own], " ".join(own))
    read_lists(reader, sentences[numbered.start - 1], [listed], heading)
    for text in sentences[numbered.stop :]:
        reader.read_text(text)
