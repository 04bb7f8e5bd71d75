"""A note taken apart: its statements, its lists, its scored items, and the sentences that are none of these."""

from dataclasses import dataclass, field
from functools import cached_property

from dxgraph.core.evidence import Citation
from dxgraph.graph.planning.grammar.expressions import Parser
from dxgraph.graph.planning.grammar.scores import Scored
from dxgraph.graph.planning.grammar.statements import Statement
from dxgraph.graph.planning.grammar.tables import Entry
from dxgraph.graph.planning.grammar.tokens import Token, has_limit, text_of
from dxgraph.graph.planning.grammar.verdicts import Topic
from dxgraph.graph.planning.grammar.wordings import Glossary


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


@dataclass
class Note:
    """All that one source says about a condition."""

    topic: Topic
    parser: Parser
    glossary: Glossary
    is_part_of_more: bool = False  # its source is too long to be read whole
    claims: list[Claim] = field(default_factory=list)
    remarks: list[Sentence] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)
    awards: list[Award] = field(default_factory=list)
    rule_blocks: list[tuple[Citation, list[Citation]]] = field(default_factory=list)  # each with the paragraph above it
    skipped: list[tuple[str, Citation]] = field(default_factory=list)

    @property
    def compared(self) -> list[Claim]:
        """The claims that state a limit or a list in their own words."""
        return [claim for claim in self.claims if has_limit(claim.statement.stated) and not claim.is_implied]
