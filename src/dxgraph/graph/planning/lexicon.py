"""Which phrases name a tool's quantity. Only a whole phrase does, so a gallbladder's wall is never the heart's."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from dxgraph.core.units import convert_limit
from dxgraph.graph.planning.words import key_words
from dxgraph.tools.declarations import Quantity
from dxgraph.tools.registry import Registry

_INDEXED = re.compile(
    r"^indexed (.+)|(.+?),?(?: ?/ ?BSA| (?:indexed|normali[sz]ed)(?: (?:to|for|by) (?:body surface area|BSA))?)$",
    re.IGNORECASE,
)


LONGEST_NAME = 12  # words


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    words: str
    quantity: Quantity


class Lexicon:
    """The tools' quantities, as one note may name them. `own` are those of the condition's usual examination."""

    def __init__(self, registry: Registry, title: str, text: str, own: Iterable[str] = ()) -> None:
        self.registry = registry
        self._by_words: dict[tuple[str, ...], Quantity] = {}
        self._own = [registry.quantities[name] for name in own]
        for quantity in registry.quantities.values():
            is_about = not quantity.about or _holds(f"{title} {text}", quantity.about)
            aliases = quantity.aliases if is_about or quantity in self._own else ()
            if _holds(title, quantity.not_about):
                aliases = tuple(alias for alias in aliases if _holds(alias, quantity.about))
            names = (quantity.label, *aliases, *([quantity.name] if aliases or "_" not in quantity.name else []))
            for words in _spellings(names, quantity.same_words):
                self._by_words.setdefault(words, quantity)

    def named(self, phrase: str) -> Quantity | None:
        """Return the quantity that the whole phrase names."""
        if indexed := _INDEXED.match(phrase):
            phrase = f"{indexed[1] or indexed[2]} index"
        if quantity := self._by_words.get(key_words(phrase)):
            return quantity
        found = self.registry.find(phrase)
        return found[0] if found else None

    def measure(self, wordings: Sequence[str], unit: str | None) -> Quantity | None:
        """Return the quantity that one of the wordings names, if a limit in this unit can be its."""
        indexed = [f"{wording} index" for wording in wordings if unit and unit.endswith(("/m²", "/m2", "/m^2"))]
        found = [quantity for wording in (*wordings, *indexed) if (quantity := self.named(wording))]
        if not found and len(words := key_words(wordings[0])) == 1:  # "the pressure", in a note on the eye
            endings = [q for q in self._own if any(key_words(name)[-1:] == words for name in (q.label, *q.aliases))]
            found = endings if len(endings) == 1 else []
        return next((q for q in found if not q.sign and convert_limit(1, unit, q.unit) is not None), None)

    def sign(self, wordings: Sequence[str]) -> Quantity | None:
        """Return the sign that one of the wordings names."""
        return next((quantity for quantity in map(self.named, wordings) if quantity and quantity.sign), None)

    def is_taken(self, name: str) -> bool:
        """Say whether a name already means something to the tools."""
        registry = self.registry
        is_declared = name in registry.quantities or name in registry.inputs or name in registry.products
        return is_declared or bool((found := registry.find(name)) and found[0].name == name)


def find_mentions(text: str, quantities: Iterable[Quantity]) -> list[Mention]:
    """Return each place where a text names one of the quantities, by the longest name that fits."""
    names = {key: q for q in quantities for key in _spellings((q.label, q.name, *q.aliases), q.same_words)}
    openings = {key[:length] for key in names for length in range(1, len(key) + 1)}
    words = [(word.span(), key) for word in re.finditer(r"[^\W_]+", text) if (key := key_words(f"{word[0]} x")[:-1])]
    mentions: list[Mention] = []
    for at, ((start, _), _) in enumerate(words):
        said: tuple[str, ...] = ()
        longest = None
        for (_, end), key in words[at : at + LONGEST_NAME]:
            if (said := said + key) not in openings:
                break
            longest = Mention(start, end, text[start:end], names[said]) if said in names else longest
        if longest and not (mentions and start < mentions[-1].end):
            mentions.append(longest)
    return mentions


def _holds(text: str, beginnings: Sequence[str]) -> bool:
    return any(word.startswith(tuple(beginnings)) for word in re.findall(r"[^\W_]+", text.casefold()))


@lru_cache(maxsize=512)
def _spellings(names: tuple[str, ...], same_words: tuple[tuple[str, ...], ...]) -> frozenset[tuple[str, ...]]:
    found = set()
    for name, chosen in product(names, product(*same_words)):
        for word, same in zip(chosen, same_words, strict=True):
            name = re.sub(rf"\b(?:{'|'.join(sorted(same, key=len, reverse=True))})\b", word, name, flags=re.IGNORECASE)
        found.add(key_words(name))
    return frozenset(found)
