"""Which parts of the guidelines are about a condition, so that one plan takes no other's criteria."""

import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import PurePosixPath

from dxgraph.core.errors import PlanError
from dxgraph.graph.planning.chaining import inputs_behind
from dxgraph.graph.planning.criteria import Excerpt, excerpts_of
from dxgraph.graph.planning.lexicon import find_mentions
from dxgraph.graph.planning.words import key_words
from dxgraph.inputs.documents import Document
from dxgraph.retrieval.library import Library, load_library
from dxgraph.tools.registry import Registry

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scope:
    excerpts: list[Excerpt]
    names: list[str]
    own_quantities: list[str]
    other_quantities: list[str]


def declared_names(document: Document) -> list[str]:
    """Return the front matter's `condition`, then its `aliases`. Such a note is used for that condition only."""
    if not document.front_matter.get("condition"):
        return []
    listed = [document.front_matter["condition"], *document.front_matter.get("aliases", "").split(",")]
    return [name for name in map(_plain, listed) if name]


def covered_conditions(library: Library) -> list[str]:
    return sorted({names[0] for names in map(declared_names, library.values()) if names})


def no_criteria(condition: str, covered: Sequence[str], why: str = "") -> PlanError:
    advice = "State them as “X is diagnosed when…”, or in a fenced `rule` block."
    advice = f"They cover: {', '.join(covered)}." if covered else advice
    return PlanError(f"The guidelines give no usable criterion for {condition!r}. {why}{advice}")


def find_scope(condition: str, library: Library, registry: Registry) -> Scope:
    """Choose the sections to read for a condition."""
    name, quantities = _plain(condition), registry.quantities.values()

    def inputs_of(texts: Iterable[str]) -> set[str]:
        named = {mention.quantity.name for text in texts for mention in find_mentions(text, quantities)}
        return {source for quantity in named for source in inputs_behind(quantity, registry)}

    # The bundled notes say which examination belongs to which condition, even when other guidelines replace them.
    notes = [(declared_names(note), inputs_of([note.text])) for note in load_library().values()]
    everywhere = [*(declared for declared, _ in notes), *map(declared_names, library.values())]
    names = next((declared for declared in everywhere if name in declared), [name])
    ours = {source for declared, inputs in notes if name in declared for source in inputs}
    theirs = {source for declared, inputs in notes if name not in declared for source in inputs} - ours
    own = [quantity for quantity in registry.quantities if ours & inputs_behind(quantity, registry)]
    foreign = [quantity for quantity in registry.quantities if ours and theirs & inputs_behind(quantity, registry)]
    other_names = [other for declared, _ in notes if name not in declared for other in declared]

    titled: list[Excerpt] = []
    mentioning: list[Excerpt] = []
    silent: list[Excerpt] = []
    for source, document in library.items():
        declared, title = declared_names(document), f"{document.title} {PurePosixPath(source).with_suffix('')}"
        whole = excerpts_of(source, document)
        if declared:
            titled += whole if name in declared or (ours and _names(declared[0], names)) else []
        elif _names(title, names) or (ours and inputs_of([document.text]) & ours):
            titled += [section for section in whole if not (ours and _is_under_other(section, names, other_names))]
        elif headed := [section for section in whole if _names(" ".join(section.headings), names)]:
            titled += headed
        elif _names(document.text, names):
            mentioning += whole
        elif not _names(title, other_names) and (
            len(library) == 1 or not _title(document) or inputs_of([document.text])
        ):
            silent += whole

    excerpts = titled or mentioning
    if not excerpts and silent:
        examined = inputs_of(section.with_headings for section in silent)
        touched = [inputs for _, inputs in notes if inputs & examined]
        if any(first.isdisjoint(second) for first, second in combinations(touched, 2)):
            why = "None of them names it, and they describe different examinations. "
            raise no_criteria(condition, covered_conditions(library), why)
        sources = ", ".join(dict.fromkeys(section.source for section in silent))
        if not ours:
            log.warning(
                "No guideline names %r, so all the criteria in %.200s are taken to be about it.", condition, sources
            )
    documents = [library[source] for source in dict.fromkeys(section.source for section in excerpts or silent)]
    titles = list(filter(None, map(_title, documents)))
    is_whole = len(documents) == len(titles) == 1 and not any(
        _names(" ".join(section.headings[1:]), names) for section in excerpts
    )
    # A note that only mentions the condition is about something else, and its title is no name of the condition.
    is_about = is_whole and (titled or not mentioning or (len(library) == 1 and not _names(titles[0], other_names)))
    names = [condition, *names, *(titles if is_about else [])]
    return Scope(excerpts or silent, list(dict.fromkeys(names)), [q for q in own if q not in foreign], foreign)


def _title(document: Document) -> str:
    """Its own title, if it has one: a file's name does not count."""
    return "" if document.title == PurePosixPath(document.name).stem else document.title


def _is_under_other(excerpt: Excerpt, names: list[str], other_names: list[str]) -> bool:
    """Whether the nearest heading that names any condition names only another."""
    naming = [heading for heading in excerpt.headings if _names(heading, [*names, *other_names])]
    return bool(naming) and not _names(naming[-1], names)


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def _names(text: str, names: Iterable[str]) -> bool:
    words = f" {' '.join(key_words(text))} "
    return any(f" {' '.join(key_words(name))} " in words for name in names)
