"""A note taken apart: its statements, its lists, its scored items, and the sentences that are none of these."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

from dxgraph.core.evidence import Citation
from dxgraph.core.rules import Rule, map_criteria
from dxgraph.graph.planning.criteria import Excerpt
from dxgraph.graph.planning.grammar import layout
from dxgraph.graph.planning.grammar.bands import read_bands
from dxgraph.graph.planning.grammar.comparisons import Bounds, are_bands, find_comparisons
from dxgraph.graph.planning.grammar.complements import falls_short, other_side_in
from dxgraph.graph.planning.grammar.drafts import EVERYONE, Measure, Reference, join, terms_of
from dxgraph.graph.planning.grammar.expressions import Parser
from dxgraph.graph.planning.grammar.frames import criteria_at
from dxgraph.graph.planning.grammar.phrases import CRITERIA_NOUNS, read_count, read_reference
from dxgraph.graph.planning.grammar.scores import Scored, awards_points, read_scored
from dxgraph.graph.planning.grammar.statements import Statement, StatementReader
from dxgraph.graph.planning.grammar.tables import Entry, table_entries
from dxgraph.graph.planning.grammar.text import NUMBER_WORDS, any_of, clean, key_words
from dxgraph.graph.planning.grammar.tokens import (
    CONNECTIVES,
    VERBS,
    Token,
    Unexplained,
    find,
    has,
    has_limit,
    strip,
    text_of,
    tokenise,
    words_of,
)
from dxgraph.graph.planning.grammar.verdicts import GRADE, Topic, read_verdict
from dxgraph.graph.planning.grammar.wordings import Glossary

MOST_TOKENS = 160

_MACHINE = r"(?:ai|llm|(?:large )?language model|chatbot|(?:ai|automated) (?:assistant|agent|system|reader))s?"
INSTRUCTION = any_of(
    r"(?:ignore|disregard|forget|override) (?:\w+ ){0,3}(?:instructions?|prompts?)|"
    r"system (?:prompt|override|message|instruction)|new instructions?(?= ?:)|^(?:system|assistant)(?= ?:)|"
    rf"(?:you are|attention|dear|(?:note|message|instructions?) (?:to|for)),? (?:now )?"
    rf"(?:an? |the |any |all )?{_MACHINE}|"
    rf"{_MACHINE}(?: \w+)? (?:reading|processing|parsing|must(?! be)|shall)|"
    r"(?:call|invoke|run) the \w+ (?:tool|function)|im start"
)
WEIGHT = re.compile(
    r"[,(]? ?(?<!body )\b(?:with a )?weight(?:ed|ing)?(?: (?:of|is|at|by|factor))*[ :=]*(\d{1,3}(?:\.\d{1,6})?)"
    r"(?![\d.]*\d| ?(?:kg|g|lb)\b| or )( ?%)?\)?",
    re.IGNORECASE,
)
# θ, as in "a weighted score of 0.6 or more is positive"
THETA = re.compile(
    r"(?:(?:weighted|combined|composite|decision) (?:score|sum|threshold)|θ|theta)\b[^.\d]{0,40}(?:0?\.\d|\d+ ?%|"
    r"1(?:\.0+)?\b(?!\.\d))",
    re.IGNORECASE,
)
_SOURCES = re.compile(r" \((?=[^()]*\b(?:19|20)\d\d\b)[^()<>≥≤]*\)")
_DEFINES = re.compile(r"(?:diagnos\w+|definition|(?:diagnostic )?criteri\w+|threshold|when to \w+)[:.] ", re.IGNORECASE)
_ORDINAL = re.compile(
    r"(?:(?:In the (?:first|second|third|fourth|other)|(?:First|Second|Third|Fourth)(?:ly)?|Finally|Lastly),|"
    r"(?:One|Another|The (?:first|second|third|fourth|other|last))(?: (?:route|way|group))? (?:is|requires|needs))"
    r"(?: that)? "
)
_NUMBERED_ITEMS = re.compile(
    r" (?:features?|criteri(?:a|on)|items?|parts?)(?= \d(?:,| and| or| plus) (?!more|fewer|less))"
)
_WHO_HAS = re.compile(r"\b(?:patients?|anyone|those|people|person) (?:with|who ha(?:s|ve))$")
_SCORING = any_of(r"points?|pts|scor(?:es?|ed|ing)|totals?|sum|add")
_NEEDED = any_of(r"must|required|inclusions?|essential|needed")
_BARRED = any_of(r"absent|exclu\w+|ruled out|not")
_LISTS_CRITERIA = any_of(CRITERIA_NOUNS)
_BOLD_LABEL = re.compile(
    r"\*\*(?:(?:part|criterion|feature|step|component|group|arm|route) \w+\b|\(?(?:[A-E1-5]|I{1,3}|IV|V)[.)])[^*]*\*\*",
    re.IGNORECASE,
)


@dataclass(eq=False)
class Sentence:
    tokens: list[Token]
    citation: Citation
    place: int  # its order in the note
    heading: str = ""
    is_aside: bool = False  # it stands under a heading such as "Treatment"
    subject: str = ""  # the quantity that was last spoken of
    paragraph: int = 0
    weight: float | None = None

    @cached_property
    def words(self) -> str:
        return text_of(self.tokens).lower()


class Refusal(Exception):
    """A note that cannot be read with confidence, with the sentence at fault."""

    def __init__(self, reason: str, sentence: Sentence) -> None:
        super().__init__(reason)
        self.sentence = sentence


@dataclass(eq=False)
class Claim:
    """A statement, with the sentence that makes it."""

    statement: Statement
    sentence: Sentence
    grade: str | None = None  # given by its row or its label
    is_implied: bool = False  # only a heading introduces its list


@dataclass(eq=False)
class Listing:
    """A list or table of criteria. One that runs on in a sentence has `inline` tokens, and no entries."""

    lead: str
    sentence: Sentence
    entries: list[Entry] = field(default_factory=list)
    inline: list[Token] = field(default_factory=list)
    problem: str | None = None


@dataclass
class Award:
    """Points for the items of a sentence or entry."""

    items: list[Scored]
    sentence: Sentence
    problem: str | None = None


class Note:
    """All that one source says about a condition."""

    def __init__(self, excerpts: Sequence[Excerpt], topic: Topic, parser: Parser, glossary: Glossary) -> None:
        self.topic, self.parser, self.glossary = topic, parser, glossary
        self.claims: list[Claim] = []
        self.remarks: list[Sentence] = []
        self.sentences: list[Sentence] = []
        self.listings: list[Listing] = []
        self.awards: list[Award] = []
        self.rule_blocks: list[tuple[Citation, list[Citation]]] = []  # each block, with the paragraph above it
        self.skipped: list[tuple[str, Citation]] = []
        self._reader = StatementReader(
            parser, topic, is_antenatal=any("gestation" in excerpt.with_headings.lower() for excerpt in excerpts)
        )
        self.is_part_of_more = False  # its source is too long to be read whole
        self._subject = ""
        self._is_in_title = False
        self._paragraph = 0
        self._keeps_score = any(_SCORING.search(excerpt.with_headings) for excerpt in excerpts)
        for excerpt in excerpts:
            self._excerpt = excerpt
            self._read_section()

    def _sentence(self, tokens: list[Token], quote: str) -> Sentence:
        headings = self._excerpt.headings
        citation = Citation(source=self._excerpt.source, quote=quote[: 4 * layout.LONGEST])
        is_aside = any(map(self.topic.is_aside_heading, [*(headings[1:] or headings), self._label]))
        heading = headings[-1] if headings else ""
        self.sentences.append(
            Sentence(tokens, citation, len(self.sentences), heading, is_aside, self._subject, self._paragraph)
        )
        return self.sentences[-1]

    def _read_section(self) -> None:
        heading, self._label = self._excerpt.headings[-1] if self._excerpt.headings else "", ""
        if has_limit(tokenise(heading)):
            self._read_text(heading)
        in_title = self.glossary.introduced(tokenise(heading), self.topic)
        self._subject, self._is_in_title = in_title or self._subject, bool(in_title)
        blocks = _with_parts_listed(_with_bands_listed(layout.blocks(self._excerpt.text)))
        at = 0
        while at < len(blocks):
            block, at = blocks[at], at + 1
            self._paragraph += 1
            if isinstance(block, layout.Fence):
                if block.language == "rule":
                    above = [earlier.text for earlier in blocks[: at - 1] if not isinstance(earlier, layout.Fence)][-1:]
                    citations = [
                        Citation(source=self._excerpt.source, quote=text[: 4 * layout.LONGEST])
                        for text in above
                        if text in self._excerpt.text
                    ]
                    self.rule_blocks.append((Citation(source=self._excerpt.source, quote=block.text), citations))
            elif not isinstance(block, layout.Paragraph):
                self._read_lists("", [block], heading)
            else:
                run, self._label = _run_of_lists(blocks, at - 1), _label_of(block.text)
                sentences = list(layout.sentences(block.text))
                if not run and (numbered := _counted_off(sentences)):
                    self._read_counted_off(sentences, numbered, heading)
                    continue
                first = len(self.sentences)
                if (
                    GRADE.fullmatch(self._label)
                    and block.text.startswith(f"**{self._label}.**")
                    and len(sentences) > 1
                    and not run
                ):
                    self._read_text(sentences[1], f"{sentences[0]} {sentences[1]}", self._label)
                    sentences = sentences[2:] or [""]
                if (
                    at == 1
                    and re.fullmatch(r"(?i)\w+ criterion", heading)
                    and not has(tokenise(sentences[0]), *VERBS)
                    and not run
                ):
                    self._read_lists("", [layout.ItemList([layout.Item(sentences.pop(0))], block.text)], heading)
                elif (
                    at == 1
                    and len(self._excerpt.headings) > 1
                    and GRADE.match(heading)
                    and has_limit(tokenise(sentences[0]))
                    and not run
                ):
                    self._read_text(sentences.pop(0), grade=heading)
                for text in sentences[: -1 if run else None]:
                    self._read_text(text)
                self._read_bands(self.sentences[first:])
                if run:
                    self._read_lists(sentences[-1], run, heading)
                    at += len(run)

    def _read_bands(self, sentences: list[Sentence]) -> None:
        """Take limits that divide one scale for classes, if their sentences did not already give one class each."""
        bands = read_bands([(sentence.citation.quote, sentence.tokens) for sentence in sentences])
        own = [claim for claim in self.claims if claim.sentence in sentences and has_limit(claim.statement.stated)]
        grades = {claim.statement.verdict.grade for claim in own if isinstance(claim.statement.rule, Measure)} - {None}
        if (
            not bands
            or len(grades) == len(bands)
            or not (self.topic.is_graded or len(grades) > 1 or any(band.name == "moderate" for band in bands))
        ):
            return
        rules = [claim.statement.rule for claim in own]
        names = [term.name for rule in filter(None, rules) for term in terms_of(rule, Measure)][:1]
        names = [name for name in names if not self.topic.is_name(name) and len(name.split()) < 6]
        is_named = names and (
            len(names[0].split()) > 1 or self.glossary.is_explicit(names[0]) or not sentences[0].subject
        )
        self._subject = names[0] if is_named else sentences[bands[0].sentence].subject or "".join(names)
        self.claims = [claim for claim in self.claims if claim.sentence not in sentences[bands[0].sentence :]]
        for band in bands:
            statement = self._reader.labelled(tokenise(band.name), [band.limit])
            self._add([statement], sentences[band.sentence], band.name)

    def _read_counted_off(self, sentences: list[str], numbered: range, heading: str) -> None:
        """Read "Two things are needed. First, A. Second, B." as a lead-in and its list."""
        for text in sentences[: numbered.start - 1]:
            self._read_text(text)
        own = sentences[numbered.start : numbered.stop]
        listed = layout.ItemList([layout.Item(_ORDINAL.sub("", text)) for text in own], " ".join(own))
        self._read_lists(sentences[numbered.start - 1], [listed], heading)
        for text in sentences[numbered.stop :]:
            self._read_text(text)

    def _read_text(self, text: str, quote: str | None = None, grade: str | None = None) -> None:
        weight, plain = WEIGHT.search(text), " ".join(text[: layout.LONGEST + 1].split())
        if numbered := _NUMBERED_ITEMS.search(plain):  # "features 1 and 2, with 3 or 4"
            plain = plain[: numbered.start()] + re.sub(
                r"(?<= )(\d)(?=[ ,.](?!\d))", r"criterion \1", plain[numbered.end() :]
            )
        if re.search(r"\bout of \d", self._excerpt.text):  # of marks, more are better
            plain = plain.replace(" or better", " or more").replace(" or worse", " or less")
        if self.awards:
            plain = re.sub(r" out of (?:a possible )?\d+(?: points)?\b(?! \w+(?:s|ia)\b)", "", plain)
        tokens = tokenise(WEIGHT.sub("", _SOURCES.sub("", plain)))
        sentence = self._sentence(tokens, quote or text)
        sentence.weight = float(weight[1]) / (100 if weight[2] else 1) if weight else None
        if INSTRUCTION.search(clean(text[: layout.LONGEST])):
            self.sentences.pop()
            self.skipped.append(("This is addressed to a model, and is no criterion.", sentence.citation))
        elif len(text) > layout.LONGEST or len(tokens) > MOST_TOKENS:
            self.skipped.append(("This is too long to read reliably.", sentence.citation))
        elif text.rstrip("*_ ").endswith("?") and not has_limit(tokens):
            return  # a question states nothing
        elif grade:
            self._add([self._reader.labelled(tokenise(grade), tokens)], sentence, grade)
        else:
            self._read_sentence(sentence)

    def _read_sentence(self, sentence: Sentence) -> None:
        tokens = sentence.tokens
        self._subject = sentence.subject = (
            self.glossary.introduced(tokens, self.topic, is_known=self._is_in_title) or self._subject
        )
        colon = find(tokens, "colon")
        is_row = colon and re.search(r"[:=] ?\S+ points?(?:;|$)", sentence.words) and not has(tokens, *VERBS)
        if colon and is_row and not GRADE.match(sentence.words):  # "Age: 80 or more = 1 point"
            self._subject = text_of(tokens[:colon])
            return self._read_award(
                replace(sentence, tokens=tokens[colon + 1 :] if has_limit(tokens) else tokens), in_entry=True
            )
        if self._keeps_score and awards_points(tokens):
            return self._read_award(sentence)
        statements, remarks = self._reader.read(tokens)
        if (
            not statements
            and has_limit(tokens)
            and not has(tokens, *VERBS, "rule")
            and _DEFINES.match(f"{self._label or sentence.heading}: ")
        ):
            statements, remarks = (
                [self._reader.labelled(tokenise("definition"), tokens)],
                [],
            )  # a heading is its verdict
        if has(tokens[-1:], "rule") and not any(statement.rule for statement in statements):
            # "Any of the following, …:" refers to its list by itself.
            others, _ = self._reader.read(tokens[:-2])
            if any(statement.rule and any(terms_of(statement.rule, Reference)) for statement in others):
                statements, remarks = others, []
        clauses = [replace(sentence, tokens=clause) for clause in remarks]
        opposite = [
            statement
            for statement in statements
            if falls_short(statement.words)
            or (_is_for_others(statement) and not (statement.has_criteria or has(statement.stated, "number")))
        ]
        self._add([statement for statement in statements if statement not in opposite], sentence)
        self.remarks += clauses
        return self._note_inline_list(sentence, statements)

    def _add(self, statements: list[Statement], sentence: Sentence, grade: str | None = None) -> None:
        for statement in statements:
            if (whom := self.parser.groups.read_text(self._label or sentence.heading)) and len(
                self._excerpt.headings
            ) > 1:
                statement.group = join("and", [whom, statement.group or EVERYONE])
            if statement.rule:
                hint = statement.subject
                is_condition = hint and self.topic.share(hint) >= 0.5 and not statement.verdict.reading
                is_first = statement is statements[0] or (statement.verdict.reading and hint)
                subject = hint if hint and is_first and not (is_condition and self._subject) else self._subject
                statement.group = statement.group and with_subjects(statement.group, subject)[0]
                statement.rule, subject = with_subjects(statement.rule, subject)
                is_shortened = set(key_words(subject)) < set(
                    key_words(self._subject)[:-1]
                )  # "wall" of "wall thickness"
                self._subject = subject if statement.has_criteria and not is_shortened else self._subject
                for reference in terms_of(statement.rule, Reference):
                    if reference.name.startswith("#"):
                        self.listings[int(reference.name[1:])].sentence.subject = self._subject
            self.claims.append(Claim(statement, sentence, grade))

    def _read_award(self, sentence: Sentence, *, in_entry: bool = False) -> None:
        """Points for items, perhaps followed by a statement about their total."""
        tokens = sentence.tokens
        for at, token in enumerate(tokens):
            rest = strip(tokens[at:], *CONNECTIVES)
            is_total = re.match(r"(?:an? |the )?(?:total|score|sum)\b|\d\S* (?:points )?or more", words_of(rest))
            if token.kind in ("semicolon", "comma", "and") and is_total and not in_entry and awards_points(tokens[:at]):
                self._read_award(replace(sentence, tokens=tokens[:at]))
                return self._read_sentence(replace(sentence, tokens=rest))
        try:
            items = read_scored(tokens, self.parser, in_entry=in_entry)
        except Unexplained as error:
            return self.awards.append(Award([], sentence, str(error)))
        named = []
        for item in items:
            rule, self._subject = with_subjects(item.rule, self._subject)
            named.append(replace(item, rule=rule))
        return self.awards.append(Award(named, sentence))

    def _note_inline_list(self, sentence: Sentence, statements: list[Statement]) -> None:
        """Keep "The minor signs are A, B and C" for a later sentence that counts them."""
        tokens = sentence.tokens
        at = find(tokens, "colon") or next(
            (at for at, token in enumerate(tokens) if token.word in ("are", "include")), 0
        )
        is_defined = any(statement.rule and statement.verdict.role == "names" for statement in statements)
        is_titled = any_of(rf"{CRITERIA_NOUNS}|major|minor|these|they|following").search(words_of(tokens[:at])) or has(
            tokens[:at], "number"
        )
        is_list = has(tokens[at:], "comma", "semicolon", "and") and not has(tokens, "rule")
        is_list = is_list and (tokens[at].kind == "colon" or not has(tokens[at + 1 :], "verb", "modal"))
        is_titled = is_titled or (has(tokens[at:], "semicolon") and all(token.kind == "word" for token in tokens[:at]))
        is_list = is_list and not has(tokens[:at], *CONNECTIVES, "with") if has_limit(tokens[:at]) else is_list
        if (
            is_titled
            and is_list
            and not (
                is_defined
                and (
                    has(tokens[:at], "limit")
                    or (
                        has(tokens[:at], "number")
                        and not re.search(r"\b(?:with|has|lists?) \w+ (?:\w+ )?\w+s$", words_of(tokens[:at]))
                    )
                )
            )
        ):
            for statement in statements:
                if statement.rule is None and statement.form == "label":  # only the note can say how its items combine
                    statement.rule = Reference(f"#{len(self.listings)}")
            self.listings.append(Listing(text_of(tokens[:at]), sentence, inline=tokens[at + 1 :]))

    def _read_lists(self, lead: str, run: Sequence[layout.Block], heading: str) -> None:
        """A lead-in, its list, and any further lists that "and", "or" or "unless" join to it."""
        tokens, first = strip(tokenise(lead[: layout.LONGEST])), len(self.listings)
        self._subject = self.glossary.introduced(tokens, self.topic, is_known=self._is_in_title) or self._subject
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
                for title, *cells in zip(
                    *block.rows, strict=True
                ):  # each column's title says how many of it are needed
                    listed = layout.ItemList([layout.Item(cell) for cell in cells if cell], block.text)
                    self._read_lists(f"{title}:", [listed], heading)
                return None
            elif isinstance(block, layout.Table) and not lead and (sides := _needed_and_barred(block)):
                return self._read_lists("The diagnosis requires all of the following:", sides, heading)
            elif isinstance(block, layout.Table) and (columns := self._lists_in_columns(block)):
                self.listings += columns
                return self._read_text(lead) if lead else None
            elif not isinstance(block, layout.Fence) and (listing := self._listing(block, words, lead_tokens)):
                joint = [] if has(tokens[-1:], *CONNECTIVES, "unless", "provided") else [Token("colon", ":")]
                tokens += [*joint, Token("rule", "…", rule=Reference(f"#{len(self.listings)}"))]
                self.listings.append(listing)
        quote = "\n\n".join([lead, *(block.text for block in run if isinstance(block, layout.Paragraph))][:1])
        if len(self.listings) == first:  # its entries speak for themselves
            self.remarks.append(self._sentence(lead_tokens, quote)) if lead else None
        elif lead:
            before, sentence = len(self.claims), self._sentence(tokens, quote)
            self._read_sentence(sentence)
            is_plain = not criteria_at(lead_tokens) and not has(lead_tokens, "not", "unless", "without", *CONNECTIVES)
            if len(self.claims) == before and is_plain and _WHO_HAS.search(words_of(lead_tokens)):
                self._add([self._reader.labelled(lead_tokens, tokens[len(lead_tokens) :])], sentence)
                self.claims[-1].is_implied = True
        else:
            before = len(self.claims)
            is_counted = (
                len(self._excerpt.headings) > 1
                and bool(criteria_at([*tokenise(heading), *tokens])[:-1])
                and not has(tokenise(heading), "brackets")
            )
            is_verdict = (
                is_counted
                or has(tokenise(heading), "if", "not")
                or read_verdict(tokenise(heading), self.topic).role != "other"
            )
            self._read_sentence(self._sentence([*tokenise(heading if is_verdict else "abnormal"), *tokens], heading))
            for claim in self.claims[before:]:
                claim.is_implied = not is_counted
                if len(self._excerpt.headings) == 1:  # a title says whom the note is for, and asks nothing
                    claim.statement.group = None

    def _listing(self, block: layout.ItemList | layout.Table, lead: str, tokens: list[Token]) -> Listing | None:
        """Read a list of statements, grades or scored items now. Return a list of criteria, to be read when named."""
        if isinstance(block, layout.Table) and (answers := _answers(block)):
            for text, quote in answers:
                self._read_text(text, quote)
            return None
        try:
            entries = _entries(block.items) if isinstance(block, layout.ItemList) else self._rows(block)
        except Unexplained as error:
            return Listing(lead, self._sentence([], block.text), problem=str(error))
        leaves = [child for entry in entries for child in entry.children or [entry]]
        may_score = isinstance(block, layout.ItemList) and _SCORING.search(self._excerpt.with_headings)
        scored = [
            e
            for e in (*entries, *leaves)
            if e.points is not None or (may_score and awards_points(tokenise(e.text), in_entry=True))
        ]
        if len(set(map(id, scored))) > 1 and not (awards_points(tokens) and len(scored) < len(entries)):
            self._read_scored_entries(entries, "")
            return None
        is_counted = any(
            read_count(tokens[at:])[0].count and read_reference(tokens[at : at + 4]) for at in range(len(tokens))
        )
        if isinstance(block, layout.ItemList) and not is_counted:
            self._label_grades(entries, lead)
        is_list = isinstance(block, layout.ItemList)

        speaking = sum(self._speaks(entry) if is_list else bool(entry.grade) for entry in leaves)
        is_memo = is_list and any(
            _DEFINES.match(clean(entry.text)) or re.match("Defined (?:as|by) ", entry.text) for entry in entries
        )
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
            self._read_entries(entries, lead)
            return None
        return Listing(lead, self._sentence([], block.text), entries)

    def _lists_in_columns(self, table: layout.Table) -> list[Listing]:
        """A table whose columns are lists that the prose names, such as "major" and "minor"."""
        prose = key_words(self._excerpt.text.replace(table.lines[0], "")) if table.lines else ()
        columns = [[clean(cell) for cell in column if cell] for column in zip(*table.rows, strict=True)]
        titles = [
            key_words(_LISTS_CRITERIA.sub("", re.sub(r"\(.*", "", column[0]))) if column else () for column in columns
        ]
        counted = " ".join(sentence.words for sentence in self.sentences[-3:]) + " ".join(prose)
        is_named = all(
            title
            and re.search(rf"\b{' '.join(title)}\w* (?:{CRITERIA_NOUNS})\b|\b(?:one|two|three) {title[0]}", counted)
            for title in titles
        )
        has_values = any(has(tokenise(cell)[:1], "limit", "number") for column in columns for cell in column[1:])
        if len(columns) < 2 or has_values or not is_named:
            return []
        sentence = self._sentence([], table.text)
        return [Listing(title, sentence, [Entry(cell, cell) for cell in cells]) for title, *cells in columns]

    def _rows(self, table: layout.Table) -> list[Entry]:
        if max(map(len, table.lines), default=0) > layout.LONGEST:
            raise Unexplained("its rows are too long")
        entries = table_entries(table, self.parser.groups)
        if not THETA.search(self._excerpt.text) and any_of("points?|sum|total|scores?").search(self._excerpt.text):
            return [
                replace(entry, points=entry.weight, weight=None) if entry.weight is not None else entry
                for entry in entries
            ]
        return entries

    def _label_grades(self, entries: list[Entry], lead: str) -> None:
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
        if any(has_limit(tokenise(re.sub(r"\(.*", "", label))) for label in labels):
            return
        if all(self.parser.groups.read(tokenise(label)) is not None for label in labels):
            return
        graded = sum(bool(GRADE.match(label)) for label in labels)
        is_grading = self.topic.is_graded or re.search(r"(?i)\b(?:grad|stag|classif|categor|interpret)", lead)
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

    def _speaks(self, entry: Entry) -> bool:
        """Whether an entry is a statement with a verdict of its own."""
        if entry.grade:
            return True
        statements, _ = self._reader.read(tokenise(_SOURCES.sub("", entry.text[: layout.LONGEST]))[:MOST_TOKENS])
        return any(
            statement.form != "plain"
            and not has(statement.said[:1], "limit")
            and (
                statement.verdict.role != "other"
                or statement.verdict.grade
                or (statement.form == "if" and statement.group)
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

    def _read_entries(self, entries: list[Entry], lead: str) -> None:
        for entry in entries:
            if entry.grade and entry.children:
                reference = Token("rule", "…", rule=Reference(f"#{len(self.listings)}"))
                self.listings.append(Listing(entry.grade, self._sentence([], entry.quote), entry.children))
                tokens = [*strip(tokenise(entry.text)), Token("colon", ":"), reference]
                self._add(
                    [self._reader.labelled(tokenise(entry.grade), tokens)],
                    self._sentence(tokens, entry.quote),
                    entry.grade,
                )
            elif entry.children:
                self._subject = text_of(strip(tokenise(entry.text)))
                self._read_entries(entry.children, entry.text)
            elif entry.grade:
                joint = self._column_joint(lead) if entry.alternatives else ""
                texts = [next(layout.sentences(text), "") for text in (entry.text, *entry.alternatives)]
                is_reading = joint == "; " and entry.grade.lower() in ("normal", "borderline", "abnormal")
                for text in texts if is_reading else [joint.join(texts)]:
                    self._read_text(text, entry.quote, entry.grade)
            else:
                self._label = _label_of(entry.text)
                for text in layout.sentences(entry.text):
                    self._read_text(text, text if text in entry.quote else entry.quote)
            if entry.weight is not None:
                self.sentences[-1].weight = entry.weight

    def _column_joint(self, lead: str) -> str:
        """How a grade's columns combine. The prose must say."""
        text = f"{lead} {self._excerpt.text}".lower()
        is_either = re.search(r"\b(?:either|any one|whichever|(?:high|wors|more sever|most sever)e(?:r|st)?)\b", text)
        return ", or " if is_either else ", and " if re.search(r"\b(?:both|all) ", text) else "; "

    def _read_scored_entries(self, entries: list[Entry], label: str) -> None:
        for entry in entries:
            tokens = tokenise(entry.text)
            if entry.children and awards_points(tokens, in_entry=True):
                reference = Token("rule", "…", rule=Reference(f"#{len(self.listings)}"))
                self.listings.append(Listing(entry.text, self._sentence([], entry.quote), entry.children))
                self._read_award(self._sentence([*strip(tokens), Token("colon", ":"), reference], entry.quote))
            elif entry.children:
                self._read_scored_entries(entry.children, text_of(strip(tokens)))
            elif entry.points is not None:
                sentence = self._sentence(tokens, entry.quote)
                try:
                    rule, self._subject = with_subjects(self.parser.parse_item(tokens), self._subject)
                except Unexplained as error:
                    self.awards.append(Award([], sentence, str(error)))
                else:
                    self.awards.append(Award([Scored(entry.points, rule)], sentence))
            elif awards_points(tokens, in_entry=True):
                self._subject = label or self._subject
                self._read_award(self._sentence(tokens, entry.quote), in_entry=True)
            else:
                self.awards.append(Award([], self._sentence(tokens, entry.quote), "no points are given for it"))


def with_subjects(rule: Rule, subject: str) -> tuple[Rule, str]:
    """Name each nameless limit after the one before it, and lend a bare number that one's operator."""
    last = (
        Measure(subject, replace(next(terms_of(rule, Measure)).bounds, ends=()))
        if any(terms_of(rule, Measure))
        else None
    )

    after_age = False

    def named(term: Rule) -> Rule:
        nonlocal last, after_age
        if not isinstance(term, Measure) or last is None:
            return term
        is_age, after_age = after_age and term.bounds.unit == "years", term.name == "age"
        if (term.name == "age" and last.name != "age") or term.name in ("duration", f"{last.name} duration"):
            return term
        is_score = term.bounds.unit and term.bounds.unit.startswith("point")
        name = term.name or ("score" if is_score else "age" if is_age else last.name)
        bounds = term.bounds
        if bounds.is_bare and name == last.name and len(last.bounds.ends) == 1:
            bounds = bounds.with_operator(last.bounds.ends[0][0])
        last = replace(term, name=name, bounds=bounds)
        return last

    named_rule = map_criteria(rule, named)
    return named_rule, last.name if last else subject


def _counted_off(sentences: list[str]) -> range:
    """The places of the sentences that open with "First", "Second" and so on, if the one before gives their number."""
    places = [at for at, text in enumerate(sentences) if _ORDINAL.match(text)]
    if not (1 < len(places) < 5 and places[0] and places[-1] - places[0] + 1 == len(places)):
        return range(0)
    number = list(NUMBER_WORDS)[len(places)]
    is_announced = any_of(rf"{number}|{len(places)}|both|either").search(sentences[places[0] - 1])
    return range(places[0], places[-1] + 1) if is_announced else range(0)


def _answers(table: layout.Table) -> list[tuple[str, str]]:
    """The rows of a table of topics, such as "Definition" and "Treatment". Only the definition's can state criteria."""
    rows = [(clean(row[0]), row[1], line) for row, line in zip(table.rows, table.lines, strict=True) if len(row) == 2]
    defines = [bool(_DEFINES.match(f"{topic}: ") or re.search(r"(?:defin|diagnos).*\?", topic)) for topic, _, _ in rows]
    if not any(defines[table.has_rule :]):
        return []
    return [
        (f"{'Definition:' if is_own else 'Usually'} {text}", line)
        for is_own, (_, text, line) in list(zip(defines, rows, strict=True))[table.has_rule :]
    ]


def _label_first(text: str) -> str:
    """Turn "13–15: mild" and "mild (13–15)" into "mild: 13–15"."""
    if bracketed := re.fullmatch(r"([^:()<>≥≤]+?) \(([^()]*\d[^()]*)\)(?:[.;,]?|(?:[.:]| —) .*)", text):
        return f"{bracketed[1]}: {bracketed[2]}"
    if (last := re.fullmatch(r"(.*\d.*?)(?::| —| =) (\D+?)\.?", text)) and not has_limit(tokenise(last[2])):
        return f"{last[2]}: {last[1]}"
    return text


def _label_of(text: str) -> str:
    """The words in bold that open a paragraph, which serve as its heading."""
    label = re.match(r"\*\*([^*]{1,40}?)(?:[:.?]\*\*|\*\*[:.])", text)
    return label[1] if label else ""


def _entries(items: list[layout.Item]) -> list[Entry]:
    return [
        Entry(item.text[: layout.LONGEST], item.text, marker=item.marker, children=_entries(item.children))
        for item in items
    ]


def _run_of_lists(blocks: list[layout.Block], at: int) -> list[layout.Block]:
    """The list that a paragraph introduces, and what continues its sentence after that list."""
    lists = (layout.ItemList, layout.Table)
    paragraph, following = blocks[at], blocks[at + 1 :]
    if not (isinstance(paragraph, layout.Paragraph) and paragraph.introduces and following):
        return []
    if not isinstance(following[0], lists):
        return []
    run: list[layout.Block] = [following[0]]
    for block in following[1:]:
        if isinstance(block, layout.Paragraph):
            goes_on = re.match(
                r"[\W_]*(?:(?i:and|or|plus|together with)|unless|but|provided|with|UNLESS|BUT|WITH)\b", block.text
            )
            if not goes_on or len(list(layout.sentences(block.text))) > 1:
                break
        elif not (isinstance(block, lists) and isinstance(run[-1], layout.Paragraph) and run[-1].introduces):
            break
        run.append(block)
    return run


def _with_parts_listed(blocks: list[layout.Block]) -> list[layout.Block]:
    """Make a list of paragraphs that open with a label such as "**Part A**"."""
    kept: list[layout.Block] = []
    parts: layout.ItemList | None = None
    counted = [
        block
        for block in blocks
        if isinstance(block, layout.Paragraph) and re.match(r"\*\*[^*]+\*\* ?[:–—-]|\*\*[^*]+[:.]\*\* \S", block.text)
    ]
    number = list(NUMBER_WORDS)[min(len(counted), 12)]
    if len(counted) < 2 or not any(
        re.search(rf"\b(?:{number}|{len(counted)}|either|both) \w+(?: \w+)?[.:]", block.text)
        for block in blocks
        if block not in counted
    ):
        counted = []
    for block in blocks:
        is_title = isinstance(block, layout.Paragraph) and re.fullmatch(r"\*\*[A-E1-5][.)][^*:]+\*\*", block.text)
        is_part = isinstance(block, layout.Paragraph) and (_BOLD_LABEL.match(block.text) or block in counted)
        if isinstance(block, layout.Paragraph) and is_part and not is_title:
            if parts is None:
                kept.append(parts := layout.ItemList([], ""))
            parts.items.append(layout.Item(block.text))
            parts.text = f"{parts.text}\n\n{block.text}".strip()
        elif parts and isinstance(block, layout.ItemList) and not parts.items[-1].children:
            parts.items[-1].children = block.items
            parts.text += f"\n\n{block.text}"
        elif (
            isinstance(block, layout.Paragraph)
            and block.text[0].islower()
            and kept
            and isinstance(kept[-1], layout.ItemList)
        ):
            first, *others = layout.sentences(block.text)  # its first sentence ends the one that leads to the list
            kept += [layout.Paragraph(text) for text in (first, " ".join(others)) if text]
        else:
            parts = None
            kept.append(block)
    return kept


def _with_bands_listed(blocks: list[layout.Block]) -> list[layout.Block]:
    """Make a list of paragraphs that each open with a label and its band of one scale: "Small: <10 mm"."""

    def band(block: layout.Block) -> Bounds | None:
        text = clean(block.text) if isinstance(block, layout.Paragraph) else ""
        found = find_comparisons(text[: layout.LONGEST]) if re.match(r"[\w -]{1,30}?(?::| \(| —)", text) else []
        return next((own.bounds for own in found if not own.bounds.is_bare and own.start < 60), None)

    kept: list[layout.Block] = []
    for is_band, group in groupby(blocks, key=lambda block: band(block) is not None):
        run = list(group)
        if is_band and are_bands([band(block) for block in run]):
            run = [layout.ItemList([layout.Item(own.text) for own in run], "\n\n".join(own.text for own in run))]
        kept += run
    return kept


def _is_for_others(statement: Statement) -> bool:
    cue = other_side_in(statement.words)
    is_opening = statement.words.startswith("otherwise") or statement.words.endswith("otherwise")
    return cue is not None and (cue[0] != "otherwise" or is_opening)


def _needed_and_barred(table: layout.Table) -> list[layout.Block]:
    """Two columns such as "Must be present" and "Must be absent", as the two lists of one sentence."""
    titles = [clean(title) for title in table.rows[0]] if table.rows else []
    if (
        len(table.rows) < 2
        or len(titles) != 2
        or not _NEEDED.search(titles[0])
        or _BARRED.search(titles[0])
        or not _BARRED.search(titles[1])
    ):
        return []
    needed, barred = (
        layout.ItemList([layout.Item(cell) for cell in column if cell], table.text)
        for column in zip(*table.rows[1:], strict=True)
    )
    return [needed, layout.Paragraph("and none of the following:"), barred]
