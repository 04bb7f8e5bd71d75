"""A note's lists and tables: criteria to be counted, or entries that are grades, scored items or statements."""

import re
from collections.abc import Sequence
from dataclasses import replace

from dxgraph.graph.planning.grammar import layout
from dxgraph.graph.planning.grammar.comparisons import are_bands, find_comparisons
from dxgraph.graph.planning.grammar.drafts import Reference, with_subjects
from dxgraph.graph.planning.grammar.frames import criteria_at
from dxgraph.graph.planning.grammar.listings import PART_LABEL
from dxgraph.graph.planning.grammar.note import Award, Listing
from dxgraph.graph.planning.grammar.prose import MOST_TOKENS, SCORING, SOURCES, THETA, ProseReader
from dxgraph.graph.planning.grammar.references import read_count, read_reference
from dxgraph.graph.planning.grammar.regrouping import label_of, needed_and_barred, rows_by_topic, with_pairs_nested
from dxgraph.graph.planning.grammar.rewording import clean
from dxgraph.graph.planning.grammar.scores import Scored, awards_points
from dxgraph.graph.planning.grammar.tables import Entry, table_entries
from dxgraph.graph.planning.grammar.tokens import (
    CONNECTIVES,
    VERBS,
    Token,
    Unexplained,
    has,
    has_limit,
    is_command,
    strip,
    text_of,
    tokenise,
    words_of,
)
from dxgraph.graph.planning.grammar.verdicts import GRADE, read_verdict
from dxgraph.graph.planning.grammar.vocabulary import CRITERIA_NOUNS
from dxgraph.graph.planning.words import any_of, key_words

_LISTS_CRITERIA = any_of(CRITERIA_NOUNS)
_ALL_REQUIRED = any_of(rf"(?:required|essential|mandatory|obligatory) (?:{CRITERIA_NOUNS})|inclusions?(?: criteria)?")
_ADDS_UP = any_of(r"total|tally|sum|add (?:up|the|them)")
_WHO_HAS = re.compile(r"\b(?:patients?|anyone|those|people|person) (?:with|who ha(?:s|ve))$")


def read_lists(reader: ProseReader, lead: str, run: Sequence[layout.Block], heading: str) -> None:
    """A lead-in, its list, and any further lists that "and", "or" or "unless" join to it."""
    tokens, first = strip(tokenise(lead[: layout.LONGEST])), len(reader.note.listings)
    reader.subject = (
        reader.note.glossary.introduced(tokens, reader.note.topic, is_known=reader.is_in_title) or reader.subject
    )
    lead_tokens, words = list(tokens), lead or heading
    for block in run:
        if isinstance(block, layout.Paragraph):
            tokens += [Token("comma", ","), *strip(tokenise(block.text[: layout.LONGEST]))]
            words = block.text
        elif (
            isinstance(block, layout.Table)
            and block.rows
            and len(block.rows[0]) > 1
            and all(has(tokenise(title), *VERBS) and criteria_at(tokenise(title)) for title in block.rows[0])
        ):
            for title, *cells in zip(*block.rows, strict=True):  # each column's title says how many of it are needed
                listed = layout.ItemList([layout.Item(cell) for cell in cells if cell], block.text)
                read_lists(reader, f"{title}:", [listed], heading)
            return None
        elif isinstance(block, layout.Table) and not lead and (sides := needed_and_barred(block)):
            return read_lists(reader, "The diagnosis requires all of the following:", sides, heading)
        elif isinstance(block, layout.Table) and (columns := _lists_in_columns(reader, block)):
            reader.note.listings += columns
            return reader.read_text(lead) if lead else None
        elif not isinstance(block, layout.Fence) and (listing := _listing(reader, block, words, lead_tokens)):
            joint = [] if has(tokens[-1:], *CONNECTIVES, "unless", "provided") else [Token("colon", ":")]
            tokens += [*joint, Token("rule", "…", rule=Reference(f"#{len(reader.note.listings)}"))]
            reader.note.listings.append(listing)
    quote = "\n\n".join([lead, *(block.text for block in run if isinstance(block, layout.Paragraph))][:1])
    if not lead and len(reader.excerpt.headings) > 1 and _ALL_REQUIRED.fullmatch(heading):
        lead_tokens = strip(tokenise("The diagnosis requires all of the following:"))
        tokens, lead, quote = [*lead_tokens, *tokens], heading, heading
    if len(reader.note.listings) == first:  # its entries speak for themselves
        reader.note.remarks.append(reader.add_sentence(lead_tokens, quote)) if lead else None
    elif lead:
        before, sentence = len(reader.note.claims), reader.add_sentence(tokens, quote)
        reader.read_sentence(sentence)
        is_plain = not criteria_at(lead_tokens) and not has(lead_tokens, "not", "unless", "without", *CONNECTIVES)
        if len(reader.note.claims) == before and is_plain and _WHO_HAS.search(words_of(lead_tokens)):
            reader.add_claims([reader.statements.labelled(lead_tokens, tokens[len(lead_tokens) :])], sentence)
            reader.note.claims[-1].is_implied = True
    else:
        before = len(reader.note.claims)
        is_counted = (
            len(reader.excerpt.headings) > 1
            and bool(criteria_at([*tokenise(heading), *tokens])[:-1])
            and not has(tokenise(heading), "brackets")
        )
        is_verdict = (
            is_counted
            or has(tokenise(heading), "if", "not")
            or read_verdict(tokenise(heading), reader.note.topic).role != "other"
        )
        reader.read_sentence(reader.add_sentence([*tokenise(heading if is_verdict else "abnormal"), *tokens], heading))
        for claim in reader.note.claims[before:]:
            claim.is_implied = not is_counted
            if len(reader.excerpt.headings) == 1:  # a title says whom the note is for, and asks nothing
                claim.statement.group = None


def _listing(
    reader: ProseReader, block: layout.ItemList | layout.Table, lead: str, tokens: list[Token]
) -> Listing | None:
    """Read a list of statements, grades or scored items now. Return a list of criteria, to be read when named."""
    if isinstance(block, layout.Table) and (answers := rows_by_topic(block, reader.note.topic)):
        for text, quote in answers:
            reader.read_text(text, quote)
        return None
    try:
        entries = _entries(block.items) if isinstance(block, layout.ItemList) else _rows(reader, block)
    except Unexplained as error:
        return Listing(lead, reader.add_sentence([], block.text), problem=str(error))
    leaves = [child for entry in entries for child in entry.children or [entry]]
    is_tallied = reader.keeps_score and all(re.search(r"[:=—] ?[-+]?\d$", clean(entry.text)) for entry in leaves)
    may_score = isinstance(block, layout.ItemList) and (is_tallied or SCORING.search(reader.excerpt.with_headings))
    scored = [
        e
        for e in (*entries, *leaves)
        if e.points is not None or (may_score and awards_points(tokenise(e.text), in_entry=True))
    ]
    if len(set(map(id, scored))) > 1 and not (awards_points(tokens) and len(scored) < len(entries)):
        _read_scored_entries(reader, entries, "")
        return None
    is_counted = any(
        read_count(tokens[at:])[0].count and read_reference(tokens[at : at + 4]) for at in range(len(tokens))
    )
    if isinstance(block, layout.ItemList) and not is_counted:
        _label_grades(reader, entries, lead)
    is_list = isinstance(block, layout.ItemList)

    speaking = sum(_speaks(reader, entry) if is_list else bool(entry.grade) for entry in leaves)
    labels = (re.match(r"([^:.]+)[:.] ", clean(entry.text)) for entry in entries)
    is_memo = is_list and (
        any(label and reader.note.topic.is_defining_label(label[1]) for label in labels)
        or any(re.match("Defined (?:as|by) ", entry.text) for entry in entries)
    )
    orders = [entry for entry in entries if is_command(tokenise(entry.text)) and entry.text.endswith(".")]
    is_memo = is_memo or (is_list and not tokens and len(orders) * 2 >= len(entries) > 2)  # the steps of a procedure
    if (
        is_memo
        or (
            speaking * 2 >= len(leaves) + (not block.text.endswith("."))
            and (
                not is_counted
                or any(entry.grade for entry in entries)
                or all(entry.text.endswith(".") and "is positive" in entry.text for entry in entries)
            )
        )
        or any(e.grade and e.children for e in entries)
    ):
        _read_entries(reader, entries, lead)
        return None
    return Listing(lead, reader.add_sentence([], block.text), entries)


def _lists_in_columns(reader: ProseReader, table: layout.Table) -> list[Listing]:
    """A table whose columns are lists that the prose names, such as "major" and "minor"."""
    prose = key_words(reader.excerpt.text.replace(table.lines[0], "")) if table.lines else ()
    columns = [[clean(cell) for cell in column if cell] for column in zip(*table.rows, strict=True)]
    titles = [
        key_words(_LISTS_CRITERIA.sub("", re.sub(r"\(.*", "", column[0]))) if column else () for column in columns
    ]
    counted = " ".join(sentence.words for sentence in reader.note.sentences[-3:]) + " ".join(prose)
    is_named = all(
        title and re.search(rf"\b{' '.join(title)}\w* (?:{CRITERIA_NOUNS})\b|\b(?:one|two|three) {title[0]}", counted)
        for title in titles
    )
    has_values = any(has(tokenise(cell)[:1], "limit", "number") for column in columns for cell in column[1:])
    if len(columns) < 2 or has_values or not is_named:
        return []
    sentence = reader.add_sentence([], table.text)
    return [Listing(title, sentence, [Entry(cell, cell) for cell in cells]) for title, *cells in columns]


def _rows(reader: ProseReader, table: layout.Table) -> list[Entry]:
    if max(map(len, table.lines), default=0) > layout.LONGEST:
        raise Unexplained("its rows are too long")
    entries = table_entries(table, reader.note.parser.groups)
    if not THETA.search(reader.excerpt.text) and any_of("points?|sum|total|scores?").search(reader.excerpt.text):
        return [
            replace(entry, points=entry.weight, weight=None) if entry.weight is not None else entry for entry in entries
        ]
    return entries


def _label_grades(reader: ProseReader, entries: list[Entry], lead: str) -> None:
    """Take the labels of "Mild: 5–14" for grades, unless they name what is measured or who it is for."""
    texts = [clean(entry.text) for entry in entries]
    limits = [
        [found.bounds for found in find_comparisons(text) if not found.bounds.is_bare or text.startswith("0 ")]
        for text in texts
    ]
    is_banded = all(limits) and are_bands([own[0] for own in limits])
    texts = [_label_first(text) for text in texts] if is_banded else texts
    labelled = [re.match(r"(.{1,70}?)(?::| —| =)(?: (.+))?$", text) for text in texts]
    labels = [match[1] for match in labelled if match]
    if len(labels) < len(entries) or len(labels) < 2 or any(entry.grade for entry in entries):
        return
    if any(
        has_limit(tokenise(re.sub(r"\(.*", "", label))) or re.search(r" is(?: \w+ of)?$", label) for label in labels
    ):
        return
    if all(reader.note.parser.groups.read(tokenise(label)) is not None for label in labels):
        return
    graded = sum(bool(GRADE.match(label)) for label in labels)
    is_grading = reader.note.topic.is_graded or re.search(r"(?i)\b(?:grad|stag|classif|categor|interpret)", lead)
    bounds = [
        token.bounds
        for match in labelled
        if match
        for token in tokenise(match[2] or "")
        if token.kind == "limit" and token.bounds
    ]
    is_scale = (
        len(bounds) == len(labels) > 2
        and len({own.unit for own in bounds} - {None}) == 1
        and any(len(own.ends) == 2 for own in bounds)
    )
    if graded * 2 >= len(labels) or is_grading or is_scale or is_banded:
        for entry, match in zip(entries, labelled, strict=True):
            assert match
            entry.grade, entry.text = match[1], match[2] or ""


def _speaks(reader: ProseReader, entry: Entry) -> bool:
    """Whether an entry is a statement with a verdict of its own."""
    if entry.grade:
        return True
    statements, _ = reader.statements.read(tokenise(SOURCES.sub("", entry.text[: layout.LONGEST]))[:MOST_TOKENS])
    return any(
        statement.form != "plain"
        and not has(statement.said[:1], "limit")
        and (
            statement.verdict.role != "other" or statement.verdict.grade or (statement.form == "if" and statement.group)
        )
        and (statement.verdict.role != "diagnoses" or re.search("diagnos", words_of(statement.said)))
        and (has_limit(statement.stated) or entry.text.endswith("."))
        and not (statement.form == "label" and statement.verdict.role == "names" and statement.verdict.share < 1)
        and not (
            statement.form == "label"
            and statement.verdict.reading == "abnormal"
            and not re.match(r"(?i)\W*abnormal", entry.text)
            and not re.search(r"(?i)abnormal\W*$", entry.text)
        )
        for statement in statements
    )


def _read_entries(reader: ProseReader, entries: list[Entry], lead: str) -> None:
    for entry in entries:
        if entry.grade and entry.children:
            reference = Token("rule", "…", rule=Reference(f"#{len(reader.note.listings)}"))
            reader.note.listings.append(Listing(entry.grade, reader.add_sentence([], entry.quote), entry.children))
            tokens = [*strip(tokenise(entry.text)), Token("colon", ":"), reference]
            reader.add_claims(
                [reader.statements.labelled(tokenise(entry.grade), tokens)],
                reader.add_sentence(tokens, entry.quote),
                entry.grade,
            )
        elif entry.children:
            reader.subject = text_of(strip(tokenise(entry.text)))
            _read_entries(reader, entry.children, entry.text)
        elif entry.grade:
            joint = _column_joint(reader, lead) if entry.alternatives else ""
            texts = [next(layout.sentences(text), "") for text in (entry.text, *entry.alternatives)]
            texts = [
                re.sub(r"(?<=\S); (?!(?:or|and|plus|with|no|unless)\b)[^\d;]+(?:in \d+ \w+)?$", "", text)
                if re.search(r"\d", text)
                else text
                for text in texts
            ]
            is_reading = joint == "; " and entry.grade.lower() in ("normal", "borderline", "abnormal")
            for text in texts if is_reading else [joint.join(texts)]:
                reader.read_text(text, entry.quote, entry.grade)
        else:
            reader.label = label_of(entry.text)
            for text in layout.sentences(entry.text):
                reader.read_text(text, text if text in entry.quote else entry.quote)
        if entry.weight is not None:
            reader.note.sentences[-1].weight = entry.weight


def _column_joint(reader: ProseReader, lead: str) -> str:
    """How a grade's columns combine. The prose must say."""
    text = f"{lead} {reader.excerpt.text}".lower()
    is_either = re.search(r"\b(?:either|any one|whichever|(?:high|wors|more sever|most sever)e(?:r|st)?)\b", text)
    return ", or " if is_either else ", and " if re.search(r"\b(?:both|all) ", text) else "; "


def _read_scored_entries(reader: ProseReader, entries: list[Entry], label: str) -> None:
    for entry in entries:
        tokens = tokenise(entry.text)
        if entry.children and awards_points(tokens, in_entry=True):
            reference = Token("rule", "…", rule=Reference(f"#{len(reader.note.listings)}"))
            reader.note.listings.append(Listing(entry.text, reader.add_sentence([], entry.quote), entry.children))
            reader.read_award(reader.add_sentence([*strip(tokens), Token("colon", ":"), reference], entry.quote))
        elif entry.children:
            _read_scored_entries(reader, entry.children, text_of(strip(tokens)))
        elif entry.points is not None:
            sentence = reader.add_sentence(tokens, entry.quote)
            try:
                rule, reader.subject = with_subjects(reader.note.parser.parse_item(tokens), reader.subject)
            except Unexplained as error:
                reader.note.awards.append(Award([], sentence, str(error)))
            else:
                reader.note.awards.append(Award([Scored(entry.points, rule)], sentence))
        elif awards_points(tokens, in_entry=True):
            reader.subject = label or reader.subject
            reader.read_award(reader.add_sentence(tokens, entry.quote), in_entry=True)
        elif entry is entries[-1] and entry.text.endswith(".") and _ADDS_UP.search(entry.text):
            for text in layout.sentences(PART_LABEL.sub("", entry.text, count=1)):  # the last step of a procedure
                reader.read_text(text, text)
        else:
            reader.note.awards.append(Award([], reader.add_sentence(tokens, entry.quote), "no points are given for it"))


def _label_first(text: str) -> str:
    """Turn "13–15: mild" and "mild (13–15)" into "mild: 13–15"."""
    if bracketed := re.fullmatch(r"([^:()<>≥≤]+?) \(([^()]*\d[^()]*)\)(?:[.;,]?|(?:[.:]| —) .*)", text):
        return f"{bracketed[1]}: {bracketed[2]}"
    if (last := re.fullmatch(r"(.*\d.*?)(?::| —| =) (\D+?)\.?", text)) and not has_limit(tokenise(last[2])):
        return f"{last[2]}: {last[1]}"
    return text


def _entries(items: list[layout.Item]) -> list[Entry]:
    return [
        Entry(item.text[: layout.LONGEST], item.text, marker=item.marker, children=_entries(item.children))
        for item in with_pairs_nested(items)
    ]
