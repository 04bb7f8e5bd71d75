"""A note's sentences, read one by one into its claims, remarks and points."""

import re
from collections.abc import Sequence
from dataclasses import replace

from dxgraph.core.evidence import Citation
from dxgraph.graph.planning.criteria import Excerpt
from dxgraph.graph.planning.grammar import layout
from dxgraph.graph.planning.grammar.bands import read_bands
from dxgraph.graph.planning.grammar.complements import falls_short, other_side_in
from dxgraph.graph.planning.grammar.drafts import EVERYONE, Measure, Reference, join, terms_of, with_subjects
from dxgraph.graph.planning.grammar.note import Award, Claim, Listing, Note, Sentence
from dxgraph.graph.planning.grammar.rewording import clean
from dxgraph.graph.planning.grammar.scores import awards_points, read_scored
from dxgraph.graph.planning.grammar.statements import Statement, StatementReader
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
from dxgraph.graph.planning.grammar.verdicts import GRADE
from dxgraph.graph.planning.grammar.vocabulary import CRITERIA_NOUNS
from dxgraph.graph.planning.words import any_of, key_words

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
_HAS_A_TOTAL = re.compile(r"(?i)\b(?:total|sum|score)\b[^.\d]{0,30}(?:[2-9]|1\d)(?!\.\d)")
_WEIGHS = re.compile(
    r"\b(?:ha(?:ve|s)|carr(?:y|ies)|(?:is|are) given) a weight(?:ing)? of (\d)(?!\.?\d| ?(?:kg|g|lb)\b)"
)
SCORING = any_of(r"points?|pts|scor(?:es?|ed|ing)|totals?|sum|add|tally")
# A citation in brackets, or the strength of a recommendation
SOURCES = re.compile(
    r" \((?=[^()]*\b(?:(?:19|20)\d\d|GRADE [12][A-D]|[Ll]evel (?:of evidence:? )?[A-C]|recommendation)\b)[^()<>≥≤]*\)"
)
_NUMBERED_ITEMS = re.compile(
    r" (?:features?|criteri(?:a|on)|items?|parts?)(?= \d(?:,| and| or| plus) (?!more|fewer|less))"
)


class ProseReader:
    """Adds sentences to a note, and keeps track of where in it they stand."""

    def __init__(self, note: Note, excerpts: Sequence[Excerpt]) -> None:
        texts = " ".join(excerpt.with_headings for excerpt in excerpts)
        self.note, self.excerpt = note, excerpts[0]
        self.statements = StatementReader(note.parser, note.topic, is_antenatal="gestation" in texts.lower())
        self.subject = ""  # the quantity that was last spoken of
        self.label = ""  # the words in bold that open the paragraph
        self.is_in_title = False  # the heading names the subject
        self.paragraph = 0
        self.keeps_score = bool(SCORING.search(texts))

    def add_sentence(self, tokens: list[Token], quote: str) -> Sentence:
        headings = self.excerpt.headings
        citation = Citation(source=self.excerpt.source, quote=quote[: 4 * layout.LONGEST])
        is_aside = any(map(self.note.topic.is_aside_heading, [*(headings[1:] or headings), self.label]))
        is_aside = is_aside or (has(tokens[1:2], "colon") and self.note.topic.is_aside_heading(tokens[0].text))
        heading = headings[-1] if headings else ""
        self.note.sentences.append(
            Sentence(tokens, citation, len(self.note.sentences), heading, is_aside, self.subject, self.paragraph)
        )
        return self.note.sentences[-1]

    def read_bands(self, sentences: list[Sentence]) -> None:
        """Take limits that divide one scale for classes, if their sentences did not already give one class each."""
        bands = read_bands([(sentence.citation.quote, sentence.tokens) for sentence in sentences])
        own = [claim for claim in self.note.claims if claim.sentence in sentences and has_limit(claim.statement.stated)]
        grades = {claim.statement.verdict.grade for claim in own if isinstance(claim.statement.rule, Measure)} - {None}
        if (
            len(bands) < 3
            or (not self.note.topic.is_graded and any(band.name == "positive" for band in bands))
            or len(grades) == len(bands)
            or not (
                self.note.topic.is_graded
                or len(grades) > 1
                or any(band.name in ("moderate", "medium", "intermediate") for band in bands)
            )
        ):
            return
        rules = [claim.statement.rule for claim in own]
        names = [term.name for rule in filter(None, rules) for term in terms_of(rule, Measure)][:1]
        names = [name for name in names if not self.note.topic.is_name(name) and len(name.split()) < 6]
        first = sentences[bands[0].sentence].words
        names = [name for name in names if f"{name} ({bands[0].name})".lower() not in first and name != bands[0].name]
        is_named = names and (
            len(names[0].split()) > 1 or self.note.glossary.is_explicit(names[0]) or not sentences[0].subject
        )
        is_named = is_named or (names and self.note.topic.has_word(sentences[bands[0].sentence].subject))
        subjects = (own.subject for own in sentences[bands[0].sentence :: -1])
        subject = next((own for own in subjects if f"{own} ({bands[0].name})".lower() not in first), "")
        self.subject = names[0] if is_named else subject or "".join(names)
        self.note.claims = [claim for claim in self.note.claims if claim.sentence not in sentences[bands[0].sentence :]]
        for band in bands:
            statement = self.statements.labelled(tokenise(band.name), [band.limit])
            self.add_claims([statement], sentences[band.sentence], band.name)

    def read_text(self, text: str, quote: str | None = None, grade: str | None = None) -> None:
        plain = " ".join(text[: layout.LONGEST + 1].split())
        if _HAS_A_TOTAL.search(self.excerpt.text) and not THETA.search(self.excerpt.text):
            plain = _WEIGHS.sub(r"scores \1 points", plain)  # weights that are added up are points
        weight = WEIGHT.search(plain)
        if numbered := _NUMBERED_ITEMS.search(plain):  # "features 1 and 2, with 3 or 4"
            plain = plain[: numbered.start()] + re.sub(
                r"(?<= )(\d)(?=[ ,.](?!\d))", r"criterion \1", plain[numbered.end() :]
            )
        if re.search(r"\bout of \d", self.excerpt.text):  # of marks, more are better
            plain = plain.replace(" or better", " or more").replace(" or worse", " or less")
        if self.note.awards:
            plain = re.sub(r" out of (?:a possible )?\d+(?: points)?\b(?! \w+(?:s|ia)\b)", "", plain)
        tokens = tokenise(WEIGHT.sub("", SOURCES.sub("", plain)))
        sentence = self.add_sentence(tokens, quote or text)
        sentence.weight = float(weight[1]) / (100 if weight[2] else 1) if weight else None
        if INSTRUCTION.search(clean(text[: layout.LONGEST])):
            self.note.sentences.pop()
            self.note.skipped.append(("This is addressed to a model, and is no criterion.", sentence.citation))
        elif len(text) > layout.LONGEST or len(tokens) > MOST_TOKENS:
            self.note.skipped.append(("This is too long to read reliably.", sentence.citation))
        elif text.rstrip("*_ ").endswith("?") and not has_limit(tokens):
            return  # a question states nothing
        elif grade:
            self.add_claims([self.statements.labelled(tokenise(grade), tokens)], sentence, grade)
        else:
            self.read_sentence(sentence)

    def read_sentence(self, sentence: Sentence) -> None:
        tokens = sentence.tokens
        self.subject = sentence.subject = (
            self.note.glossary.introduced(tokens, self.note.topic, is_known=self.is_in_title) or self.subject
        )
        colon = find(tokens, "colon")
        is_row = colon and re.search(r"[:=] ?\S+ points?(?:;|$)", sentence.words) and not has(tokens, *VERBS)
        if colon and is_row and not GRADE.match(sentence.words):  # "Age: 80 or more = 1 point"
            self.subject = text_of(tokens[:colon])
            return self.read_award(
                replace(sentence, tokens=tokens[colon + 1 :] if has_limit(tokens) else tokens), in_entry=True
            )
        if self.keeps_score and awards_points(tokens):
            return self.read_award(sentence)
        statements, remarks = self.statements.read(tokens)
        if (
            not statements
            and has_limit(tokens)
            and not has(tokens, *VERBS, "rule")
            and self.note.topic.is_defining_label(self.label or sentence.heading)
        ):
            statements, remarks = (
                [self.statements.labelled(tokenise("definition"), tokens)],
                [],
            )  # a heading is its verdict
        if has(tokens[-1:], "rule") and not any(statement.rule for statement in statements):
            # "Any of the following, …:" refers to its list by itself.
            others, _ = self.statements.read(tokens[:-2])
            if any(statement.rule and any(terms_of(statement.rule, Reference)) for statement in others):
                statements, remarks = others, []
        clauses = [replace(sentence, tokens=clause) for clause in remarks]
        opposite = [
            statement
            for statement in statements
            if falls_short(statement.words)
            or (isinstance(statement.rule, Reference) and re.match(r"(?:all|any|every) other\b", statement.words))
            or (_is_for_others(statement) and not (statement.has_criteria or has(statement.stated, "number")))
        ]
        self.add_claims([statement for statement in statements if statement not in opposite], sentence)
        self.note.remarks += clauses
        return self._note_inline_list(sentence, statements)

    def add_claims(self, statements: list[Statement], sentence: Sentence, grade: str | None = None) -> None:
        for statement in statements:
            if (whom := self.note.parser.groups.read_text(self.label or sentence.heading)) and len(
                self.excerpt.headings
            ) > 1:
                statement.group = join("and", [whom, statement.group or EVERYONE])
            if statement.rule:
                hint = statement.subject
                is_condition = hint and self.note.topic.share(hint) >= 0.5 and not statement.verdict.reading
                is_first = statement is statements[0] or (statement.verdict.reading and hint)
                subject = hint if hint and is_first and not (is_condition and self.subject) else self.subject
                statement.group = statement.group and with_subjects(statement.group, subject)[0]
                statement.rule, subject = with_subjects(statement.rule, subject)
                is_shortened = set(key_words(subject)) < set(key_words(self.subject)[:-1])  # "wall" of "wall thickness"
                self.subject = subject if statement.has_criteria and not is_shortened else self.subject
                for reference in terms_of(statement.rule, Reference):
                    if reference.name.startswith("#"):
                        self.note.listings[int(reference.name[1:])].sentence.subject = self.subject
            self.note.claims.append(Claim(statement, sentence, grade))

    def read_award(self, sentence: Sentence, *, in_entry: bool = False) -> None:
        """Points for items, perhaps followed by a statement about their total."""
        tokens = sentence.tokens
        for at, token in enumerate(tokens):
            rest = strip(tokens[at:], *CONNECTIVES)
            is_total = re.match(r"(?:an? |the )?(?:total|score|sum)\b|\d\S* (?:points )?or more", words_of(rest))
            if token.kind in ("semicolon", "comma", "and") and is_total and not in_entry and awards_points(tokens[:at]):
                self.read_award(replace(sentence, tokens=tokens[:at]))
                return self.read_sentence(replace(sentence, tokens=rest))
        try:
            items = read_scored(tokens, self.note.parser, in_entry=in_entry)
        except Unexplained as error:
            return self.note.awards.append(Award([], sentence, str(error)))
        named = []
        for item in items:
            rule, self.subject = with_subjects(item.rule, self.subject)
            named.append(replace(item, rule=rule))
        return self.note.awards.append(Award(named, sentence))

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
                    statement.rule = Reference(f"#{len(self.note.listings)}")
            self.note.listings.append(Listing(text_of(tokens[:at]), sentence, inline=tokens[at + 1 :]))


def _is_for_others(statement: Statement) -> bool:
    cue = other_side_in(statement.words)
    is_opening = statement.words.startswith("otherwise") or statement.words.endswith("otherwise")
    return cue is not None and (cue[0] != "otherwise" or is_opening)
