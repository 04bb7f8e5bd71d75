"""A text's words, each with what it can be and what stands around it."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from dxgraph.llm.masking.vocabulary import WordKind, fold, look_up, word_lists

# In the dictionary, "margaret" has a frequency of 800, "john" 7,000, "grace" 24,000 and "hope" 600,000.
VERY_RARE, RARE, EVERYDAY = 1_000, 8_000, 100_000

# Without a possessive "'s", and not part of a code such as "T3" or "Lu-177", or of a placeholder.
_WORD = re.compile(
    r"(?<![\w\[])(?<!\d[A-Z]-)[^\W\d_](?:[^\W\d_]|[\u0300-\u036f]|-(?=[^\W\d_])|['’](?![sS]\b)(?=\w)){0,40}+(?![\d\]]|"
    r"-\d{1,3}\b)"
)
_SURNAME_PREFIX = re.compile(r"\b(?:Ma?c|D[eiua]|L[ae]|Van|Fitz|(?i:[aeu]l-|[do]['’]))(?=[A-Z])")
_WITHIN_NAME = re.compile(r" {1,2}|, ?|\^|_")
_SHORTENED = ("mohd", "md", "st", "wm", "thos", "chas")
_BEFORE_DRUG = re.compile(r"\b(?i:inj|tab|syp|cap)\.? $")
_SPECIES = re.compile(r" (?:coli|pylori|difficile|aureus|spp?\b|species|[a-z]{4,20}(?:iae|osa|cium|alis|icans|ilis)\b)")
_BEFORE_LETTER = re.compile(r"(?i:/|\d ?|\b(?:type|grade|stage|class|group|vitamin|hepatitis|hep|dukes|pugh|sex:?) )$")
_NEXT_WORD = re.compile(r"(?P<possessive>['’][sS]?)? (?P<word>\w+)")
_OPERATION_OR_DOSE = re.compile(
    r" (?:\w{3,20}(?:tomy|plasty)|[\d.]{1,6} ?(?:mg|mcg|g|ml|units)|Joseph(?:'s)? nodule)\b"
)
_GRADE = re.compile(r"(?:['’][sS]?)?[ -](?:[IVABC]{1,3}[abc]?|[A-Z]{0,3}\d|\w{3,20}(?:ectomy|plication))\b")
_AFTER_PERSON = re.compile(
    r"['’][sS]?(?!\w)|[ \t]{0,9}(?:[,.;)\r\n]|$)|"
    r" (?i:is|was|has|had|and|who|will|would|does|did|can|reports|remains|continues|\w{3,20}ed)\b"
)


@dataclass(eq=False)
class Word:
    """`previous` and `next` are the neighbours that stand close enough to be part of one name with it."""

    text: str
    start: int
    end: int
    kind: WordKind
    before: str  # the few characters on each side
    after: str
    previous: "Word | None" = field(default=None, repr=False)
    next: "Word | None" = field(default=None, repr=False)

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @property
    def is_capitalised(self) -> bool:
        return self.text[0].isupper() or bool(_SURNAME_PREFIX.match(self.text))

    @property
    def is_in_capitals(self) -> bool:
        """As "ROE" and "McALLISTER" are."""
        return _SURNAME_PREFIX.sub("", self.text).isupper()

    @property
    def is_particle(self) -> bool:
        return self.text in word_lists()["particles"]

    @property
    def is_initial(self) -> bool:
        """A capital letter, but not that of "hepatitis B", "A mass" or "Roe F 71"."""
        if len(self.text) > 1 or not self.text.isupper() or _BEFORE_LETTER.search(self.before):
            return False
        return not (self.text in "AIMF" and re.match(r"[ /][a-z\d]", self.after))

    @cached_property
    def is_unknown(self) -> bool:
        """In no dictionary, and not spelt like an abbreviation, as "EUS", "SUVmax" and "FDG-avid" are."""
        if self.kind.clinical or (self.kind.frequency and not _SURNAME_PREFIX.match(self.text)):
            return False
        if self.is_in_capitals:
            return max(map(len, self.text.split("-"))) > 4
        stem, _, rest = _SURNAME_PREFIX.sub("", self.text).partition("-")
        return len(self.text) > 2 and (stem.islower() or stem.istitle()) and not rest.isupper()

    @property
    def could_be_name(self) -> bool:
        return not self.kind.never_name and len(self.text) > 1 and (self.kind.listed_name or self.is_unknown)

    @property
    def is_mainly_name(self) -> bool:
        """A listed name that is seldom anything else."""
        return self.could_be_name and self.kind.listed_name and self.is_rarer_than(RARE)

    def is_rarer_than(self, frequency: int) -> bool:
        """Say whether this is neither a clinical term nor a word as common as that."""
        return not self.kind.clinical and self.kind.frequency < frequency

    @cached_property
    def is_eponym_here(self) -> bool:
        """As in "Lauren type", "Murphy's sign" and "pouch of Douglas", or a brand or a genus.

        A brand follows "Inj." or "Tab", and a genus comes before its species.
        """
        lists, following = word_lists(), _NEXT_WORD.match(self.after)
        noun = following["word"].lower() if following else ""
        if noun in lists["possessive_eponym_nouns"] or _OPERATION_OR_DOSE.match(self.after):
            return True
        if _BEFORE_DRUG.search(self.before) or _SPECIES.match(self.after):
            return True
        if following and not following["possessive"] and noun in lists["eponym_nouns"]:
            return True
        if self.kind.eponym and (noun in lists["listed_eponym_nouns"] or _GRADE.match(self.after)):
            return True
        before_of = re.search(r"(\w+) of $", self.before)
        return bool(before_of and before_of[1].lower() in lists["nouns_before_of"])

    @property
    def is_inflected(self) -> bool:
        """Spelt like an adjective, an adverb or a participle, or the plural of a dictionary word."""
        is_plural = self.folded.endswith("s") and look_up(self.folded[:-1]).frequency > self.kind.frequency
        return is_plural or self.folded.endswith(("al", "ar", "ic", "ive", "ed", "ing", "ly", "ent", "ate", "ix", "um"))

    @property
    def is_field_label(self) -> bool:
        return self.after.startswith(":") and bool(self.kind.frequency) and not self.is_mainly_name

    @property
    def starts_line(self) -> bool:
        return self.before[-1:] in ("", "\n")

    @property
    def follows_lower_case(self) -> bool:
        """Then its capital is its own, and not that of a sentence, a heading or a label."""
        return bool(re.search(r"\b[a-z]+,? \(?$", self.before))

    @property
    def follows_post(self) -> bool:
        """As in "NP Goldsmith" and "FY1 Okonjo"."""
        post = re.search(r"\b([A-Z]{2,4})-?\d? $", self.before)
        return bool(post and post[1].lower() in word_lists()["posts"])

    @property
    def precedes_person_verb(self) -> bool:
        return bool(self.next and self.after[0] == " " and self.next.folded in word_lists()["person_verbs"])

    @property
    def stands_alone(self) -> bool:
        """Followed by a verb, a possessive or a stop, so it is no adjective."""
        return self.precedes_person_verb or bool(_AFTER_PERSON.match(self.after))


def split_words(text: str) -> list[Word]:
    """Return the text's words in order, linked to their neighbours."""
    words: list[Word] = []
    for match in _WORD.finditer(text):
        start, end = match.span()
        word = Word(match[0], start, end, look_up(match[0]), text[max(0, start - 24) : start], text[end : end + 40])
        if words:
            last, gap = words[-1], text[words[-1].end : start]
            if _WITHIN_NAME.fullmatch(gap) or (
                (len(last.text) == 1 or last.folded in _SHORTENED) and gap in (".", ". ")
            ):
                last.next, word.previous = word, last
        words.append(word)
    return words
