"""Finding people's names in running text.

Cues give the sure names, which are then masked wherever else they stand. Each other word that might be a name is put
to the entity recogniser. If there is no recogniser, all of those words are masked.
"""

import re
from collections.abc import Iterator, Sequence, Set

from dxgraph.llm.masking.cues import names_by_cue
from dxgraph.llm.masking.fields import Span
from dxgraph.llm.masking.ner import Entity, Recogniser
from dxgraph.llm.masking.vocabulary import word_lists
from dxgraph.llm.masking.words import EVERYDAY, RARE, VERY_RARE, Word, split_words

LONGEST_NAME = 6  # words
# The recogniser's probability must pass the first, or for a word that is mainly a name, the second.
LIKELY, POSSIBLE = 0.6, 0.3
# A word before one of these is a test or a scale, as in "McMurray negative" and "TIMI 3".
_RESULT = re.compile(r" (?:(?:is |was )?(?:positive|negative)\b(?! for)|\d(?![/.-]?\d))")


class Names:
    """The names in a text, and the places that the recogniser knows.

    `found` are the spans that patterns have found, and `known` the words of names in the case's other texts.
    """

    def __init__(self, text: str, found: Sequence[Span], known: Set[str], recogniser: Recogniser) -> None:
        self._labels: dict[Word, str] = {}
        self.words = set(known)  # of each sure name, folded

        label_at = {position: span.label for span in found for position in range(span.start, span.end)}
        words = [word for word in split_words(text) if label_at.get(word.start, "NAME") == "NAME"]
        self._open = set(words)
        identifiers = [span.start for span in found if span.label in ("ID", "DOB")]
        for word in [*(word for word in words if word.start in label_at), *names_by_cue(text, words, identifiers)]:
            self._mark(word)
        self._mark_repeats(words)
        if doubtful := [word for word in words if word not in self._labels and _is_doubtful(word, self.words)]:
            entities = recogniser(_recased(text, words), [word.start for word in doubtful])
            for index, word in enumerate(doubtful):
                self._mark_doubtful(word, entities[index] if entities else None)
            self._mark_repeats(words)

    def spans(self) -> list[Span]:
        """Return one span for each name or place."""
        spans: list[Span] = []
        for word in sorted(self._labels, key=lambda word: word.start):
            label = self._labels[word]
            if word.previous and self._labels.get(word.previous) == label:
                spans[-1] = Span(spans[-1].start, word.end, label)
            else:
                spans.append(Span(word.start, word.end, label))
        return spans

    def _mark(self, word: Word, *, sure: bool = True) -> None:
        for part in (word, *_rest_of_name(word, forwards=True), *_rest_of_name(word, forwards=False)):
            if part in self._open:
                self._labels[part] = "NAME"
                if sure and part.folded not in word_lists()["particles"]:
                    self.words.update(piece for piece in (part.folded, *part.folded.split("-")) if len(piece) > 1)

    def _mark_repeats(self, words: Sequence[Word]) -> None:
        for word in words:
            if word not in self._labels and word.folded in self.words and _is_used_as_name(word):
                self._mark(word)

    def _mark_doubtful(self, word: Word, entity: Entity | None) -> None:
        if entity is None:
            self._mark(word, sure=word.is_mainly_name or word.kind.given_name)
        elif entity.place > LIKELY:
            self._labels.setdefault(word, "ADDRESS")
        elif entity.person > LIKELY or word.follows_post or _is_listed_name_here(word, entity):
            self._mark(word)


def _is_listed_name_here(word: Word, entity: Entity) -> bool:
    is_subject = word.kind.given_name and word.stands_alone
    has_cue = entity.any_kind > POSSIBLE or word.follows_lower_case or is_subject
    return word.is_mainly_name and (has_cue or not word.kind.frequency)


def _is_used_as_name(word: Word) -> bool:
    """For Mrs Small, true of "Small is well" and false of "Small bowel"."""
    if word.kind.never_name or word.is_eponym_here:
        return False
    if not word.is_capitalised:
        is_rare = word.kind.frequency < (RARE if word.kind.given_name else VERY_RARE)
        return is_rare and (word.kind.eponym or not word.kind.clinical)
    describes = word.kind.clinical and word.next is not None and word.next.kind.clinical
    return word.is_rarer_than(RARE) or word.stands_alone or (word.follows_lower_case and not describes)


def _is_doubtful(word: Word, known: Set[str]) -> bool:
    kind, following, previous = word.kind, word.next, word.previous
    if _may_be_a_full_name(previous, word) or _may_be_a_full_name(word, following):
        return True
    if not word.is_capitalised or kind.clinical or kind.never_name or word.folded in word_lists()["particles"]:
        return False
    starts_eponym = following and following.is_capitalised and not following.kind.eponym and following.is_eponym_here
    if word.is_eponym_here or starts_eponym:
        return False
    if word.folded in known:
        return True
    if _RESULT.match(word.after) and not (kind.given_name and word.text.istitle()):
        return False
    if word.text.isupper() and len(word.text) < (4 if kind.listed_name else 7):  # an abbreviation or a gene
        return False
    if len(word.text) < 2:
        return False
    if not word.could_be_name:  # the dictionary holds surnames that the lists lack
        follows_name = previous is not None and (previous.is_initial or previous.kind.given_name)
        has_cue = word.follows_post or ((follows_name or word.follows_lower_case) and not word.is_inflected)
        return has_cue and word.text.istitle() and len(word.text) > 2 and 0 < kind.frequency < RARE / 2
    if word.is_unknown or kind.frequency < RARE:
        return True
    return not word.text.isupper() and (word.follows_lower_case or (kind.given_name and word.stands_alone))


def _may_be_a_full_name(first: Word | None, last: Word | None) -> bool:
    """True of "Rose Black" and "A. Field": each word is an everyday one, but the second has no need of a capital."""
    if not (first and last and last.could_be_name and last.text.istitle()) or first.after.startswith(","):
        return False
    is_given = first.kind.given_name and first.text.istitle() and not first.kind.eponym
    is_initial = first.is_initial and first.after.startswith(".") and first.follows_lower_case
    return (is_given or is_initial) and not (last.is_eponym_here or last.kind.eponym or last.is_field_label)


def _rest_of_name(word: Word, *, forwards: bool) -> Iterator[Word]:
    """The initials, particles and further names on one side of a word of a name."""
    particles: list[Word] = []  # part of the name only if more of it follows
    for _ in range(LONGEST_NAME - 1):
        if (other := word.next if forwards else word.previous) is None:
            return
        if other.is_particle:
            particles.append(other)
        elif _continues_name(other, word, forwards):
            yield from (*particles, other)
            particles = []
        else:
            return
        word = other


def _continues_name(word: Word, neighbour: Word, forwards: bool) -> bool:
    first, second = (neighbour, word) if forwards else (word, neighbour)
    across_comma = first.after.startswith(",")
    if word.folded in ("mohd", "md") and not forwards:
        return True
    if len(word.text) == 1:
        return word.is_initial and (forwards or not across_comma)
    if word.kind.never_name or word.is_eponym_here or (word.is_field_label and not re.match(r" \S", first.after)):
        return False
    if not word.is_capitalised:
        in_lower_case = not (neighbour.is_capitalised or neighbour.is_particle)
        return in_lower_case and word.could_be_name and word.kind.frequency < 4 * RARE
    if across_comma:  # "ROE, Jane"
        is_banner = first.is_in_capitals and word.is_rarer_than(EVERYDAY) and (word.could_be_name or word.starts_line)
        return word.is_mainly_name or is_banner or (forwards and word.could_be_name and second.kind.given_name)
    if forwards and word.text.istitle() and not (word.kind.frequency or word.folded in word_lists()["terms"]):
        return True  # even if it is formed like a clinical word, as "Subbaraman" is
    if forwards and len(neighbour.text) == 1:
        return word.could_be_name or word.is_rarer_than(RARE)
    if not forwards and word.kind.frequency > EVERYDAY:  # it may only start the sentence
        return word.kind.given_name
    if forwards and neighbour.kind.given_name and word.text.istitle() and word.stands_alone:
        return word.could_be_name or word.is_rarer_than(EVERYDAY)  # any word can be a surname
    is_no_abbreviation = len(word.text) > (3 if forwards and neighbour.kind.given_name else 4)
    same_case = word.text.istitle() or (neighbour.is_in_capitals and is_no_abbreviation)
    return word.could_be_name or (same_case and word.is_rarer_than(VERY_RARE if forwards else 200))


def _recased(text: str, words: Sequence[Word]) -> str:
    """The recogniser takes words in capitals for organisations, so it is shown them in ordinary case."""
    letters = list(text)
    for word in words:
        recased = word.text.title() if word.could_be_name else word.text.lower()
        if word.text.isupper() and len(word.text) == len(recased) > 3:
            letters[word.start : word.end] = recased
    return "".join(letters)
